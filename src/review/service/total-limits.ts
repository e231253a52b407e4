/** The values that a protocol's main score can take. */
export interface TotalLimits {
  min: number;
  max: number;
  /** Absent where the score is worked out from others, as a ratio is. */
  step?: number;
  /** Each word of a list that counts adds one to it. */
  countsWords: boolean;
}

/** Why a total cannot be right, or undefined where it can. */
export function whyTotalRefused(total: number, limits: TotalLimits | undefined): string | undefined {
  if (!limits) return undefined;
  const { min, max, step } = limits;
  if (total >= min && total <= max && (step === undefined || Number.isInteger(total / step))) return undefined;
  const kind = step === 1 ? 'a whole number' : step === undefined ? 'a number' : `a multiple of ${step}`;
  return `This total must be ${kind} from ${min} to ${max}.`;
}
