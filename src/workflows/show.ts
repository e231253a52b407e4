import { InputError } from '../errors.js';
import type { CallRecord, Failure, FreezeRecord, Message } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';
import { buildPlan } from '../plan/build.js';
import { RecordingCalls } from '../plan/calls.js';
import { openStudy } from '../plan/open-study.js';
import type { Evidence, PlannedCall, PlannedRecording } from '../plan/plan.js';
import { INVALID_REASONS, validateReply } from '../protocol/validate.js';
import type { Cell } from '../study/cell.js';
import { selects } from '../study/filters.js';
import { idOf, type RecordingId } from '../study/recording.js';
import { decodeTranscript } from '../views/decode.js';
import type { GridOptions } from './steps/options.js';

/** One recording's evidence. It holds speech. */
export interface ShownRecording {
  recording: RecordingId;
  artifacts: {
    asr: string;
    state: Evidence['state'];
    failure?: Failure;
    record?: FreezeRecord;
    text?: string;
    base64?: string;
  }[];
  /** What every scorer of that ASR system and condition gets. */
  prompts: { asr: string; condition: string; messages: Message[] }[];
  calls: ShownCall[];
}

export interface ShownCall extends Cell {
  repeat: number;
  status: 'valid' | 'invalid' | 'failed' | 'missing';
  reason?: string;
  message?: string;
  record?: CallRecord;
}

const MOST_RECORDINGS = 50;

/** The artifact, prompt and reply of each recording that the filters leave. */
export async function show(options: GridOptions): Promise<{ recordings: ShownRecording[] }> {
  const opened = await openStudy(options);
  const { tasks, filters } = buildPlan(opened, options, 'calls');
  const total = tasks.reduce((sum, { recordings }) => sum + recordings.length, 0);
  if (total === 0 || total > MOST_RECORDINGS) {
    const problem =
      total === 0
        ? { message: 'No recording in the plan matches; it may be excluded or withdrawn.' }
        : { message: `That is ${total} recordings.`, cure: 'Name one participant: earwitness show ID.' };
    throw new InputError({ code: 'bad-filter', ...problem });
  }
  const recordings = tasks.flatMap(({ cells, recordings }) =>
    recordings.map((planned): ShownRecording => {
      const calls = new RecordingCalls(opened, planned);
      const frozen = Object.keys(planned.evidence).filter((asr) => planned.evidence[asr]?.state === 'frozen');
      const conditions = opened.study.conditions.filter(({ name }) => selects(filters.condition, name));
      return {
        recording: idOf(planned.recording),
        artifacts: Object.entries(planned.evidence).map(([asr, evidence]) => showArtifact(opened.store, asr, evidence)),
        prompts: frozen.flatMap((asr) =>
          conditions
            .filter((condition) => selects(condition.asr, asr))
            .map(({ name }) => ({ asr, condition: name, messages: calls.question(asr, name).messages })),
        ),
        calls: cells.flatMap((cell, index) =>
          planned.calls[index]!.map((call, before) => ({
            ...cell,
            repeat: before + 1,
            ...showCall(opened.store, planned, call),
          })),
        ),
      };
    }),
  );
  return { recordings };
}

function showArtifact(store: Store, asr: string, evidence: Evidence): ShownRecording['artifacts'][number] {
  if (evidence.state !== 'frozen') return { asr, ...evidence };
  const bytes = store.readArtifact(evidence.record);
  return { asr, ...evidence, text: decodeTranscript(bytes).text, base64: bytes.toString('base64') };
}

function showCall(
  store: Store,
  { recording, form }: PlannedRecording,
  call: PlannedCall,
): Omit<ShownCall, keyof Cell | 'repeat'> {
  if (call.state === 'failed') return { status: 'failed', reason: call.failure.reason, message: call.failure.message };
  if (call.state !== 'recorded')
    return { status: 'missing', reason: call.state === 'pending' ? 'not-run' : 'no-transcript' };
  const record = store.readCall(recording, call.id);
  const { outcome } = record;
  if (outcome.kind === 'refused') return { status: 'failed', reason: outcome.reason, message: outcome.message, record };
  const verdict = validateReply(form, outcome);
  if (verdict.status === 'valid') return { status: 'valid', record };
  return { status: 'invalid', reason: verdict.reason, message: INVALID_REASONS[verdict.reason], record };
}
