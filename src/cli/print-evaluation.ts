import { dirname } from 'node:path';
import { counted, listed, percent, UNRANKED_LABELS, withSubset } from '../wording/figures.js';
import type { CellSummary, EvaluateResult, TaskSummary } from '../workflows/evaluate.js';
import { print, printProblems, table } from './print.js';

const FIGURES = ['agreement', '95% CI', 'coverage', 'wrong'];
const SUBSET =
  '  "k of n": measured on the recordings that a person transcribed. The report compares the others on those alone.';

/** Prints each task's grid and conclusion, and names the report. No line has agreement without coverage. */
export function printEvaluation(result: EvaluateResult): void {
  const { files } = result;
  printProblems(result.warnings);
  const paragraphs = [
    [result.title, result.notice, result.filtered],
    lockLines(result),
    ...[...result.tasks, ...(result.batteries ?? [])].flatMap((task) => [gridLines(task), task.conclusion.sentences]),
    result.leftOut.map(({ text }) => text),
    [`Audit: ${result.audit.summary}`, ...result.review.tasks.map(rulingsLine)],
    [
      `${result.shared ? 'Report for sharing' : 'Report'}: ${files.page}`,
      `The workbook and the CSV tables are beside it, in ${dirname(files.page)}`,
    ],
  ];
  const text = paragraphs.map((lines) => lines.filter(Boolean).join('\n')).filter(Boolean);
  print(text.join('\n\n'));
}

function lockLines({ lock, participants }: EvaluateResult): string[] {
  if (!lock) return [];
  const isApart = lock.testSet > 0 && lock.testSet < participants;
  return [...lock.sentences, ...(isApart ? ["The figures below are of everyone. The report has the test set's."] : [])];
}

function rulingsLine(ruled: EvaluateResult['review']['tasks'][number]): string | undefined {
  const { task, reviewed, upheld, overturned, cannotTell, differing } = ruled;
  if (reviewed === 0) return undefined;
  const tally = `reference upheld ${upheld}, overturned ${overturned}, cannot tell ${cannotTell}, reviewers differ ${differing.count}`;
  return `Rulings on ${counted(reviewed, 'item')} of ${task}: ${tally}. They change no figure above.`;
}

function gridLines({ task, basis, participants, cells, members }: TaskSummary & { members?: string[] }): string[] {
  const kind = members ? `, a battery of ${listed(members)}` : ', compared by totals';
  const lacking = cells.flatMap(({ note }) => /no interval: ([^;]+)/.exec(note)?.[1] ?? []);
  return [
    `${task}: ${counted(participants, 'participant')}${basis === 'totals' ? kind : ''}`,
    ...table(['ASR', 'scorer', 'condition', ...FIGURES, ''], cells.map(cellRow), FIGURES),
    ...(lacking.length > 0 ? [`  No interval: ${[...new Set(lacking)].join('; ')}.`] : []),
    ...(cells.some(({ transcribed }) => transcribed) ? [SUBSET] : []),
  ];
}

function cellRow(cell: CellSummary): string[] {
  const judged = !cell.unranked || cell.unranked.why === 'human';
  const interval = cell.lower === null || !judged ? '-' : `${percent(cell.lower, 0)} to ${percent(cell.upper, 0)}`;
  const agreement = judged ? percent(cell.agreementAll) : '-';
  const whyNone = cell.agreementAll === null ? cell.note : '';
  const remark = cell.unranked ? UNRANKED_LABELS[cell.unranked.why] : whyNone;
  return [
    withSubset(cell.asr, cell.transcribed),
    cell.scorer,
    cell.condition,
    agreement,
    interval,
    percent(cell.coverage),
    percent(cell.wrong),
    remark,
  ];
}
