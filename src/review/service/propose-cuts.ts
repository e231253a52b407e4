import { groupBy } from 'es-toolkit/array/groupBy';
import { minBy } from 'es-toolkit/array/minBy';
import { round } from 'es-toolkit/math/round';
import { distance } from 'fastest-levenshtein';
import { wordsOf } from '../../views/quotation.js';
import type { Passage } from '../../views/view.js';
import type { ProposedCut } from './sessions.js';

/** The share of an opening's letters that a transcript must have, in order. */
const LEAST_LIKENESS = 0.7;
/** An instruction after a pause this long is more likely to begin a task than to be a reminder within it. */
const PAUSE_BEFORE_SECONDS = 2;
const PAUSE_BONUS = 0.1;
/** A silence this long ends a task. A shorter one may be a fluency minute with few words. */
const LONG_PAUSE_SECONDS = 60;
/** So many words before an opening, such as "all right, now", are taken with it. */
const LEAD_IN_WORDS = 4;
const [LEAD_SECONDS, TAIL_SECONDS] = [0.5, 5];

/** All that a proposal knows of a task. */
export interface TaskOpenings {
  task: string;
  openings: string[];
}

interface SpokenWord {
  text: string;
  /** Its share of its passage's time. */
  start: number;
  end: number;
  /** Its position in its passage. */
  position: number;
}

/** The words from `first` to `last` are like one of a task's openings. */
interface Match {
  task: string;
  first: number;
  last: number;
  weight: number;
}

/** Each task runs from its opening instruction to the next one's, or to a long pause. A task that is not heard gets no cut. */
export function proposeCuts(passages: Passage[], tasks: TaskOpenings[]): ProposedCut[] {
  const words = passages.flatMap(spokenWordsOf);
  const starts = chooseMatches(words, tasks).map((match) => ({ ...match, from: withLeadIn(words, match.first) }));
  return starts.flatMap(({ task, from }, index) => {
    const next = starts[index + 1]?.from;
    const own = words.slice(from, next);
    const last = own.find(({ end }, at) => (own[at + 1]?.start ?? Infinity) - end >= LONG_PAUSE_SECONDS);
    if (!last) return [];
    const end = Math.min(last.end + TAIL_SECONDS, next === undefined ? Infinity : startAt(words, next));
    const start = startAt(words, from);
    return end > start ? { task, start: round(start, 2), end: round(end, 2) } : [];
  });
}

/** The best matches take their places first. Tasks with the same openings, such as trials, then go in the study's order. */
function chooseMatches(words: SpokenWord[], tasks: TaskOpenings[]): Match[] {
  const matches = tasks.flatMap(({ task, openings }) => openings.flatMap((it) => matchesOf(words, task, it)));
  const chosen: Match[] = [];
  for (const match of matches.sort((a, b) => b.weight - a.weight || a.first - b.first)) {
    const clashes = (other: Match): boolean =>
      other.task === match.task || (other.first <= match.last && match.first <= other.last);
    if (!chosen.some(clashes)) chosen.push(match);
  }
  const alike = Object.values(groupBy(tasks, ({ openings }) => JSON.stringify(openings)));
  const named = alike.flatMap((group) => {
    const own = chosen.filter((match) => group.some(({ task }) => task === match.task)).sort(byPlace);
    return own.map((match, index) => ({ ...match, task: group[index]?.task ?? match.task }));
  });
  return named.sort(byPlace);
}

function matchesOf(words: SpokenWord[], task: string, opening: string): Match[] {
  const wanted = splitWords(opening);
  const letters = wanted.join('');
  const lengths = [-1, 0, 1].map((more) => wanted.length + more).filter((length) => length > 0);
  return words.flatMap((_, first) => {
    const tries = lengths.map((length) => {
      const heard = words.slice(first, first + length).map(({ text }) => text);
      return { last: first + heard.length - 1, edits: distance(heard.join(''), letters) };
    });
    const best = minBy(tries, ({ edits }) => edits);
    const likeness = best ? 1 - best.edits / letters.length : 0;
    if (!best || !(likeness >= LEAST_LIKENESS)) return [];
    const bonus = pauseBefore(words, withLeadIn(words, first)) >= PAUSE_BEFORE_SECONDS ? PAUSE_BONUS : 0;
    return { task, first, last: best.last, weight: likeness + bonus };
  });
}

function spokenWordsOf({ text, start, end }: Passage): SpokenWord[] {
  if (typeof start !== 'number') return [];
  const words = splitWords(text);
  const each = Math.max(0, (end ?? start) - start) / words.length;
  return words.map((word, position) => {
    return { text: word, start: start + each * position, end: start + each * (position + 1), position };
  });
}

function splitWords(text: string): string[] {
  return wordsOf(text).split(' ').slice(1);
}

function withLeadIn(words: SpokenWord[], first: number): number {
  const position = words[first]?.position ?? 0;
  return position <= LEAD_IN_WORDS ? first - position : first;
}

function pauseBefore(words: SpokenWord[], at: number): number {
  return (words[at]?.start ?? 0) - (words[at - 1]?.end ?? -Infinity);
}

/** A little before the word, but not into the one before. */
function startAt(words: SpokenWord[], at: number): number {
  const lead = Math.max(0, Math.min(LEAD_SECONDS, pauseBefore(words, at) / 2));
  return Math.max(0, (words[at]?.start ?? 0) - lead);
}

function byPlace(a: Match, b: Match): number {
  return a.first - b.first;
}
