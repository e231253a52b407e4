import type { CellEvaluation, Conclusion } from '../evaluation/evaluation.js';
import type { Cell } from '../study/cell.js';
import { counted, listed, percent } from '../wording/figures.js';
import { factorLevels, unitOf } from './featured.js';
import { describeBias } from './findings/bias.js';
import { describeClinicians } from './findings/clinicians.js';
import { describeAccuracy, describeAnswer, describeCautions, describeNext } from './findings/closest.js';
import { describeLosses } from './findings/losses.js';
import { cellLabeller, scorerLabel } from './labels.js';
import type { Report, ReportTask } from './report.js';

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

/** The same sentences, under the questions that they answer. */
export interface Findings {
  answer: string;
  /** The first sentence of each is the main one. */
  lines: { topic: string; sentences: string[] }[];
}

export function headlineOf(task: ReportTask, report: Report): Headline {
  const { conclusion } = task;
  const { answer, lines } = findingsOf(task, report);
  const sentences = [answer, ...lines.flatMap((line) => line.sentences)];
  if (conclusion.kind === 'none') return { task: task.task, why: conclusion.why, leadShown: false, sentences };
  const { best, next } = conclusion;
  return { task: task.task, closest: best.cell, next: next?.cell.cell, leadShown: next?.shown ?? false, sentences };
}

export function findingsOf(task: ReportTask, { contrasts }: Report): Findings {
  const { conclusion } = task;
  const byTopic: Record<string, string[]> =
    conclusion.kind === 'none'
      ? { Coverage: describeCoverage(task) }
      : {
          [task.basis === 'totals' ? 'Error' : 'Agreement']: describeAccuracy(task, conclusion.best),
          Caution: describeCautions(task, conclusion.best),
          'Lost points': describeLosses(task, conclusion.best),
          Clinicians: describeClinicians(task, conclusion.best),
          Bias: describeBias(task, conclusion.best, contrasts),
          // Last, so that "it" is the closest system in every line above.
          'Next system': describeNext(task, conclusion),
        };
  const topics = Object.entries<string[]>({ ...byTopic, 'Not ranked': describeNotScorable(task) });
  return {
    answer: conclusion.kind === 'none' ? conclusion.message : describeAnswer(task),
    lines: topics.flatMap(([topic, sentences]) => (sentences.length > 0 ? { topic, sentences } : [])),
  };
}

function describeCoverage(task: ReportTask): string[] {
  const shares = task.cells.flatMap(({ coverage }) => coverage.value ?? []);
  if (shares.length === 0) return [];
  const [least, most] = [percent(Math.min(...shares)), percent(Math.max(...shares))];
  const range = least === most ? least : `from ${least} to ${most}`;
  return [`Coverage is ${range} of planned ${unitOf(task)}s, in ${counted(task.cells.length, 'cell')}.`];
}

function describeNotScorable(task: ReportTask): string[] {
  const name = cellLabeller(task);
  const isBroken = ({ unranked }: CellEvaluation): boolean => unranked?.why === 'not-scorable';
  const cells = task.cells.filter(isBroken);
  if (cells.length === 0) return [];
  const scorers = factorLevels(cells, 'scorer').map((scorer) => scorerLabel(task, scorer));
  const names = cells.map(({ cell, coverage }) => `${name(cell)} (${percent(coverage.value)} coverage)`);
  const which = cells.length > 2 ? `${counted(cells.length, 'cell')} of ${listed(scorers)}` : listed(names);
  return [`Not scorable and not ranked, because most replies break the contract: ${which}.`];
}
