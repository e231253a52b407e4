import { readFileSync } from 'node:fs';
import { mkdir, open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mapValues } from 'es-toolkit/object/mapValues';
import { listFolder } from '../artifacts/files.js';
import { explainWriteError } from '../artifacts/publish.js';
import { codeOf, InputError } from '../errors.js';
import { writeCsv } from '../formats/write-table.js';
import { DRAFT_PREFIX, INCOMPLETE_NOTICE, REPORT_FILES } from '../metadata/layout.js';
import { listed } from '../wording/figures.js';
import { inDraft } from './drafts.js';
import { manifestOf } from './manifest.js';
import { placeReport } from './place-report.js';
import type { Report } from './report.js';
import { rulingsTable } from './rulings-table.js';
import { contrastsTable, figuresTable, itemsTable, type TidyTable } from './tables.js';
import { totalsTable } from './totals-table.js';
import { wordsTable } from './words-table.js';
import { writeWorkbook } from './workbook.js';

export type ReportFiles = Record<keyof typeof REPORT_FILES, string>;

const TABLES = ['figures', 'contrasts', 'items', 'totals', 'words', 'rulings'] as const;

/** The tables that release 0.1.0 did not write, each with a column that marks it as ours. */
const LATER_TABLES = {
  [REPORT_FILES.totals]: 'referenceLower',
  [REPORT_FILES.words]: 'change,points,against',
  [REPORT_FILES.rulings]: 'outcome,referenceCell',
};

export async function makeReportFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
  } catch (error) {
    if (!['EEXIST', 'ENOTDIR'].includes(codeOf(error) ?? '')) throw explainWriteError(error, folder);
    const message = 'A report needs a folder, and a file is in the way.';
    throw new InputError({ code: 'not-a-folder', file: folder, message, cure: 'Give --out the name of a folder.' });
  }
}

/** A folder that the user names may hold an `items.csv` or a `report.xlsx` of their own. */
export function refuseForeignFiles(folder: string): void {
  const names = listFolder(folder, { hidden: true }).map((name) => name.toLowerCase());
  const marks = [REPORT_FILES.manifest, INCOMPLETE_NOTICE.toLowerCase()];
  if (names.some((name) => marks.includes(name) || name.startsWith(DRAFT_PREFIX))) {
    for (const [table, mark] of Object.entries(LATER_TABLES)) refuseForeignTable(folder, table, mark);
    return;
  }
  const taken = Object.values(REPORT_FILES).filter((name) => names.includes(name));
  if (taken.length === 0) return;
  const message = `It holds ${listed(taken)}, and no ${REPORT_FILES.manifest} to show that an evaluation wrote there.`;
  const cure = 'Give --out another folder, or clear this one.';
  throw new InputError({ code: 'not-a-report', file: folder, message, cure });
}

/** Beside an older report, a file of this name is the user's own. */
function refuseForeignTable(folder: string, table: string, mark: string): void {
  const name = listFolder(folder).find((entry) => entry.toLowerCase() === table);
  if (!name || readFileSync(join(folder, name), 'utf8').split('\n', 1).join().includes(mark)) return;
  const message = `It holds a ${name} that no evaluation wrote.`;
  throw new InputError({
    code: 'not-a-report',
    file: folder,
    message,
    cure: 'Rename it, or give --out another folder.',
  });
}

/** Writes every file in a hidden folder, and only then puts the set in place. */
export async function writeReport(report: Report, folder: string): Promise<ReportFiles> {
  try {
    await inDraft(folder, async (draft) => {
      await writeFiles(report, filesIn(draft));
      await Promise.all(Object.values(filesIn(draft)).map(flush));
      await placeReport(draft, folder);
    });
    return filesIn(folder);
  } catch (error) {
    throw explainWriteError(error, folder);
  }
}

async function writeFiles(report: Report, files: ReportFiles): Promise<void> {
  const tables = {
    figures: figuresTable(report),
    contrasts: contrastsTable(report),
    items: itemsTable(report),
    totals: totalsTable(report),
    words: wordsTable(report),
    rulings: rulingsTable(report),
  };
  const sheets = Object.values(tables).filter(
    (table) => table.size > 0 || ![tables.words, tables.rulings].includes(table),
  );
  const written = [writeWorkbook(files.workbook, report, sheets), writeTextFiles(report, files, tables)];
  // Both must have ended before the draft is removed, however they end.
  await Promise.allSettled(written);
  await Promise.all(written);
}

async function writeTextFiles(
  report: Report,
  files: ReportFiles,
  tables: Record<(typeof TABLES)[number], TidyTable>,
): Promise<void> {
  for (const name of TABLES) {
    await writeCsv(files[name], tables[name].header, tables[name].rows());
  }
  const { renderPage } = await import('./page/page.js');
  await writeFile(files.page, renderPage(report));
  await writeFile(files.manifest, `${JSON.stringify(manifestOf(report), null, 2)}\n`);
}

function filesIn(folder: string): ReportFiles {
  return mapValues(REPORT_FILES, (name) => join(folder, name));
}

async function flush(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}
