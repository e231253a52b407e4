import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { mapValues } from 'es-toolkit/object/mapValues';
import { listFolder } from '../../artifacts/files.js';
import { explainWriteError } from '../../artifacts/publish.js';
import { InputError } from '../../errors.js';
import { writeCsv } from '../../formats/write-table.js';
import { SCORE_FILES } from '../../metadata/layout.js';
import { listed } from '../../wording/figures.js';
import { inDraft } from '../drafts.js';
import { moveAside } from '../place-report.js';
import { writeSpreadsheet } from '../spreadsheet.js';
import type { AboutLine } from './about.js';
import type { SheetTable } from './tables.js';

export interface ScoreSheet {
  about: AboutLine[];
  scores: SheetTable;
  items: SheetTable;
  /** CSV, where the study has a mapping. */
  redcap?: string;
}

export type ScoreFiles = Record<Exclude<keyof typeof SCORE_FILES, 'redcap'>, string> & { redcap?: string };

/** A folder that the user names may well hold a `scores.xlsx` of their own. */
export function refuseForeignScores(folder: string): void {
  const names = listFolder(folder).map((name) => name.toLowerCase());
  const taken = Object.values(SCORE_FILES).filter((name) => names.includes(name));
  if (taken.length === 0 || taken.includes(SCORE_FILES.about)) return;
  const message = `It holds ${listed(taken)}, and no ${SCORE_FILES.about} to show that Earwitness wrote there.`;
  const cure = 'Give --out another folder, or move what is in the way.';
  throw new InputError({ code: 'not-a-score-sheet', file: folder, message, cure });
}

/** Writes every file in a hidden folder, and only then puts the set in place. It touches no file of a report. */
export async function writeScoreSheet(sheet: ScoreSheet, folder: string): Promise<ScoreFiles> {
  const filesIn = (place: string): ScoreFiles => {
    const { redcap, ...always } = mapValues(SCORE_FILES, (name) => join(place, name));
    return sheet.redcap === undefined ? always : { ...always, redcap };
  };
  try {
    await inDraft(folder, async (draft) => {
      await writeFiles(sheet, filesIn(draft));
      clearOldSheet(folder, join(draft, 'old'));
      for (const file of Object.values(filesIn(draft))) renameSync(file, join(folder, basename(file)));
    });
  } catch (error) {
    throw explainWriteError(error, folder);
  }
  return filesIn(folder);
}

async function writeFiles({ about, scores, items, redcap }: ScoreSheet, files: ScoreFiles): Promise<void> {
  await writeFile(files.about, about.map(([topic, text]) => `${topic}: ${text}\n`).join('\n'));
  await writeCsv(files.scores, scores.header, scores.rows);
  await writeCsv(files.items, items.header, items.rows);
  if (files.redcap && redcap) await writeFile(files.redcap, redcap);
  await writeSpreadsheet(files.workbook, [
    { name: 'scores', ...scores },
    { name: 'about (research only)', header: ['topic', 'text'], rows: about, prose: true },
    { name: 'items', ...items },
  ]);
}

/** Every old table leaves before a new one comes, so nobody gets a mix. One that is held open leaves the set as it was. */
function clearOldSheet(folder: string, aside: string): void {
  const names = Object.values(SCORE_FILES).filter((name) => name !== SCORE_FILES.about);
  mkdirSync(aside);
  try {
    for (const name of names) moveAside(join(folder, name), join(aside, name));
  } catch (error) {
    for (const name of names.filter((old) => existsSync(join(aside, old)))) {
      renameSync(join(aside, name), join(folder, name));
    }
    throw error;
  }
}
