import { resolve } from 'node:path';
import { uniq } from 'es-toolkit/array/uniq';
import { memoize } from 'es-toolkit/function/memoize';
import { sha256 } from '../artifacts/hash.js';
import { collectProblems, type Problem, type ProblemInput } from '../errors.js';
import { type FileCopy, findCopies } from '../formats/copy-names.js';
import {
  type Captures,
  compileKnownPattern,
  type KnownValues,
  listFiles,
  placeholdersOf,
} from '../formats/name-pattern.js';
import { listSome, suggest } from '../formats/nearest.js';
import { headerKey, placeIn, type Sheet } from '../formats/sheet.js';
import { readTable } from '../formats/table.js';
import { copyWarning, repeatsRatings } from './copies.js';
import type { Grid, Line, Misfit, Reading } from './layouts/layout.js';
import { layoutOf } from './layouts/layouts.js';
import type { Roster } from './roster.js';

interface SourceFile {
  file: string;
  known: Captures;
  /** Present where its name is that of a copy. */
  copyOf?: FileCopy & { known: Captures };
}

/** Opens the files and sheets that sources name, each file once. */
export class Workbooks {
  readonly hashes = new Map<string, string>();

  constructor(
    private readonly dir: string,
    private readonly roster: Roster,
    private readonly problems: Problem[],
    /** The `headerKey` of each rater whom the mapping chooses by name. */
    private readonly chosenRaters: ReadonlySet<string>,
  ) {}

  async linesOf(reading: Reading): Promise<Line[]> {
    const files = await this.filesOf(reading.source.file.replaceAll('\\', '/'), reading.known);
    const lines = new Map<string, Line[] | undefined>();
    for (const found of files.filter(({ copyOf }) => !copyOf))
      lines.set(found.file, await this.linesIn(found, reading));
    for (const { file, known, copyOf } of files) {
      if (!copyOf || this.isWithdrawn(copyOf.known)) continue;
      const original = lines.get(copyOf.name);
      // `scores 2.csv` may be a second batch, which only its rows can tell.
      if (copyOf.isAlike && copyOf.mark !== 'conflict') {
        const read = await this.linesIn({ file, known }, reading);
        if (
          !read ||
          !repeatsRatings(
            read,
            [...lines.values()].flatMap((others) => others ?? []),
          )
        ) {
          lines.set(file, read);
          continue;
        }
        this.hashes.delete(file);
      }
      const isOfWithdrawn = lines.has(copyOf.name) && !original && copyOf.isAlike;
      if (!isOfWithdrawn) this.note(copyWarning(file, copyOf));
    }
    return files.flatMap(({ file }) => lines.get(file) ?? []);
  }

  /** Undefined for a withdrawn participant's own file. */
  private async linesIn({ file, known }: SourceFile, reading: Reading): Promise<Line[] | undefined> {
    if (this.isWithdrawn(known)) return undefined;
    const sheets = await this.open(file);
    const read = sheets ? this.readFile({ file, known }, sheets, reading) : [];
    const isPersonal = reading.source.layout === 'file-per-participant';
    const [id, another] = isPersonal ? uniq(read.flatMap(({ participant }) => participant.cell?.text ?? [])) : [];
    if (id === undefined || another !== undefined || !this.roster.isWithdrawn(id)) return read;
    // The file's name could say who they were.
    this.hashes.delete(file);
    return undefined;
  }

  private isWithdrawn({ participant }: Captures): boolean {
    return participant !== undefined && this.roster.isWithdrawn(participant);
  }

