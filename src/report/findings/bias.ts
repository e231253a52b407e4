import { countBy } from 'es-toolkit/array/countBy';
import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { CellEvaluation, Contrast, SubgroupEvaluation } from '../../evaluation/evaluation.js';
import { isSameCell } from '../../study/cell.js';
import { counted, fraction, listed, percent } from '../../wording/figures.js';
import { hasMostTotals, LEAST_FOR_INTERVALS, totalFigure } from '../featured.js';
import type { ReportTask } from '../report.js';
import { adjusted, describeOffset, subgroupName } from './phrases.js';

/** Whether a cell's totals run high or low, in the cohort and in its subgroups. */
export function describeBias(task: ReportTask, cell: CellEvaluation, contrasts: readonly Contrast[]): string[] {
  const [overall, subgroups] = [describeOverall(task, cell), describeSubgroups(task, cell)];
  if (namedSubgroups(cell).length > 0) return [...subgroups, ...overall];
  return [...describeWidestGap(task, cell, contrasts), ...overall, ...subgroups];
}

/** The subgroups in which a bias is shown, the largest first. */
export function biasedSubgroups({ subgroups }: CellEvaluation): SubgroupEvaluation[] {
  const size = ({ bias }: SubgroupEvaluation): number => Math.abs(bias.value ?? 0);
  return subgroups.filter(({ isBiased }) => isBiased).sort((a, b) => size(b) - size(a));
}

/** The one whose totals run highest and the one whose totals run lowest, where those biases are shown. */
export function namedSubgroups(cell: CellEvaluation): SubgroupEvaluation[] {
  return uniqBy(biasedSubgroups(cell), ({ bias }) => Math.sign(bias.value ?? 0));
}

/** Whether any of a cell's subgroups is large enough for an interval on its bias, or has a bias that is shown. */
export function hasSizeableSubgroup({ subgroups }: CellEvaluation): boolean {
  return subgroups.some(({ bias, isBiased }) => isBiased || (bias.denominator ?? 0) >= LEAST_FOR_INTERVALS);
}

/** A count's own lines already give its bias. */
function describeOverall(task: ReportTask, cell: CellEvaluation): string[] {
  const [bias, pairs] = [totalFigure(cell, 'bias'), totalFigure(cell, 'completePairs')];
  if (task.basis === 'totals' || !bias || bias.value === null || !pairs) return [];
  if (!hasMostTotals(cell)) return [`Only ${fraction(pairs)} totals are complete, which is too few to give its bias.`];
  const complete = pairs.numerator !== pairs.denominator && `${fraction(pairs)} complete`;
  return [
    `${cell.subgroups.length > 0 ? 'Overall' : 'On average'} its totals were ${describeOffset(task, bias, complete)}.`,
  ];
}

function describeSubgroups(task: ReportTask, cell: CellEvaluation): string[] {
  const levels = countBy(cell.subgroups, ({ column }) => `:${column}`);
  const tested = cell.subgroups.filter(({ column, biasPHolm }) => biasPHolm !== null && levels[`:${column}`] !== 1);
  if (tested.length === 0) return [];
  const named = namedSubgroups(cell);
  if (named.length === 0) {
    const columns = listed(uniq(tested.map(({ column }) => column)));
    return [
      hasSizeableSubgroup(cell)
        ? `No bias is shown in any subgroup (${columns}).`
        : `The subgroups (${columns}) are too small to rule a bias in or out.`,
    ];
  }
  const clauses = named.map((one) => {
    const complete = counted(one.bias.denominator ?? 0, 'total');
    return `${describeOffset(task, one.bias, complete)} where ${subgroupName(one)}`;
  });
  const more = biasedSubgroups(cell).length - named.length;
  return [
    `Its totals were ${clauses.join(', and ')}.`,
    ...(more > 0 ? [`A smaller bias is shown in ${counted(more, 'more subgroup')}.`] : []),
  ];
}

/** Errors that run both ways leave no bias, and can still fall on one subgroup. */
function describeWidestGap(
  { task }: ReportTask,
  { cell, subgroups }: CellEvaluation,
  contrasts: readonly Contrast[],
): string[] {
  const shown = contrasts.filter(
    (row) =>
      row.task === task &&
      row.outcome === 'agreementAll' &&
      row.shown &&
      row.between &&
      isSameCell(row.between.cell, cell),
  );
  const [widest] = shown.sort((a, b) => Math.abs(b.delta ?? 0) - Math.abs(a.delta ?? 0));
  if (!widest?.between) return [];
  const { column, first, second } = widest.between;
  const sides = subgroups
    .filter((one) => one.column === column && [first, second].includes(one.level))
    .map(
      (one) =>
        `${percent(one.agreementAll.value)} at ${percent(one.coverage.value)} coverage where ${subgroupName(one)}`,
    );
  return [`Its agreement was ${sides.join(', against ')} (${adjusted(widest.pHolm)}).`];
}
