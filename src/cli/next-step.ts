import type { CheckResult } from '../workflows/check.js';
import type { EvaluateResult } from '../workflows/evaluate.js';
import type { LockResult } from '../workflows/lock.js';
import type { PlanResult } from '../workflows/plan.js';
import type { RunResult } from '../workflows/run.js';
import type { ScoreResult } from '../workflows/score.js';
import type { ScoresResult } from '../workflows/scores.js';
import type { StatusResult } from '../workflows/status.js';
import type { GridOptions } from '../workflows/steps/options.js';
import type { StageResult } from '../workflows/steps/stage.js';

/** What to do after a command. */
export interface NextStep {
  advice: string;
  /** It goes on with the same part of the grid. Without the filters it would spend on the rest, a test set included. */
  keepsFilters?: boolean;
}

/** The options that say which study, and which part of it, a command was run on. */
export type CommandScope = Pick<GridOptions, 'study' | (typeof FILTERS)[number]>;

const FILTERS = ['task', 'asr', 'scorer', 'condition', 'participant', 'where', 'limit'] as const;

const FREEZE = onSameGrid('`earwitness freeze` makes the transcripts.');
const SCORE = onSameGrid('`earwitness score` puts the transcripts to the scorers.');
const REPORT = onSameGrid('`earwitness evaluate` writes the report. For a new cohort, run `earwitness review`.');
const REVIEW_FLAGGED = { advice: '`earwitness review` has the flagged items scored, for `earwitness scores`.' };

export function describeNextStep({ advice, keepsFilters }: NextStep, scope: CommandScope): string {
  const options = ['study' as const, ...(keepsFilters ? FILTERS : [])];
  const given = options.filter((option) => scope[option] !== undefined).map((option) => `--${option}`);
  return `Next: ${advice}${given.length > 0 ? ` Give the same ${given.join(', ')}.` : ''}`;
}

export function afterCheck({ ok, recordings }: CheckResult): NextStep {
  if (!ok) return onSameGrid('mend the errors, and run `earwitness check` again.');
  if (recordings === 0) return { advice: 'list your recordings in the cohort, and run `earwitness check` again.' };
  return onSameGrid('`earwitness plan` counts the calls and their cost, and `earwitness freeze` starts them.');
}

export function afterPlan({ asr, scorers, sampleSize }: PlanResult): NextStep {
  if (sampleSize) return { advice: '`earwitness lock` fixes the system, before the test set is scored.' };
  if (asr.some(({ calls }) => calls > 0)) return FREEZE;
  return scorers.some(({ calls }) => calls > 0) ? SCORE : REPORT;
}

/** A stage that is unfinished, or waits for a batch file, has said how to go on. */
export function afterStage(result: StageResult | ScoreResult): NextStep | undefined {
  const { stage, done, alreadyDone, failed, notTried, noInput, interrupted } = result;
  const waitsForBatch = 'batch' in result && result.batch?.some(({ toExport, out }) => toExport + out.length > 0);
  if (interrupted || failed + notTried > 0 || waitsForBatch) return undefined;
  if (stage === 'score' && noInput > 0) {
    return onSameGrid(
      '`earwitness status` shows the transcripts that are lacking, and `earwitness freeze` makes them.',
    );
  }
  if (done + alreadyDone === 0) return onSameGrid(`\`earwitness check\` says why there is nothing to ${stage}.`);
  return stage === 'freeze' ? SCORE : REPORT;
}

export function afterStatus({ transcripts, cells, failures, batch = [], lock }: StatusResult): NextStep | undefined {
  const canRetry = (name: string): boolean => failures.some((failure) => failure.name === name && !failure.final);
  if (transcripts.some(({ asr, pending }) => pending > 0 || canRetry(asr))) return FREEZE;
  const open = cells.filter(({ scorer, pending }) => pending > 0 || canRetry(scorer));
  if (open.some(({ scorer }) => !batch.some((progress) => progress.scorer === scorer))) return SCORE;
  if (open.length > 0) return undefined;
  return lock?.validation ? REVIEW_FLAGGED : onSameGrid('`earwitness evaluate` writes the report.');
}

export function afterEvaluation({ shared, callsToRun, workbooks, lock }: EvaluateResult): NextStep {
  if (shared) return { advice: 'read the copy before you pass it on.' };
  if (callsToRun > 0) return onSameGrid('`earwitness status` shows the calls that are still to run.');
  if (lock?.validation) return REVIEW_FLAGGED;
  const hasScores = workbooks.some(({ file }) => file !== 'references.yaml');
  if (!hasScores) return { advice: "`earwitness references draft FILE` reads the clinicians' workbook." };
  if (lock)
    return { advice: 'read the report. `earwitness init NEW --locked STUDY` starts a new cohort on this system.' };
  return { advice: 'read the report. Then `earwitness review` for the disagreements, or `earwitness lock`.' };
}

export function afterRun({ freeze, score, evaluate }: RunResult): NextStep | undefined {
  return evaluate ? afterEvaluation(evaluate) : afterStage(score ?? freeze);
}

export function afterLock({ validation }: LockResult): NextStep {
  if (validation) return { advice: '`earwitness status` shows what is still to score.' };
  return { advice: 'publish the digest. Then `earwitness run` scores the test set.' };
}

export function afterScores({ warnings }: ScoresResult): NextStep {
  if (warnings.length > 0) return { advice: 'see to the warnings, and run `earwitness scores` again.' };
  return { advice: 'pass on scores-about.txt with the tables.' };
}

function onSameGrid(advice: string): NextStep {
  return { advice, keepsFilters: true };
}
