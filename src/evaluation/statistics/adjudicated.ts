import type { BlindSample, Stratum } from '../evaluation.js';
import { firstResult } from '../outcomes/lookup.js';
import { agrees, comparedItems, comparedOutcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { allNotAvailable, countEstimate, prefixed, ratio, sum, withNote, type Estimates } from './estimate.js';

const STRATA: Stratum[] = ['disagreed', 'agreed'];
const FIGURES = ['coverage', 'agreementAll', 'agreementAnswered'];
const PARTIAL = 'the blind sample was drawn under a filter, and does not cover all the recordings evaluated';

/** Agreement with blind rulings. Each stands for as many items as its stratum's rate of sampling passed over. */
export function adjudicatedFigures(task: TaskOutcomes, blind: BlindSample): { task: Estimates; cells: Estimates[] } {
  const recordings = new Map(
    task.recordings.map((row) => [JSON.stringify([row.recording.participant, row.recording.visit]), row]),
  );
  const rulings = blind.rulings.flatMap((ruling) => {
    const recording = recordings.get(JSON.stringify([ruling.participant, ruling.visit]));
    if (!recording) return [];
    const planned = comparedItems(recording).find(({ item, leftOut }) => item === ruling.item && !leftOut);
    return planned ? [{ ...ruling, recording, planned }] : [];
  });
  const strata = STRATA.map((name) => {
    const { size, rate } = blind.strata[name];
    const ruled = rulings.filter(({ stratum }) => stratum === name);
    return { name, size, ruled, rate: rate ?? ruled.length / size };
  });
  const unsampled = strata.find(({ size, ruled }) => size > 0 && ruled.length === 0);
  const counts = strata.flatMap(({ name, size, ruled, rate }): [string, Estimates[string]][] => [
    [`count.${name}`, countEstimate(ruled.length, size)],
    [`rate.${name}`, { ...ratio(ruled.length, size, 'the stratum is empty'), value: size > 0 ? rate : null }],
  ]);
  const cells = task.cells.map((cell) => {
    if (blind.isPartial) return allNotAvailable(FIGURES, PARTIAL);
    if (unsampled) {
      const why = `no blind ruling yet among the ${unsampled.name} items`;
      return allNotAvailable(FIGURES, why);
    }
    const weight = (test: (points: number | null, ruling: number) => boolean): number =>
      sum(
        strata.flatMap(({ ruled, rate }) =>
          ruled
            .filter(({ recording, planned, points }) =>
              comparedOutcomes(firstResult(recording, cell)).some(
                (outcome) => outcome.planned === planned && test(outcome.points, points),
              ),
            )
            .map(() => 1 / rate),
        ),
      );
    const [all, answered] = [weight(() => true), weight((points) => points !== null)];
    const agreeing = weight((points, ruling) => points !== null && agrees(task, points, ruling));
    const share = (part: number, whole: number): Estimates[string] =>
      withNote(
        ratio(part, whole, 'no item with a blind ruling was decided'),
        `weighted from blind rulings (${rulings.length})`,
      );
    return {
      coverage: share(answered, all),
      agreementAll: share(agreeing, all),
      agreementAnswered: share(agreeing, answered),
    };
  });
  return {
    task: prefixed(
      'adjudicated',
      Object.fromEntries(counts.map(([name, it]) => [name, blind.isPartial ? withNote(it, PARTIAL) : it])),
    ),
    cells: cells.map((figures) => prefixed('adjudicated', figures)),
  };
}
