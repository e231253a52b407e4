import type { ExportedRequest } from '../../metadata/batches.js';
import { Inventory } from '../../metadata/inventory.js';
import { recordPath, tombstonePath } from '../../metadata/layout.js';
import { type CallRecord, callRecordSchema } from '../../metadata/records.js';
import type { Store } from '../../metadata/store.js';
import { VersionGuard } from '../../metadata/versions.js';
import type { Form } from '../../protocol/form.js';
import type { Attempt, Ending } from '../../runtime/attempt.js';
import { CallFailure } from '../../runtime/failure.js';
import { callRecordOf } from '../call-record.js';
import type { ScoreJob, ScorerWork } from '../queue.js';
import type { Answer, BatchFormat, Question } from '../scorer.js';
import type { BatchResult } from './result-line.js';

/** Why a line is not recorded. The codes are stable. */
const REFUSALS = {
  unreadable: 'This is not a whole result. If the file was cut off, fetch it again and import that.',
  request: 'This is a request, not a result. Import the file that the service gave back.',
  foreign: "This study exported no call with this custom_id. It may be another study's.",
  withdrawn: 'The participant has withdrawn, so the result is dropped. Delete it from the file too.',
  repeated: 'This result is on record already.',
  'already-answered': 'The call has another result on record, which stands.',
  'out-of-date':
    'The study no longer asks this call: its prompt, protocol, scorer or cohort row has changed since the export. Undo the edit and import again, or export anew.',
} as const;

export type RefusalReason = keyof typeof REFUSALS | 'model-version-changed';

export type LineOutcome =
  | { kind: 'recorded'; cost: number | null }
  | { kind: 'failed'; scorer: string; reason: string; message: string; final: boolean }
  | { kind: 'refused'; reason: RefusalReason; message: string };

interface IntakeOptions {
  acceptModelVersion: boolean;
  onRecord: (record: CallRecord, form: Form) => void;
}

/** Takes results one at a time, and records each once or says why not. */
export class BatchIntake {
  private readonly requests: Map<string, ExportedRequest>;
  private readonly openCalls: Map<string, ScoreJob>;
  private readonly inventory: Inventory;
  private readonly guard: VersionGuard;
  /** By call: those on record, and those of this import. */
  private readonly failedAttempts = new Map<string, Attempt[]>();

  constructor(
    private readonly store: Store,
    exported: readonly ExportedRequest[],
    work: readonly ScorerWork[],
    private readonly options: IntakeOptions,
  ) {
    this.requests = new Map(exported.map((request) => [request.customId, request]));
    this.openCalls = new Map(work.flatMap(({ jobs }) => jobs.map((job) => [job.id, job] as const)));
    this.inventory = new Inventory(store.files);
    this.guard = new VersionGuard(store);
  }

  async take(result: BatchResult | 'unreadable' | 'request'): Promise<LineOutcome> {
    if (typeof result === 'string') return refusal(result);
    const request = this.requests.get(result.customId);
    if (!request) return refusal('foreign');
    const { files } = this.store;
    if (files.has(tombstonePath(request.folder))) return refusal('withdrawn');
    const stored = files.read(recordPath(request.folder, 'calls', request.call), callRecordSchema);
    if (stored) return refusal(holds(stored.attempts, result) ? 'repeated' : 'already-answered');
    const job = this.openCalls.get(request.call);
    return job ? this.record(job, request, result) : refusal('out-of-date');
  }

  private async record(job: ScoreJob, { batch }: ExportedRequest, result: BatchResult): Promise<LineOutcome> {
    const earlier = this.failedAttempts.get(job.id) ?? this.inventory.attempts(job.recording.participant, job.id);
    if (holds(earlier, result)) return refusal('repeated');
    const call = job.prepare();
    const format = await call.scorer.batchFormat?.();
    if (!format) return refusal('out-of-date');
    const answer = answerOf(format, result, call.question);
    const attempt: Attempt = { startedAt: batch.exportedAt, latencyMs: null, sends: [], resultLine: result.sha256 };
    const failed = (failure: CallFailure): LineOutcome => {
      const { reason, message, kind } = failure;
      return { kind: 'failed', scorer: batch.scorer, reason, message, final: kind === 'final' };
    };
    if (answer instanceof CallFailure) {
      attempt.failure = answer.stored;
      if (answer.kind !== 'final') {
        await this.store.writeAttempt(job.recording, job.id, attempt);
        this.failedAttempts.set(job.id, [...earlier, attempt]);
        return failed(answer);
      }
    }
    const ending: Ending<Answer> =
      answer instanceof CallFailure ? { kind: 'refused', failure: answer.stored } : { kind: 'reply', reply: answer };
    const record = callRecordOf(call, {
      parameters: format.parameters(call.question),
      ending,
      attempts: [...earlier, attempt],
      batch: { id: batch.id, exportedAt: batch.exportedAt },
    });
    const changed = await this.guard.refuseIfChanged(record, this.options.acceptModelVersion);
    if (changed) return { kind: 'refused', reason: 'model-version-changed', message: changed };
    await this.store.fill(record);
    this.options.onRecord(record, call.form);
    return answer instanceof CallFailure ? failed(answer) : { kind: 'recorded', cost: record.cost };
  }
}

function answerOf(format: BatchFormat, result: BatchResult, question: Question): Answer | CallFailure {
  try {
    return format.read(result, question);
  } catch (error) {
    if (error instanceof CallFailure) return error;
    throw error;
  }
}

function holds(attempts: readonly Attempt[], { sha256 }: BatchResult): boolean {
  return attempts.some(({ resultLine }) => resultLine === sha256);
}

function refusal(reason: keyof typeof REFUSALS): LineOutcome {
  return { kind: 'refused', reason, message: REFUSALS[reason] };
}
