import type { Plan } from '../plan/plan.js';
import { readReferences } from '../references/read.js';
import type { References } from '../references/references.js';
import type { BlindSample, Evaluation } from './evaluation.js';
import { accountOfLock, type LockAccount } from './lock/lock-account.js';
import type { Outcomes } from './outcomes/outcomes.js';
import { readOutcomes } from './outcomes/read.js';
import { evaluateOutcomes } from './statistics/evaluate-outcomes.js';

export interface EvaluatePlanOptions {
  /** By default the study's own, read now. */
  references?: References;
  /** The blind rulings. Their strata depend on the outcomes. */
  blind?(outcomes: Outcomes): BlindSample[] | Promise<BlindSample[]>;
}

/** An evaluation, with what it was made from. */
export interface StudyEvaluation extends Evaluation {
  plan: Plan;
  references: References;
  lock?: LockAccount;
}

/** Opens the references, reads the stored replies, and works out every figure. It makes no call and writes nothing. */
export async function evaluatePlan(plan: Plan, options: EvaluatePlanOptions = {}): Promise<StudyEvaluation> {
  const references = options.references ?? (await readReferences(plan));
  const outcomes = await readOutcomes(plan, references);
  const lock = await accountOfLock(plan);
  return { ...evaluateOutcomes(outcomes, { blind: await options.blind?.(outcomes) }), plan, references, lock };
}
