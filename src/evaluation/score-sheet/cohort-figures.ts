import { groupBy } from 'es-toolkit/array/groupBy';
import { z } from 'zod';
import type { Lock } from '../../metadata/lock.js';
import type { TaskValidation } from '../../metadata/validation.js';
import { REFERENCES_FILE } from '../../references/schema.js';
import type { SpotCheck } from '../../study/score-sheet.js';
import type { Estimate } from '../evaluation.js';
import { markOf } from '../outcomes/batteries.js';
import { agrees, mainScoreOf, type TaskOutcomes } from '../outcomes/outcomes.js';
import { pointsOfRuling } from '../rulings/summary.js';
import { proportion } from '../statistics/intervals.js';
import { resamplesOf } from '../statistics/resampling.js';
import { basalBreakers } from './lost-basal.js';
import { outOfLine, withMargins } from './out-of-line.js';
import { holdsUpScore, isSpotChecked } from './queue.js';
import type { SettledTask } from './settle-cohort.js';
import type { Unsettled } from './settle-item.js';
import { isSettled, leftOutBy, type SettledItem, type SettledRecording } from './settle-recording.js';

/** How far one task's review has come, and how the system does on this cohort. It names nobody. */
export interface CohortFigures extends Pick<TaskOutcomes, 'task' | 'basis'> {
  recordings: number;
  /** Recordings whose main score is one number. */
  settled: number;
  /** Recordings that the system has yet to score. Nothing below counts them. */
  awaitingCalls: number;
  /** Items that a score waits for: those with no ruling, and the rest by why their rulings settle nothing. */
  unsettled: { flagged: number; cannotTell: number; differing: number; unusable: number };
  /** Recordings with every item settled and a score that is still a range, since no ruling says what it counts. */
  beyondRulings: number;
  /** Recordings whose basal is lost by a decision that nobody has heard. */
  basalsInDoubt: number;
  /** Items whose only rulings were made before the recording's cut or form changed. */
  outdatedRulings: number;
  /** Flagged, of the items that count. */
  workload: Estimate;
  spotCheck: { share: number; drawn: number; waiting: number };
  /** Wrong, of the spot-checked items that a reviewer could score. */
  wrongAmongUnflagged: Estimate;
  /** The unflagged items that stand on the system's word, and how many of them are wrong at that rate, and at the top of its interval. */
  unheard: { items: number; wrong: number | null; wrongAtMost: number | null };
  /** Absent where the study carries none for this task, or it counted totals where this counts items. */
  validation?: Pick<TaskValidation, 'measuredOn' | 'participants' | 'workload' | 'wrongAmongUnflagged'>;
  outOfLine: { workload?: 'higher' | 'lower'; wrongAmongUnflagged?: 'higher' };
}

type ItemOf = SettledItem & { of: SettledRecording };

const tolerancesSchema = z.object({ tasks: z.record(z.string(), z.object({ tolerance: z.number().optional() })) });

