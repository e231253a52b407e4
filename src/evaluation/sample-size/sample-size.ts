import { groupBy } from 'es-toolkit/array/groupBy';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { Cell } from '../../study/cell.js';
import { firstResult, hasReference, isFinished } from '../outcomes/lookup.js';
import { comparedItems, firstRaterOf, type RecordingOutcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { type EvaluatedCell, evaluateCell } from '../statistics/cell-evaluation.js';
import { familiesOf, type SignedCells } from '../statistics/contrasts.js';
import { crossingOf } from '../statistics/crossing.js';
import { type Group, groupOf } from '../statistics/group.js';
import { groupFigures } from '../statistics/group-figures.js';
import { FEWEST_PARTICIPANTS } from '../statistics/intervals.js';
import { FEWEST_RATED_TWICE } from '../statistics/non-inferiority.js';
import { SIGNIFICANT } from '../statistics/significance.js';
import { residualsOf, withAllowance } from './allowance.js';
import { participantsForPower, powerBySize } from './power.js';
import { halfWidthsOf, participantsForPrecision } from './precision.js';

export interface SampleSizeWishes {
  /** Half the width of the 95% interval of agreement over all, as a share of items. */
  precision?: number;
  /** A contrast in agreement over all, by its name in `contrasts.csv`. */
  contrast?: string;
  /** The true difference to detect, as a share of items. By default, the pilot's own. */
  difference?: number;
  power?: number;
}

export interface TaskSampleSize {
  task: string;
  /** Those with reference scores whose calls have all been made, and how many of them were rated twice. */
  pilot: { participants: number; ratedTwice: number };
  /** A verdict on non-inferiority needs so many participants who were rated twice. */
  nonInferiorityNeeds: number;
  /** Why there is no answer. `cells` is then empty. */
  note?: string;
  cells: CellSampleSize[];
  /** The names that `contrast` may take. */
  contrasts: string[];
  contrast?: ContrastSampleSize;
}

/** `needed` is null where even the most participants that are tried would not do. */
export interface CellSampleSize extends Cell {
  agreementAll: number | null;
  coverage: number | null;
  needed?: number | null;
  halfWidths: { participants: number; agreementAll: number; coverage: number; wrong: number }[];
}

export interface ContrastSampleSize {
  contrast: string;
  /** In the pilot: the difference in agreement over all, and that in coverage. */
  delta: number;
  coverageDelta: number;
  /** What is planned for. `alpha` is 0.05 over the size of the contrast's family, Holm's strictest level. */
  difference: number;
  alpha: number;
  power: number;
  needed: number | null;
  /** Why no number is given, where the pilot cannot tell. */
  note?: string;
  powers: { participants: number; power: number }[];
}

const SIZES = [25, 50, 100, 200, 400];
const USUAL_POWER = 0.8;

/** How many participants a study like this pilot needs. */
export function sampleSizeOf(task: TaskOutcomes, wishes: SampleSizeWishes): TaskSampleSize {
  const group = groupOf(task, pilotOf(task), true);
  const ratedTwice = group.members.filter(({ recording }) =>
    comparedItems(recording).some((item) => item.second !== null && firstRaterOf(item) !== null),
  );
  const known = {
    task: task.task,
    pilot: { participants: group.sample.size, ratedTwice: new Set(ratedTwice.map((one) => one.participant)).size },
    nonInferiorityNeeds: FEWEST_RATED_TWICE,
  };
  if (group.sample.size < FEWEST_PARTICIPANTS) {
    const note = `A pilot needs ${FEWEST_PARTICIPANTS} participants who have reference scores, and all their calls made.`;
    return { ...known, note, cells: [], contrasts: [] };
  }
  const cells = groupFigures(group, '').cells.map((found) => ({
    ...found.tally,
    evaluation: evaluateCell(group, found, []),
  }));
  const families = familiesOf(crossingOf(group).levels, cells).map(([, members]) => members);
  return {
    ...known,
    cells: cells.filter(({ evaluation }) => !evaluation.unranked).flatMap((cell) => precisionOf(group, cell, wishes)),
    contrasts: families.flat().map(({ name }) => name),
    contrast: families.map((family) => powerOf(group, family, wishes)).find(Boolean),
  };
}

/** A recording with no source has no call to run, so being finished does not show that its participant was scored. */
function pilotOf({ recordings, cells }: TaskOutcomes): RecordingOutcomes[] {
  const wasTried = (row: RecordingOutcomes): boolean =>
    cells.some((cell) => firstResult(row, cell).calls.some(({ status }) => status !== 'missing'));
  const byParticipant = Object.values(groupBy(recordings, ({ recording }) => `id ${recording.participant}`));
  const scored = new Set(byParticipant.filter((own) => own.some(wasTried)).flat());
  return recordings.filter((row) => scored.has(row) && hasReference(row) && isFinished(row, cells));
}

/** `a-b` asks what `b-a` does. A name may hold hyphens of its own. */
function isNamedBy(contrast: string, typed = ''): boolean {
  const reversed = [...typed.matchAll(/-/g)].map(({ index }) => `${typed.slice(index + 1)}-${typed.slice(0, index)}`);
  return contrast === typed || reversed.includes(contrast);
}

function precisionOf(group: Group, tally: EvaluatedCell, { precision }: SampleSizeWishes): CellSampleSize | [] {
  const { sample, planned, referenced } = group;
  const agreement = halfWidthsOf(sample, tally.pairs.agreeing, referenced);
  const coverage = halfWidthsOf(sample, tally.decided, planned);
  const wrong = halfWidthsOf(sample, tally.wrong, referenced);
  if (!agreement || !coverage || !wrong) return [];
  return {
    ...tally.cell,
    agreementAll: tally.evaluation.agreementAll.value,
    coverage: tally.evaluation.coverage.value,
    ...(precision !== undefined && {
      needed: withAllowance(
        participantsForPrecision(agreement, precision),
        residualsOf(tally.pairs.agreeing, referenced),
      ),
    }),
    halfWidths: SIZES.map((n) => ({
      participants: n,
      agreementAll: agreement(n),
      coverage: coverage(n),
      wrong: wrong(n),
    })),
  };
}

function powerOf(group: Group, family: SignedCells[], wishes: SampleSizeWishes): ContrastSampleSize | undefined {
  const named = family.find(({ name }) => isNamedBy(name, wishes.contrast));
  if (!named) return undefined;
  const { sample, referenced, planned } = group;
  const { name: contrast, terms, averaged } = named;
  const differences = sample.combine(terms.map(({ sign, pairs }) => [sign, pairs.agreeing]));
  const items = sample.combine([[averaged, referenced]]);
  const residuals = residualsOf(differences, items);
  const delta = differences.total / items.total;
  const coverageDelta = sumBy(terms, ({ sign, decided }) => sign * decided.total) / (averaged * planned.total);
  const { power = USUAL_POWER, difference = Math.abs(delta) } = wishes;
  const asked = { contrast, delta, coverageDelta, difference, alpha: SIGNIFICANT / family.length, power };
  const note = whyNoPower(differences.values, difference);
  if (note) return { ...asked, needed: null, note, powers: [] };
  const reached = powerBySize({ residuals, items: items.values }, delta < 0 ? -difference : difference, asked.alpha);
  const powers = SIZES.map((participants) => ({ participants, power: reached[participants] ?? 0 }));
  return { ...asked, needed: withAllowance(participantsForPower(reached, power), residuals), powers };
}

function whyNoPower(differences: Float64Array, difference: number): string | undefined {
  if (differences.every((own) => own === 0)) {
    return 'The two sides agree equally on every participant of the pilot, so it does not show how they vary.';
  }
  return difference === 0 ? 'The pilot shows no difference. Name the one that matters with --difference.' : undefined;
}
