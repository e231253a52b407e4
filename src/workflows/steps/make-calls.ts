import type { Problem } from '../../errors.js';
import { noteDeclaration } from '../../metadata/declarations.js';
import type { CallRecord } from '../../metadata/records.js';
import { earlierAlgorithms } from '../../plan/baseline-versions.js';
import type { OpenStudy } from '../../plan/open-study.js';
import type { Form } from '../../protocol/form.js';
import { validateReply } from '../../protocol/validate.js';
import { parseShard, shardLimits } from '../../runtime/scheduler/shard.js';
import { scoreQueue, type ScorerWork } from '../../stage2-score/queue.js';
import { HabitWarnings } from './habit-warnings.js';
import type { RunOptions } from './options.js';
import { openContext, requireReady, systemsCalled } from './readiness.js';
import { runStage, type StageResult, type StageStart } from './stage.js';

export interface InvalidReplies {
  scorer: string;
  reason: string;
  calls: number;
}

/** Said before the calls, since a place in the test set cannot be had back. */
const EDITED_NOTICE =
  'The study differs from its lock. Whoever is first scored by an edited system will never be in the test set.';

/** Makes scoring calls. Probes and replays come through here as the grid's calls do. */
export async function makeCalls(
  opened: OpenStudy,
  start: StageStart,
  scorers: ScorerWork[],
  options: RunOptions,
): Promise<Omit<StageResult, 'alreadyDone' | 'noInput'> & { invalid: InvalidReplies[] }> {
  const { store, study } = opened;
  const busy = scorers.filter(({ scorer, jobs }) => jobs.length > 0 && !scorer.batch);
  const called = systemsCalled(opened, { scorers: busy });
  const warnings = await requireReady(opened, called, options, earlierAlgorithms(study, called));
  if (busy.some(({ jobs }) => jobs[0]?.purpose === 'grid')) await noteDeclaration(store.files, study.file.validInput);
  const { notify } = openContext(opened, options);
  if (busy.length > 0 && opened.lock.standing()?.edits.length) notify(EDITED_NOTICE);
  const tally = new ReplyTally(new HabitWarnings(opened.scorers, notify));
  const context = { ...start, store, notify, onRecord: tally.add.bind(tally) };
  const shard = parseShard(options.shard);
  const queues = busy.map((work) => scoreQueue(work, shardLimits(work.scorer, shard), context));
  const result = await runStage(opened, start, queues, options);
  return { ...result, invalid: tally.invalid, warnings: [...warnings, ...tally.warnings()] };
}

/** Counts what the user should hear of at once, and not only in the report. */
export class ReplyTally {
  readonly invalid: InvalidReplies[] = [];
  private readonly shortfalls = new Map<string, number>();

  constructor(private readonly habits: HabitWarnings) {}

  add(record: CallRecord, form: Form): void {
    const { identity, outcome } = record;
    if (outcome.kind !== 'reply') return;
    const { scorer } = identity.cell;
    if (outcome.promptShortfall) this.shortfalls.set(scorer, (this.shortfalls.get(scorer) ?? 0) + 1);
    const verdict = validateReply(form, outcome, identity.part);
    if (verdict.status === 'valid') return;
    this.habits.noteInvalid(record, verdict.reason);
    const known = this.invalid.find((entry) => entry.scorer === scorer && entry.reason === verdict.reason);
    if (known) known.calls++;
    else this.invalid.push({ scorer, reason: verdict.reason, calls: 1 });
  }

  warnings(): Problem[] {
    const shortfalls = [...this.shortfalls].map(([scorer, calls]): Problem => ({
      severity: 'warning',
      code: 'prompt-shortfall',
      message: `In ${calls} calls, the server of "${scorer}" counted far fewer prompt tokens than were sent: it may have truncated the evidence.`,
      cure: 'Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH), and score again under a new scorer name.',
    }));
    return [...shortfalls, ...this.habits.warnings()];
  }
}
