import { uniq } from 'es-toolkit/array/uniq';
import { range } from 'es-toolkit/math/range';
import { type Captures, compilePattern } from '../../formats/name-pattern.js';
import { suggest } from '../../formats/nearest.js';
import { headerKey, parseAddress, type SheetRow } from '../../formats/sheet.js';
import { HEADER_SEARCH_ROWS } from '../../formats/table.js';
import type { Grid, PlacedCell } from './layout.js';

const MOST_ROWS_ABOVE = 2;
const COLUMNS = /^\$([A-Z]{1,3}|\d{1,5})(?::\$([A-Z]{1,3}|\d{1,5}))?$/;

interface HeaderMatch {
  column: number;
  /** The one of its names that fits. */
  name: string;
  captures: Captures;
}

interface HeaderColumn {
  column: number;
  /** Its own row's text first. */
  names: string[];
  /** The `headerKey` of each name. */
  keys: string[];
  /** The headings to its left that extend over it with no merge to say so. */
  headings: string[];
}

/** The names of a sheet's columns. Under a header of several rows, a column goes by each part and by their joins. */
export class Header {
  readonly columns: HeaderColumn[];

  constructor(
    private readonly grid: Grid,
    /** Indexes into the sheet's rows: the row with the key column's header, and the last row of the header. */
    readonly anchor: number,
    readonly last: number = anchor,
  ) {
    const first = Math.max(0, anchor - MOST_ROWS_ABOVE);
    this.columns = nameColumns(grid.sheet.rows.slice(first, last + 1), anchor - first);
  }

  get row(): SheetRow | undefined {
    return this.grid.sheet.rows[this.last];
  }

  /** Each column's own header, where it has one. */
  get ownNames(): string[] {
    return this.columns.flatMap(({ names }) => names[0] ?? []);
  }

  namesAt(column: number): string[] {
    return this.columns[column]?.names ?? [];
  }

  /** The columns with this header, or at `$C` or `$C:$F`. Those that have it as their own come before all others. */
  find(name: string): number[] {
    const [, from, to] = COLUMNS.exec(name) ?? [];
    if (from) return range(columnAt(from), columnAt(to ?? from) + 1);
    const key = headerKey(name);
    const named = this.columns.filter(({ keys }) => keys.includes(key));
    const own = named.filter(({ keys }) => keys[0] === key);
    return (own.length > 0 ? own : named).map(({ column }) => column);
  }

