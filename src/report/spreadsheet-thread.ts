import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Worksheet } from './spreadsheet.js';

const SCRIPT = new URL('../../dist/report/spreadsheet-worker.js', import.meta.url);

interface Thread {
  worker: Worker;
  ended: Promise<unknown>;
}

let waiting: Thread | undefined;

/** Starts the next workbook's thread ahead of need, so that it loads exceljs while the figures are worked out. */
export function readySpreadsheetThread(): Thread {
  if (!waiting) {
    const worker = new Worker(SCRIPT, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 96 } });
    waiting = { worker, ended: once(worker, 'exit') };
    // Its error is for whoever uses it, and an unused thread keeps no process alive.
    waiting.ended.catch(() => undefined);
    worker.unref();
  }
  return waiting;
}

/** A workbook takes as long to write as the rest of a report, so it gets a thread of its own. */
export async function writeOnThread(path: string, sheets: readonly Worksheet[]): Promise<void> {
  const { worker, ended } = readySpreadsheetThread();
  waiting = undefined;
  worker.ref();
  worker.postMessage({ path, sheets: sheets.map((sheet) => ({ ...sheet, rows: [...sheet.rows] })) });
  await ended;
}
