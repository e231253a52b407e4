import type { ProblemInput } from '../errors.js';
import type { SheetCell } from '../formats/sheet.js';
import type { Form } from '../protocol/form.js';
import { type ScoreRange, scoresOfMarks } from '../protocol/scores.js';
import type { DecodedScore } from './coding.js';

const DECLARE_CODE = 'If it is a code for a missing score, declare it under "missing".';

/** The codes that large cohorts use for a test that was not done. */
const USUAL_CODES = new Set([88, 95, 96, 97, 98, 99, 777, 888, 995, 996, 997, 998, 999, 9999]);

/** A missing code that could be a score, or a score that could be a missing code. */
export function doubtOfCode(
  form: Form,
  score: string,
  { points }: DecodedScore,
  cell: SheetCell,
): ProblemInput | undefined {
  const warning = { severity: 'warning', code: 'reference-code' } as const;
  const isBounded = rangeOf(form, score).upper !== Infinity;
  if (points === null && isBounded && isInRange(form, score, Number(cell.text))) {
    const message = `${cell.text} is read as missing, though "${score}" can be ${cell.text}.`;
    return { ...warning, message, cure: 'If it is a score, give this column its own "missing" under "columns".' };
  }
  if (points === null || isBounded || !USUAL_CODES.has(points)) return undefined;
  return { ...warning, message: `${points} is read as a score.`, cure: DECLARE_CODE };
}

/** A total that no answers give. One between two possible values is only a warning, since it may be the mean of two raters. */
export function faultOfTotal(form: Form, score: string, points: number): ProblemInput | undefined {
  if (!isInRange(form, score, points)) {
    const { lower, upper } = rangeOf(form, score);
    const bounded = lower === -Infinity ? `at most ${upper}` : `from ${lower} to ${upper}`;
    const range = upper === Infinity ? `at least ${lower}` : bounded;
    return { code: 'reference-value', message: `"${score}" is ${range}, and cannot be ${points}.`, cure: DECLARE_CODE };
  }
  const op = form.scores.find(({ name }) => name === score)?.formula.op;
  if ((op !== 'sum' && op !== 'count') || Number.isInteger(points * (op === 'sum' ? form.pointScale : 1)))
    return undefined;
  const message = `No set of answers gives "${score}" the value ${points}, which is read as it stands.`;
  return {
    severity: 'warning',
    code: 'reference-fraction',
    message,
    cure: 'Check that the column is not a percentage.',
  };
}

/** Whether a typed total lies in the range that the items give. A ratio or a mean is typed to a few decimals. */
export function fitsTyped(range: ScoreRange, typed: number): boolean {
  const isRounded = Number.isFinite(range.lower) && !Number.isInteger(range.lower * 4);
  const slack = isRounded ? 0.5 * 10 ** -(String(typed).split('.')[1]?.length ?? 0) + 1e-9 : 1e-9;
  return typed >= range.lower - slack && typed <= range.upper + slack;
}

export function isInRange(form: Form, score: string, points: number): boolean {
  const { lower, upper } = rangeOf(form, score);
  return points >= lower && points <= upper;
}

function rangeOf(form: Form, score: string): { lower: number; upper: number } {
  return scoresOfMarks(form, []).get(score) ?? { lower: -Infinity, upper: Infinity };
}
