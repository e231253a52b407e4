import type { ProblemInput } from '../errors.js';
import type { Item } from './form.js';
import { type ItemFile, MAX_ITEMS } from './schema.js';

export function buildItems(written: ItemFile[]): Item[] {
  return written.map((item, index) => ({
    number: index + 1,
    target: String(item.target),
    accept: (item.accept ?? []).map(String),
    reject: (item.reject ?? []).map(String),
    stimulus: item.stimulus?.toString(),
    note: item.note,
    group: item.group?.toString(),
    practice: item.practice ?? false,
    attrs: new Map(Object.entries(item.attrs ?? {})),
  }));
}

const COLUMNS = ['item', 'target', 'accept', 'reject', 'stimulus', 'note', 'group', 'practice'];
const ATTR = 'attrs.';
const YES = ['true', 'yes', 'y', '1', 'x'];
const NO = ['false', 'no', 'n', '0', ''];

type Say = (message: string, cure: string) => void;

/** Items from a table whose headers are an item's keys. */
export function readItemTable(
  file: string,
  rows: readonly (readonly string[])[],
  report: (problem: ProblemInput) => void,
): ItemFile[] {
  const filled = rows
    .map((cells, index) => ({
      cells: cells.map((cell) => cell.trim()),
      say: (message: string, cure: string) =>
        report({ code: 'bad-item-table', file, place: `row ${index + 1}`, message, cure }),
    }))
    .filter(({ cells }) => cells.some(Boolean));
  // A title or notes may stand above the header.
  const headerAt = filled.findIndex(({ cells }) => cells.some((cell) => cell.toLowerCase() === 'target'));
  const [top, ...body] = filled.slice(Math.max(0, headerAt));
  if (!top || body.length === 0 || body.length > MAX_ITEMS) {
    const message = `Expected 1 to ${MAX_ITEMS} items under a header row, and found ${body.length}.`;
    const cure = 'Write "target" in the first row, and one item in each row below.';
    report({ code: 'bad-item-table', file, message, cure });
    return [];
  }
  const headers = top.cells.map((cell) =>
    cell.toLowerCase().startsWith(ATTR) ? ATTR + cell.slice(ATTR.length) : cell.toLowerCase(),
  );
  if (!checkHeaders(headers, top.say)) return [];
  return body.map(({ cells, say }, index) => {
    if (cells.some((cell, column) => cell && !headers[column])) {
      say('A cell has no header above it.', 'Put quotes round text that holds a comma.');
    }
    return readRow(new Map(headers.map((header, column) => [header, cells[column] ?? ''])), index + 1, say);
  });
}

function checkHeaders(headers: string[], say: Say): boolean {
  const named = headers.filter(Boolean);
  const unknown = named.filter((header) => !COLUMNS.includes(header) && !header.startsWith(ATTR));
  const doubled = named.filter((header, index) => named.indexOf(header) !== index);
  for (const header of unknown)
    say(`There is no column "${header}" in a table of items.`, `Use: ${COLUMNS.join(', ')}, ${ATTR}NAME.`);
  for (const header of doubled) say(`The column "${header}" appears twice.`, 'Keep one, with "|" between its answers.');
  if (!named.includes('target')) say('The column "target" is missing.', 'Add it to the header row.');
  return named.includes('target');
}

function readRow(row: Map<string, string>, number: number, say: Say): ItemFile {
  const cell = (header: string): string => row.get(header) ?? '';
  const list = (header: string): string[] => splitAnswers(cell(header), /[|;]/);
  if (!cell('target')) say('The target is empty.', 'Write it, or delete the row.');
  if (row.has('item') && Number(cell('item')) !== number) {
    say(`Expected item ${number} here.`, 'Number the rows from 1, in order, practice items included.');
  }
  const practice = cell('practice').toLowerCase();
  if (![...YES, ...NO].includes(practice))
    say('The practice cell is neither yes nor no.', 'Write yes, or leave it empty.');
  const attrs = [...row].filter(([header, value]) => header.startsWith(ATTR) && value);
  for (const [header, value] of attrs) {
    if (!/^-?\d+(\.\d+|,\d\d?)?$/.test(value))
      say(`The cell under "${header}" is not a number.`, 'Write it like 4 or 2.5.');
  }
  return {
    target: cell('target'),
    accept: list('accept'),
    reject: list('reject'),
    stimulus: cell('stimulus') || undefined,
    note: cell('note') || undefined,
    group: cell('group') || undefined,
    practice: YES.includes(practice),
    attrs: Object.fromEntries(
      attrs.map(([header, value]) => [header.slice(ATTR.length), Number(value.replace(',', '.'))]),
    ),
  };
}

/** The answers that one cell or line holds. */
export function splitAnswers(text: string, separator: RegExp): string[] {
  return text
    .split(separator)
    .map((answer) => answer.trim())
    .filter(Boolean);
}
