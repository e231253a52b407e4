import type { Formula, Score } from './form.js';
import type { Protocol } from './protocol.js';

/** Scores across the tasks of one visit. */
export interface Battery extends BatteryFormulas {
  name: string;
  /** The battery as a test with totals and no items. No prompt is built from it. */
  protocol: Protocol;
}

export interface BatteryFormulas {
  /** The first is the main one. Their formulas end in inputs, and never in tallies. */
  scores: Score[];
  /** By name, as in `naming.total`. */
  inputs: ReadonlyMap<string, BatteryInput>;
  /** The tasks that it uses, in the study's order. */
  members: ReadonlyMap<string, Protocol>;
}

/** A number that a battery is given. */
export type BatteryInput = { name: string } & (
  | { kind: 'score'; task: string; score: string }
  | { kind: 'minutes'; task: string }
  | { kind: 'column'; column: string }
);

/** The inputs that a formula is built from, one for each use. */
export function inputsOf(battery: Pick<BatteryFormulas, 'inputs'>, formula: Formula): BatteryInput[] {
  return nodesOf(formula).flatMap((node) => (node.op === 'input' && battery.inputs.get(node.name)) || []);
}

/** A formula and every formula inside it. */
export function nodesOf(formula: Formula): Formula[] {
  if (formula.op === 'linear') return [formula, ...formula.terms.flatMap(({ of }) => nodesOf(of))];
  if (formula.op === 'ratio') return [formula, ...nodesOf(formula.of), ...nodesOf(formula.to)];
  return formula.op === 'bands' ? [formula, ...nodesOf(formula.of)] : [formula];
}
