import { describeCell } from '../../study/cell.js';
import type { UsedSystem } from '../../study/use.js';
import type { Estimate } from '../evaluation.js';
import { agrees, type RecordingOutcomes } from '../outcomes/outcomes.js';
import { notAvailable, ratio, sum, valueOr, withNote } from '../statistics/estimate.js';
import type { Group } from '../statistics/group.js';
import { proportion } from '../statistics/intervals.js';
import { NO_REFERENCE, NOTHING_PLANNED } from '../statistics/item-figures.js';
import { comparedFlags } from './assisted.js';

/** What one rule hands to a clinician, and what it lets through. */
export interface Workload {
  /** Flagged, of the planned items. */
  workload: Estimate;
  /** Wrong and not flagged, of the items with a reference. */
  wrongUnflagged: Estimate;
  /** The same items, of those with a reference that are not flagged. */
  wrongAmongUnflagged: Estimate;
  /** An estimate: each flagged item is given an even share of its recording. */
  minutesFlagged: Estimate;
}

/** A recording's length, where it is known. */
export type SecondsOf = (recording: RecordingOutcomes) => number | undefined;

const NO_LENGTH = 'no recording has a known length';

/** The rules that are only set side by side get no `intervals`, since a large grid has hundreds. */
export function workloadOf(group: Group, system: UsedSystem, secondsOf: SecondsOf, intervals: boolean): Workload {
  const { sample, task, members } = group;
  const [flagged, passed, wrong] = [sample.zeros(), sample.zeros(), sample.zeros()];
  const shares = members.map(({ participant, recording }) => {
    const outcomes = comparedFlags(recording, system);
    const own = { flagged: 0, passed: 0, wrong: 0 };
    for (const { outcome, flag } of outcomes) {
      const { reference } = outcome.planned;
      if (flag) own.flagged++;
      if (flag || reference === null || outcome.points === null) continue;
      own.passed++;
      if (!agrees(task, outcome.points, reference)) own.wrong++;
    }
    add(flagged, participant, own.flagged);
    add(passed, participant, own.passed);
    add(wrong, participant, own.wrong);
    return own.flagged / Math.max(1, outcomes.length);
  });
  const share = (above: Float64Array, below: Float64Array, whyNone: string): Estimate =>
    intervals
      ? proportion(sample, sample.column(above), sample.column(below), whyNone)
      : ratio(sum(above), sum(below), whyNone);
  return {
    workload: share(flagged, group.planned.values, NOTHING_PLANNED),
    wrongUnflagged: share(wrong, group.referenced.values, NO_REFERENCE),
    wrongAmongUnflagged: share(wrong, passed, 'no unflagged item has a reference'),
    minutesFlagged: minutesOfListening(group, secondsOf, shares),
  };
}

/** The minutes that it takes to hear these shares of the group's recordings once. By default, all of each. */
export function minutesOfListening({ members }: Group, secondsOf: SecondsOf, shares: readonly number[] = []): Estimate {
  const known = members.flatMap(({ recording }, place) => {
    const seconds = secondsOf(recording);
    return seconds === undefined ? [] : seconds * (shares[place] ?? 1);
  });
  if (known.length === 0) return notAvailable(NO_LENGTH);
  const subset = `on the ${known.length} of ${members.length} recordings whose length is known`;
  return withNote(valueOr(sum(known) / 60, NO_LENGTH), known.length < members.length ? subset : '');
}

export function describeRule({ reviewBelow, checkWith }: UsedSystem): string {
  const reasons = [
    'not decided',
    reviewBelow !== undefined && `confidence under ${reviewBelow} or absent`,
    checkWith && `not confirmed by ${describeCell(checkWith)}`,
  ];
  return `flagged: ${reasons.filter(Boolean).join(', or ')}`;
}

function add(values: Float64Array, participant: number, amount: number): void {
  values[participant] = (values[participant] ?? 0) + amount;
}
