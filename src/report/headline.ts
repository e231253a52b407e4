import { sum } from 'es-toolkit/math/sum';
import { lowerFirst } from 'es-toolkit/string/lowerFirst';
import { upperFirst } from 'es-toolkit/string/upperFirst';
import type { CellEvaluation, Conclusion, Contrast, Figure, Lead } from '../evaluation/evaluation.js';
import { transcribedIn, transcribedNote } from '../evaluation/outcomes/transcribed.js';
import type { Cell } from '../study/cell.js';
import {
  counted,
  decimal,
  fraction,
  interval,
  listed,
  percent,
  points,
  probability,
  whole,
} from '../wording/figures.js';
import { closestCells, countOf, levelsOf } from './featured.js';
import type { ReportTask } from './report.js';
import { cellLabeller } from './subsets.js';

/** Why a difference between two ASR systems is never put down to word errors, or to any one thing. */
export const NO_CAUSE =
  'Whole systems are compared. A scorer reads a transcript’s words, segments, times and speakers at once, so these ' +
  'figures say whose evidence scored closer to the clinician, and claim no cause: they are not a word error rate.';

/** One task's answer to the question of which system to deploy, in plain sentences. */
export interface Headline {
  task: string;
  /** Absent where no system is named; `why` then says why. */
  closest?: Cell;
  why?: Extract<Conclusion, { kind: 'none' }>['why'];
  next?: Cell;
  /** Whether the lead of `closest` over `next` is shown. */
  leadShown: boolean;
  /** The first is the answer. */
  sentences: string[];
}

export function headlineOf(task: ReportTask): Headline {
  const { conclusion } = task;
  const name = cellLabeller(task);
  const notScorable = task.cells.filter(({ unranked }) => unranked?.why === 'not-scorable');
  const asides = notScorable.length > 0 ? [describeNotScorable(notScorable, name)] : [];
  if (conclusion.kind === 'none') {
    const sentences = [conclusion.message, ...describeCoverage(task), ...asides];
    return { task: task.task, why: conclusion.why, leadShown: false, sentences };
  }
  const { best, next } = conclusion;
  const unit = unitOf(task);
  const tied = closestCells(task).map(({ cell }) => name(cell));
  const sentences = [
    next ? describeClosest(tied) : `${name(best.cell)} is the only complete system that can be ranked.`,
    describeBest(best, unit, tied.length > 1 ? 'The first' : 'It'),
    ...describeThinReference(task, unit),
    ...describeUnsettled(task),
    ...describeBaseline(best, task.figures.get('baseline')),
    ...(task.basis === 'totals' ? describeDistance(best) : []),
    ...describeLosses(best, unit),
    ...(next ? [describeLead(next, name)] : []),
    ...asides,
  ];
  return { task: task.task, closest: best.cell, next: next?.cell.cell, leadShown: next?.shown ?? false, sentences };
}

/** Which ASR system's evidence scored closer to the clinician, pair by pair, over all scorers and conditions. */
export function compareEvidence(task: ReportTask, contrasts: readonly Contrast[]): string[] {
  if (task.conclusion.kind === 'none' && task.conclusion.why !== 'nothing-ranked') return [];
  const systems = levelsOf(task.cells, 'asr');
  const own = contrasts.filter(
    (row): row is Contrast & { delta: number } =>
      row.task === task.task && ['asr', 'human'].includes(row.family) && row.delta !== null,
  );
  return systems.flatMap((first) =>
    systems.flatMap((second) => {
      const [agreement, coverage] = ['agreementAll', 'coverage'].map((outcome) =>
        own.find((row) => row.outcome === outcome && row.contrast === `${first}-${second}`),
      );
      if (!agreement || !coverage) return [];
      const sign = agreement.delta < 0 ? -1 : 1;
      const [closer, further] = sign > 0 ? [first, second] : [second, first];
      const covered = sign * coverage.delta;
      const coverageGap =
        covered === 0
          ? 'at equal coverage'
          : `at a coverage ${points(Math.abs(covered))} points ${covered > 0 ? 'higher' : 'lower'}`;
      const gaps = `${points(sign * agreement.delta)} percentage points (${adjusted(agreement.pHolm)}), ${coverageGap}`;
      const transcribed = transcribedIn(agreement.note);
      const sentence = agreement.shown
        ? `The evidence of ${closer} scored closer to the clinician than that of ${further}, by ${gaps}.`
        : `Between the evidence of ${closer} and of ${further} there is no difference shown: the first is ahead by ${gaps}.`;
      return transcribed ? `${upperFirst(transcribedNote(transcribed))}: ${lowerFirst(sentence)}` : sentence;
    }),
  );
}

function describeClosest(tied: string[]): string {
  const names = tied.length > 3 ? [...tied.slice(0, 2), `${tied.length - 2} more`] : tied;
  return `${listed(names)} came ${tied.length > 1 ? 'equally close' : 'closest'} to the clinician.`;
}

