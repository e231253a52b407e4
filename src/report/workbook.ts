import type { CellErrors } from '../evaluation/cases/error-rates.js';
import { transcribedNote } from '../evaluation/outcomes/transcribed.js';
import { whole } from '../wording/figures.js';
import { describeSeal } from './custody.js';
import { headlineOf, NO_CAUSE } from './headline.js';
import { methodsOf } from './methods.js';
import { lockSentences } from './lock.js';
import type { Report } from './report.js';
import { describeUse } from './settings.js';
import type { Worksheet } from './spreadsheet.js';
import { writeOnThread } from './spreadsheet-thread.js';
import type { TidyTable } from './tables.js';

/** Well under Excel's 1,048,576, since a spreadsheet program takes minutes to open a sheet of that size. */
export const MOST_SHEET_ROWS = 200_000;

/** The report's numbers as a workbook: the findings, the grid, the tidy tables, errors on valid input, and costs. */
export async function writeWorkbook(path: string, report: Report, tables: readonly TidyTable[]): Promise<void> {
  const sheets = [summarySheet(report), gridSheet(report), ...tables.map(tableSheet)];
  await writeOnThread(path, [...sheets, errorSheet(report), usageSheet(report)]);
}

function summarySheet(report: Report): Worksheet {
  const { title, notice, software } = report.study;
  const rows = [
    ['Notice', notice],
    ['Copy', report.shared ? 'For sharing: no speech, no participant ids and no restricted items.' : undefined],
    ['Audit', report.audit.summary],
    ['Filters', report.filtered],
    ['Lock', report.lock && lockSentences(report.lock, report.participants).join(' ')],
    ...[...report.tasks, ...report.batteries].map((task) => [task.task, headlineOf(task, report).sentences.join(' ')]),
    ['Comparison', NO_CAUSE],
    ['Empty values', 'An empty value is N/A, and the note in its row gives the reason. Shares run from 0 to 1.'],
    ...report.audit.findings.map(({ code, task, message }) => [
      `Audit: ${code}`,
      task ? `${task}: ${message}` : message,
    ]),
    ...report.omissions.map(({ text }) => ['Left out', text]),
    ...report.workbooks.map(({ file, sha256 }) => ['Reference', `${file}: SHA-256 ${sha256}`]),
    ...methodsOf(report).map((paragraph) => ['Methods', paragraph]),
    ...report.usage.map((system) => ['System', `${system.name}: ${describeUse(system)}`]),
    ...report.seals.map((seal) => ['Seal', `${describeSeal(seal)}: SHA-256 ${seal.digest}`]),
    ['Software', software],
  ];
  const filled = rows.filter(([, text]) => text);
  return { name: 'summary', header: ['Earwitness', title ?? 'Report'], prose: true, rows: filled };
}

function gridSheet({ tasks, batteries }: Report): Worksheet {
  return {
    name: 'grid',
    header: [
      ...['task', 'asr', 'scorer', 'condition', 'agreementAll', 'lower', 'upper', 'coverage', 'wrong'],
      ...['decided', 'uncertain', 'invalid', 'failed', 'missing', 'note'],
    ],
    rows: [...tasks, ...batteries].flatMap(({ task, cells }) =>
      cells.map(({ cell, agreementAll, coverage, wrong, counts, unranked }) => [
        ...[task, cell.asr, cell.scorer, cell.condition],
        ...[agreementAll.value, agreementAll.lower, agreementAll.upper, coverage.value, wrong.value],
        ...[counts.decided, counts.uncertain, counts.invalid, counts.failed, counts.missing],
        [unranked?.message, agreementAll.note].filter(Boolean).join(' '),
      ]),
    ),
  };
}

function errorSheet({ errorRates: { cells } }: Report): Worksheet {
  const header = [
    ...['task', 'asr', 'scorer', 'condition', 'items', 'coverage', 'wrong', 'wrongRate'],
    ...['confident', 'confidentRate', 'withoutConfidence', 'outOfDomain', 'adversarial'],
  ] as Exclude<keyof CellErrors, 'transcribed'>[];
  const hasNotes = cells.some(({ transcribed }) => transcribed);
  const rows = cells.map((cell) => [
    ...header.map((column) => cell[column]),
    ...(cell.transcribed ? [transcribedNote(cell.transcribed)] : []),
  ]);
  return { name: 'valid input', header: hasNotes ? [...header, 'note'] : header, rows };
}

function usageSheet({ usage }: Report): Worksheet {
  const hasCache = usage.some(({ tokens }) => tokens.cached !== undefined);
  const hasParts = usage.some(({ perRecording }) => perRecording);
  return {
    name: 'cost',
    header: [
      ...['stage', 'name', 'calls', 'retried', 'medianLatencyMs', 'p95LatencyMs', 'promptTokens', 'completionTokens'],
      ...['cost', 'pricedCalls', 'loadSeconds', 'peakMemoryBytes'],
      ...(hasCache ? ['cachedTokens'] : []),
      ...(hasParts ? ['medianLatencyMsPerRecording', 'p95LatencyMsPerRecording', 'costPerRecording'] : []),
    ],
    rows: usage.map(({ stage, name, calls, retried, latencyMs, tokens, cost, priced, resources, perRecording }) => [
      ...[stage, name, calls, retried, latencyMs?.median, latencyMs?.p95, tokens.prompt, tokens.completion],
      ...[cost, priced, resources.loadSeconds, resources.peakMemoryBytes],
      ...(hasCache ? [tokens.cached] : []),
      ...(perRecording ? [perRecording.latencyMs?.median, perRecording.latencyMs?.p95, perRecording.cost] : []),
    ]),
  };
}

function tableSheet(table: TidyTable): Worksheet {
  const { name, header, size } = table;
  if (size <= MOST_SHEET_ROWS) return { name, header, rows: table.rows() };
  const why = `This table has ${whole(size)} rows, and a sheet here holds ${whole(MOST_SHEET_ROWS)}. All of them are in ${name}.csv.`;
  return { name, header: ['Table', 'Where it is'], prose: true, rows: [[name, why]] };
}
