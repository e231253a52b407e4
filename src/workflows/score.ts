import { EvidenceError, type Problem } from '../errors.js';
import { noteDeclaration } from '../metadata/declarations.js';
import { callPath } from '../metadata/layout.js';
import type { CallRecord } from '../metadata/records.js';
import { lostFromSeals } from '../metadata/seal.js';
import { buildPlan } from '../plan/build.js';
import { RecordingCalls } from '../plan/calls.js';
import { type OpenStudy, openStudy } from '../plan/open-study.js';
import type { Plan, SupersededCalls } from '../plan/plan.js';
import type { Form } from '../protocol/form.js';
import { validateReply } from '../protocol/validate.js';
import type { Budget } from '../runtime/scheduler/budget.js';
import { dealer, parseShard, shardLimits } from '../runtime/scheduler/shard.js';
import { type ScoreJob, scoreQueue } from '../stage2-score/queue.js';
import { filtersOf, selects } from '../study/filters.js';
import { describeRecording, idOf, keyOf } from '../study/recording.js';
import type { RunOptions } from './steps/options.js';
import { systemsCalled, openContext } from './steps/readiness.js';
import { budgetOf, requireReady, runStage, type StageResult, type StageStart, startStage } from './steps/stage.js';

export interface ScoreResult extends StageResult {
  /** This run's replies that break the contract. They are results, and are not asked again. */
  invalid: { scorer: string; reason: string; calls: number }[];
  /** Stored calls that an edit of the study has put out of date. Undoing the edit brings them back. */
  outOfDate: SupersededCalls[];
}

/** Stage 2: puts each frozen transcript to each scorer under each condition. Running it again resumes. */
export async function score(options: RunOptions = {}): Promise<ScoreResult> {
  return scoreStudy(await openStudy(options), options, budgetOf(options));
}

export async function scoreStudy(opened: OpenStudy, options: RunOptions, budget: Budget): Promise<ScoreResult> {
  const shard = parseShard(options.shard);
  const names = [...opened.scorers.keys()].filter((name) => selects(filtersOf(opened.study, options).scorer, name));
  const start = await startStage(opened, 'call', names, options);
  const plan = buildPlan(opened, options, shard.index === 1 ? 'history' : 'calls', start.inventory);
  const { jobs, alreadyDone, noInput } = findScoreWork(opened, plan, dealer(shard));
  const lost = [...jobs.values()].some((some) => some.length > 0) ? lostFromSeals(opened.store, filesOf(jobs)) : [];
  if (lost.length > 0) throw new EvidenceError(lost);
  const result = await makeCalls(opened, jobs, options, { start, budget });
  const warnings = [...plan.warnings, ...result.warnings];
  return { ...result, alreadyDone, noInput, warnings, outOfDate: plan.leftOut.superseded };
}

function* filesOf(jobs: ScoreWork['jobs']): Generator<{ file: string; about: string }> {
  for (const { id, recording, purpose } of [...jobs.values()].flat()) {
    yield { file: callPath(recording.participant, id, purpose), about: `a call on ${describeRecording(recording)}` };
  }
}

/** Makes scoring calls, given by scorer. Probes and replays come through here as the grid's calls do. */
export async function makeCalls(
  opened: OpenStudy,
  jobs: ReadonlyMap<string, ScoreJob[]>,
  options: RunOptions,
  given?: { start: StageStart; budget: Budget },
): Promise<Omit<ScoreResult, 'outOfDate' | 'alreadyDone' | 'noInput'>> {
  const { guard, inventory, waiting } = given?.start ?? (await startStage(opened, 'call', [...jobs.keys()], options));
  const busy = [...jobs].filter(([, some]) => some.length > 0);
  const warnings = await requireReady(opened, systemsCalled(opened, { scorers: busy.map(([name]) => name) }), options);
  if (busy.some(([, [first]]) => first!.purpose === 'grid'))
    await noteDeclaration(opened.store.files, opened.study.file.validInput);
  const tally = new ReplyTally();
  const { notify } = openContext(opened, options);
  const context = { store: opened.store, inventory, guard, notify, onRecord: tally.add.bind(tally) };
  const lanes = busy.map(([name, some]) => {
    const scorer = opened.scorers.get(name)!;
    return scoreQueue({ name, scorer, limits: shardLimits(scorer, parseShard(options.shard)), jobs: some }, context);
  });
  const result = await runStage(
    opened,
    'score',
    { lanes, waiting, budget: given?.budget ?? budgetOf(options) },
    options,
  );
  return { ...result, invalid: tally.invalid, warnings: [...warnings, ...tally.warnings()] };
}

export interface ScoreWork {
  /** By scorer. Calls never tried come first, so that a few that always fail cannot hold up the rest. */
  jobs: Map<string, ScoreJob[]>;
  alreadyDone: number;
  noInput: number;
}

export function findScoreWork(opened: OpenStudy, plan: Plan, isMine = (): boolean => true): ScoreWork {
  const work: ScoreWork = { jobs: new Map(), alreadyDone: 0, noInput: 0 };
  const recordings = plan.tasks
    .flatMap(({ cells, recordings }) =>
      recordings.map((planned) => ({ key: keyOf(planned.recording), planned, cells })),
    )
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  for (const { name } of plan.scorers) {
    const [fresh, again]: [ScoreJob[], ScoreJob[]] = [[], []];
    // A scorer's calls on one recording follow each other, and share its artifacts and prompts.
    let open: { key: string; calls: RecordingCalls } | undefined;
    for (const { key, planned, cells } of recordings) {
      for (const [index, cell] of cells.entries()) {
        for (const [before, call] of cell.scorer === name ? planned.calls[index]!.entries() : []) {
          if (!isMine()) continue;
          if (call.state === 'recorded') work.alreadyDone++;
          else if (call.state === 'no-evidence') work.noInput++;
          else {
            const prepare: ScoreJob['prepare'] = () => {
              if (open?.key !== key) open = { key, calls: new RecordingCalls(opened, planned) };
              return open.calls.prepare({ cell, repeat: before + 1 });
            };
            (call.state === 'pending' ? fresh : again).push({
              id: call.id,
              recording: idOf(planned.recording),
              purpose: 'grid',
              prepare,
            });
          }
        }
      }
    }
    work.jobs.set(name, [...fresh, ...again]);
  }
  return work;
}

/** Counts what the user should hear of at once, and not only in the report. */
class ReplyTally {
  readonly invalid: ScoreResult['invalid'] = [];
  private readonly shortfalls = new Map<string, number>();

  add({ identity, outcome }: CallRecord, form: Form): void {
    if (outcome.kind !== 'reply') return;
    const { scorer } = identity.cell;
    if (outcome.promptShortfall) this.shortfalls.set(scorer, (this.shortfalls.get(scorer) ?? 0) + 1);
    const verdict = validateReply(form, outcome);
    if (verdict.status === 'valid') return;
    const known = this.invalid.find((entry) => entry.scorer === scorer && entry.reason === verdict.reason);
    if (known) known.calls++;
    else this.invalid.push({ scorer, reason: verdict.reason, calls: 1 });
  }

  warnings(): Problem[] {
    return [...this.shortfalls].map(([scorer, calls]) => ({
      severity: 'warning',
      code: 'prompt-shortfall',
      message: `In ${calls} calls, the server of "${scorer}" counted far fewer prompt tokens than were sent: it may have truncated the evidence.`,
      cure: 'Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH), and score again under a new scorer name.',
    }));
  }
}
