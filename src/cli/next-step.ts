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

type Phase = StageResult['phase'];

/** What to do after a command. */
export interface NextStep {
  advice: string;
  /** It goes on with the same part of the grid. Without the filters it would spend on the rest, a test set included. */
  keepsFilters?: boolean;
  /** A last sentence, unless the command chose its own participants. */
  caution?: string;
}

/** The options that say which study, and which part of it, a command was run on. */
export type CommandScope = Pick<GridOptions, 'study' | (typeof FILTERS)[number]>;

const FILTERS = ['task', 'asr', 'scorer', 'condition', 'participant', 'where', 'limit'] as const;

const FREEZE = onSameGrid('`earwitness freeze` makes the transcripts.');
const SCORE = onSameGrid('`earwitness score` puts the transcripts to the scorers.');
const REPORT = onSameGrid('`earwitness evaluate` writes the report.');
const NO_CELLS = { advice: '`earwitness check` says why there is nothing to score.' };
const REVIEW_FLAGGED = {
  advice: '`earwitness review` has the flagged items scored, and `earwitness scores` then writes the sheet.',
};

export function describeNextStep({ advice, keepsFilters, caution }: NextStep, scope: CommandScope): string {
  const options = ['study' as const, ...(keepsFilters ? FILTERS : [])];
  const given = options.filter((option) => scope[option] !== undefined).map((option) => `--${option}`);
  const isOfEveryone = (scope.where ?? scope.participant ?? scope.limit) === undefined;
  const sentences = [
    `Next: ${advice}`,
    given.length > 0 && `Give the same ${given.join(', ')}.`,
    isOfEveryone && caution,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function afterCheck({ ok, recordings }: CheckResult): NextStep {
  if (!ok) return onSameGrid('mend the errors, and run `earwitness check` again.');
  if (recordings === 0) return { advice: 'list your recordings in the cohort, and run `earwitness check` again.' };
  return onSameGrid('`earwitness plan` counts the calls and their cost, and `earwitness freeze` starts them.');
}

export function afterPlan({ phase, asr, scorers, sampleSize }: PlanResult): NextStep {
  if (sampleSize?.tasks.every(({ note }) => note)) return { advice: 'score a larger pilot, and ask again.' };
  if (sampleSize) return { advice: 'name your system under `use` in study.yaml, and run `earwitness lock`.' };
  if (asr.some(({ calls }) => calls > 0)) return within(phase, FREEZE);
  return scorers.some(({ calls }) => calls > 0) ? toScore(phase) : onceScored(phase);
}

/** A stage that is unfinished, or waits for a batch file, has said how to go on. */
export function afterStage(result: StageResult | ScoreResult): NextStep | undefined {
  const { stage, phase, done, alreadyDone, failed, notTried, interrupted } = result;
  const waitsForBatch = 'batch' in result && result.batch?.some(({ toExport, out }) => toExport + out.length > 0);
  if (interrupted || failed + notTried > 0 || waitsForBatch) return undefined;
  if ('toFreeze' in result && result.toFreeze > 0)
    return onSameGrid('`earwitness freeze` makes the transcripts that are lacking.');
  if (done + alreadyDone === 0) return onSameGrid(`\`earwitness check\` says why there is nothing to ${stage}.`);
  return stage === 'freeze' ? toScore(phase) : onceScored(phase);
}

export function afterStatus({ phase, transcripts, cells, failures, batch = [] }: StatusResult): NextStep | undefined {
  const canRetry = (name: string): boolean => failures.some((failure) => failure.name === name && !failure.final);
  if (transcripts.some(({ asr, pending }) => pending > 0 || canRetry(asr))) return within(phase, FREEZE);
  if (cells.length === 0) return NO_CELLS;
  const open = cells.filter(({ scorer, pending }) => pending > 0 || canRetry(scorer));
  if (open.some(({ scorer }) => !batch.some((progress) => progress.scorer === scorer))) return toScore(phase);
  if (open.length > 0) return undefined;
  return onceScored(phase);
}

export function afterEvaluation({ shared, tasks, callsToRun, workbooks, lock }: EvaluateResult): NextStep {
  if (shared) return { advice: 'read the copy before you pass it on.' };
  if (tasks.every(({ cells }) => cells.length === 0)) return NO_CELLS;
  if (callsToRun > 0) return onSameGrid('`earwitness status` shows the calls that are still to run.');
  if (lock?.validation) return REVIEW_FLAGGED;
  const hasScores = workbooks.some(({ file }) => file !== 'references.yaml');
  if (!hasScores) return { advice: "`earwitness references draft FILE` reads the clinicians' workbook." };
  if (lock)
    return { advice: 'read the report. `earwitness init NEW --locked STUDY` starts a new cohort on this system.' };
  return onSameGrid(
    'read the report. Then name a system under `use` and lock it, or hear the disagreements in `earwitness review`.',
  );
}

export function afterRun({ freeze, score, evaluate }: RunResult): NextStep | undefined {
  return evaluate ? afterEvaluation(evaluate) : afterStage(score ?? freeze);
}

export function afterLock({ validation, testSet, stillUnscored }: LockResult): NextStep {
  if (validation) return { advice: '`earwitness status` shows what is still to score.' };
  if (stillUnscored === 0 && testSet === 0)
    return {
      advice: 'nobody in the cohort is left for the test set, so add new participants before `earwitness run`.',
    };
  return { advice: 'publish the digest. Then `earwitness run` scores the test set.' };
}

export function afterScores({ warnings }: ScoresResult): NextStep {
  // No ruling can settle what lies beyond rulings.
  if (warnings.some(({ code }) => code !== 'beyond-rulings'))
    return { advice: 'see to the warnings, and run `earwitness scores` again.' };
  return { advice: 'pass on scores-about.txt with the tables.' };
}

/** Whoever is scored before a lock can be in no test set. */
function toScore(phase: Phase): NextStep {
  if (phase !== 'comparing') return within(phase, SCORE);
  return { ...SCORE, caution: 'If you want a test set, first set developmentSet in study.yaml.' };
}

function onceScored(phase: Phase): NextStep {
  return phase === 'in-use' ? REVIEW_FLAGGED : within(phase, REPORT);
}

function within(phase: Phase, step: NextStep): NextStep {
  if (phase !== 'developing') return step;
  return { ...step, caution: 'Until the study is locked, that is of the development set alone.' };
}

function onSameGrid(advice: string): NextStep {
  return { advice, keepsFilters: true };
}
