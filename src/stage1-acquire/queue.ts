import { readFile } from 'node:fs/promises';
import { sha256 } from '../artifacts/hash.js';
import { InputError } from '../errors.js';
import type { Inventory } from '../metadata/inventory.js';
import { freezePath, slotOf } from '../metadata/layout.js';
import { type FreezeRecord, RECORD_FORMAT } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';
import type { VersionGuard } from '../metadata/versions.js';
import type { AttemptContext } from '../runtime/call.js';
import { CallFailure } from '../runtime/failure.js';
import { describeMachine } from '../runtime/machine.js';
import type { CallLimits } from '../runtime/scheduler/limits.js';
import type { CallQueue, Try } from '../runtime/scheduler/scheduler.js';
import { idOf, type Recording } from '../study/recording.js';
import type { AsrSystem, Recogniser, Transcription } from './provider.js';
import type { SourceFile, SourceFiles } from './sources.js';

export interface FreezeJob {
  recording: Recording;
  file: SourceFile;
  /** The length of its cut, where it is audio. */
  seconds?: number;
}

export interface FreezeContext {
  store: Store;
  inventory: Inventory;
  guard: VersionGuard;
  sources: SourceFiles;
  notify(message: string): void;
}

/** An import has no decoder and no model. */
type Transcript = Pick<Transcription, 'bytes'> & Partial<Transcription>;

export const IMPORT_LIMITS: CallLimits = { concurrency: 8, timeoutSeconds: 3600, retries: 0 };

/** One ASR system's recordings, for the scheduler. */
export function freezeQueue(
  { name, system, limits, jobs }: { name: string; system: AsrSystem; limits: CallLimits; jobs: FreezeJob[] },
  { store, inventory, guard, sources, notify }: FreezeContext,
): CallQueue<Recogniser | undefined, FreezeJob, Transcript> {
  const pricePerMinute = system.kind === 'recogniser' ? system.pricePerMinute : undefined;
  const costOf = (seconds?: number): number | null =>
    pricePerMinute === undefined || seconds === undefined ? null : (seconds / 60) * pricePerMinute;

  const recordOf = async (job: FreezeJob, result: Transcript | undefined, attempts: Try[]): Promise<FreezeRecord> => ({
    format: RECORD_FORMAT,
    kind: 'freeze',
    recording: idOf(job.recording),
    asr: name,
    settings: system.identity,
    source:
      result && system.kind === 'import'
        ? { kind: 'import', sha256: sha256(result.bytes) }
        : await sources.describeAudio(job.recording, job.file),
    decoded: result?.decoded,
    outcome: result
      ? { kind: 'artifact', sha256: sha256(result.bytes), bytes: result.bytes.length, transcriptFormat: system.format }
      : { kind: 'refused', ...attempts.at(-1)!.failure! },
    modelVersion: result?.modelVersion ?? null,
    cost: costOf(result?.decoded?.seconds),
    runtime: { ...describeMachine(), engine: result?.engine },
    resources: result?.resources,
    frozenAt: new Date().toISOString(),
    attempts: [...inventory.attempts(job.recording.participant, slotOf(job.recording, name)), ...attempts],
  });

  return {
    name,
    local: system.kind === 'recogniser' && system.local,
    limits,
    jobs,
    estimateCost: (job) => costOf(job.seconds) ?? 0,
    open: async (signal) => (system.kind === 'import' ? undefined : system.open({ dir: store.dir, signal, notify })),
    close: async (recogniser) => recogniser?.close(),
    wanted: ({ recording }) =>
      !store.files.has(freezePath(recording, name)) && !store.isWithdrawn(recording.participant),
    noteSend: ({ recording: { participant } }, host) =>
      store.noteSend({ participant, host, data: 'audio', system: name }),
    attempt: async (job, recogniser, context) =>
      recogniser ? transcribe(recogniser, job, sources, context) : { bytes: await readFile(job.file.path) },
    noteFailure: ({ recording }, attempt) => store.writeAttempt(idOf(recording), slotOf(recording, name), attempt),
    async receive(job, outcome, attempts) {
      const result = outcome instanceof CallFailure ? undefined : outcome;
      const record = await recordOf(job, result, attempts);
      const changed = await guard.holdIfChanged(record, result?.bytes);
      return { cost: record.cost, changed, keep: () => store.fill(record, result?.bytes) };
    },
  };
}

async function transcribe(
  recogniser: Recogniser,
  job: FreezeJob,
  sources: SourceFiles,
  context: AttemptContext,
): Promise<Transcript> {
  const { start, end, channel, language } = job.recording;
  // The record's hash must be of the sound that was heard, though a sync tool may replace the file at any moment.
  const requireUnchanged = async (): Promise<void> => {
    if (await sources.isUnchanged(job.file)) return;
    throw new CallFailure('failed', 'audio-changed', 'The audio file changed during the run. Run the command again.');
  };
  try {
    await sources.hashOf(job.file).catch(() => {
      throw new CallFailure('failed', 'audio-unreadable', 'The audio file can no longer be read.');
    });
    await requireUnchanged();
    const transcript = await recogniser.transcribe({ path: job.file.path, start, end, channel, language }, context);
    await requireUnchanged();
    return transcript;
  } catch (error) {
    throw error instanceof InputError ? new CallFailure('failed', error.code, error.message) : error;
  }
}
