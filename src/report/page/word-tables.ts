import { sumBy } from 'es-toolkit/math/sumBy';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { firstResult } from '../../evaluation/outcomes/lookup.js';
import { WORD_CHANGES, type WordChange, type WordError } from '../../evaluation/outcomes/outcomes.js';
import { percent, whole } from '../../wording/figures.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { describeShown, differingRecordings, type ScoredRecordingRow, signed } from '../scored-recordings.js';
import { html, type HtmlContent } from './html.js';
import { htmlTable } from './parts.js';

const MOST_WORDS = 15;

const CHANGES: Record<WordChange, string> = {
  lost: 'Lost by the recogniser',
  added: 'Added by the recogniser',
  misjudged: 'Misjudged by the scorer',
  undetermined: 'Undetermined',
};

/** The words that most often moved a cell's totals. */
export function wordTable(task: ReportTask, { cell }: CellEvaluation): HtmlContent {
  const errors = task.outcomes.recordings.flatMap((row) => firstResult(row, cell).wordErrors ?? []);
  if (errors.length === 0) return undefined;
  const rows = changesIn(errors).map((change) => {
    const own = errors.filter((error) => error.change === change);
    return [CHANGES[change], whole(own.length), commonestWords(own) || 'Not in a copy for sharing'];
  });
  const title = `Which words went astray: ${cellLabeller(task)(cell)}`;
  const notes = [
    errors.some(({ against }) => against === 'human') &&
      'Where the reference gives no words, these are set against the same scorer on the human transcript, so a word that it misjudges in both is not seen.',
  ];
  return html`<div class="block">
    <h3>${title}</h3>
    ${htmlTable({ label: `${task.task}: ${title}`, header: ['Change', 'Words', 'Most often'], rows, prose: true, notes })}
  </div>`;
}

/** A count has no items to follow it by, so each participant's row gives the words. */
export function participantWordTable(task: ReportTask, cell: CellEvaluation, mostRows: number): HtmlContent {
  if (task.basis === 'items') return undefined;
  const differing = differingRecordings(task, cell.cell);
  const shown = differing.slice(0, mostRows);
  if (shown.length === 0) return undefined;
  const changes = changesIn(shown.flatMap(({ result }) => result.wordErrors ?? []));
  const hasUntraced = changes.length > 0 && shown.some(untracedIn);
  const rows = shown.map((row) => [
    ...[row.name, row.clinician, row.system, signed(row.difference)],
    ...changes.map((change) => wordsWithPoints(row.result.wordErrors?.filter((error) => error.change === change))),
    ...(hasUntraced ? [signed(untracedIn(row) || null)] : []),
  ]);
  const title = `Where the totals differ: ${cellLabeller(task)(cell.cell)}`;
  const header = [
    'Participant',
    'Clinician',
    'System',
    'Difference',
    ...changes.map((change) => CHANGES[change]),
    ...(hasUntraced ? ['Not traced to a word'] : []),
  ];
  const notes = [
    `The system’s coverage is ${percent(cell.coverage.value)}. ${describeShown(shown.length, differing.length)}`,
  ];
  return html`<h3>${title}</h3>
    ${htmlTable({ label: `${task.task}: ${title}`, header, rows, prose: true, notes })}`;
}

/** What the words leave of the difference, so that each row adds up. */
function untracedIn({ difference, result: { wordErrors = [] } }: ScoredRecordingRow): number {
  return difference === null ? 0 : difference - sumBy(wordErrors, ({ points }) => points);
}

function changesIn(errors: readonly WordError[]): WordChange[] {
  return WORD_CHANGES.filter((change) => errors.some((error) => error.change === change));
}

function nameOf({ word, item }: WordError): string | [] {
  return word?.toLowerCase() ?? (item === null ? [] : `item ${item}`);
}

function commonestWords(errors: readonly WordError[]): string {
  const counts = new Map<string, number>();
  for (const word of errors.flatMap(nameOf)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const words = [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([word, count]) => (count > 1 ? `${word} (${count})` : word));
  const more = words.length - MOST_WORDS;
  return words.slice(0, MOST_WORDS).join(', ') + (more > 0 ? `, and ${whole(more)} more` : '');
}

function wordsWithPoints(errors: readonly WordError[] = []): string {
  return errors.map((error) => [nameOf(error), signed(error.points)].flat().join('\u00a0')).join(', ');
}
