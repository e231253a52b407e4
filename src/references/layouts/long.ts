import type { ProblemInput } from '../../errors.js';
import { type SheetCell, headerKey, type SheetRow } from '../../formats/sheet.js';
import { compileName, type Fit, Header, locateHeader } from './header.js';
import type { ColumnMeaning, ItemName, SheetLayout, ScoreCell, Reading } from './layout.js';
import { isSummaryWord, noColumn, noHeader, readLines } from './lines.js';
import { itemNames, itemOf, type Named, remarkNames, totalNames } from './names.js';
import { findFields, fitOf } from './wide.js';

/** A row per participant and item. A total is a row too, or a column of its own. */
export const long: SheetLayout = {
  read(grid, reading) {
    const { source } = reading;
    const scores = [source.score!].flat().map((pattern): Named => ({ role: 'score', pattern }));
    const names = [...scores, ...remarkNames(source)];
    const fit = (header: Header): Fit => fitOf(grid, header, names, reading);
    const hasNoHeader = !source.headerRow && [source.item!, source.score!].flat().every((it) => it.startsWith('$'));
    const header = hasNoHeader ? new Header(grid, -1) : locateHeader(grid, source.item, source.headerRow, fit);
    if (!header) return noHeader(grid, source.item!);

    const problems: ProblemInput[] = [];
    const itemColumns = header.find(source.item!);
    const [itemColumn = -1] = itemColumns;
    if (itemColumn < 0) problems.push(noColumn(grid, header, source.item!));
    const columns = findFields(grid, header, names, reading, problems);
    if (columns.length === 0) return { problems, isClose: false };
    const totals = totalNames(source);
    const totalColumns = totals.filter(({ pattern }) => header.match(pattern).length > 0);
    const totalFields = findFields(grid, header, totalColumns, reading, problems);
    const totalRows = totals.filter((total) => !totalColumns.includes(total));
    const nameItem = itemNamer(reading);
    const ignored = new Set(source.ignore?.map(headerKey));

    const fieldsOf = remember((text: string): (ColumnMeaning | undefined)[] => {
      const total = totalRows.find(({ pattern }) => headerKey(pattern) === headerKey(text));
      const item = total || ignored.has(headerKey(text)) ? undefined : nameItem(text);
      return columns.map(({ field, column }) => {
        const role = total ? 'total' : field.role;
        if (total ? field.role !== 'score' : !item) return undefined;
        const ofColumn = total ? [] : [...(header.names[column] ?? []), ...field.coding.names];
        const coding = reading.codingOf(role, field.role === 'score' ? [text, ...ofColumn] : ofColumn);
        return { ...field, role, name: total ? total.name : field.name, item, coding };
      });
    });

    const marksOf = (row: SheetRow): ScoreCell[] => {
      const fields = fieldsOf(nameOf(row, itemColumn, columns[0]!.column));
      const mark = (field: ColumnMeaning, column: number): ScoreCell => ({
        field,
        cell: row.cells[column],
        row: row.number,
        column,
      });
      return [
        ...columns.flatMap(({ column }, index) =>
          fields[index] && row.cells[column]?.merged !== 'across' ? mark(fields[index], column) : [],
        ),
        ...totalFields.map(({ field, column }) => mark(field, column)),
      ];
    };
    return readLines(grid, header, reading, problems, { fields: [...columns, ...totalFields], itemColumns, marksOf });
  },
};

/** The word "Total" often stands beside the item column and not in it. */
function nameOf({ cells }: SheetRow, itemColumn: number, scoreColumn: number): string {
  const beside = (): SheetCell | undefined => cells.slice(0, scoreColumn).find(isSummaryWord);
  return (cells[itemColumn] ?? beside())?.text ?? '';
}

/**
 * An entry that fits nothing keeps its text alone, and is reported if its row holds a score. A total or a mean is no
 * item, unless the mapping or the protocol has one that starts with that word.
 */
function itemNamer({ source, isTarget }: Reading): (text: string) => ItemName | undefined {
  const names = itemNames(source).map((named, index) => ({ ...named, index, matches: compileName(named.pattern) }));
  return (text) => {
    const isSummary = isSummaryWord({ text }) && !isTarget(text);
    for (const { pattern, matches, item, isOrdered, index } of names) {
      const captures = matches(text);
      const isMeant =
        !isSummary || isSummaryWord({ text: pattern.replaceAll('_', ' ') }) || isTarget(captures?.target ?? '');
      if (captures && isMeant) return itemOf(text, captures, isOrdered ? index + 1 : item);
    }
    if (isSummary) return undefined;
    if (names.length > 0) return { shown: text };
    const number = /^(?:(?:item|trial|no\.?|q|#)[\s_]*)?(\d{1,4})(?:[.,]0*)?$/i.exec(text)?.[1];
    return { number: number === undefined ? undefined : Number(number), target: text, either: true, shown: text };
  };
}

function remember<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key)!;
}
