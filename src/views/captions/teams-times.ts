import { clockLike } from '../clock.js';

const FIELDS = /^(\d{1,4}):([0-5]?\d):([0-5]?\d)(?:[.,](\d{1,9}))?$/;

/**
 * Teams pads no field of a time, and its last field counts milliseconds: `0:0:3.70` is 3.070 s. A scorer would misread
 * that too, so the times of such a file are padded. Any other file's stay as written.
 */
export function paddingFor(clocks: readonly string[]): (clock: string) => string {
  const fields = clocks.map((clock) => FIELDS.exec(clock) ?? []);
  const fractions = fields.flatMap(([, , , , fraction]) => fraction ?? []);
  const hasShortMinutes = fields.some(([, , minutes]) => minutes?.length === 1);
  const hasShortSeconds = fields.some(([, , , seconds]) => seconds?.length === 1);
  const isDecimal = fractions.some((fraction) => /^0\d|\d{4}/.test(fraction));
  const isMisleading = !isDecimal && fractions.some((fraction) => /^[1-9]\d?$/.test(fraction));
  if (!hasShortSeconds && !(hasShortMinutes && isMisleading)) return (clock) => clock;
  return (clock) => {
    const [whole, hours, minutes, seconds, fraction = '0'] = FIELDS.exec(clock) ?? [];
    if (!whole) return clock;
    const part = isDecimal ? Number(`0.${fraction}`) : Number(fraction) / 1000;
    return clockLike(clock, Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds) + part);
  };
}
