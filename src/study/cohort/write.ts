import { randomUUID } from 'node:crypto';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { codeOf, InputError } from '../../errors.js';
import { editTable } from '../../formats/edit-table.js';
import type { CellEdits, SheetRow } from '../../formats/sheet.js';
import { readTable } from '../../formats/table.js';
import { describeRecording, keyOf, type RecordingId } from '../recording.js';
import { readRecordings } from './cohort.js';
import { findColumns, type StandardColumn } from './columns.js';
import { isSectionHeader } from './sections.js';

interface CohortCut extends RecordingId {
  start: number;
  end: number;
  /** Where the cohort has no such row yet: the row whose audio and other columns it takes. By default, the session's first. */
  like?: RecordingId;
}

/** Sets `start` and `end` in the cohort's file, adding rows and columns as needed. All else in it stays. */
export async function writeCuts(
  dir: string,
  file: string,
  cuts: readonly CohortCut[],
  hasSections = false,
): Promise<void> {
  if (cuts.length === 0) return;
  const path = resolve(dir, file);
  const { bytes, sheets } = await readTable(path, file);
  const columns = findColumns(sheets, file);
  const { sheet, header } = columns;
  const listed = [...readRecordings(columns, file).recordings];
  const numbers = new Map(listed.map(([recording, row]) => [keyOf(recording), row.number]));
  const standard = new Map(columns.standard);
  const section = columns.subgroups.find(({ name }) => isSectionHeader(name));
  const edits: CellEdits = new Map();
  let width = sheet.rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
  let lastRow = (sheet.rows.at(-1) ?? header).number;

  const setAt = (row: number, column: number, value: string | number): void => {
    edits.set(row, new Map(edits.get(row)).set(column, value));
  };
  const set = (row: number, name: StandardColumn, value: string | number): void => {
    if (!standard.has(name) && value === '') return;
    const column = standard.get(name) ?? width++;
    if (!standard.has(name)) setAt(header.number, column, name);
    standard.set(name, column);
    setAt(row, column, value);
  };
  const addRow = (cut: CohortCut, [{ task }, like]: [RecordingId, SheetRow]): number => {
    const row = ++lastRow;
    for (const [column, cell] of like.cells.entries()) {
      if (cell)
        setAt(row, column, cell.number !== undefined && cell.text === String(cell.number) ? cell.number : cell.text);
    }
    if (cut.task !== task) set(row, 'form', '');
    if (cut.task !== task && hasSections && section) setAt(row, section.column, '');
    set(row, 'exclude', '');
    set(row, 'task', cut.task);
    set(row, 'take', cut.take > 1 ? cut.take : '');
    numbers.set(keyOf(cut), row);
    return row;
  };

  for (const cut of cuts) {
    const like = listed.find(([it]) =>
      cut.like ? keyOf(it) === keyOf(cut.like) : it.participant === cut.participant && it.visit === cut.visit,
    );
    const row = numbers.get(keyOf(cut)) ?? (like && addRow(cut, like));
    const isCut = cut.start >= 0 && cut.end > cut.start && Number.isFinite(cut.end);
    if (row === undefined || !isCut) {
      const fault = isCut ? 'belongs to no session of the cohort' : 'must end after it starts';
      throw new InputError({ code: 'cohort-cut', file, message: `The cut of ${describeRecording(cut)} ${fault}.` });
    }
    set(row, 'start', Number(cut.start.toFixed(6)));
    set(row, 'end', Number(cut.end.toFixed(6)));
    set(row, 'cuts', '');
  }
  await replaceFile(await realpath(path), await editTable(bytes, sheet, edits, file), file);
}

/** Empties the cells that give a row its times. */
export function clearCut(dir: string, file: string, id: RecordingId): Promise<void> {
  return emptyCells(dir, file, id, ['start', 'end', 'cuts']);
}

export function removeRow(dir: string, file: string, id: RecordingId): Promise<void> {
  return emptyCells(dir, file, id, 'all');
}

async function emptyCells(dir: string, file: string, id: RecordingId, names: StandardColumn[] | 'all'): Promise<void> {
  const path = resolve(dir, file);
  const { bytes, sheets } = await readTable(path, file);
  const columns = findColumns(sheets, file);
  const [, row] = [...readRecordings(columns, file).recordings].find(([it]) => keyOf(it) === keyOf(id)) ?? [];
  if (!row) return;
  const emptied = names === 'all' ? [...row.cells.keys()] : names.flatMap((name) => columns.standard.get(name) ?? []);
  const edits: CellEdits = new Map([[row.number, new Map(emptied.map((column) => [column, '']))]]);
  await replaceFile(await realpath(path), await editTable(bytes, columns.sheet, edits, file), file);
}

async function replaceFile(path: string, bytes: Buffer, shownAs: string): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(temporary, bytes, { flag: 'wx', flush: true, mode: (await stat(path)).mode });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw new InputError({
      code: 'file-unwritable',
      file: shownAs,
      message: `The file cannot be saved (${codeOf(error) ?? 'unknown error'}).`,
      cure: 'Close it in Excel, and check that the folder can be written to.',
    });
  }
}