  match(pattern: string, accepts: (captures: Captures) => boolean = () => true): HeaderMatch[] {
    if (!/[{*]/.test(pattern)) {
      const key = headerKey(pattern);
      const found = this.find(pattern);
      const isHeading = found.every((column) => this.columns[column]?.keys[0] !== key);
      const under = this.columns.filter(({ headings }) => isHeading && headings.map(headerKey).includes(key));
      const columns = uniq([...found, ...under.map(({ column }) => column)]);
      return columns.map((column) => ({ column, name: pattern, captures: {} }));
    }
    const matches = compileName(pattern);
    return this.columns.flatMap(({ column, names, headings }) => {
      for (const name of [...names, ...headings]) {
        const captures = matches(name);
        if (captures && accepts(captures)) return { column, name, captures };
      }
      return [];
    });
  }

  /** A value that stands once on the sheet: at `$B$2`, or after a label such as `ID:` above the header. */
  findCell(name: string, needsColon: boolean): PlacedCell | undefined {
    const { rows } = this.grid.sheet;
    const address = name.startsWith('$') ? parseAddress(name) : undefined;
    if (address) {
      const { row, column } = this.grid.flipped ? { row: address.column + 1, column: address.row - 1 } : address;
      return { cell: rows.find(({ number }) => number === row)?.cells[column], row, column };
    }
    const key = headerKey(name);
    for (const { number: row, cells } of rows.slice(0, Math.max(0, this.anchor))) {
      for (const [column, cell] of cells.entries()) {
        if (!cell || (needsColon && !cell.text.includes(':'))) continue;
        const [, label = cell.text, value] = /^([^:]+):\s*(.+)$/.exec(cell.text) ?? [];
        if (headerKey(label) !== key) continue;
        if (value) return { cell: { text: value }, row, column };
        let next = column + 1;
        while (cells[next]?.merged === 'across') next++;
        return { cell: cells[next], row, column: next };
      }
    }
    return undefined;
  }

  /** The columns that have this header in the table itself, and not in a title or a group's heading above it. */
  findOwn(name: string): number[] {
    const { rows } = this.grid.sheet;
    const key = headerKey(name);
    const holds = (from: number, column: number): boolean =>
      rows.slice(Math.max(0, from), this.last + 1).some(({ cells }) => headerKey(cells[column]?.text ?? '') === key);
    return this.find(name).filter(
      (it) => (this.columns[it]?.keys[0] === key && holds(this.anchor, it)) || !holds(0, it),
    );
  }

  suggest(name: string): string {
    const headers = uniq(this.ownNames.map((text) => text.slice(0, 40)));
    return suggest(name, headers, this.grid.flipped ? 'row names' : 'headers');
  }
}

/** How much of the mapping a candidate for the header has. */
export interface Fit {
  columns: number;
  isComplete: boolean;
}

/** Finds the header by its key column. One that has all of the mapping is not passed over for another further down. */
export function locateHeader(
  grid: Grid,
  key: string | undefined,
  headerRow: number | undefined,
  fit: (header: Header) => Fit,
): Header | undefined {
  const rows = grid.sheet.rows;
  const wanted = key === undefined || key.startsWith('$') ? undefined : headerKey(key);
  const isAnchor = ({ number, cells }: SheetRow): boolean =>
    headerRow === undefined
      ? !wanted || cells.some((cell) => cell && headerKey(cell.text) === wanted)
      : number === headerRow;
  const anchors = rows.slice(0, headerRow ?? HEADER_SEARCH_ROWS).flatMap((row, index) => (isAnchor(row) ? index : []));
  let best: (Fit & { header: Header }) | undefined;
  for (const anchor of anchors) {
    if (wanted && best?.isComplete && anchor > best.header.last + 1) break;
    const [keyColumn] = key === undefined ? [] : new Header(grid, anchor).find(key);
    for (let last = anchor; last < rows.length && last <= anchor + 2; last++) {
      const below = last > anchor && keyColumn !== undefined ? rows[last]?.cells[keyColumn] : undefined;
      if (last > anchor && (keyColumn === undefined || (below && below.merged !== 'down'))) break;
      const header = new Header(grid, anchor, last);
      const found = fit(header);
      const isSameHeader = below?.merged === 'down' && found.columns === best?.columns;
      if (!best || found.columns > best.columns || isSameHeader) best = { ...found, header };
    }
  }
  return best?.header;
}

/** A matcher of headers and item names, to which spaces and underscores are all one. */
export function compileName(pattern: string): (name: string) => Captures | undefined {
  const matches = compilePattern(pattern, { forms: { n: '\\d{1,4}' }, space: '[\\s_]*' });
  return (name) => matches(name) ?? matches(name.replace(/\s*[:.*]$/, ''));
}

/** `band` is the header's rows, and those above it that may hold headings. `ownFrom` is the first of its own. */
function nameColumns(band: SheetRow[], ownFrom: number): HeaderColumn[] {
  const lowest = band.at(-1);
  if (!lowest) return [];
  const upper = band.slice(0, -1);
  const spread = [...upper.map((row) => spreadRight(row, lowest.cells.length)), spreadRight(lowest, 0)];
  const extended = upper.map((row) => extendHeadings(row, lowest));
  return range(Math.max(...band.map(({ cells }) => cells.length))).map((column) => {
    const typed = band.flatMap(({ cells }) => cells[column]?.text ?? []);
    const parts = uniq(spread.flatMap((texts) => texts[column] ?? []));
    const joins = parts.slice(0, -1).map((_, from) => parts.slice(from).join(' '));
    const isNamed = band.slice(ownFrom).some(({ cells }) => cells[column]);
    const names = uniq([...typed.reverse(), ...(isNamed ? joins.reverse() : [])]);
    return { column, names, keys: names.map(headerKey), headings: extended.flatMap((texts) => texts[column] ?? []) };
  });
}

/**
 * The heading over each column that has none of its own, and a name below. A title extends over nothing, and nor
 * does the last of a row of headings that stand one to a column.
 */
function extendHeadings(row: SheetRow, lowest: SheetRow): (string | undefined)[] {
  const last = row.cells.findLastIndex(Boolean);
  const belowPrevious = lowest.cells[last - 1];
  const isSingle = last === 0 || (row.cells[last - 1] && belowPrevious && belowPrevious.merged !== 'down');
  const end = isSingle || row.cells[last]?.merged ? last : Infinity;
  return spreadRight(row, lowest.cells.length).map((text, column) =>
    row.cells[column] || !lowest.cells[column] || column > end ? undefined : text,
  );
}

/** A column's letters, or its number from 1. */
function columnAt(place: string): number {
  return parseAddress(`${place}1`)?.column ?? Number(place) - 1;
}

/** In a CSV file, a merged heading stands only over the first of its columns. */
function spreadRight({ cells }: SheetRow, width: number): (string | undefined)[] {
  let text: string | undefined;
  return Array.from({ length: Math.max(width, cells.length) }, (_, column) =>
    width > 0 ? (text = cells[column]?.text ?? text) : cells[column]?.text,
  );
}
