import { groupBy } from 'es-toolkit/array/groupBy';
import { partition } from 'es-toolkit/array/partition';
import { zip } from 'es-toolkit/array/zip';
import { sumBy } from 'es-toolkit/math/sumBy';
import { type Cell, describeCell } from '../../study/cell.js';
import type { Subgroup } from '../../study/subgroups.js';
import type { Contrast } from '../evaluation.js';
import { firstResult } from '../outcomes/lookup.js';
import {
  comparedOutcomes,
  isRight,
  mainErrorOf,
  type RecordingOutcomes,
  type TaskOutcomes,
} from '../outcomes/outcomes.js';
import { transcribedNote, wasNeverTranscribed } from '../outcomes/transcribed.js';
import { pairsOf, withVerdict } from './contrasts.js';
import { withNote } from './estimate.js';
import { estimateOf, quotient } from './intervals.js';
import { type Membership, type Permutations, permutationTest, permute, type Share } from './permutation.js';
import { type ParticipantValues, RESAMPLES, resamplesOf, type Sample } from './resampling.js';
import { holm } from './significance.js';
import { type Level, levelsIn } from './subgroups.js';

const OUTCOMES = ['agreementAll', 'coverage', 'bias'] as const;
type Outcome = (typeof OUTCOMES)[number];

const MOST_COMPARED_LEVELS = 12;
/** So that the least p that the permutations can give is still well under 0.05 after Holm's adjustment. */
const PERMUTATIONS_FOR_EACH_TEST = 100;

const WHY_NONE: Record<Outcome, string> = {
  agreementAll: 'no item of one level has a reference',
  coverage: 'no item of one level is planned',
  bias: 'no total of one level is complete on both sides',
};

/** One participant's recordings within one of the two levels. */
interface Member {
  /** A place in the sample. */
  participant: number;
  isFirst: boolean;
  recordings: RecordingOutcomes[];
}

/** Two levels of one column, with the resamples and permutations that all their contrasts share. */
interface LevelComparison {
  task: TaskOutcomes;
  between: Omit<NonNullable<Contrast['between']>, 'cell'>;
  members: Member[];
  sample: Sample;
  permutations: Permutations;
}

type Unadjusted = Omit<Contrast, 'pHolm' | 'shown'>;

/** Each cell between each two levels of the columns that the study names. A blank is no level. */
export function subgroupContrasts(
  task: TaskOutcomes,
  subgroups: readonly Subgroup[],
  intervals: boolean,
): { contrasts: Contrast[]; notes: string[] } {
  const columns = subgroups
    .filter(({ isDeclared }) => isDeclared)
    .map((subgroup) => ({ ...subgroup, held: levelsIn(task, subgroup).filter(({ level }) => level !== '') }));
  const [compared, tooFine] = partition(columns, ({ held }) => held.length <= MOST_COMPARED_LEVELS);
  const pairs = compared.flatMap(({ held }) => pairsOf(held));
  const count = Math.max(RESAMPLES, PERMUTATIONS_FOR_EACH_TEST * pairs.length);
  const tests = pairs.flatMap((levels) => {
    const comparison = comparisonOf(task, levels, count, intervals);
    return task.cells.flatMap((cell) => OUTCOMES.map((outcome) => ({ cell, row: compare(comparison, cell, outcome) })));
  });
  const families = groupBy(tests, ({ cell, row }) => `${row.outcome} ${describeCell(cell)}`);
  const contrasts = Object.values(families).flatMap((family) =>
    zip(family, holm(family.map(({ row }) => row.p))).map(([{ row }, pHolm]) => withVerdict(row, pHolm)),
  );
  const notes = tooFine.map(
    ({ column }) => `the levels of ${column} are not compared, since it has over ${MOST_COMPARED_LEVELS}`,
  );
  return { contrasts, notes };
}