  private async filesOf(pattern: string, values: KnownValues): Promise<SourceFile[]> {
    const wild = pattern.search(/[{*]/);
    if (wild < 0) return [{ file: pattern, known: {} }];
    const folder = pattern.slice(0, pattern.lastIndexOf('/', wild) + 1);
    const rest = pattern.slice(folder.length);
    const matches = compileKnownPattern(rest, values, { any: '[^/]' });
    const names = await listFiles(resolve(this.dir, folder), rest.split('/').length).catch(() => []);
    const copies = findCopies(names, matches, (key, value) => {
      if (key === 'rater') return this.chosenRaters.has(headerKey(value));
      // Ids are otherwise matched without their spaces, which would make `P1 2` the sheet of P12.
      return key === 'participant' ? this.roster.spells(value) : (values[key]?.(value) ?? false);
    });
    const files = names.flatMap((name) => {
      const [known, copy] = [matches(name), copies.get(name)];
      const copyOf = copy && { ...copy, name: folder + copy.name, known: matches(copy.name) ?? {} };
      return known ? [{ file: folder + name, known, copyOf }] : [];
    });
    const message = 'No file fits this pattern.';
    if (files.length === 0) this.note({ code: 'file-missing', file: pattern, message, cure: 'Check the folder.' });
    return files;
  }

  private readonly open = memoize(async (file: string): Promise<Sheet[] | undefined> => {
    const table = await collectProblems(this.problems, () => readTable(resolve(this.dir, file), file));
    if (table) this.hashes.set(file, sha256(table.bytes));
    return table?.sheets;
  });

  private readFile(base: Omit<Grid, 'sheet'>, sheets: Sheet[], reading: Reading): Line[] {
    const layout = layoutOf(reading.source);
    const { sheet: wanted } = reading.source;
    if (wanted === undefined || sheets[0]?.name === undefined) {
      const filled = sheets.filter(({ rows }) => rows.length > 0);
      const reads = filled.map((sheet) => ({ sheet, read: layout.read({ ...base, sheet }, reading) }));
      return this.onlyFit(base.file, reads);
    }
    return [wanted].flat().flatMap((pattern) => {
      const matches = compileKnownPattern(pattern, reading.known);
      const grids = sheets.flatMap((sheet) => {
        const known = sheet.name === undefined ? undefined : matches(sheet.name);
        return known ? [{ file: base.file, sheet, known: { ...base.known, ...known } }] : [];
      });
      if (grids.length === 0) {
        const isPrivate = reading.source.layout === 'sheet-per-participant';
        const names = sheets.flatMap(({ name }) => name ?? []);
        const cure = isPrivate ? undefined : suggest(pattern, names, 'sheets');
        this.note({ code: 'reference-sheet', file: base.file, message: `No sheet is named "${pattern}".`, cure });
      }
      const isOneOfMany = pattern.includes('*') || placeholdersOf(pattern).length > 0;
      const present = grids.filter(({ known }) => !known.participant || !this.roster.isWithdrawn(known.participant));
      const reads = present.map((grid) => ({ grid, read: layout.read(grid, reading) }));
      const anyFits = reads.some(({ read }) => Array.isArray(read));
      return reads.flatMap(({ grid, read }) => {
        if (Array.isArray(read)) return read;
        const isMeant = !isOneOfMany || !anyFits || read.isClose || this.roster.has(grid.known.participant ?? '');
        if (isMeant) read.problems.forEach((problem) => this.note(problem));
        else if (grid.sheet.rows.length > 0) this.note(skippedSheet(grid));
        return [];
      });
    });
  }

  private onlyFit(file: string, reads: { sheet: Sheet; read: Line[] | Misfit }[]): Line[] {
    const fitting = reads.flatMap(({ sheet, read }) => (Array.isArray(read) && read.length > 0 ? { sheet, read } : []));
    const visible = fitting.filter(({ sheet }) => !sheet.hidden);
    const chosen = visible.length > 0 ? visible : fitting;
    if (chosen.length === 1) return chosen.flatMap(({ read }) => read);
    if (chosen.length > 1) {
      const message = `These sheets all have the mapped columns: ${listSome(chosen.flatMap(({ sheet }) => sheet.name ?? []))}.`;
      this.note({ code: 'reference-sheet', file, message, cure: 'Name one, or a list of them, under "sheet".' });
      return [];
    }
    const misfits = reads.flatMap(({ read }) => (Array.isArray(read) ? [] : read));
    const closest =
      misfits.find(({ isClose }) => isClose) ?? (misfits.length === reads.length ? misfits[0] : undefined);
    if (closest) closest.problems.forEach((problem) => this.note(problem));
    else if (reads.length === 0) this.note({ code: 'reference-empty', file, message: 'The file is empty.' });
    else this.note({ severity: 'warning', code: 'reference-empty', file, message: 'It has no rows to read.' });
    return [];
  }

  private note(problem: ProblemInput): void {
    this.problems.push({ severity: 'error', ...problem });
  }
}

function skippedSheet({ file, sheet }: Grid): ProblemInput {
  const message = 'The sheet does not have the mapped columns, and is not read.';
  return { severity: 'warning', code: 'reference-sheet-skipped', file, place: placeIn(sheet), message };
}
