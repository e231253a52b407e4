import { EarwitnessError, type Problem } from '../errors.js';
import { buildPlan } from '../plan/build.js';
import { openStudy } from '../plan/open-study.js';
import { evaluate, type EvaluateResult } from './evaluate.js';
import { freezeStudy } from './freeze.js';
import { type ScoreResult, scoreStudy } from './score.js';
import type { RunOptions } from './steps/options.js';
import { systemsCalled } from './steps/readiness.js';
import { budgetOf, requireReady, type StageResult } from './steps/stage.js';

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
  // A scorer's missing key should not come to light only after hours of transcription.
  const plan = buildPlan(opened, options, 'evidence');
  const toFreeze = plan.tasks.some(({ recordings }) =>
    recordings.some(({ evidence }) => Object.values(evidence).some(({ state }) => state === 'pending')),
  );
  if (toFreeze)
    await requireReady(opened, systemsCalled(opened, { scorers: plan.scorers.map(({ name }) => name) }), options);

  const freeze = await freezeStudy(opened, options, budget);
  if (freeze.interrupted) return { freeze };
  const result: RunResult = { freeze };
  try {
    result.score = await scoreStudy(opened, options, budget);
    return result.score.interrupted ? result : { ...result, evaluate: await evaluate(options) };
  } catch (error) {
    if (error instanceof EarwitnessError) error.problems.unshift(...[freeze, result.score ?? []].flat().map(accountOf));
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