export function cohortFigures({ task, recordings }: SettledTask, spotCheck: SpotCheck, lock?: Lock): CohortFigures {
  const scored = recordings.filter(({ awaitsCalls }) => !awaitsCalls);
  const items = scored.flatMap((of) => of.items.map((item): ItemOf => ({ ...item, of })));
  const holdingUp = items.filter((item) => holdsUpScore(item.of, item));
  const because = (why: Unsettled): number =>
    holdingUp.filter(({ settlement }) => settlement.by === 'nobody' && settlement.why === why).length;
  const isBeyondRulings = (one: SettledRecording): boolean =>
    !isSettled(one.facts) && !one.items.some((item) => holdsUpScore(one, item));

  const workload = shareOf(scored.flatMap(itemsThatCount), ({ flag }) => flag !== null, 'nothing is scored');
  const drawn = items.filter((item) => isSpotChecked(item.of, item, spotCheck));
  const tolerance = task.basis === 'totals' ? lockedTolerance(lock, task.task) : 0;
  const isWrong = (item: ItemOf): boolean => !agrees({ tolerance }, item.outcome.points ?? NaN, heardAs(item) ?? NaN);
  const heard = drawn.filter((item) => heardAs(item) !== undefined);
  const wrongAmongUnflagged = shareOf(heard, isWrong, 'no item of the spot check has been scored');
  const errorRate = withMargins(wrongAmongUnflagged);
  const unheard = items.filter(({ settlement, leftOut }) => settlement.by === 'system' && !leftOut).length;

  const validation = lock?.validation?.tasks.find((one) => one.task === task.task && one.basis === task.basis);
  const errsMore = validation && outOfLine(wrongAmongUnflagged, validation.wrongAmongUnflagged) === 'higher';
  return {
    task: task.task,
    basis: task.basis,
    recordings: recordings.length,
    settled: recordings.filter(({ facts }) => mainScoreOf(facts.scores)?.exact ?? true).length,
    awaitingCalls: recordings.length - scored.length,
    unsettled: {
      flagged: because('flagged'),
      cannotTell: because('cannot-tell'),
      differing: because('differing'),
      unusable: because('unusable'),
    },
    beyondRulings: scored.filter(isBeyondRulings).length,
    basalsInDoubt: scored.filter((one) => basalBreakers(one).length > 0).length,
    outdatedRulings: items.filter((item) => item.hasOutdatedRuling && item.rulings.length === 0 && !item.leftOut)
      .length,
    workload,
    spotCheck: {
      share: spotCheck.share,
      drawn: drawn.length,
      waiting: drawn.filter((item) => spotRulings(item).length === 0).length,
    },
    wrongAmongUnflagged,
    unheard: {
      items: unheard,
      wrong: errorRate ? errorRate.value * unheard : null,
      wrongAtMost: errorRate ? (errorRate.value + errorRate.above) * unheard : null,
    },
    validation,
    outOfLine: {
      workload: validation && outOfLine(workload, validation.workload),
      wrongAmongUnflagged: errsMore ? 'higher' : undefined,
    },
  };
}

/** The validation left out what lay past the reference's stop. Here the system's decision stands in until there is a ruling. */
function itemsThatCount(of: SettledRecording): ItemOf[] {
  const likeliest = of.items.map(({ settlement, outcome }) => settlement.mark ?? markOf(outcome));
  const leftOut = leftOutBy(of.row.form, likeliest);
  return of.items.filter(({ item }) => !leftOut(item)).map((item) => ({ ...item, of }));
}

/** Another kind of review chooses its items by the answers, so its rulings are no random sample. */
function spotRulings({ rulings }: SettledItem): SettledItem['rulings'] {
  return rulings.filter(({ mode }) => mode === 'flagged');
}

/** The first reviewer's points count, since leaving out the items on which reviewers differ would hide the hard ones. */
function heardAs(item: ItemOf): number | undefined {
  return spotRulings(item).flatMap((ruling) => pointsOfRuling(item.of.row.form, ruling) ?? [])[0];
}

function shareOf(items: ItemOf[], test: (item: ItemOf) => boolean, whyNone: string): Estimate {
  const byParticipant = Object.values(groupBy(items, ({ of }) => `id ${of.row.recording.participant}`));
  const sample = resamplesOf(byParticipant.length, true);
  const passing = Float64Array.from(byParticipant, (own) => own.filter(test).length);
  const all = Float64Array.from(byParticipant, (own) => own.length);
  return proportion(sample, sample.column(passing), sample.column(all), whyNone);
}

/** The validation's tolerance for a total. The lock has it, so references.yaml stays shut. */
function lockedTolerance(lock: Lock | undefined, task: string): number {
  return tolerancesSchema.safeParse(lock?.content.analysis[REFERENCES_FILE]).data?.tasks[task]?.tolerance ?? 0;
}
