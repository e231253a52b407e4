import type { JsonObject } from '../artifacts/hash.js';
import type { Inventory } from '../metadata/inventory.js';
import { callIdOf } from '../metadata/layout.js';
import type { CallRecord, Purpose } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';
import type { VersionGuard } from '../metadata/versions.js';
import type { Form } from '../protocol/form.js';
import type { AttemptContext } from '../runtime/call.js';
import { hostOf } from '../runtime/http/hosts.js';
import { describeMachine } from '../runtime/machine.js';
import type { CallLimits } from '../runtime/scheduler/limits.js';
import type { CallQueue, QueuedCall } from '../runtime/scheduler/queue.js';
import type { RecordingId } from '../study/recording.js';
import { callRecordOf, type PreparedCall } from './call-record.js';
import { estimateCallTokens, estimateCost } from './cost.js';
import type { Answer, Scorer, ScorerSession } from './scorer.js';

/** A call to make. */
export interface ScoreJob {
  id: string;
  recording: RecordingId;
  purpose: Purpose;
  prepare(): PreparedCall;
}

/** One scorer's calls that are still to be made. */
export interface ScorerWork {
  name: string;
  scorer: Scorer;
  jobs: ScoreJob[];
}

interface ScoreContext {
  store: Store;
  inventory: Inventory;
  guard: VersionGuard;
  notify: (message: string) => void;
  onRecord: (record: CallRecord, form: Form) => void;
}

/** One scorer's calls, for the scheduler. */
export function scoreQueue(
  { name, scorer, jobs }: ScorerWork,
  limits: CallLimits,
  context: ScoreContext,
): CallQueue<ScorerSession, ScoreJob, Answer> {
  const { store, notify } = context;
  let startedAt = '';
  let settings: JsonObject = {};
  return {
    name,
    local: scorer.local,
    limits,
    jobs,
    open(signal) {
      startedAt = new Date().toISOString();
      return scorer.open({ dir: store.dir, signal, notify });
    },
    async close(session) {
      const resources = await session.close();
      if (!resources) return;
      await store.noteServer({ scorer: name, settings, ...resources, runtime: describeMachine(), startedAt });
    },
    wanted: ({ recording, id, purpose }) =>
      !store.hasCall(recording, id, purpose) && !store.files.isWithdrawn(recording.participant),
    callOf(job, session) {
      const call = job.prepare();
      if (callIdOf(call.identity) !== job.id) throw new Error('A call was written out otherwise than it was planned.');
      settings = call.identity.settings;
      return queuedCall(job, call, session, context);
    },
  };
}

function queuedCall(
  { id, recording }: ScoreJob,
  call: PreparedCall,
  session: ScorerSession,
  { store, inventory, guard, onRecord }: ScoreContext,
): QueuedCall<Answer> {
  const { participant } = recording;
  return {
    estimatedCost: estimateCost(call.scorer, call.question),
    estimatedTokens: estimateCallTokens(call.scorer, call.question),
    noteSend: (host) => store.noteSend({ participant, host, data: 'transcript', system: call.identity.cell.scorer }),
    attempt: (context) => session.answer(call.question, notingForwarding(call.scorer, context)),
    noteFailure: (attempt) => store.writeAttempt(recording, id, attempt),
    async receive(ending, attempts) {
      const record = callRecordOf(call, {
        parameters: session.parameters?.(call.question) ?? {},
        ending,
        attempts: [...inventory.attempts(participant, id), ...attempts],
      });
      const changed = await guard.holdIfChanged(record);
      if (!changed) onRecord(record, call.form);
      const used = ending.kind === 'reply' ? ending.reply.reply.tokens : undefined;
      const tokens = (used?.prompt ?? 0) + (used?.completion ?? 0);
      return { cost: record.cost, tokens, changed, keep: () => store.fill(record) };
    },
  };
}

/** Puts on record, after the server, the host to which it passes the prompt, so that a withdrawal names both. */
function notingForwarding({ url, forwardsTo }: Scorer, context: AttemptContext): AttemptContext {
  if (!forwardsTo) return context;
  const beforeSend: AttemptContext['beforeSend'] = async (host, bytes) => {
    await context.beforeSend(host, bytes);
    if (!url || host === hostOf(url)) await context.beforeSend(hostOf(forwardsTo), bytes);
  };
  return { ...context, beforeSend };
}
