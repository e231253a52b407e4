import type { ProblemInput } from '../../errors.js';
import { compileKnownPattern, placeholdersOf } from '../../formats/name-pattern.js';
import { nearest } from '../../formats/nearest.js';
import { type SheetCell, faultOf, headerKey, type SheetRow } from '../../formats/sheet.js';
import { findHeader, overflowCheck, rowsBelow } from '../../formats/table.js';
import { looseId } from '../../study/cohort/ids.js';
import { Header } from './header.js';
import {
  type Grid,
  holdsPoints,
  type Line,
  type MappedColumn,
  type Misfit,
  type NamedColumns,
  type PlacedCell,
  type Reading,
  type ScoreCell,
  sourceOf,
} from './layout.js';
import { RedcapForm } from './redcap.js';
import { findOtherHeader, twinFault } from './row-faults.js';

const SUMMARY =
  /^((grand|sub|overall) ?)?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|mean|average|avg|mittelwert|moyenne|media|median|sd|stdev|min|max|maximum|minimum|count|n|%|percent|合计|合計|итого)(?![\p{L}\d_-])/iu;

const ID_LABELS = ['ID', ...['Participant', 'Subject', 'Patient'].flatMap((word) => [word, `${word} ID`])];

type Key = 'participant' | 'visit' | 'task' | 'rater';

/** What a layout has found under a header. */
interface Body {
  fields: MappedColumn[];
  /** In a long table, the columns that name the item. */
  item?: NamedColumns;
  cellsOf: (row: SheetRow) => ScoreCell[];
}

interface KeyReader {
  /** Absent where the key is the same for the whole sheet. */
  from?: NamedColumns;
  read: (row: SheetRow) => PlacedCell | undefined;
}

/** Turns the rows under a header into lines: it says whose each row is, and `cellsOf` says what the row holds. */
export function readLines(
  grid: Grid,
  header: Header,
  reading: Reading,
  problems: ProblemInput[],
  { fields, item, cellsOf }: Body,
): Line[] | Misfit {
  const { source } = reading;
  const scoreColumns = fields.filter(({ field }) => holdsPoints(field)).map(({ column }) => column);
  const keys: Key[] = ['participant', 'visit', 'task', 'rater'];
  const readers = keys.map((key) => keyReader(key, grid, header, reading, scoreColumns, problems));
  const conditions = Object.entries(source.where ?? {}).flatMap(([name, values]) => {
    const columns = header.findOwn(name);
    const [column] = columns;
    if (column === undefined) problems.push(noColumn(grid, header, name));
    return column === undefined ? [] : { name, columns, column, values: new Set([values].flat().map(looseId)) };
  });
  if (problems.length > 0) return { problems, isClose: true };

  const keyColumns = [...readers.map(({ from }) => from), item].filter((named) => named !== undefined);
  const twinsIn = (row: SheetRow, all: NamedColumns[]): ProblemInput | undefined =>
    all.map((named) => twinFault(grid, named, row)).find(Boolean);
  const splitId = source.ids === undefined ? undefined : compileKnownPattern(source.ids, reading.known);
  const overflowOf = header.row && overflowCheck(grid.sheet, wider(grid.sheet.rows[header.anchor], header.row));
  const itemKey = reading.isTarget(source.item ?? '') ? undefined : item?.columns[0];
  const other = findOtherHeader(grid, header, readers[0]?.from?.columns[0] ?? itemKey ?? scoreColumns[0]);
  const faultLine = (row: number, fault: ProblemInput): Line => {
    return { grid, row, participant: { cell: undefined }, cells: [], isSummary: () => false, fault };
  };
  const form = new RedcapForm(grid, header, fields, reading);
  const lines: Line[] = [];
  for (const row of header.row ? rowsBelow(grid.sheet, header.row) : grid.sheet.rows) {
    if (other && row.number >= other.row) break;
    const [id, visit, task, rater] = readers.map(({ read }) => read(row));
    const unmet = conditions.filter(({ column, values }) => !values.has(looseId(row.cells[column]?.text ?? '')));
    const isWanted = unmet.length === 0;
    const overflow = id?.cell && overflowOf?.(row);
    const unsound = overflow
      ? { ...sourceOf(grid, { row: row.number }), ...overflow }
      : twinsIn(row, isWanted ? [...conditions, ...keyColumns] : conditions);
    if (unsound) lines.push(faultLine(row.number, unsound));
    if (unsound || unmet.some(({ column }) => column !== form.statusColumn)) continue;
    const parts = id?.cell && splitId?.(id.cell.text);
    const isInCohort = (): boolean => reading.known.participant?.(parts?.participant ?? id?.cell?.text ?? '') ?? false;
    if (!isWanted && isInCohort()) form.leaveOut(row, cellsOf(row));
    if (!isWanted) continue;
    const cells = form.read(row, cellsOf(row), isInCohort);
    // An item may be "Count back", and a rater Max.
    const isName = (column: number): boolean =>
      column === rater?.column || (column === item?.columns[0] && cells.some(({ field }) => field.item));
    lines.push({
      grid,
      row: row.number,
      hidden: row.hidden,
      participant: parts?.participant ? { ...id, cell: { text: parts.participant } } : (id ?? { cell: undefined }),
      visit: parts?.visit ?? (visit && (visit.cell?.text ?? '')),
      task: parts?.task ?? task?.cell?.text,
      rater: parts?.rater ?? (rater && (rater.cell?.text ?? '')),
      cells,
      isSummary: () => row.cells.slice(0, (id?.column ?? 0) + 3).some((cell, at) => isSummaryWord(cell) && !isName(at)),
      fault: id?.cell && firstFault(grid, [id, visit, task, rater]),
    });
  }
  form.warnings().forEach(reading.warn);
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
  const constant = (placed: PlacedCell | undefined): KeyReader => ({ read: () => placed });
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
    return { from: { name, columns }, read };
  }
  if (headed.length > 0 && (key === 'participant' || name.startsWith('$'))) {
    const message = `"${name}" is mapped both as the ${key} and as a score.`;
    const where = sourceOf(grid, { row: header.row?.number });
    problems.push({ code: 'reference-column', ...where, message, cure: 'Correct one.' });
    return constant(undefined);
  }
  const isOnePerson = source.layout?.endsWith('per-participant');
  const labelled = isValue ? undefined : header.findCell(name, !isOnePerson);
  if (labelled) return constant(labelled);
  const headers = header.ownNames;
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
    (placed) => placed?.cell && known.participant?.(placed.cell.text) && looseId(placed.cell.text) !== looseId(named),
  );
  if (!other?.cell) return [];
  const message = `By its name this is the sheet of ${named}, and this cell says ${other.cell.text}.`;
  return [{ code: 'reference-conflict', ...sourceOf(grid, other), message, cure: 'Correct the one that is wrong.' }];
}

function firstFault(grid: Grid, keys: (PlacedCell | undefined)[]): ProblemInput | undefined {
  for (const key of keys) {
    const fault = faultOf(key?.cell);
    if (key && fault) return { ...sourceOf(grid, key), ...fault };
  }
  return undefined;
}

function wider(first: SheetRow | undefined, last: SheetRow): SheetRow {
  return first && first.cells.length > last.cells.length ? first : last;
}
