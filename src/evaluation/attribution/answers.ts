import type { Form, Item } from '../../protocol/form.js';
import { wordsOf } from '../../views/quotation.js';
import type { SearchedView } from './searched-view.js';

/** What to look for in a transcript at one item. */
export interface SoughtAnswer {
  /** The words that earn the item. Empty where finding them would tell nothing. */
  forms: string[];
  /** What a person wrote down as said: the answer itself, or another, known by its last word. */
  written?: { isAnswer: true } | { isAnswer: false; word: string };
}

/** A remark in brackets, such as the examiner's cue, and a code such as NR or DK. */
const NOT_SPEECH = /\[[^\]]*\]|\([^)]*\)|^\W*(?:n\W?[ra]|i?d\W?k|ok|x|\d|no response|(?:in)?correct)\W*$/gi;
const MOST_ANSWER_WORDS = 3;

/** `hasFullCredit`: the reference gave it, so whatever a person wrote down is an accepted form. */
export function answerTo(form: Form, item: Item, hasFullCredit: boolean, writtenDown = ''): SoughtAnswer {
  const own = [item.target, ...item.accept];
  const said = wordsOf(withoutRemarks(writtenDown));
  const isAnswer = own.some((phrase) => `${said} `.includes(`${wordsOf(phrase)} `));
  const word = said.slice(said.lastIndexOf(' ') + 1);
  const written = said === '' ? undefined : isAnswer ? { isAnswer } : { isAnswer, word };
  const accepted = hasFullCredit && written?.isAnswer === false ? [word] : [];
  if (form.baseline.gist.includes(item.group ?? '')) return { forms: accepted };
  return isFindable(form, item) ? { forms: [...own, ...accepted], written } : { forms: [] };
}

export function withoutRemarks(written: string): string {
  return written.replace(NOT_SPEECH, ' ');
}

/** Whether the speaker of the other answers gave this one. Undefined where that cannot be judged. */
export function isPresent({ forms }: SoughtAnswer, view: SearchedView | undefined): boolean | undefined {
  return forms.length === 0 ? undefined : view?.hasAnswer(forms);
}

/** Numbers and sentences are written in many ways, the examiner says a stimulus too, and a shared target fits any of its items. */
function isFindable({ baseline, items }: Form, item: Item): boolean {
  const { target, stimulus = '' } = item;
  if ((baseline.match ?? 'words') !== 'words') return false;
  if (items.some((other) => other !== item && other.target === target)) return false;
  const words = wordsOf(target);
  if (wordsOf(stimulus) === words) return false;
  return baseline.match === 'words' || (!/\d/.test(words) && target.trim().split(/\s+/).length <= MOST_ANSWER_WORDS);
}
