import { isDeepStrictEqual } from 'node:util';
import type { PlannedBattery } from '../plan/plan.js';
import type { Formula, Score } from '../protocol/form.js';
import type { TaskReferences } from '../references/references.js';
import { counted, listed } from '../wording/figures.js';
import type { Remark } from './scope.js';

/** What a report says of a battery beyond what it says of any total. It names nobody. */
export interface BatteryAccount {
  /** Its tasks. */
  members: string[];
  /** Each score in words. */
  formulas: { score: string; words: string }[];
  /** What leaves totals open whatever a scorer decides, in sentences. */
  gaps: string[];
  /** How many visits have a main score that a workbook gives. The others' come from their tasks. */
  typed: number;
}

export function accountOfBattery(planned: PlannedBattery, references: TaskReferences | undefined): BatteryAccount {
  const { battery, protocol } = planned;
  const [main = ''] = protocol.scoreNames;
  const totals = [...(references?.sessions.values() ?? [])].map(({ primary }) => primary?.totals.get(main)?.points);
  return {
    members: [...battery.members.keys()],
    formulas: battery.scores.map(({ name, formula }) => ({ score: name, words: inWords(formula, battery.scores) })),
    gaps: planned.gaps.map(({ message }) => message),
    typed: totals.filter((points) => typeof points === 'number').length,
  };
}

/** The batteries and visits that the filters leave no whole score of. */
export function batteryOmissions(batteries: readonly PlannedBattery[]): Remark[] {
  return batteries.flatMap(({ name, droppedTasks, partialVisits }): Remark | [] => {
    if (droppedTasks.length > 0) {
      const text = `The battery ${name} is left out, because the filters leave out ${listed(droppedTasks)}.`;
      return { code: 'battery-filtered', count: 1, text, details: [] };
    }
    const text = `Left out of the battery ${name}: ${counted(partialVisits, 'visit')} where the filters leave only some of its tasks.`;
    return partialVisits > 0 ? { code: 'battery-visits-filtered', count: partialVisits, text, details: [] } : [];
  });
}

/** A part that is one of the battery's scores goes by its name. */
function inWords(formula: Formula, scores: readonly Score[]): string {
  const inner = (part: Formula): string => {
    if (part.op === 'input') return part.name;
    return scores.find((score) => isDeepStrictEqual(score.formula, part))?.name ?? `(${inWords(part, scores)})`;
  };
  if (formula.op === 'input') return formula.name;
  if (formula.op === 'ratio') {
    return `${formula.times === 1 ? '' : `${formula.times} × `}${inner(formula.of)} ÷ ${inner(formula.to)}`;
  }
  if (formula.op === 'bands') {
    const [lowest, ...others] = formula.from;
    const bands = others.map(([start, value]) => `${value} from ${start}`);
    return `by ${inner(formula.of)}: ${[lowest?.[1], ...bands].join(', then ')}`;
  }
  if (formula.op !== 'linear') return formula.op;
  const { terms, plus, min, max } = formula;
  const signed = (weight: number, words: string): string => `${weight < 0 ? '−' : '+'} ${words}`;
  const sum = [
    ...terms.map(({ weight, of }) =>
      signed(weight, `${Math.abs(weight) === 1 ? '' : `${Math.abs(weight)} × `}${inner(of)}`),
    ),
    ...(plus === 0 ? [] : [signed(plus, String(Math.abs(plus)))]),
  ];
  const limits = [min > -Infinity && `at least ${min}`, max < Infinity && `at most ${max}`].filter(Boolean);
  return [sum.join(' ').replace(/^\+ /, ''), ...limits].join(', ');
}
