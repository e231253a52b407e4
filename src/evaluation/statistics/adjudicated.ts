import { sumBy } from 'es-toolkit/math/sumBy';
import { mapValues } from 'es-toolkit/object/mapValues';
import type { Cell } from '../../study/cell.js';
import type { BlindSample, Estimate, Stratum } from '../evaluation.js';
import { firstResult } from '../outcomes/lookup.js';
import { agrees, comparedItems, comparedOutcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { wasNeverTranscribed } from '../outcomes/transcribed.js';
import { allNotAvailable, countEstimate, type Estimates, prefixed, ratio, withNote } from './estimate.js';
import type { ExtraFigures } from './group-figures.js';

const STRATA: Stratum[] = ['disagreed', 'agreed'];
const FIGURES = ['coverage', 'agreementAll', 'agreementAnswered'];
const PARTIAL = 'the blind sample was drawn under a filter, and does not cover all the recordings evaluated';

/** Agreement with blind rulings. Each stands for as many items as its stratum's rate of sampling passed over. */
export function adjudicatedFigures(task: TaskOutcomes, blind: BlindSample): ExtraFigures {
  const recordings = new Map(task.recordings.map((row) => [visitKeyOf(row.recording), row]));
  const rulings = blind.rulings.flatMap((ruling) => {
    const recording = recordings.get(visitKeyOf(ruling));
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
  const counts: Estimates = {};
  for (const { name, size, ruled, rate } of strata) {
    counts[`count.${name}`] = countEstimate(ruled.length, size);
    counts[`rate.${name}`] = { ...ratio(ruled.length, size, 'the stratum is empty'), value: size > 0 ? rate : null };
  }
  const weighted = strata.flatMap(({ ruled, rate }) => ruled.map((ruling) => ({ ...ruling, weight: 1 / rate })));
  const weigh = (some: readonly { weight: number }[]): number => sumBy(some, ({ weight }) => weight);
  const weighting = `weighted from blind rulings (${rulings.length})`;
  const share = (part: number, whole: number): Estimate =>
    withNote(ratio(part, whole, 'no item with a blind ruling was decided'), weighting);

  const agreementOf = (cell: Cell): Estimates => {
    if (blind.isPartial) return allNotAvailable(FIGURES, PARTIAL);
    if (unsampled) return allNotAvailable(FIGURES, `no blind ruling yet among the ${unsampled.name} items`);
    const own = weighted.filter(({ recording }) => !wasNeverTranscribed(task, firstResult(recording, cell)));
    const answered = own.flatMap(({ recording, planned, points, weight }) => {
      const outcome = comparedOutcomes(firstResult(recording, cell)).find((one) => one.planned === planned);
      return outcome && outcome.points !== null ? { weight, isAgreed: agrees(task, outcome.points, points) } : [];
    });
    const agreeing = answered.filter(({ isAgreed }) => isAgreed);
    return {
      coverage: share(weigh(answered), weigh(own)),
      agreementAll: share(weigh(agreeing), weigh(own)),
      agreementAnswered: share(weigh(agreeing), weigh(answered)),
    };
  };
  const ofTask = blind.isPartial ? mapValues(counts, (count) => withNote(count, PARTIAL)) : counts;
  return { ofTask: prefixed('adjudicated', ofTask), ofCell: (cell) => prefixed('adjudicated', agreementOf(cell)) };
}

function visitKeyOf({ participant, visit }: { participant: string; visit: string }): string {
  return JSON.stringify([participant, visit]);
}
