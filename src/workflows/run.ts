import { EarwitnessError, type Problem } from '../errors.js';
import { openStudy } from '../plan/open-study.js';
import { recordingsOf } from '../plan/plan.js';
import { planAfterScoring } from '../plan/whole-plan.js';
import { type EvaluateResult, writeEvaluation } from './evaluate.js';
import { finishFreezing, startFreezing } from './freeze.js';
import { type ScoreResult, scoreStudy } from './score.js';
import type { RunOptions } from './steps/options.js';
import { requireReady, systemsCalled } from './steps/readiness.js';
import { budgetOf, type StageResult } from './steps/stage.js';

/** The later parts are absent where the run was interrupted. */
export interface RunResult {
  freeze: StageResult;
  score?: ScoreResult;
  evaluate?: EvaluateResult;
}

/** Freezes, scores and evaluates. Calls that fail do not keep the rest from being scored and reported. */
export async function run(options: Omit<RunOptions, 'shard'> & { out?: string } = {}): Promise<RunResult> {
  const opened = await openStudy(options);
  const budget = budgetOf(options);
  const freezing = await startFreezing(opened, options, budget);
  // A scorer's missing key should not come to light only after hours of transcription.
  const toFreeze = recordingsOf(freezing.plan).some(({ evidence }) =>
    evidence.some(({ state }) => state === 'pending'),
  );
  if (toFreeze) await requireReady(opened, systemsCalled(opened, { scorers: freezing.plan.scorers }), options);

  const freeze = await finishFreezing(opened, freezing, options);
  if (freeze.interrupted) return { freeze };
  const finished = [freeze];
  try {
    const { result: score, plan } = await scoreStudy(opened, options, budget);
    if (score.interrupted) return { freeze, score };
    finished.push(score);
    return { freeze, score, evaluate: await writeEvaluation(planAfterScoring(opened, plan), options) };
  } catch (error) {
    if (error instanceof EarwitnessError) error.problems.unshift(...finished.map(accountOf));
    throw error;
  }
}

/** A later error must not hide what an earlier stage did, spent and failed at. */
function accountOf({ stage, done, failed, refused, notTried, cost, systems }: StageResult): Problem {
  const faults = systems.flatMap(({ name, failures, stopped }) =>
    (stopped ? [stopped] : failures).map(({ message }) => ` ${name}: ${message}`),
  );
  const counts = `${done} done and kept, ${failed + refused} failed, ${notTried} not tried${cost > 0 ? `, cost ${cost.toFixed(2)}` : ''}`;
  return {
    severity: 'warning',
    code: 'stage-ran',
    message: `Before the error, ${stage} ran: ${counts}.${faults.join('')}`,
  };
}
