/** Google's `1.200s`, and ISO 8601's `PT1H2M3.45S`, which Azure writes. */
const PROTOBUF = /^(\d{1,12}(?:\.\d{1,9})?)s$/;
const ISO_8601 = /^PT(?=\d)(?:(\d{1,4})H)?(?:(\d{1,6})M)?(?:(\d{1,8})(?:\.(\d{1,9}))?S)?$/;

/** The seconds in a time that names its own units. */
export function secondsOfDuration(duration: string): number | undefined {
  const [, plain] = PROTOBUF.exec(duration) ?? [];
  if (plain !== undefined) return Number(plain);
  const match = ISO_8601.exec(duration);
  if (!match) return undefined;
  const [, hours = 0, minutes = 0, seconds = 0, fraction = 0] = match;
  return Number(`${Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)}.${fraction}`);
}

/** Seconds, written as `like` is. */
export function durationLike(like: string, seconds: number): string {
  const toMilliseconds = (time: number): number => Number(time.toFixed(3));
  if (!like.startsWith('PT')) return `${Number.isInteger(seconds) ? seconds : seconds.toFixed(3)}s`;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `PT${hours > 0 ? `${hours}H` : ''}${minutes > 0 ? `${minutes}M` : ''}${toMilliseconds(seconds % 60)}S`;
}
