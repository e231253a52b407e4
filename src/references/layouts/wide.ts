import type { ProblemInput } from '../../errors.js';
import type { Captures } from '../../formats/name-pattern.js';
import { columnName, type SheetRow } from '../../formats/sheet.js';
import { type Fit, type Header, locateHeader } from './header.js';
import {
  columnLabel,
  type Grid,
  type MappedColumn,
  type SheetLayout,
  type Reading,
  type ScoreCell,
  sourceOf,
} from './layout.js';
import { noColumn, noHeader, readLines } from './lines.js';
import { itemNames, itemOf, type NamedColumn, remarkNames, totalNames } from './names.js';
import { isNegativeCode } from './redcap.js';

/** A row per participant, and a column per item or total. */
export const wide: SheetLayout = {
  read(grid, reading) {
    const { source } = reading;
    const names = [...itemNames(source), ...totalNames(source), ...remarkNames(source)];
    const isOnePerson = source.layout?.endsWith('per-participant');
    const key = isOnePerson ? undefined : source.participant;
    const header = locateHeader(grid, key, source.headerRow, (it) => fitOf(grid, it, names, reading));
    if (!header) return noHeader(grid, key ?? names[0]!.pattern);

    const problems: ProblemInput[] = [];
    const fields = findFields(grid, header, names, reading, problems);
    if (fields.length === 0) return { problems, isClose: false };
    return readLines(grid, header, reading, problems, { fields, cellsOf: (row) => cellsIn(row, fields) });
  },
};

/** The columns that these names stand for. */
export function findFields(
  grid: Grid,
  header: Header,
  names: readonly NamedColumn[],
  reading: Reading,
  problems: ProblemInput[],
): MappedColumn[] {
  const fields: MappedColumn[] = [];
  let position = 0;
  for (const { pattern, role, name, item: given, isOrdered } of names) {
    const accepts = ({ n, target }: Captures): boolean => !target || n !== undefined || reading.isTarget(target);
    const matches = header.match(pattern, accepts).filter((it) => it.name === pattern || !isNegativeCode(it.name));
    if (matches.length === 0) problems.push(noColumn(grid, header, pattern));
    const seen = new Map<string, number>();
    for (const { column, name: fitting, captures } of matches) {
      const headers = header.namesAt(column);
      const shown = headers[0] ?? pattern;
      const identity = pattern.startsWith('$') ? String(column) : JSON.stringify(captures).toLowerCase();
      const earlier = seen.get(identity);
      if (earlier !== undefined) problems.push(twoColumns(grid, header, fitting, earlier, column));
      seen.set(identity, column);
      const item = itemOf(shown, captures, isOrdered ? ++position : given);
      // A column that is read by its place must not be headed with another item's target.
      if (isOrdered && /\p{L}/u.test(shown) && reading.isTarget(shown))
        Object.assign(item, { target: shown, either: true });
      const isNamed = item.number !== undefined || item.target !== undefined;
      const coding = reading.codingOf(role, [...headers, `$${columnName(column)}`, pattern]);
      fields.push({ column, field: { role, name, item: isNamed ? item : undefined, rater: captures.rater, coding } });
    }
  }
  return fields;
}

export function cellsIn({ cells, number }: SheetRow, fields: MappedColumn[]): ScoreCell[] {
  return fields.map(({ field, column }) => ({ field, cell: cells[column], row: number, column }));
}

export function fitOf(grid: Grid, header: Header, names: readonly NamedColumn[], reading: Reading): Fit {
  const problems: ProblemInput[] = [];
  return { columns: findFields(grid, header, names, reading, problems).length, isComplete: problems.length === 0 };
}

function twoColumns(grid: Grid, header: Header, shown: string, first: number, second: number): ProblemInput {
  const [a, b] = [columnLabel(grid, first), columnLabel(grid, second)];
  return {
    code: 'reference-column',
    ...sourceOf(grid, { row: header.row?.number, column: second }),
    message: `"${shown}" fits both ${grid.flipped ? 'row' : 'column'} ${a} and ${b}.`,
    cure: `Name it with the heading above or below it too, as in "Rater A Item {n}" or "Item {n} Final", or by its place, as in $${b}.`,
  };
}
