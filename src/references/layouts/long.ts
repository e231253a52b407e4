import { partition } from 'es-toolkit/array/partition';
import { memoize } from 'es-toolkit/function/memoize';
import type { ProblemInput } from '../../errors.js';
import { headerKey, type SheetRow } from '../../formats/sheet.js';
import { compileName, type Fit, Header, locateHeader } from './header.js';
import type { ItemName, MappedColumn, SheetLayout, ScoreCell, Reading } from './layout.js';
import { isSummaryWord, noColumn, noHeader, readLines } from './lines.js';
import { itemNames, itemOf, type NamedColumn, remarkNames, totalNames } from './names.js';
import { cellsIn, findFields, fitOf } from './wide.js';

/** A row per participant and item. A total is a row too, or a column of its own. */
export const long: SheetLayout = {
  read(grid, reading) {
    const { source } = reading;
    const { item: itemHeader, score: scoreHeaders } = source;
    if (!itemHeader || !scoreHeaders) throw new Error('A long table is read before its mapping is checked');
    const scores = [scoreHeaders].flat().map((pattern): NamedColumn => ({ role: 'score', pattern }));
    const names = [...scores, ...remarkNames(source)];
    const fit = (header: Header): Fit => fitOf(grid, header, names, reading);
    const hasNoHeader = !source.headerRow && [itemHeader, scoreHeaders].flat().every((it) => it.startsWith('$'));
    const header = hasNoHeader ? new Header(grid, -1) : locateHeader(grid, itemHeader, source.headerRow, fit);
    if (!header) return noHeader(grid, itemHeader);

    const problems: ProblemInput[] = [];
    const itemColumns = header.find(itemHeader);
    const [itemColumn = -1] = itemColumns;
    if (itemColumn < 0) problems.push(noColumn(grid, header, itemHeader));
    const columns = findFields(grid, header, names, reading, problems);
    const [firstScore] = columns;
    if (!firstScore) return { problems, isClose: false };
    const [totalColumns, totalRows] = partition(totalNames(source), ({ pattern }) => header.match(pattern).length > 0);
    const totalFields = findFields(grid, header, totalColumns, reading, problems);
    const nameItem = itemNamer(reading);
    const ignored = new Set(source.ignore?.map(headerKey));

    // What a row's columns hold depends on its item's name, which is read once for all participants.
    const fieldsOf = memoize((text: string): MappedColumn[] => {
      const total = totalRows.find(({ pattern }) => headerKey(pattern) === headerKey(text));
      const item = total || ignored.has(headerKey(text)) ? undefined : nameItem(text);
      return columns.flatMap(({ field, column }) => {
        const role = total ? 'total' : field.role;
        if (total ? field.role !== 'score' : !item) return [];
        const ofColumn = total ? [] : [...header.namesAt(column), ...field.coding.names];
        const coding = reading.codingOf(role, field.role === 'score' ? [text, ...ofColumn] : ofColumn);
        return { column, field: { ...field, role, name: total ? total.name : field.name, item, coding } };
      });
    });

    const cellsOf = (row: SheetRow): ScoreCell[] => {
      const fields = fieldsOf(nameOf(row, itemColumn, firstScore.column));
      const typed = fields.filter(({ column }) => row.cells[column]?.merged !== 'across');
      return cellsIn(row, [...typed, ...totalFields]);
    };
    const item = { name: itemHeader, columns: itemColumns };
    return readLines(grid, header, reading, problems, { fields: [...columns, ...totalFields], item, cellsOf });
  },
};

/** The word "Total" often stands beside the item column and not in it. */
function nameOf({ cells }: SheetRow, itemColumn: number, scoreColumn: number): string {
  return (cells[itemColumn] ?? cells.slice(0, scoreColumn).find(isSummaryWord))?.text ?? '';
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