function comparisonOf(
  task: TaskOutcomes,
  [first, second]: [Level, Level],
  permutations: number,
  intervals: boolean,
): LevelComparison {
  const byParticipant = new Map<string, [RecordingOutcomes[], RecordingOutcomes[]]>();
  for (const level of [first, second]) {
    for (const row of level.recordings) {
      const sides = byParticipant.get(row.recording.participant) ?? [[], []];
      sides[level === first ? 0 : 1].push(row);
      byParticipant.set(row.recording.participant, sides);
    }
  }
  const members: Member[] = [];
  const membership: Membership = { firstOnly: [], secondOnly: [], both: [] };
  for (const [participant, [, [inFirst, inSecond]]] of [...byParticipant]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .entries()) {
    const place = members.length;
    if (inFirst.length > 0) members.push({ participant, isFirst: true, recordings: inFirst });
    if (inSecond.length > 0) members.push({ participant, isFirst: false, recordings: inSecond });
    if (members.length === place + 2) membership.both.push([place, place + 1]);
    else membership[inFirst.length > 0 ? 'firstOnly' : 'secondOnly'].push(place);
  }
  return {
    task,
    between: { column: first.column, first: first.level, second: second.level },
    members,
    sample: resamplesOf(byParticipant.size, intervals),
    permutations: permute(membership, permutations),
  };
}

function compare(
  { task, between, members, sample, permutations }: LevelComparison,
  cell: Cell,
  outcome: Outcome,
): Unadjusted {
  const isMeasured = (row: RecordingOutcomes): boolean => !wasNeverTranscribed(task, firstResult(row, cell));
  const measured = members.map((member) => member.recordings.filter(isMeasured));
  const shares = measured.map((recordings) => totalShare(recordings.map((row) => shareOf(task, row, cell, outcome))));
  const columnOf = (isFirst: boolean, part: keyof Share): ParticipantValues => {
    const values = sample.zeros();
    for (const [member, share] of zip(members, shares))
      if (member.isFirst === isFirst) values[member.participant] = share[part];
    return sample.column(values);
  };
  const first = quotient(columnOf(true, 'numerator'), columnOf(true, 'denominator'));
  const second = quotient(columnOf(false, 'numerator'), columnOf(false, 'denominator'));
  const replicates = (): Float64Array => {
    const subtracted = second.replicates();
    return first.replicates().map((value, resample) => value - (subtracted[resample] ?? NaN));
  };
  // The smaller level sets the degrees of freedom, and must itself be large enough for an interval.
  const sizeOf = ({ denominator }: typeof first): number => denominator.values.filter(Boolean).length;
  const { denominator } = sizeOf(first) <= sizeOf(second) ? first : second;
  const difference = { value: first.value - second.value, replicates, denominator };
  const { value: delta, lower, upper, note } = estimateOf(sample, difference, 'difference', WHY_NONE[outcome]);

  const { column } = between;
  const contrast = `${describeCell(cell)}:${column}=${between.first}-${column}=${between.second}`;
  const p = delta === null ? null : permutationTest(shares, permutations);
  const row: Unadjusted = {
    task: task.task,
    outcome,
    family: 'subgroup',
    contrast,
    between: { cell, ...between },
    delta,
    lower,
    upper,
    p,
    note,
  };
  const transcribed = { recordings: measured.flat().length, of: sumBy(members, ({ recordings }) => recordings.length) };
  return transcribed.recordings < transcribed.of ? withNote(row, transcribedNote(transcribed)) : row;
}

function shareOf(task: TaskOutcomes, row: RecordingOutcomes, cell: Cell, outcome: Outcome): Share {
  const result = firstResult(row, cell);
  if (outcome === 'bias') {
    const error = mainErrorOf(row, result);
    return { numerator: error ?? 0, denominator: Number(error !== null) };
  }
  const items = comparedOutcomes(result).filter(({ planned }) => !planned.leftOut);
  if (outcome === 'coverage') {
    return { numerator: sumBy(items, ({ status }) => Number(status === 'decided')), denominator: items.length };
  }
  return {
    numerator: sumBy(items, (item) => Number(isRight(task, item))),
    denominator: sumBy(items, ({ planned }) => Number(planned.reference !== null)),
  };
}

function totalShare(shares: readonly Share[]): Share {
  return {
    numerator: sumBy(shares, (share) => share.numerator),
    denominator: sumBy(shares, (share) => share.denominator),
  };
}
