import { maxBy } from 'es-toolkit/array/maxBy';
import { uniq } from 'es-toolkit/array/uniq';
import { once } from 'es-toolkit/function/once';
import { escapeRegExp } from 'es-toolkit/string/escapeRegExp';
import { type Candidate, type FileFacts, type LabelSource, Layout } from './layout.js';
import { likenessOf } from './likeness.js';
import { type Opening, openingsOf, type LabelShape, SHAPES, type TranscriptLine } from './openings.js';
import { possibleNames } from './prefixes.js';
import { judgeUnderTags } from './under-tags.js';

export interface SpeakerLabel extends Opening {
  doubtful: boolean;
}

export interface Labelling {
  /** The labels in each line that has any, from left to right. */
  byLine: Map<TranscriptLine, SpeakerLabel[]>;
  /** The openings that were read as speech. */
  passedOver: Candidate[];
  /** The shape of most of the labels. */
  shape?: LabelShape;
}

/** More distinct labels than any session has people are not looked for in the middle of lines. */
const MOST_SPEAKERS = 50;

/** Tells speakers' labels from speech by how they recur through a file's blocks: its cues, segments or paragraphs. */
export function findLabels(all: readonly TranscriptLine[][], source: LabelSource): Labelling {
  const blocks = all.map((block) => block.filter(({ text }) => text !== ''));
  const shapes = source === 'recogniser' ? (['colon', 'bracket'] as const) : SHAPES;
  const openings = blocks.flatMap((block) => openingsOf(block, shapes));
  const candidates = withoutSeries(
    openings.map((opening) => Object.assign(opening, { likeness: likenessOf(opening) })),
  );
  const file = factsOf(blocks, source);
  const verdictUnderTag = judgeUnderTags(blocks, candidates);
  const readings = shapes.map((shape) => {
    const own = candidates.filter((one) => one.shape === shape && verdictUnderTag(one) !== 'speech');
    const layout = new Layout(shape, own, file);
    const accepted = own.filter((one) => verdictUnderTag(one) === 'label' || layout.accepts(one));
    const weight = accepted.length + accepted.filter((one) => layout.recurs(one)).length;
    return { shape, own, layout, accepted, weight };
  });
  const main = maxBy(readings, ({ weight }) => weight);
  const isUntagged = source === 'captions' && blocks.every((block) => block.every(({ tag }) => tag === undefined));
  const possible = isUntagged ? possibleNames(candidates, file.blocks) : [];
  if (!main || main.weight + possible.length === 0) return { byLine: new Map(), passedOver: candidates };

  // A file keeps to one layout, so a label in another has to be known already, or to make its own case.
  const known = new Set(main.accepted.map(({ label }) => label));
  const isKnown = ({ label, shape, likeness, speech }: Candidate): boolean =>
    known.has(label) && (shape === 'colon' || shape === 'bracket' || (likeness === 'name' && speech !== ''));
  const labels = [main, ...readings.filter((reading) => reading !== main)].flatMap((reading) => {
    const { own, layout, accepted } = reading;
    const sure = accepted.filter((one) => reading === main || one.likeness === 'code' || layout.recurs(one));
    const isSure = new Set(sure);
    const taken = own.filter((one) => isSure.has(one) || isKnown(one));
    return taken.map((one) =>
      Object.assign(one, { doubtful: isSure.has(one) && !verdictUnderTag(one) && layout.doubts(one) }),
    );
  });
  const isTaken = new Set<Candidate>(labels);
  const guessed = possible.filter((one) => !isTaken.has(one)).map((one) => ({ ...one, doubtful: true }));
  const byLine = placeLabels([...labels, ...knownWithinLines(blocks.flat(), [...known]), ...guessed]);
  const isFree = (candidate: Candidate): boolean => !byLine.get(candidate.line)?.some(overlaps(candidate));
  return { byLine, passedOver: candidates.filter(isFree), shape: main.shape };
}

