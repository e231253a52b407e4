import { counted, percent, points, whole } from '../wording/figures.js';
import type { SampleSizes } from '../workflows/steps/sample-size.js';
import { print, table } from './print.js';

type Task = SampleSizes['tasks'][number];

export function printSampleSizes(sizes: SampleSizes): void {
  const enough = (needed: number | null): string =>
    needed === null ? `over ${whole(sizes.mostParticipants)}` : whole(needed);
  for (const task of sizes.tasks) {
    const { participants, ratedTwice } = task.pilot;
    print(
      '',
      `${task.task}: from a pilot of ${counted(participants, 'participant')}.${task.note ? ` No answer. ${task.note}` : ''}`,
      ...precisionLines(task, sizes.precision, enough),
      ...(task.contrast ? contrastLines(task.contrast, enough) : []),
      `  Non-inferiority to the clinicians needs ${task.nonInferiorityNeeds} participants who were rated twice. The pilot has ${ratedTwice}.`,
    );
  }
  if (sizes.tasks.some(({ note }) => !note))
    print(
      '',
      "The numbers needed allow for the pilot's own uncertainty. A small one can still miss the rare participant on whom a system fails.",
    );
}

function precisionLines(
  { cells }: Task,
  precision: number | undefined,
  enough: (needed: number | null) => string,
): string[] {
  const [first] = cells;
  if (!first) return [];
  const wanted = precision === undefined ? [] : [`needed for ±${points(precision)}`];
  const figures = [
    'agreement',
    'coverage',
    ...first.halfWidths.map(({ participants }) => `n=${participants}`),
    ...wanted,
  ];
  const rows = cells.map(({ asr, scorer, condition, agreementAll, coverage, halfWidths, needed }) => [
    ...[asr, scorer, condition, percent(agreementAll), percent(coverage)],
    ...halfWidths.map((width) => `±${points(width.agreementAll)}`),
    ...(needed === undefined ? [] : [enough(needed)]),
  ]);
  return [
    '  The expected 95% interval of agreement, in points:',
    ...table(['ASR', 'scorer', 'condition', ...figures], rows, figures),
  ];
}

function contrastLines(found: NonNullable<Task['contrast']>, enough: (needed: number | null) => string): string[] {
  const { contrast, delta, coverageDelta, difference, alpha, power, needed, note, powers } = found;
  const pilot = `  ${contrast} was ${points(delta)} points of agreement in the pilot, and ${points(coverageDelta)} of coverage.`;
  if (note) return [pilot, `  ${note}`];
  return [
    pilot,
    `  To show a true difference of ${points(difference)} with ${percent(power, 0)} power, at p ≤ ${Number(alpha.toPrecision(2))}: ${enough(needed)} participants.`,
    `  Power: ${powers.map((at) => `${percent(at.power, 0)} at n=${at.participants}`).join(', ')}.`,
  ];
}
