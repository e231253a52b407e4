import type { Estimate, SubgroupEvaluation } from '../../evaluation/evaluation.js';
import { decimal, interval, probability } from '../../wording/figures.js';
import type { ReportTask } from '../report.js';

type Bounds = Pick<Estimate, 'lower' | 'upper'>;

/** " (95% CI 1.0 to 2.0; more)", or as much of that as there is. */
export function aside(bounds: Bounds, format: Parameters<typeof interval>[1], ...more: (string | false)[]): string {
  const ends = interval(bounds, format);
  const parts = [ends && `95% CI ${ends}`, ...more].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join('; ')})` : '';
}

export function adjusted(p: number | null): string {
  const text = probability(p);
  return `adjusted p ${text.startsWith('<') ? text : `= ${text}`}`;
}

/** What the main score counts. A ratio or a band has no unit. */
export function scoreUnit({
  protocol: {
    shape,
    forms: [form],
  },
}: ReportTask): 'words' | 'points' | '' {
  const op = form.scores[0]?.formula.op;
  if (op === 'ratio' || op === 'bands') return '';
  return shape === 'list' && form.items.length === 0 && (op === 'count' || op === 'sum') ? 'words' : 'points';
}

/** An amount of the main score, such as "1.42 words". */
export function amount(task: ReportTask, value: number | null): string {
  return `${decimal(value)} ${scoreUnit(task)}`.trim();
}

/** A bias in words, such as "1.42 words too low", with its interval the same way round. */
export function describeOffset(task: ReportTask, bias: Estimate, remark: string | false = false): string {
  const value = bias.value ?? 0;
  if (value === 0) return `neither high nor low${aside(bias, decimal, remark)}`;
  return `${amount(task, Math.abs(value))} too ${value > 0 ? 'high' : 'low'}${aside(value > 0 ? bias : opposite(bias), decimal, remark)}`;
}

export function subgroupName({ column, level }: Pick<SubgroupEvaluation, 'column' | 'level'>): string {
  return `${column} = ${level || '(blank)'}`;
}

/** The interval of the same difference, taken the other way round. */
export function opposite({ lower, upper }: Bounds): Bounds {
  return { lower: upper === null ? null : -upper, upper: lower === null ? null : -lower };
}
