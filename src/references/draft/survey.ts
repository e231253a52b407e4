import { type SheetCell, filledCells, headerKey, type SheetRow, type Sheet } from '../../formats/sheet.js';
import { HEADER_SEARCH_ROWS } from '../../formats/table.js';
import { looseId } from '../../study/cohort/ids.js';
import { Header } from '../layouts/header.js';
import { isSummaryWord } from '../layouts/lines.js';
import type { ReferenceSource } from '../schema.js';

const ID =
  /^((participant|subject|patient|record|study|case|person) ?(id|code|no\.?|nr|number)?|[ps]?id|ptid|rid|code)$/;

export interface SurveyedColumn {
  header: string;
  /** Its own header, then its joins with the headings above it. */
  names: string[];
  cells: SheetCell[];
  /** Its different values, the commonest first. */
  values: string[];
  /** How many of the cohort's ids it holds. */
  knownIds: number;
}

export interface Survey {
  columns: SurveyedColumn[];
  id?: SurveyedColumn;
}

/** The keys of a source that say where things are, and the columns whose coding has to be declared. */
export interface Found {
  keys: Partial<ReferenceSource>;
  scored: SurveyedColumn[];
}

/** Looks over a sheet for its header, its columns and the column of ids. */
export function surveySheet(sheet: Sheet, cohortIds: ReadonlySet<string>): Survey {
  const head = sheet.rows.slice(0, HEADER_SEARCH_ROWS);
  const widest = Math.max(0, ...head.map((row) => filledCells(row).length));
  const named = head.findIndex((row) => isHeaderLike(row, widest));
  const anchor = named >= 0 ? named : head.findIndex((row) => filledCells(row).length > widest / 2);
  const top = head[anchor];
  if (!top) return { columns: [] };
  const below = head[anchor + 1]?.cells[top.cells.findIndex(Boolean)];
  const hasSecondRow = head[anchor + 1] !== undefined && (!below || below.merged === 'down');
  const header = new Header({ file: '', sheet, known: {} }, anchor, anchor + Number(hasSecondRow));
  const rows = sheet.rows.slice(header.last + 1).filter(({ cells }) => !cells.slice(0, 2).some(isSummaryWord));
  const columns = header.columns.flatMap(({ column, names }): SurveyedColumn[] => {
    const cells = rows.flatMap((row) => row.cells[column] ?? []).filter(({ merged }) => merged !== 'across');
    const values = commonestFirst(cells);
    const knownIds = values.filter((value) => cohortIds.has(looseId(value))).length;
    return names[0] === undefined ? [] : [{ header: names[0], names, cells, values, knownIds }];
  });

  const byName = columns.find(({ header }) => isIdHeader(header));
  const isRedcap = columns.some(({ header }) => /^redcap_|_complete$/i.test(header));
  const most = Math.max(0, ...columns.map(({ knownIds }) => knownIds));
  // Scores and item numbers can pass for ids that are bare numbers, so those need more to go by.
  const hasLetters = ({ values }: SurveyedColumn): boolean => values.some((value) => /\p{L}/u.test(value));
  const byValues = columns.find(
    (it) => it.knownIds === most && most >= Math.max(hasLetters(it) ? 1 : 2, it.values.length / 2),
  );
  const isNamedAmiss = byName?.knownIds === 0 && byValues !== undefined && hasLetters(byValues) && most > 1;
  return { columns, id: isRedcap ? columns[0] : isNamedAmiss ? byValues : (byName ?? byValues) };
}

export function isIdHeader(header: string): boolean {
  return ID.test(headerKey(header));
}

/** It names the ids, and is not a line such as `ID: P07` above a score sheet. */
function isHeaderLike(row: SheetRow, widest: number): boolean {
  const cells = filledCells(row);
  const isLabel = cells[0]?.text.endsWith(':') || (cells.length === 2 && widest > 2 && !row.cells.at(-1)?.merged);
  return cells.length > 1 && !isLabel && cells.some(({ text }) => isIdHeader(text));
}

function commonestFirst(cells: SheetCell[]): string[] {
  const counts = new Map<string, number>();
  for (const { text } of cells) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([text]) => text);
}
