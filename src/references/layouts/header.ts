import { type Captures, compilePattern } from '../../formats/name-pattern.js';
import { suggest } from '../../formats/nearest.js';
import { headerKey, parseAddress, type SheetRow } from '../../formats/sheet.js';
import { HEADER_SEARCH_ROWS } from '../../formats/table.js';
import type { Grid, PlacedCell } from './layout.js';

const MOST_ROWS_ABOVE = 2;
const COLUMNS = /^\$([A-Z]{1,3}|\d{1,5})(?::\$([A-Z]{1,3}|\d{1,5}))?$/;

export interface HeaderMatch {
  column: number;
  /** The one of its names that fits. */
  name: string;
  captures: Captures;
}

/** The names of a sheet's columns. Under a header of several rows, a column goes by each part and by their joins. */
export class Header {
  /** By column, its own row's text first. */
  readonly names: string[][] = [];
  private readonly keys: string[][];
  /** By column, the headings to its left that reach over it with no merge to say so. */
  private readonly reaching: string[][];

  constructor(
    private readonly grid: Grid,
    /** Indexes into the sheet's rows: the row with the key column's header, and the last row of the header. */
    readonly anchor: number,
    readonly last: number = anchor,
  ) {
    const first = Math.max(0, anchor - MOST_ROWS_ABOVE);
    const band = grid.sheet.rows.slice(first, last + 1);
    const spread = band.map((row, index) => spreadRight(row, index < band.length - 1 ? band.at(-1)!.cells.length : 0));
    for (let column = 0; column < Math.max(0, ...band.map(({ cells }) => cells.length)); column++) {
      const typed = band.flatMap(({ cells }) => cells[column]?.text ?? []);
      const parts = [...new Set(spread.flatMap((texts) => texts[column] ?? []))];
      const joins = parts.flatMap((_, from) => (from < parts.length - 1 ? parts.slice(from).join(' ') : []));
      const isNamed = band.slice(anchor - first).some(({ cells }) => cells[column]);
      this.names[column] = [...new Set([...typed.reverse(), ...(isNamed ? joins.reverse() : [])])];
    }
    this.keys = this.names.map((names) => names.map(headerKey));
    const reaches = band.slice(0, -1).map((row) => reachOf(row, band.at(-1)!));
    this.reaching = this.names.map((_, column) => reaches.flatMap((texts) => texts[column] ?? []));
  }

  get row(): SheetRow | undefined {
    return this.grid.sheet.rows[this.last];
  }

  /** The columns with this header, or at `$C` or `$C:$F`. Those that have it as their own come before all others. */
  find(name: string): number[] {
    const range = COLUMNS.exec(name);
    if (range) {
      const [from, to] = [range[1]!, range[2] ?? range[1]!].map((it) => parseAddress(`${it}1`)?.column ?? +it - 1);
      return Array.from({ length: Math.max(0, to! - from! + 1) }, (_, offset) => from! + offset);
    }
    const key = headerKey(name);
    const columns = [...this.keys.keys()].filter((column) => this.keys[column]!.includes(key));
    const own = columns.filter((column) => this.keys[column]![0] === key);
    return own.length > 0 ? own : columns;
  }

  match(pattern: string, accepts: (captures: Captures) => boolean = () => true): HeaderMatch[] {
    if (!/[{*]/.test(pattern)) {
      const key = headerKey(pattern);
      const found = this.find(pattern);
      const isHeading = found.every((column) => this.keys[column]?.[0] !== key);
      const under = [...this.reaching.keys()].filter((it) =>
        this.reaching[it]!.some((text) => headerKey(text) === key),
      );
      return [...new Set([...found, ...(isHeading ? under : [])])].map((column) => ({
        column,
        name: pattern,
        captures: {},
      }));
    }
    const matches = compileName(pattern);
    return this.names.flatMap((names, column) => {
      const fitting = [...names, ...this.reaching[column]!].flatMap((name) => {
        const captures = matches(name);
        return captures && accepts(captures) ? [{ column, name, captures }] : [];
      });
      return fitting.slice(0, 1);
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
        const [, label = cell?.text, value] = /^([^:]+):\s*(.+)$/.exec(cell?.text ?? '') ?? [];
        if (label === undefined || headerKey(label) !== key || (needsColon && !cell!.text.includes(':'))) continue;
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
    return this.find(name).filter((it) => (this.keys[it]?.[0] === key && holds(this.anchor, it)) || !holds(0, it));
  }

  suggest(name: string): string {
    const headers = [...new Set(this.names.flatMap((names) => names[0]?.slice(0, 40) ?? []))];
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
  const anchors = [...rows.slice(0, headerRow ?? HEADER_SEARCH_ROWS).keys()].filter((index) =>
    headerRow === undefined
      ? !wanted || rows[index]!.cells.some((cell) => cell && headerKey(cell.text) === wanted)
      : rows[index]!.number === headerRow,
  );
  let best: (Fit & { header: Header }) | undefined;
  for (const anchor of anchors) {
    if (wanted && best?.isComplete && anchor > best.header.last + 1) break;
    const [keyColumn] = key === undefined ? [] : new Header(grid, anchor).find(key);
    for (let last = anchor; last < rows.length && last <= anchor + 2; last++) {
      const below = last > anchor && keyColumn !== undefined ? rows[last]!.cells[keyColumn] : undefined;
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

/**
 * The heading over each column that has none of its own, and a name below. A title reaches over nothing, and nor
 * does the last of a row of headings that stand one to a column.
 */
function reachOf(row: SheetRow, lowest: SheetRow): (string | undefined)[] {
  const last = row.cells.findLastIndex(Boolean);
  const isSingle =
    last === 0 || (row.cells[last - 1] && lowest.cells[last - 1] && lowest.cells[last - 1]!.merged !== 'down');
  return spreadRight(row, lowest.cells.length).map((text, column) =>
    row.cells[column] || !lowest.cells[column] || (column > last && (isSingle || row.cells[last]!.merged))
      ? undefined
      : text,
  );
}

/** In a CSV file, a merged heading stands only over the first of its columns. */
function spreadRight({ cells }: SheetRow, width: number): (string | undefined)[] {
  let text: string | undefined;
  return Array.from({ length: Math.max(width, cells.length) }, (_, column) =>
    width > 0 ? (text = cells[column]?.text ?? text) : cells[column]?.text,
  );
}
