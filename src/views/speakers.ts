import { memoize } from 'es-toolkit/function/memoize';

/** What diarizers call their clusters: `0`, `A`, `1B`, `SPEAKER_00`, `spk_1`, `?`. */
const CLUSTER = /^(?:(?:speaker|spk)[_ -]?)?(?:-?\d{1,2}|\d?[A-Z]|\?|unknown|)$/i;

/** Transcribers' codes for a role, as CHAT corpora use them. Codes that are also first names, such as PAT, are not here. */
const ROLE_CODE =
  /^(?:PAR|INV|IN(?=\d)|EXA|EXM|EXP|INT|CLN|CLI|SLP|SUB|CHI|MOT|FAT|BRO|SIS|GRM|GRF|ADU|TEA|NUR|OBS|OTH|UNK|ENV)\d?$/;

export function isCluster(label: string | number): boolean {
  return typeof label === 'number' || CLUSTER.test(label);
}

/** A channel that is not numbered was named by the user, as `Patient` may be. */
export function isChannelNumber(label: string | number): boolean {
  return typeof label === 'number' || /^(?:ch_|channel_)?\d{1,3}$/.test(label);
}

export function isRoleCode(label: string): boolean {
  return ROLE_CODE.test(label);
}

/** Gives each label a number, from 1, in order of appearance. */
export function speakerNumbers(): (label: string | number) => number {
  let count = 0;
  const numberOf = memoize((_label: string | number) => ++count);
  return (label) => numberOf(typeof label === 'string' ? label.normalize('NFC').trim() : label);
}

/** A transcriber's role codes stay, and every other name becomes a number. */
export function shownSpeakers(): (name: string) => string | number {
  const numberOf = speakerNumbers();
  return (name) => (isRoleCode(name) ? name : numberOf(name));
}
