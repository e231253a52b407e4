import type { Inventory } from '../metadata/inventory.js';
import { callIdOf, STUDY_FOLDERS } from '../metadata/layout.js';
import { uniqueName } from '../metadata/record-files.js';
import { type CallRecord, type Purpose, RECORD_FORMAT, type ServerRecord } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';
import type { VersionGuard } from '../metadata/versions.js';
import type { Form } from '../protocol/form.js';
import { CallFailure } from '../runtime/failure.js';
import { describeMachine } from '../runtime/machine.js';
import type { CallLimits } from '../runtime/scheduler/limits.js';
import type { CallQueue, Try } from '../runtime/scheduler/scheduler.js';
import type { RecordingId } from '../study/recording.js';
import { costOf, estimateReplyTokens } from './cost.js';
import { estimateTokens } from './question.js';
import type { Answer, Question, Scorer, ScorerSession } from './scorer.js';

/** A call, written out. */
export interface PreparedCall extends Pick<CallRecord, 'identity' | 'promptVersion' | 'promptParts' | 'derived'> {
  question: Question;
  form: Form;
}

/** A call to make. It is written out only when its turn comes, so that a large grid's prompts are never all in memory. */
export interface ScoreJob {
  id: string;
  recording: RecordingId;
  purpose: Purpose;
  prepare(): PreparedCall;
}

export interface ScoreContext {
  store: Store;
  inventory: Inventory;
  guard: VersionGuard;
  notify(message: string): void;
  onRecord(record: CallRecord, form: Form): void;
}

/** One scorer's calls, for the scheduler. */
export function scoreQueue(
  { name, scorer, limits, jobs }: { name: string; scorer: Scorer; limits: CallLimits; jobs: ScoreJob[] },
  { store, inventory, guard, notify, onRecord }: ScoreContext,
): CallQueue<ScorerSession, ScoreJob, Answer> {
  const prepared = new Map<ScoreJob, PreparedCall>();
  const prepare = (job: ScoreJob): PreparedCall => {
    if (prepared.size > 4 * limits.concurrency) prepared.delete(prepared.keys().next().value!);
    if (!prepared.has(job)) prepared.set(job, checked(job));
    return prepared.get(job)!;
  };
  let session: ScorerSession | undefined;
  let startedAt = '';

  const recordOf = (job: ScoreJob, outcome: Answer | CallFailure, attempts: Try[]): CallRecord => {
    const { identity, promptVersion, promptParts, question, derived } = prepare(job);
    const answer = outcome instanceof CallFailure ? undefined : outcome;
    const last = attempts.at(-1)!;
    return {
      format: RECORD_FORMAT,
      kind: 'call',
      id: job.id,
      identity,
      promptVersion,
      promptParts,
      request: { messages: question.messages, parameters: session?.parameters?.(question) ?? {} },
      outcome: answer ? { kind: 'reply', ...answer.reply } : { kind: 'refused', ...last.failure! },
      derived,
      latencyMs: last.latencyMs,
      cost: answer ? costOf(scorer, answer.reply.tokens) : null,
      runtime: { ...describeMachine(), engine: answer?.engine },
      resources: answer?.resources,
      finishedAt: new Date().toISOString(),
      attempts: [...inventory.attempts(job.recording.participant, job.id), ...attempts],
    };
  };

  const estimateCost = (job: ScoreJob): number => {
    const { messages, brief } = prepare(job).question;
    return costOf(scorer, { prompt: estimateTokens(messages), completion: estimateReplyTokens(scorer, brief) }) ?? 0;
  };

  return {
    name,
    local: scorer.local,
    limits,
    jobs,
    estimateCost: scorer.price && estimateCost,
    async open(signal) {
      startedAt = new Date().toISOString();
      return (session = await scorer.open({ dir: store.dir, signal, notify }));
    },
    async close(opened) {
      const resources = await opened.close();
      if (!resources) return;
      await store.files.write<ServerRecord>(`${STUDY_FOLDERS.servers}/${uniqueName()}.json`, {
        format: RECORD_FORMAT,
        kind: 'server',
        scorer: name,
        settings: prepared.values().next().value?.identity.settings ?? {},
        ...resources,
        runtime: describeMachine(),
        startedAt,
        stoppedAt: new Date().toISOString(),
      });
    },
    wanted: ({ recording, id, purpose }) =>
      !store.hasCall(recording, id, purpose) && !store.isWithdrawn(recording.participant),
    noteSend: ({ recording: { participant } }, host) =>
      store.noteSend({ participant, host, data: 'transcript', system: name }),
    attempt: (job, opened, context) => opened.answer(prepare(job).question, context),
    noteFailure: (job, attempt) => store.writeAttempt(job.recording, job.id, attempt),
    async receive(job, outcome, attempts) {
      const record = recordOf(job, outcome, attempts);
      const changed = await guard.holdIfChanged(record);
      if (!changed) onRecord(record, prepare(job).form);
      return { cost: record.cost, changed, keep: () => store.fill(record) };
    },
  };
}

function checked(job: ScoreJob): PreparedCall {
  const call = job.prepare();
  if (callIdOf(call.identity) !== job.id) throw new Error('A call was written out otherwise than it was planned.');
  return call;
}
