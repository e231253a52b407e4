import { EvidenceError } from '../errors.js';
import { type BatchProgress, batchProgressOf } from '../plan/batch-progress.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { type OpenStudy, openStudy, selected } from '../plan/open-study.js';
import type { ScorePlan, SupersededCalls } from '../plan/plan.js';
import { planScoring } from '../plan/score-plan.js';
import { findScoreWork } from '../plan/score-work.js';
import { findSuperseded } from '../plan/superseded.js';
import type { Budget } from '../runtime/scheduler/budget.js';
import { dealer, parseShard } from '../runtime/scheduler/shard.js';
import { filtersOf } from '../study/filters.js';
import { type InvalidReplies, makeCalls } from './steps/make-calls.js';
import type { RunOptions } from './steps/options.js';
import { refuseLeaks } from './steps/prompt-leaks.js';
import { budgetOf, type StageResult, startStage } from './steps/stage.js';

export interface ScoreResult extends StageResult {
  /** Those of `noInput` whose transcript `freeze` has yet to make. */
  toFreeze: number;
  /** This run's replies that break the contract. They are results, and are not asked again. */
  invalid: InvalidReplies[];
  /** Stored calls that an edit of the study has put out of date. Undoing the edit brings them back. */
  outOfDate: SupersededCalls[];
  /** Present where a scorer is asked through files. This run did not ask it. */
  batch?: BatchProgress[];
}

/** Stage 2: puts each frozen transcript to each scorer under each condition. Running it again resumes. */
export async function score(options: RunOptions = {}): Promise<ScoreResult> {
  const { result } = await scoreStudy(await openStudy(options), options, budgetOf(options));
  return result;
}

export async function scoreStudy(
  opened: OpenStudy,
  options: RunOptions,
  budget: Budget,
): Promise<{ result: ScoreResult; plan: ScorePlan }> {
  const shard = parseShard(options.shard);
  const chosen = selected(opened.scorers, filtersOf(opened.study, options).scorer);
  const start = await startStage(opened, 'score', chosen, options, budget);
  const filters = opened.lock.withoutTestSet(options);
  const plan = planScoring(opened, planFreezing(opened, filters, start.inventory), start.inventory);
  // One shard is enough to say what is out of date.
  const outOfDate = shard.index === 1 ? findSuperseded(opened, plan, start.inventory, 'planned-recordings') : [];
  const { scorers, alreadyDone, noInput, toFreeze, conflicts } = findScoreWork(opened, plan, dealer(shard));
  if (conflicts.length > 0) throw new EvidenceError(conflicts);
  if (scorers.some(({ jobs }) => jobs.length > 0)) await refuseLeaks(opened);
  const made = await makeCalls(opened, start, scorers, options);
  const warnings = [...plan.warnings, ...made.warnings];
  return {
    plan,
    result: { ...made, alreadyDone, noInput, toFreeze, warnings, outOfDate, batch: batchProgressOf(opened, plan) },
  };
}
