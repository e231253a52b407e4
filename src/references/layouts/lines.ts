import type { ProblemInput } from '../../errors.js';
import { compileKnownPattern, placeholdersOf } from '../../formats/name-pattern.js';
import { nearest } from '../../formats/nearest.js';
import { type SheetCell, faultOf, headerKey, type SheetRow } from '../../formats/sheet.js';
import { findHeader, overflowCheck, rowsBelow } from '../../formats/table.js';
import { looseId } from '../../study/cohort/ids.js';
import { Header } from './header.js';
import {
  type ColumnMeaning,
  type Grid,
  type Line,
  type ScoreCell,
  type Misfit,
  type Reading,
  sourceOf,
  type PlacedCell,
} from './layout.js';
import { findOtherHeader, twinFault } from './row-faults.js';

const SUMMARY =
  /^((grand|sub|overall) ?)?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|mean|average|avg|mittelwert|moyenne|media|median|sd|stdev|min|max|maximum|minimum|count|n|%|percent|合计|合計|итого)(?![\p{L}\d_-])/iu;

const ID_LABELS = ['ID', ...['Participant', 'Subject', 'Patient'].flatMap((word) => [word, `${word} ID`])];

const KEYS = ['participant', 'visit', 'task', 'rater'] as const;
type Key = (typeof KEYS)[number];

/** What a layout has found under a header. */
interface Body {
  fields: { field: ColumnMeaning; column: number }[];
  /** In a long table, the columns that name the item. */
  itemColumns?: number[];
  marksOf(row: SheetRow): ScoreCell[];
}

interface KeyReader {
  /** Empty where the key is the same for the whole sheet. */
  columns: number[];
  read(row: SheetRow): PlacedCell | undefined;
}

/** Turns the rows under a header into lines: it says whose each row is, and `marksOf` says what the row holds. */
export function readLines(
  grid: Grid,
  header: Header,
  reading: Reading,
  problems: ProblemInput[],
  { fields, itemColumns = [], marksOf }: Body,
): Line[] | Misfit {
  const { source } = reading;
  const scoreColumns = fields.filter(({ field }) => /score|total/.test(field.role)).map(({ column }) => column);
  const readers = KEYS.map((key) => keyReader(key, grid, header, reading, scoreColumns, problems));
  const conditions = Object.entries(source.where ?? {}).map(([name, values]) => {
    const columns = header.findOwn(name);
    if (columns.length === 0) problems.push(noColumn(grid, header, name));
    return { name, columns, values: new Set([values].flat().map(looseId)) };
  });
  if (problems.length > 0) return { problems, isClose: true };

  const keys = [
    ...readers.map(({ columns }, index) => ({ name: source[KEYS[index]!]!, columns })),
    { name: source.item!, columns: itemColumns },
  ];
  const twinsIn = (row: SheetRow, named: typeof keys): ProblemInput | undefined =>
    named.map(({ name, columns }) => twinFault(grid, name, columns, row)).find(Boolean);
  const splitId = source.ids === undefined ? undefined : compileKnownPattern(source.ids, reading.known);
  const overflowOf = header.row && overflowCheck(grid.sheet, widestRow(grid, header));
  const itemKey = reading.isTarget(source.item ?? '') ? undefined : itemColumns[0];
  const other = findOtherHeader(grid, header, readers[0]!.columns[0] ?? itemKey ?? scoreColumns[0]);
  const faultLine = (row: number, fault: ProblemInput): Line => {
    return { grid, row, participant: { cell: undefined }, marks: [], isSummary: () => false, fault };
  };
  const lines: Line[] = [];
  for (const row of header.row ? rowsBelow(grid.sheet, header.row) : grid.sheet.rows) {
    if (other && row.number >= other.row) break;
    const [id, visit, task, rater] = readers.map(({ read }) => read(row));
    const isWanted = conditions.every(({ columns, values }) => values.has(looseId(row.cells[columns[0]!]?.text ?? '')));
    const overflow = id?.cell && overflowOf?.(row);
    const unsound = overflow
      ? { ...sourceOf(grid, { row: row.number }), ...overflow }
      : twinsIn(row, isWanted ? [...conditions, ...keys] : conditions);
    if (unsound) lines.push(faultLine(row.number, unsound));
    if (unsound || !isWanted) continue;
    const parts = id?.cell && splitId?.(id.cell.text);
    const faulty = id?.cell && [id, visit, task, rater].find((spot) => faultOf(spot?.cell));
    const marks = marksOf(row);
    // An item may be "Count back", and a rater Max.
    const isName = (column: number): boolean =>
      column === rater?.column || (column === itemColumns[0] && marks.some(({ field }) => field.item));
    lines.push({
      grid,
      row: row.number,
      hidden: row.hidden,
      participant: parts?.participant ? { ...id, cell: { text: parts.participant } } : (id ?? { cell: undefined }),
      visit: parts?.visit ?? (visit && (visit.cell?.text ?? '')),
      task: parts?.task ?? task?.cell?.text,
      rater: parts?.rater ?? (rater && (rater.cell?.text ?? '')),
      marks,
      isSummary: () => row.cells.slice(0, (id?.column ?? 0) + 3).some((cell, at) => isSummaryWord(cell) && !isName(at)),
      fault: faulty && { ...sourceOf(grid, faulty), ...faultOf(faulty.cell)! },
    });
  }
  return other ? [...lines, faultLine(other.row, other.fault)] : lines;
}