/** A line's speech, cut at its labels. Only the first piece can be without one. */
export function splitAtLabels(line: TranscriptLine, { byLine }: Labelling): { text: string; label?: SpeakerLabel }[] {
  const labels = byLine.get(line) ?? [];
  const pieces = labels.map((label, n) => ({ label, text: line.text.slice(label.to, labels[n + 1]?.from).trim() }));
  return labels[0]?.from === 0 ? pieces : [{ text: line.text.slice(0, labels[0]?.from).trim() }, ...pieces];
}

function factsOf(blocks: readonly TranscriptLine[][], source: LabelSource): FileFacts {
  const isNote = (text: string): boolean =>
    /^[[(][^[\]()]*[\])]$/.test(text) &&
    likenessOf({ label: text.slice(1, -1), shape: 'bracket', speech: '' }) === 'speech';
  const firstLines = blocks.flatMap((block) => block.find(({ text }) => !isNote(text)) ?? []);
  const words = once(() => new Set(blocks.flat().flatMap(({ text }) => text.match(/[\p{L}\p{M}]+/gu) ?? [])));
  return {
    source,
    blocks: firstLines.length,
    firstLine: firstLines[0],
    isSpoken: (word) => word.length > 1 && word !== word.toLowerCase() && words().has(word.toLowerCase()),
    isListed: (speech) =>
      /\p{Lu}/u.test(speech) && ['name', 'word'].includes(likenessOf({ label: speech, shape: 'nameLine', speech })),
  };
}

/** `Plate 1`, `Plate 2`, `Plate 3` count up and never come back, as speakers do. */
function withoutSeries(candidates: Candidate[]): Candidate[] {
  const seriesOf = ({ shape, label }: Candidate): string => `${shape} ${label.replace(/\d+/, '#')}`;
  const numbered = candidates.filter(
    ({ label, likeness }) => likeness !== 'code' && /^\D*\d{1,3}\D*$/.test(label) && !/^(?:\p{Lu}\d+)$/u.test(label),
  );
  const series = new Map<string, string[]>();
  for (const candidate of numbered) {
    const labels = series.get(seriesOf(candidate)) ?? [];
    if (labels.at(-1) !== candidate.label) labels.push(candidate.label);
    series.set(seriesOf(candidate), labels);
  }
  const countsUp = (labels: string[]): boolean => labels.length > 2 && uniq(labels).length === labels.length;
  const counting = new Set([...series].flatMap(([name, labels]) => (countsUp(labels) ? name : [])));
  if (counting.size === 0) return candidates;
  return candidates.map((one) => (counting.has(seriesOf(one)) ? { ...one, likeness: 'speech' } : one));
}

/** Speech without punctuation runs straight into the next label. After a comma, a name was spoken. */
function knownWithinLines(lines: readonly TranscriptLine[], known: readonly string[]): SpeakerLabel[] {
  const names = known.filter((label) => label.length > 2 || /\p{Lo}/u.test(label)).slice(0, MOST_SPEAKERS);
  if (names.length === 0) return [];
  const pattern = new RegExp(String.raw`(?<=[^,\s]\s)(${names.map(escapeRegExp).join('|')})(?::\s+|：\s*)`, 'gu');
  return lines.flatMap((line) =>
    Array.from(line.text.matchAll(pattern), ({ index: from, 0: written, 1: label = '' }) => {
      const to = from + written.length;
      const speech = line.text.slice(to);
      return { line, label, shape: 'colon', from, to, place: 'within-line', speech, doubtful: false } as const;
    }),
  );
}

/** Of two labels that overlap, the earlier in the list stands. */
function placeLabels(labels: readonly SpeakerLabel[]): Labelling['byLine'] {
  const byLine: Labelling['byLine'] = new Map();
  for (const label of labels) {
    const placed = byLine.get(label.line) ?? [];
    if (!placed.some(overlaps(label))) placed.push(label);
    byLine.set(label.line, placed);
  }
  for (const placed of byLine.values()) placed.sort((a, b) => a.from - b.from);
  return byLine;
}

function overlaps(one: Opening): (other: Opening) => boolean {
  return (other) => one.from < other.to && other.from < one.to;
}
