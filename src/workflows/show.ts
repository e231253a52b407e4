import { InputError } from '../errors.js';
import type { CallRecord, FreezeRecord, Message } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';
import { type OutLookup, outLookupOf } from '../plan/batch-progress.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { openStudy, type OpenStudy } from '../plan/open-study.js';
import {
  type Evidence,
  type PlannedCall,
  type PlannedRecording,
  type PlannedResult,
  recordingsOf,
  type ScoredRecording,
  type ScorePlan,
} from '../plan/plan.js';
import { RecordingCalls } from '../plan/recording-calls.js';
import { planScoring } from '../plan/score-plan.js';
import { bearsOn, type Part } from '../protocol/parts.js';
import { INVALID_REASONS, validateReply } from '../protocol/validate.js';
import type { Failure } from '../runtime/attempt.js';
import type { Cell } from '../study/cell.js';
import { selects } from '../study/filters.js';
import { idOf, type RecordingId } from '../study/recording.js';
import { transcriptText } from '../views/render.js';
import type { Passage } from '../views/view.js';
import { type Absence, absencesOf, whyNoRecording, whyNoTranscript } from './steps/absences.js';
import { type ErasureWarnings, warningsOf } from './steps/erasures.js';
import type { GridOptions } from './steps/options.js';

/** One recording's evidence. It holds speech. */
export interface ShownRecording {
  recording: RecordingId;
  artifacts: {
    asr: string;
    state: Evidence['state'];
    failure?: Failure;
    /** Why it is not frozen. */
    message?: string;
    record?: FreezeRecord;
    text?: string;
    base64?: string;
    /** Present with `transcript`: the segments that touch this recording. */
    passages?: readonly Passage[];
  }[];
  /** What every scorer of that ASR system and condition gets, part by part where the test has parts. */
  prompts: { asr: string; condition: string; part?: Part; messages: Message[] }[];
  calls: ShownCall[];
  /** Present where the study makes no prompt or asks for no reply. */
  absences?: Absence[];
}

export interface ShownCall extends Cell {
  repeat: number;
  part?: Part;
  status: 'valid' | 'invalid' | 'failed' | 'missing';
  reason?: string;
  message?: string;
  record?: CallRecord;
}

export interface ShowOptions extends GridOptions {
  /** Of a test in parts, only the part that holds this item. */
  item?: number;
  /** Also give each transcript's passages, for a person to read. */
  transcript?: boolean;
}

const MOST_RECORDINGS = 50;

/** The artifact, prompt and reply of each recording that the filters leave. */
export async function show({
  item,
  transcript,
  ...options
}: ShowOptions): Promise<{ recordings: ShownRecording[] } & ErasureWarnings> {
  const opened = await openStudy(options);
  const plan = planScoring(opened, planFreezing(opened, options));
  const total = recordingsOf(plan).length;
  if (total === 0 || total > MOST_RECORDINGS) {
    const problem =
      total === 0
        ? whyNoRecording(opened, plan)
        : { message: `That is ${total} recordings.`, cure: 'Name one participant: earwitness show ID.' };
    throw new InputError({ code: 'bad-filter', ...problem });
  }
  const holding = recordingsOf(plan).filter(({ form }) => item === undefined || form.items[item - 1]);
  if (holding.length === 0) {
    throw new InputError({
      code: 'bad-filter',
      message: `--item is ${item}, and no test of these recordings has such an item.`,
    });
  }
  const recordings = holding.map((planned) => showRecording(opened, planned, plan, { item, transcript }));
  return { recordings, ...warningsOf(opened) };
}

function showRecording(
  opened: OpenStudy,
  planned: ScoredRecording,
  plan: ScorePlan,
  { item = null, transcript }: { item?: number | null; transcript?: boolean },
): ShownRecording {
  const outIn = outLookupOf(opened.store.files);
  const promptsOn = (evidence: Evidence): ShownRecording['prompts'] => {
    if (evidence.state !== 'frozen') return [];
    const { asr, record } = evidence;
    const calls = new RecordingCalls(opened, planned, record);
    const applying = plan.conditions.filter((condition) => selects(condition.asr, asr));
    return applying.flatMap(({ name: condition }) => {
      const parts = calls.parts(condition).filter((part) => bearsOn(part, item));
      return parts.map((part) => ({ asr, condition, part, messages: calls.question(condition, part).messages }));
    });
  };
  const passagesOf = (evidence: Evidence): readonly Passage[] | undefined =>
    evidence.state === 'frozen' ? new RecordingCalls(opened, planned, evidence.record).passages() : undefined;
  const absences = absencesOf(plan, planned);
  return {
    recording: idOf(planned.recording),
    artifacts: planned.evidence.map((evidence) => ({
      ...showArtifact(opened.store, evidence),
      ...(transcript && { passages: passagesOf(evidence) }),
    })),
    prompts: planned.evidence.flatMap(promptsOn),
    calls: planned.results.flatMap((result) =>
      result.calls
        .filter(({ part }) => bearsOn(part, item))
        .map((call) => ({
          ...result.cell,
          repeat: result.repeat,
          part: call.part,
          ...showCall(opened, planned, result, call, outIn),
        })),
    ),
    ...(absences.length > 0 && { absences }),
  };
}

function showArtifact(store: Store, evidence: Evidence): ShownRecording['artifacts'][number] {
  if (evidence.state !== 'frozen') return { ...evidence, message: whyNoTranscript(evidence) };
  const bytes = store.readArtifact(evidence.record);
  const text = transcriptText(evidence.record.outcome.transcriptFormat, bytes);
  return { ...evidence, text, base64: bytes.toString('base64') };
}

function showCall(
  { store, scorers }: OpenStudy,
  { recording, form }: PlannedRecording,
  { cell, evidence }: PlannedResult,
  call: PlannedCall,
  outIn: OutLookup,
): Omit<ShownCall, keyof Cell | 'repeat'> {
  const batch = call.state === 'pending' && outIn(recording.participant, call.id);
  if (batch) return { status: 'missing', reason: 'not-run', message: `It is out in the batch file ${batch.name}.` };
  if (call.state === 'failed') return { status: 'failed', reason: call.failure.reason, message: call.failure.message };
  if (evidence.state !== 'frozen')
    return { status: 'missing', reason: 'no-transcript', message: whyNoTranscript(evidence) };
  if (call.state !== 'recorded') {
    const command = scorers.get(cell.scorer)?.batch ? 'batch export FILE' : 'score';
    return { status: 'missing', reason: 'not-run', message: `It has not been asked: run \`earwitness ${command}\`.` };
  }
  const record = store.readCall(recording, call.id);
  const { outcome } = record;
  if (outcome.kind === 'refused') return { status: 'failed', reason: outcome.reason, message: outcome.message, record };
  const verdict = validateReply(form, outcome, call.part);
  if (verdict.status === 'valid') return { status: 'valid', record };
  return { status: 'invalid', reason: verdict.reason, message: INVALID_REASONS[verdict.reason], record };
}
