import { uniq } from 'es-toolkit/array/uniq';
import type { ProblemInput } from '../../errors.js';
import { type LabelUse, warnOfLines } from '../reader.js';
import { isRoleCode } from '../speakers.js';
import { type Labelling, type SpeakerLabel, splitAtLabels } from './find.js';
import type { Candidate } from './layout.js';
import type { TranscriptLine } from './openings.js';

/** A full name before a colon, wherever it stands in a line, with or without a time between them. */
const NAME_AND_COLON = /(?<!\p{L})(\p{Lu}\p{L}{1,30} \p{Lu}[\p{L}'’-]{1,30})(?: ?[([][\d:.]+[)\]])?[:：]/u;
const MOST_NAMES = 50;

/** Each label that was found, and each thing like one that stays in the speech. */
export function usesOf(
  lines: readonly TranscriptLine[],
  labelling: Labelling,
  isKept: (label: SpeakerLabel) => boolean = ({ label }) => isRoleCode(label),
): LabelUse[] {
  const labels = [...labelling.byLine.values()].flat();
  const taken = labels.map((one): LabelUse => {
    return {
      label: one.label,
      line: one.line.number,
      becomes: isKept(one) ? 'kept' : 'number',
      doubtful: one.doubtful,
    };
  });
  const names = uniq([...labels.map(({ label }) => label), ...lines.flatMap(({ tag }) => tag ?? [])]);
  const likeLabels = new Map(labelLike(labelling.passedOver).map((one) => [one.line, one]));
  const shown = lines.flatMap((line): LabelUse[] => {
    const opening = likeLabels.get(line);
    const doubtful = opening !== undefined && opening.likeness !== 'speech';
    const name = doubtful ? undefined : nameLeftIn(line, labelling, names);
    const label = name !== undefined && !opening?.label.includes(name) ? name : opening?.label;
    if (label === undefined) return [];
    return [{ label, line: line.number, becomes: 'shown', doubtful: doubtful || label !== opening?.label }];
  });
  return [...taken, ...shown].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

/** Warns where a label was a close call, either way. It quotes none. */
export function warnOfDoubts(uses: readonly LabelUse[], unit = 'line'): ProblemInput[] {
  const doubts = (becomes: LabelUse['becomes']): number[] =>
    uniq(uses.flatMap((use) => (use.doubtful && use.becomes === becomes ? (use.line ?? []) : [])));
  return [
    ...warnOfLines(
      doubts('number'),
      'speaker-guessed',
      "Words that could be speech were read as a speaker's name, so the scorer sees a number in their place.",
      'If they were spoken, join them to the speech with a comma before you freeze. `check` lists the labels.',
      unit,
    ),
    ...warnOfLines(
      doubts('shown'),
      'speaker-names',
      "What could be a speaker's name was read as speech, so it reaches the scorer.",
      "If it is a name, write it like the file's other labels, or remove it, before you freeze. `check` lists the labels.",
      unit,
    ),
    ...warnOfLines(
      doubts('left-out'),
      'title-guessed',
      'Text above the first speaker was read as a title, so the scorer does not see it.',
      "If it was spoken, give it a speaker's label before you freeze.",
      unit,
    ),
  ];
}

/** Any short line could be a name line, so there it takes a full name or a second use to be worth a mention. */
function labelLike(passedOver: readonly Candidate[]): Candidate[] {
  const counts = new Map<string, number>();
  const worded = passedOver.filter(
    ({ shape, speech, likeness }) => shape === 'colon' || speech !== '' || (shape === 'bracket' && likeness === 'name'),
  );
  for (const { shape, label } of worded) counts.set(shape + label, (counts.get(shape + label) ?? 0) + 1);
  return worded.toReversed().filter(({ shape, label, likeness, place }) => {
    if (likeness === 'name' || likeness === 'code') return true;
    if (shape === 'colon' && place !== 'within-line') return label.split(' ').length <= 3;
    if (likeness !== 'word') return false;
    const isSetOff = place !== 'within-line' && (shape === 'bracket' || shape === 'heading' || shape === 'timeFirst');
    return isSetOff || (counts.get(shape + label) ?? 0) > 1;
  });
}

function nameLeftIn(line: TranscriptLine, labelling: Labelling, names: readonly string[]): string | undefined {
  const pieces = splitAtLabels(line, labelling).map(({ text }) => text);
  const isLeft = (name: string): boolean =>
    name.length > 1 && pieces.some((text) => text === name || text.includes(`${name}:`));
  return names.slice(0, MOST_NAMES).find(isLeft) ?? NAME_AND_COLON.exec(pieces.join('\n'))?.[1];
}
