import { isCluster } from '../speakers.js';
import type { Candidate } from './layout.js';
import { isCode } from './likeness.js';
import type { LabelShape, TranscriptLine } from './openings.js';
import { ROLES } from './vocabulary.js';

/**
 * A `<v>` tag has said who speaks, so an opening under it is a label only if it names that voice again.
 * The verdict is undefined where recurrence has to decide.
 */
export function judgeUnderTags(
  blocks: readonly TranscriptLine[][],
  candidates: readonly Candidate[],
): (candidate: Candidate) => 'label' | 'speech' | undefined {
  const voices = new Map<string, { first: TranscriptLine; blocks: number; labels: Map<string, number> }>();
  for (const block of blocks) {
    for (const [position, line] of block.entries()) {
      if (line.tag === undefined || line.tag === block[position - 1]?.tag) continue;
      const voice = voices.get(line.tag) ?? { first: line, blocks: 0, labels: new Map<string, number>() };
      voices.set(line.tag, { ...voice, blocks: voice.blocks + 1 });
    }
  }
  if (voices.size === 0) return () => undefined;
  const introductions = new Set<string>();
  const introduced = new Map<LabelShape, Set<string | undefined>>();
  const speeches = new Map<string, Set<string>>();
  const keyOf = ({ line, shape, label }: Candidate): string => JSON.stringify([line.tag, shape, label]);
  for (const candidate of candidates) {
    const voice = voices.get(candidate.line.tag ?? '');
    voice?.labels.set(keyOf(candidate), (voice.labels.get(keyOf(candidate)) ?? 0) + 1);
    speeches.set(keyOf(candidate), (speeches.get(keyOf(candidate)) ?? new Set<string>()).add(candidate.speech));
    if (voice?.first !== candidate.line || candidate.from > 0 || candidate.likeness === 'speech') continue;
    introductions.add(keyOf(candidate));
    const { shape, speech, line } = candidate;
    if (shape === 'colon' || speech !== '')
      introduced.set(shape, (introduced.get(shape) ?? new Set<string | undefined>()).add(line.tag));
  }
  return (candidate) => {
    const { line, label, shape, likeness, speech } = candidate;
    const isSetOff = shape === 'colon' || shape === 'bracket' || (likeness === 'name' && speech !== '');
    if (isSetOff && voices.has(label)) return 'label';
    const voice = voices.get(line.tag ?? '');
    if (line.tag === undefined || !voice) return undefined;
    if (isSetOff && likeness !== 'speech' && isPartOf(label, line.tag)) return 'label';
    const uses = voice.labels.get(keyOf(candidate)) ?? 0;
    const introduces = introductions.has(keyOf(candidate));
    if (likeness === 'code' || (uses > 1 && uses >= voice.blocks)) return undefined;
    // Someone who says the same thing again repeats its opening too.
    const isSaidAgain = uses > 1 && speeches.get(keyOf(candidate))?.size === 1;
    if (isSaidAgain && (likeness !== 'name' || shape !== 'colon')) return 'speech';
    const introducesAll =
      introduced.get(shape)?.size === voices.size && (voices.size > 1 || candidate.to === line.text.length);
    const isHabit = introduces && (uses > 1 || introducesAll);
    if (isAnonymous(line.tag)) return isHabit || likeness === 'name' ? undefined : 'speech';
    return likeness === 'name' && (introduces || uses > 1) ? undefined : 'speech';
  };
}

function isPartOf(label: string, name: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}]{2,}/gu) ?? [];
  const words = wordsOf(label);
  return words.length > 0 && words.every((word) => wordsOf(name).includes(word));
}

function isAnonymous(tag: string): boolean {
  return isCode(tag) || isCluster(tag) || /^\p{L}{1,2}\d+$/u.test(tag) || ROLES.has(tag.toLowerCase());
}
