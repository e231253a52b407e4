import { mainScoreOf } from '../../../evaluation/outcomes/outcomes.js';
import type { Form } from '../../../protocol/form.js';
import { scoresOfMarks } from '../../../protocol/scores.js';
import type { TotalLimits } from '../total-limits.js';

/** A fluency list has no last item. No one gives this many answers in a test, so a higher total is a slip. */
const MOST_ANSWERS = 300;
/** The largest total that a ruling can hold. */
const LARGEST = 1e6;

export function totalLimitsOf(form: Form): TotalLimits {
  const { lower = -Infinity, upper = Infinity } = mainScoreOf(scoresOfMarks(form, [])) ?? {};
  const op = form.scores[0]?.formula.op;
  if (op !== 'sum' && op !== 'count') {
    return { min: Math.max(lower, -LARGEST), max: Math.min(upper, LARGEST), countsWords: false };
  }
  const step = op === 'sum' ? 1 / form.pointScale : 1;
  const perAnswer = op === 'sum' ? form.maxPoints : 1;
  return {
    min: lower,
    max: Number.isFinite(upper) ? upper : MOST_ANSWERS * perAnswer,
    step,
    countsWords: form.shape === 'list' && step === 1 && perAnswer === 1,
  };
}