function adjusted(p: number | null): string {
  const text = probability(p);
  return `adjusted p ${text.startsWith('<') ? text : `= ${text}`}`;
}

/** What is compared with the reference in this task. */
export function unitOf({ basis }: Pick<ReportTask, 'basis'>): 'item' | 'total' {
  return basis === 'totals' ? 'total' : 'item';
}

function describeBest({ agreementAll, coverage, wrong }: CellEvaluation, unit: string, subject: string): string {
  const bounds = interval(agreementAll, percent);
  return (
    `${subject} agreed on ${percent(agreementAll.value)} of ${unit}s (${fraction(agreementAll)}${bounds && `; 95% CI ${bounds}`}) ` +
    `at ${percent(coverage.value)} coverage, with ${counted(wrong.numerator ?? 0, 'wrong decision')}.`
  );
}

function describeLead(lead: Lead, name: (cell: Cell) => string): string {
  const { cell, agreementAll, coverage, wrong } = lead.cell;
  const other =
    `The next, ${name(cell)}, agreed on ${percent(agreementAll.value)} at ${percent(coverage.value)} coverage, ` +
    `with ${whole(wrong.numerator)} wrong.`;
  const bounds = interval(lead, points);
  const test = `${bounds && `95% CI ${bounds}; `}${adjusted(lead.pAdjusted)}`;
  const gap = `${points(lead.delta)} percentage points (${test})`;
  return lead.shown ? `${other} The difference is shown: ${gap}.` : `${other} There is no difference shown: ${gap}.`;
}

/** A total that misses by one counts as wrong, so agreement alone would say too little. */
function describeDistance({ scores: [main] }: CellEvaluation): string[] {
  const [mae, bias, pairs] = ['mae', 'bias', 'completePairs'].map((figure) => main?.figures.get(figure));
  if (!mae?.value || !pairs) return [];
  return [
    `Its totals were out by ${decimal(mae.value, 1)} on average, with a bias of ${decimal(bias?.value, 1)} (${fraction(pairs)} complete).`,
  ];
}

function describeLosses({ lost, figures }: CellEvaluation, unit: string): string[] {
  const all = sum(Object.values(lost));
  if (all === 0) return [];
  const unanimous = figures.get('attribution.referenceSuspect.unanimous')?.value;
  return [
    `It lost ${counted(all, unit)}: recogniser ${whole(lost.recogniser)}, scorer ${whole(lost.scorer)}, ` +
      `reference suspect ${whole(lost.referenceSuspect)}, undetermined ${whole(lost.undetermined)}, unanswered ${whole(lost.unanswered)}.` +
      (unanimous
        ? ` On ${whole(unanimous)} the reference is suspect only in that all scorers agree, and they may share a mistake.`
        : ''),
  ];
}

/** Coverage is of the plan and agreement of the reference, so a thin reference shows in neither. */
function describeThinReference(task: ReportTask, unit: string): string[] {
  const [referenced, planned] = [countOf(task, 'R'), countOf(task, 'N')];
  if (referenced >= 0.9 * planned) return [];
  return [`Only ${whole(referenced)} of the ${counted(planned, `planned ${unit}`)} have a reference to agree with.`];
}

function describeUnsettled({ raters: { agreement } }: ReportTask): string[] {
  if (!agreement?.unsettled) return [];
  const disputes = `${whole(agreement.unsettled)} of the raters’ ${counted(agreement.disputed, 'dispute')}`;
  return [
    `Nobody settled ${disputes}. Those have no reference and may be the hard ones, so agreement may be overstated.`,
  ];
}

function describeBaseline({ agreementAll }: CellEvaluation, baseline: Figure | undefined): string[] {
  if (typeof baseline?.value !== 'number' || agreementAll.value === null || baseline.value < agreementAll.value)
    return [];
  return [
    `That is no better than always giving the commonest score, which agrees on ${percent(baseline.value)} at 100% coverage.`,
  ];
}

function describeCoverage(task: ReportTask): string[] {
  const shares = task.cells.flatMap(({ coverage }) => coverage.value ?? []);
  if (shares.length === 0) return [];
  const [least, most] = [percent(Math.min(...shares)), percent(Math.max(...shares))];
  const range = least === most ? least : `from ${least} to ${most}`;
  return [`Coverage is ${range} of planned ${unitOf(task)}s, in ${counted(task.cells.length, 'cell')}.`];
}

function describeNotScorable(cells: CellEvaluation[], name: (cell: Cell) => string): string {
  const names = cells.map(({ cell, coverage }) => `${name(cell)} (${percent(coverage.value)} coverage)`);
  const which = cells.length > 3 ? counted(cells.length, 'cell') : listed(names);
  return `Not scorable and not ranked, because most replies break the contract: ${which}.`;
}
