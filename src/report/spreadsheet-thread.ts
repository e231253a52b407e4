import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import type { Worksheet } from './spreadsheet.js';

const SCRIPT = new URL('./spreadsheet-worker.js', import.meta.url);

/** A workbook takes longer to write than the rest of a report, so it gets a thread of its own. */
export async function writeOnThread(path: string, sheets: readonly Worksheet[]): Promise<void> {
  // A thread runs only compiled code, and the source has none beside it.
  if (!existsSync(SCRIPT)) return (await import('./spreadsheet.js')).writeSpreadsheet(path, sheets);
  const worker = new Worker(SCRIPT, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 96 } });
  worker.postMessage({ path, sheets: sheets.map((sheet) => ({ ...sheet, rows: [...sheet.rows] })) });
  await once(worker, 'exit');
}
