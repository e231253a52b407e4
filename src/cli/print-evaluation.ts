import { dirname } from 'node:path';
import { percent, type CellSummary, type EvaluateResult, type TaskSummary } from '../workflows/evaluate.js';
import { count, print, printProblems } from './print.js';

const UNRANKED = { human: 'human transcript', 'not-scorable': 'not scorable', 'no-replies': 'no replies' };

/** Prints each task's grid and conclusion, and names the report. No line has agreement without coverage. */
export function printEvaluation(result: EvaluateResult): void {
  const { files } = result;
  printProblems(result.warnings);
  const paragraphs = [
    [result.title, result.notice, result.filtered],
    ...result.tasks.flatMap((task) => [gridLines(task), task.conclusion.sentences]),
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

function rulingsLine(ruled: EvaluateResult['review']['tasks'][number]): string | undefined {
  const { task, reviewed, upheld, overturned, cannotTell, differing } = ruled;
  if (reviewed === 0) return undefined;
  const tally = `reference upheld ${upheld}, overturned ${overturned}, cannot tell ${cannotTell}, reviewers differ ${differing.count}`;
  return `Rulings on ${count(reviewed, 'item')} of ${task}: ${tally}. They change no figure above.`;
}

function gridLines({ task, basis, participants, cells }: TaskSummary): string[] {
  const header = ['ASR', 'scorer', 'condition', 'agreement', '95% CI', 'coverage', 'wrong', ''];
  const rows = [header, ...cells.map(cellRow)];
  const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  const align = (text: string, column: number): string =>
    column < 3 || column === header.length - 1 ? text.padEnd(widths[column]!) : text.padStart(widths[column]!);
  const lacking = cells.flatMap(({ note }) => /no interval: ([^;]+)/.exec(note)?.[1] ?? []);
  return [
    `${task}: ${count(participants, 'participant')}${basis === 'totals' ? ', compared by totals' : ''}`,
    ...rows.map((row) => `  ${row.map(align).join('  ')}`.trimEnd()),
    ...(lacking.length > 0 ? [`  No interval: ${[...new Set(lacking)].join('; ')}.`] : []),
  ];
}

function cellRow(cell: CellSummary): string[] {
  const judged = !cell.unranked || cell.unranked.why === 'human';
  const interval = cell.lower === null || !judged ? '-' : `${percent(cell.lower, 0)} to ${percent(cell.upper, 0)}`;
  return [
    ...[cell.asr, cell.scorer, cell.condition],
    ...[judged ? percent(cell.agreementAll) : '-', interval, percent(cell.coverage), percent(cell.wrong)],
    cell.unranked ? UNRANKED[cell.unranked.why] : cell.agreementAll === null ? cell.note : '',
  ];
}
