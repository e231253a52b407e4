import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { exportBatch } from './batch-export.js';
import { type BatchImportResult, importBatch } from './batch-import.js';
import { freeze } from './freeze.js';
import { run, type RunResult } from './run.js';
import type { Interaction } from './steps/options.js';
import { provideShippedStudy } from './steps/shipped-study.js';

const REQUESTS = 'batch/requests.jsonl';
const RESULTS = 'batch/recorded-results.jsonl';

export interface ExampleOptions extends Interaction {
  /** The folder to lay the example out in, or one that holds it already. By default, `earwitness-example`. */
  study?: string;
}

export interface ExampleResult extends RunResult {
  /** The example's study folder, absolute. */
  dir: string;
  /** What became of the recorded replies. Absent where the run was interrupted before them. */
  batchImport?: BatchImportResult;
}

/** Runs the demo's cohort on recorded transcripts and replies, offline, by the commands that any study would use. */
export async function example(options: ExampleOptions = {}): Promise<ExampleResult> {
  const { dir, isNew } = await provideShippedStudy('example', options.study);
  if (isNew) options.onNotice?.(`Laid out the example in ${dir}.`);
  const inStudy = { ...options, study: dir };
  const frozen = await freeze(inStudy);
  if (frozen.interrupted) return { dir, freeze: frozen };
  const requests = join(dir, REQUESTS);
  if (!existsSync(requests)) await exportBatch({ ...inStudy, file: requests });
  const batchImport = await importBatch({ ...inStudy, files: [join(dir, RESULTS)] });
  return { dir, ...(await run(inStudy)), freeze: frozen, batchImport };
}
