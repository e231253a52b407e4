import { uniq } from 'es-toolkit/array/uniq';
import type { ProblemInput } from '../../errors.js';
import { warnOfLines } from '../reader.js';
import { isRoleCode } from '../speakers.js';
import type { Cue } from './cues.js';

/** A stretch of one line of a cue, without markup. */
export interface TextRun {
  line: number;
  text: string;
  /** Set where this run names its speaker. Null ends a `<v>` span. */
  voice?: string | null;
  /** How the speaker was named. */
  form?: 'tag' | 'prefix';
}

const VOICE = /<v(?:\.[^\s<>]*)?(?:[ \t]([^<>]*))?>|<\/v>/g;
/** Known tags only: a transcriber's `<unclear>` is part of the transcript. */
const MARKUP = /<\/?(?:[cibu]|ruby|rt)(?:\.[^\s<>]*)?>|<\/?(?:lang|font|span)\b[^<>]*>|<[\d:.]{9,13}>|\{\\[^{}]*\}/gi;
const PREFIX = /^(?:(?:-|>>)\s?)?([^:：]{1,80}?)(?::(?:\s+|$)|：\s*)/u;
const PARTICLES = /^(?:d[aeiou]|d[ao]s|de[lnr]|della|v[ao]n|te[nr]|l[ae]|[ae]l|bin|ibn|y|[-–|&/])$/;
const BRACKETED_NAME = /^[[(]\p{Lu}\p{Ll}+\.?(?: \p{Lu}[\p{L}'’-]+){1,3}[\])]/u;
/** `[Margaret] a kettle`, where `[Laughs] a kettle` is a caption's note. */
const BRACKETED_WORD = /^\[\p{Lu}\p{Ll}+\]\s*\S/u;
const SOUND =
  /^\[(?:\w+ing|laugh|music|cough|sigh|inaudible|unintelligible|unclear|silence|pause|noise|crosstalk|applause)/i;
/** A full name before a colon, wherever it stands in a line, with or without a time between them. */
const NAME_AND_COLON = /(?<!\p{L})\p{Lu}\p{L}{1,30} \p{Lu}[\p{L}'’-]{1,30}(?: ?[([][\d:.]+[)\]])?[:：]/u;
const MOST_NAMES = 50;

/** Each cue's runs, with the speakers that `<v Name>` tags and `Name: ` prefixes give taken out of the text. */
export function runsOf(cues: readonly Cue[], decode: (text: string) => string): TextRun[][] {
  const all = cues.map((cue) => cue.lines.flatMap(({ number, text }) => splitVoices(text, number, decode)));
  const tagged = new Set(all.flat().map((run) => run.voice));
  const named = tagged.size > 1 || !tagged.has(undefined) ? taggedNames(tagged) : prefixNames(all);
  for (const run of all.flat()) {
    const { label, rest } = splitPrefix(run.text);
    if (label === undefined || !named(label)) continue;
    run.text = rest;
    if (!run.voice) Object.assign(run, { voice: label, form: 'prefix' });
  }
  return all;
}

/** Warns where a `Name: ` prefix was a close call, either way. */
export function warnOfPrefixes(all: readonly TextRun[][]): ProblemInput[] {
  const runs = all.flat();
  const taken = runs.filter((run) => run.form === 'prefix');
  const counts = countOf(taken.map((run) => run.voice));
  // A label that is used once is in doubt among unlabelled cues, or among many such, as with `Picture 7: `.
  const unlikeZoom = taken.length * 2 <= all.length || counts.size > 4;
  // So is one that only ever stands further down a cue, as `Kettle: yes` may.
  const opening = new Set(all.map(([first]) => first?.voice));
  const doubtful = taken.filter(({ voice }) => {
    const label = voice ?? '';
    const isLone = counts.get(label) === 1 && (unlikeZoom || !opening.has(label));
    return !isRoleCode(label) && (!looksLikeName(label) || isLone);
  });
  const names = uniq(runs.flatMap(({ voice }) => voice || [])).slice(0, MOST_NAMES);
  const left = runs.filter(({ voice, text }) => {
    const words = splitPrefix(text).label?.split(' ').length ?? Infinity;
    const opensWithName = words <= 3 || BRACKETED_NAME.test(text) || (BRACKETED_WORD.test(text) && !SOUND.test(text));
    return (!voice && opensWithName) || NAME_AND_COLON.test(text) || names.some((name) => text.includes(`${name}:`));
  });
  return [
    ...warnOfLines(
      doubtful.map((run) => run.line),
      'speaker-guessed',
      "The words before the colon were read as a speaker's name, so the scorer sees a number in their place.",
      'If they were spoken, change the colon to a comma before you freeze.',
    ),
    ...warnOfLines(
      left.map((run) => run.line),
      'speaker-names',
      'A cue holds what could be a name. It was read as speech, so it reaches the scorer.',
      'If it is a name, write it as "Name: " with capitals, once at the start of its line, before you freeze.',
    ),
  ];
}

function splitVoices(text: string, line: number, decode: (text: string) => string): TextRun[] {
  const runs: TextRun[] = [];
  let open: Pick<TextRun, 'voice' | 'form'> = {};
  let from = 0;
  const close = (to: number): void => {
    const spoken = decode(text.slice(from, to).replace(MARKUP, '')).trim();
    if (spoken !== '' || open.voice !== undefined) runs.push({ line, text: spoken, ...open });
  };
  for (const match of text.matchAll(VOICE)) {
    close(match.index);
    const name = decode(match[1] ?? '').trim();
    open = name ? { voice: name, form: 'tag' } : { voice: null };
    from = match.index + match[0].length;
  }
  close(text.length);
  return runs;
}

function splitPrefix(text: string): { label?: string; rest: string } {
  const match = PREFIX.exec(text);
  if (!match) return { rest: text };
  return { label: match[1]?.trim().replace(/^\[(.*)\]$/, '$1'), rest: text.slice(match[0].length) };
}

/** Where a file has voice tags, a prefix is a speaker only if a tag has that name or it is a full name. */
function taggedNames(tagged: Set<TextRun['voice']>): (label: string) => boolean {
  return (label) => tagged.has(label) || (label.includes(' ') && looksLikeName(label));
}

/**
 * `Next one: a kettle` is speech and `Ann Lee: a kettle` is not. Zoom prefixes every cue with whatever its user
 * typed, so where most cues have a prefix, `ann's iPad` is a speaker too.
 */
function prefixNames(all: readonly TextRun[][]): (label: string) => boolean {
  const labels = all.flatMap(([first]) => splitPrefix(first?.text ?? '').label ?? []);
  const counts = countOf(labels);
  const spoken = all.filter((runs) => runs.length > 0).length;
  const throughout = labels.length * 2 > spoken && (labels.some(looksLikeName) || counts.size < labels.length);
  return (label) => looksLikeName(label) || (throughout && counts.has(label));
}

function looksLikeName(label: string): boolean {
  const words = label
    .replace(/\([^()]*\)/g, '')
    .trim()
    .split(/\s+/);
  const capitalised = (word: string): boolean => !/^\P{L}*\p{Ll}/u.test(word) || /^\p{Ll}['’-]?\p{Lu}/u.test(word);
  // Scripts without capitals or spaces give no sign but length.
  const tooLong = words.length > 5 || words.some((word) => /\p{Lo}{9}/u.test(word));
  if (tooLong || !/[\p{Lu}\p{Lo}]/u.test(label) || /[?!？！。，、]/.test(label)) return false;
  return words.every((word) => capitalised(word) || PARTICLES.test(word));
}

function countOf<T>(values: readonly T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