export function isSummaryWord(cell: Pick<SheetCell, 'text'> | undefined): boolean {
  return cell !== undefined && SUMMARY.test(cell.text) && !/^n$/i.test(cell.text);
}

export function noColumn(grid: Grid, header: Header, name: string): ProblemInput {
  return {
    code: 'reference-column',
    ...sourceOf(grid, { row: header.row?.number }),
    message: `No ${grid.flipped ? 'row' : 'column'} is headed "${name}".`,
    cure: header.suggest(name),
  };
}

export function noHeader(grid: Grid, name: string): Misfit {
  const likely = findHeader([grid.sheet], [])?.header;
  const header = new Header(grid, likely ? grid.sheet.rows.indexOf(likely) : -1);
  return { problems: [noColumn(grid, header, name)], isClose: false };
}

/** A key is read from a column, or else from a labelled cell; failing both, what the mapping says is the value itself. */
function keyReader(
  key: Key,
  grid: Grid,
  header: Header,
  reading: Reading,
  scoreColumns: number[],
  problems: ProblemInput[],
): KeyReader {
  const { source } = reading;
  const name = source[key];
  const constant = (spot: PlacedCell | undefined): KeyReader => ({ columns: [], read: () => spot });
  if (name === undefined && key === 'participant') problems.push(...otherIdOn(grid, header, reading));
  if (name === undefined) return constant(grid.known[key] ? { cell: { text: grid.known[key] } } : undefined);
  const isTask = key === 'task' && reading.isTask(name);
  const headed = isTask ? [] : header.findOwn(name);
  // In `rater: A, score: A`, or `visit: 1` beside items 1, 2, 3, the column holds scores, so the name is the value.
  const columns = headed.filter((it) => !scoreColumns.includes(it));
  const isValue = isTask || headed.length > 0;
  const [column] = columns;
  if (column !== undefined) {
    let above: SheetCell | undefined;
    const read = ({ cells, number }: SheetRow): PlacedCell => {
      above = cells[column] ?? (source.fillDown ? above : undefined);
      return { cell: above, row: number, column };
    };
    return { columns, read };
  }
  if (headed.length > 0 && (key === 'participant' || name.startsWith('$'))) {
    const message = `"${name}" is mapped both as the ${key} and as a score.`;
    problems.push({
      code: 'reference-column',
      ...sourceOf(grid, { row: header.row?.number }),
      message,
      cure: 'Correct one.',
    });
    return constant(undefined);
  }
  const isOnePerson = source.layout?.endsWith('per-participant');
  const labelled = isValue ? undefined : header.findCell(name, !isOnePerson);
  if (labelled) return constant(labelled);
  const headers = header.names.flatMap((names) => names[0] ?? []);
  const isCutShort = headers.some(
    (it) => /^(.+) (?:id|initials|name|code|no\.?|number)$/.exec(headerKey(it))?.[1] === headerKey(name),
  );
  const meansColumn =
    headerKey(name) === key ||
    (isCutShort && !isValue) ||
    (key === 'visit' && name.length > 8 && nearest(name, headers));
  const isInId = placeholdersOf(source.ids ?? '').includes(key);
  if (key === 'participant' || (meansColumn && !isInId)) problems.push(noColumn(grid, header, name));
  return constant({ cell: { text: name } });
}

/** A sheet that was copied for the next participant can keep the id of the last, or be given the wrong name. */
function otherIdOn(grid: Grid, header: Header, { known }: Reading): ProblemInput[] {
  const named = grid.known.participant;
  if (named === undefined || !known.participant?.(named)) return [];
  const other = ID_LABELS.map((label) => header.findCell(label, false)).find(
    (spot) => spot?.cell && known.participant?.(spot.cell.text) && looseId(spot.cell.text) !== looseId(named),
  );
  if (!other) return [];
  const message = `By its name this is the sheet of ${named}, and this cell says ${other.cell!.text}.`;
  return [{ code: 'reference-conflict', ...sourceOf(grid, other), message, cure: 'Correct the one that is wrong.' }];
}

function widestRow({ sheet }: Grid, { anchor, last }: Header): SheetRow {
  return sheet.rows[anchor]!.cells.length > sheet.rows[last]!.cells.length ? sheet.rows[anchor]! : sheet.rows[last]!;
}
