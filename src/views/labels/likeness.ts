import { isRoleCode } from '../speakers.js';
import { SENTENCE_END, type Opening } from './openings.js';
import {
  CARRIERS,
  DEVICE,
  INTERJECTIONS,
  PHRASE_STARTS,
  ROLES,
  SOUND_NOTE,
  SPEAKER_WORD,
  SURNAMES,
} from './vocabulary.js';

/** What an opening's own words suggest. The further down this list, the more the rest of the file has to show. */
export type Likeness =
  /** `Speaker 1`, `PAR` */
  | 'code'
  /** `Ann Hale`, `Examiner` */
  | 'name'
  /** `Ann` or `Kettle`; also a few words in a script without capitals */
  | 'word'
  /** `ann's iPad`, `15551234567` */
  | 'typed'
  /** `Meeting room` or `Boils water` */
  | 'phrase'
  /** `Okay`, `Item 3`, `A kettle`: never a label */
  | 'speech';

const PARTICLES = /^(?:d[aeiou]|d[ao]s|de[lnr]|della|v[ao]n|te[nr]|l[ae]|[ae]l|bin|ibn|y|[-–|&/])$/;
const HOLDS_SENTENCE = new RegExp(`${SENTENCE_END}.|[?!？！。，、]`, 'u');
const ENDS_AS_SPEECH = /(?:(?<!(?<!\p{L})(?:\p{Lu}|[JS]r))\.|[,;?!…。？！，、।؟،-])["”’]?$/u;
const MOST_WORDS = 5;

export function likenessOf({ label, shape, speech }: Pick<Opening, 'label' | 'shape' | 'speech'>): Likeness {
  if (isCode(label)) return 'code';
  const bare = label.replace(/\([^()]*\)|\[[^[\]]*\]/g, '').trim() || label;
  const words =
    bare
      .toLowerCase()
      .replaceAll('’', "'")
      .match(/[\p{L}\p{M}']+/gu) ?? [];
  if (words.length === 1 && words.every((word) => ROLES.has(word)) && !ENDS_AS_SPEECH.test(label)) {
    return /^\p{Lu}/u.test(bare) ? 'name' : 'typed';
  }
  if (shape === 'bracket' && SOUND_NOTE.test(label)) return 'speech';
  const isMarked = shape === 'colon' || shape === 'heading';
  if (!isMarked && (ENDS_AS_SPEECH.test(label) || (words.length === 0 && !/\d{7}/.test(label)))) return 'speech';
  if (isCarrier(words) && !(isMarked && mayBeName(bare, words))) return 'speech';
  const [first = ''] = words;
  if (!isCapitalised(bare)) {
    if (DEVICE.test(label)) return 'typed';
    if (PHRASE_STARTS.has(first) && words.length > 1) return 'speech';
    return HOLDS_SENTENCE.test(bare) || /^\p{Lu}\p{Ll}*\s(?:.*\s)?\p{Ll}/u.test(bare) ? 'phrase' : 'typed';
  }
  const capitalsTell = /\p{Lu}/u.test(bare) && (isMarked || /\p{Ll}/u.test(label + speech));
  const isFullName = words.length > 1 && /\s/.test(bare) && !PHRASE_STARTS.has(first);
  return capitalsTell && isFullName ? 'name' : 'word';
}

/** Whether a label names nobody: a transcriber's role code, or a diarizer's `Speaker 1`. */
export function isCode(label: string): boolean {
  return isRoleCode(label) || SPEAKER_WORD.test(label);
}

/** A letter alone is a cluster or an initial, though `A` and `I` are words too. */
function isCarrier(words: readonly string[]): boolean {
  const [first] = words;
  if (first === undefined || (words.length === 1 && /^[a-z]$/.test(first))) return false;
  const isInitials = words.every((word) => /^[a-z]$/.test(word));
  return (INTERJECTIONS.has(first) && first.length > 2) || (words.every(isCommon) && !isInitials);
}

/** `Vale Torres` opens with an interjection, and `Page` with no number after it is a surname. */
function mayBeName(label: string, words: readonly string[]): boolean {
  const isSpeltAsName = /^[\p{Lu}\p{Ll} ,'’-]+$/u.test(label) && isCapitalised(label);
  return isSpeltAsName && words.some((word) => !isCommon(word) || SURNAMES.has(word));
}

function isCommon(word: string): boolean {
  return CARRIERS.has(word) || PHRASE_STARTS.has(word) || INTERJECTIONS.has(word) || /^[a-z]$/.test(word);
}

/** Capitalised, but for what stands in brackets after it. */
export function isWrittenLikeName(label: string): boolean {
  return isCapitalised(label.replace(/\([^()]*\)/g, '').trim());
}

function isCapitalised(label: string): boolean {
  const words = label.split(/\s+/);
  const hasCapital = (word: string): boolean => !/^\P{L}*\p{Ll}/u.test(word) || /^\p{Ll}['’-]?\p{Lu}/u.test(word);
  // Scripts without capitals or spaces give no sign but length.
  const tooLong = words.length > MOST_WORDS || words.some((word) => /\p{Lo}{9}/u.test(word));
  if (tooLong || !/[\p{Lu}\p{Lo}]/u.test(label) || HOLDS_SENTENCE.test(label)) return false;
  return words.every((word) => hasCapital(word) || PARTICLES.test(word));
}
