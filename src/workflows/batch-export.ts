import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { sha256 } from '../artifacts/hash.js';
import { explainWriteError, publish } from '../artifacts/publish.js';
import { EvidenceError, InputError, type Problem } from '../errors.js';
import { noteBatch, readExportedRequests } from '../metadata/batches.js';
import { noteDeclaration } from '../metadata/declarations.js';
import { uniqueName } from '../metadata/record-files.js';
import { outLookupOf } from '../plan/batch-progress.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { type OpenStudy, openStudy, selected } from '../plan/open-study.js';
import { planScoring } from '../plan/score-plan.js';
import { findScoreWork } from '../plan/score-work.js';
import { CustomIds } from '../stage2-score/batch/custom-ids.js';
import { planBatchFiles, type PlannedBatchFile } from '../stage2-score/batch/request-files.js';
import { BATCH_FILE_LIMITS, type FileLimits } from '../stage2-score/batch/split.js';
import type { ScoreJob } from '../stage2-score/queue.js';
import { filtersOf } from '../study/filters.js';
import { counted } from '../wording/figures.js';
import type { GridOptions, RunOptions } from './steps/options.js';
import { refuseLeaks } from './steps/prompt-leaks.js';
import { requireReady, systemsCalled } from './steps/readiness.js';

export interface BatchExportOptions extends GridOptions, Pick<RunOptions, 'acceptChanges'> {
  /** Where several files are needed, each has the scorer's name or a number added to this. */
  file: string;
  /** Leave out the calls that are out in an earlier file. */
  new?: boolean;
  /** The most calls in one file, where that is fewer than the services take. */
  maxCalls?: number;
}

export interface BatchExportResult {
  /** Empty where no call is open. */
  files: { file: string; scorer: string; calls: number; bytes: number; sha256: string }[];
  alreadyDone: number;
  /** Calls that were out in an earlier file. They are in these too, unless `new` is set. */
  alreadyOut: number;
  /** Calls with no frozen transcript. */
  noInput: number;
  /** Those of `noInput` whose transcript `freeze` has yet to make. */
  toFreeze: number;
  warnings: Problem[];
}

/** Writes the open calls of the scorers that are asked through files, and puts each file on record. */
export async function exportBatch(options: BatchExportOptions): Promise<BatchExportResult> {
  const limits = limitsOf(options);
  const opened = await openStudy(options);
  opened.lock.refuseUnvalidated(options);
  const { files } = opened.store;
  const filters = opened.lock.withoutTestSet({ ...options, scorer: batchScorersOf(opened, options) });
  const plan = planScoring(opened, planFreezing(opened, filters));
  const { scorers, alreadyDone, noInput, toFreeze, conflicts } = findScoreWork(opened, plan, () => true);
  if (conflicts.length > 0) throw new EvidenceError(conflicts);
  const exported = readExportedRequests(files);
  const outIn = outLookupOf(files, exported);
  const isOut = ({ recording, id }: ScoreJob): boolean => outIn(recording.participant, id) !== undefined;
  const alreadyOut = scorers.flatMap(({ jobs }) => jobs).filter(isOut).length;

  const wanted = scorers.map((work) => ({ ...work, jobs: work.jobs.filter((job) => !options.new || !isOut(job)) }));
  const planned = await planBatchFiles(options.file, wanted, new CustomIds(exported), limits);
  const warnings = [...plan.warnings, ...(alreadyOut > 0 && !options.new ? [exportedTwice(alreadyOut)] : [])];
  if (planned.length > 0) {
    warnings.push(...(await requireReady(opened, systemsCalled(opened, { scorers }), {})));
    await refuseLeaks(opened);
    for (const { file } of planned) requireFree(file);
    await noteDeclaration(files, opened.study.file.validInput);
  }
  const written: BatchExportResult['files'] = [];
  for (const one of planned) written.push(await writeBatch(opened, one));
  return { files: written, alreadyDone, alreadyOut, noInput, toFreeze, warnings };
}

function limitsOf({ maxCalls = BATCH_FILE_LIMITS.lines }: BatchExportOptions): FileLimits {
  if (Number.isInteger(maxCalls) && maxCalls >= 1)
    return { ...BATCH_FILE_LIMITS, lines: Math.min(maxCalls, BATCH_FILE_LIMITS.lines) };
  throw new InputError({ code: 'bad-option', message: '--max-calls expects a whole number from 1.' });
}

function batchScorersOf({ study, scorers }: OpenStudy, options: GridOptions): string[] {
  const filter = filtersOf(study, options).scorer;
  const names = selected(scorers, filter).flatMap(({ name, batch }) => (batch ? name : []));
  if (names.length > 0) return names;
  throw new InputError({
    code: 'no-batch-scorer',
    ...study.locate('scorers'),
    message: `No scorer ${filter ? 'that --scorer names' : 'of this study'} is asked through files.`,
    cure: 'Add "batch: true" to a scorer whose provider is openai.',
  });
}

function requireFree(file: string): void {
  if (existsSync(file)) throw nameTaken(file);
  try {
    mkdirSync(dirname(file), { recursive: true });
    accessSync(dirname(file), constants.W_OK);
  } catch (error) {
    throw explainWriteError(error, dirname(file));
  }
}

/** The record comes first, so that no file of transcripts exists that a withdrawal would not list. */
async function writeBatch(
  { store }: OpenStudy,
  { file, scorer, lines }: PlannedBatchFile,
): Promise<BatchExportResult['files'][number]> {
  const bytes = Buffer.concat(lines.map((line) => Buffer.from(line.write())));
  const digest = sha256(bytes);
  const requests = lines.map(({ request }) => request);
  const exportedAt = new Date().toISOString();
  await noteBatch(store.files, {
    id: uniqueName(),
    name: basename(file),
    sha256: digest,
    scorer,
    exportedAt,
    requests,
  });
  if (!(await publish(file, bytes))) throw nameTaken(file);
  return { file, scorer, calls: lines.length, bytes: bytes.length, sha256: digest };
}

function nameTaken(file: string): InputError {
  const message = 'There is a file of this name already, and it is not replaced.';
  return new InputError({ code: 'file-exists', file, message, cure: 'Name another, or delete it first.' });
}

function exportedTwice(calls: number): Problem {
  const message = `An earlier file with no results yet also holds ${counted(calls, 'call')} of these. If both are run, you pay twice, and the first result imported stands.`;
  return { severity: 'warning', code: 'already-out', message, cure: '--new leaves them out.' };
}
