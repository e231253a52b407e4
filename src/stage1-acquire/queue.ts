import { readFile } from 'node:fs/promises';
import { sha256 } from '../artifacts/hash.js';
import { InputError, type Problem } from '../errors.js';
import type { Clock } from '../formats/audio.js';
import type { Inventory } from '../metadata/inventory.js';
import { freezePath, slotOf } from '../metadata/layout.js';
import { type FreezeRecord, freezeRecordSchema, stamp } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';
import type { VersionGuard } from '../metadata/versions.js';
import type { Attempt, Ending } from '../runtime/attempt.js';
import type { AttemptContext } from '../runtime/call.js';
import { CallFailure } from '../runtime/failure.js';
import { describeMachine } from '../runtime/machine.js';
import type { CallLimits } from '../runtime/scheduler/limits.js';
import type { CallQueue } from '../runtime/scheduler/queue.js';
import { describeRecording, idOf, type Recording } from '../study/recording.js';
import type { AsrSystem, AudioInput, Recogniser, Transcription } from './provider.js';
import { heardPartOf, sessionRecordOf, type SessionRows, shareSession } from './sessions.js';
import { filesOfSource, type SourceFile, type SourceFiles } from './sources.js';

export interface FreezeJob {
  recording: Recording;
  file: SourceFile;
  /** The clock that cuts it, where it is audio. */
  clock: Clock;
  /** The length of what is heard, where it is audio. */
  seconds?: number;
  /** Where the system covers the session: every row that this one call serves. */
  session?: SessionRows;
}

export function rowsServedBy({ recording, session }: FreezeJob): Recording[] {
  return session?.rows ?? [recording];
}

/** One ASR system's recordings that are still to be frozen. */
export interface AsrWork {
  name: string;
  system: AsrSystem;
  jobs: FreezeJob[];
  /** Rows whose session is stored already, so that they need no call. */
  stored: SessionRows[];
}

interface FreezeContext {
  store: Store;
  inventory: Inventory;
  guard: VersionGuard;
  sources: SourceFiles;
  notify: (message: string) => void;
  warn: (problem: Problem) => void;
}

/** An import has no decoder and no model. */
type Transcript = Pick<Transcription, 'bytes'> & Partial<Transcription>;

export const IMPORT_LIMITS: CallLimits = { concurrency: 8, timeoutSeconds: 3600, retries: 0 };

/** One ASR system's recordings, for the scheduler. */
export function freezeQueue(
  work: AsrWork,
  limits: CallLimits,
  { store, inventory, guard, sources, notify, warn }: FreezeContext,
): CallQueue<Recogniser | undefined, FreezeJob, Transcript> {
  const { name, system, jobs } = work;
  // Another run may have stored the session meanwhile, for another of its tasks.
  const isStored = ({ recording, session }: FreezeJob): boolean =>
    store.files.has(freezePath(recording, name)) ||
    (session !== undefined && sessionRecordOf(store, work, session.key, recording) !== undefined);
  return {
    name,
    local: system.kind === 'recogniser' && system.local,
    limits,
    jobs,
    open: async (signal) => (system.kind === 'import' ? undefined : system.open({ dir: store.dir, signal, notify })),
    close: async (recogniser) => recogniser?.close(),
    wanted: (job) => !isStored(job) && !store.files.isWithdrawn(job.recording.participant),
    callOf(job, recogniser) {
      const { participant } = job.recording;
      const slot = slotOf(job.recording, name);
      const heard = { ...job, recording: heardPartOf(system, job.recording) };
      return {
        estimatedCost: audioCostOf(system, job.seconds) ?? 0,
        noteSend: (host) => store.noteSend({ participant, host, data: 'audio', system: name }),
        attempt: async (context) =>
          recogniser ? transcribe(recogniser, heard, sources, context) : { bytes: await readFile(job.file.path) },
        async noteFailure(attempt) {
          for (const row of rowsServedBy(job)) await store.writeAttempt(idOf(row), slotOf(row, name), attempt);
        },
        async receive(ending, attempts) {
          if (ending.kind === 'reply') warningsOf(name, job, ending.reply).forEach(warn);
          const allAttempts = [...inventory.attempts(participant, slot), ...attempts];
          const record = await freezeRecordOf(work, heard, { ending, attempts: allAttempts }, sources);
          const artifact = ending.kind === 'reply' ? ending.reply.bytes : undefined;
          const changed = await guard.holdIfChanged(record, artifact);
          const keep = async (): Promise<void> => {
            if (!job.session || !isStored(job)) await store.fill(record, artifact);
            if (job.session) await shareSession(store, work, job.session);
          };
          return { cost: record.cost, changed, keep };
        },
      };
    },
  };
}

/** Null where the study gives no price. */
export function audioCostOf(system: AsrSystem, seconds?: number): number | null {
  if (system.kind === 'import' || system.pricePerMinute === undefined || seconds === undefined) return null;
  return (seconds / 60) * system.pricePerMinute;
}

export function audioInputOf({ recording: { start, end, channel, language }, file, clock }: FreezeJob): AudioInput {
  return { path: filesOfSource(file).map(({ path }) => path), start, end, channel, language, clock };
}

async function freezeRecordOf(
  { name, system }: AsrWork,
  { recording, file, clock }: FreezeJob,
  { ending, attempts }: { ending: Ending<Transcript>; attempts: Attempt[] },
  sources: SourceFiles,
): Promise<FreezeRecord> {
  const transcript = ending.kind === 'reply' ? ending.reply : undefined;
  const outcome: FreezeRecord['outcome'] =
    ending.kind === 'reply'
      ? {
          kind: 'artifact',
          sha256: sha256(ending.reply.bytes),
          bytes: ending.reply.bytes.length,
          transcriptFormat: system.format,
        }
      : { kind: 'refused', ...ending.failure };
  const isImported = system.kind === 'import' && outcome.kind === 'artifact';
  return stamp(freezeRecordSchema, {
    recording: idOf(recording),
    asr: name,
    settings: system.identity,
    source: isImported
      ? { kind: 'import', sha256: outcome.sha256 }
      : await sources.describeAudio(recording, file, clock),
    decoded: transcript?.decoded,
    outcome,
    modelVersion: transcript?.modelVersion ?? null,
    cost: audioCostOf(system, transcript?.decoded?.seconds),
    runtime: { ...describeMachine(), engine: transcript?.engine },
    resources: transcript?.resources,
    frozenAt: new Date().toISOString(),
    attempts,
  });
}

function warningsOf(name: string, { recording }: FreezeJob, { warnings = [] }: Transcript): Problem[] {
  const subject = `${describeRecording(recording)} by "${name}"`;
  return warnings.map((warning) => ({ ...warning, severity: 'warning', message: `${subject}: ${warning.message}` }));
}

async function transcribe(
  recogniser: Recogniser,
  job: FreezeJob,
  sources: SourceFiles,
  context: AttemptContext,
): Promise<Transcript> {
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
    const transcript = await recogniser.transcribe(audioInputOf(job), context);
    await requireUnchanged();
    return transcript;
  } catch (error) {
    throw error instanceof InputError ? new CallFailure('failed', error.code, error.message) : error;
  }
}
