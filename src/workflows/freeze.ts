import { uniq } from 'es-toolkit/array/uniq';
import { EvidenceError, type Problem } from '../errors.js';
import { Inventory } from '../metadata/inventory.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { findFreezeWork } from '../plan/freeze-work.js';
import { type OpenStudy, openStudy, selected } from '../plan/open-study.js';
import type { FreezePlan } from '../plan/plan.js';
import type { Budget } from '../runtime/scheduler/budget.js';
import { dealer, parseShard, shardLimits } from '../runtime/scheduler/shard.js';
import { freezeQueue, IMPORT_LIMITS } from '../stage1-acquire/queue.js';
import { shareSession } from '../stage1-acquire/sessions.js';
import { filtersOf } from '../study/filters.js';
import { cutProblems } from './steps/cut-problems.js';
import { absentSources, intakeProblems } from './steps/intake-problems.js';
import { oldClockWarnings } from './steps/old-clock.js';
import type { RunOptions } from './steps/options.js';
import { openContext, requireReady, systemsCalled } from './steps/readiness.js';
import { budgetOf, runStage, type StageResult, type StageStart, startStage } from './steps/stage.js';

/** Stage 1: transcribes each recording once for each ASR system. Running it again resumes. */
export async function freeze(options: RunOptions = {}): Promise<StageResult> {
  const opened = await openStudy(options);
  const budget = budgetOf(options);
  return finishFreezing(opened, await startFreezing(opened, options, budget), options);
}

/** Settles what earlier runs left, and plans the rest. */
export async function startFreezing(
  opened: OpenStudy,
  options: RunOptions,
  budget: Budget,
): Promise<StageStart & { plan: FreezePlan }> {
  await opened.store.finishAllPending(new Inventory(opened.store.files));
  const systems = selected(opened.asr, filtersOf(opened.study, options).asr);
  const start = await startStage(opened, 'freeze', systems, options, budget);
  return { ...start, plan: planFreezing(opened, opened.lock.withoutTestSet(options), start.inventory) };
}

export async function finishFreezing(
  opened: OpenStudy,
  { plan, ...start }: StageStart & { plan: FreezePlan },
  options: RunOptions,
): Promise<StageResult> {
  const shard = parseShard(options.shard);
  const { systems, alreadyDone, refused, noInput, conflicts } = await findFreezeWork(opened, plan, dealer(shard));
  if (conflicts.length > 0) throw new EvidenceError(conflicts);
  const called = systemsCalled(opened, { asr: systems.filter(({ jobs }) => jobs.length > 0) });
  const found = [...(await intakeProblems(opened, systems, options)), ...absentSources(opened, plan)];
  const waiting = uniq(systems.flatMap(({ jobs }) => jobs.map(({ recording }) => recording)));
  found.push(...(await cutProblems(opened, plan, systems)), ...(await oldClockWarnings(opened, waiting, options)));
  const warnings = [...plan.warnings, ...(await requireReady(opened, called, options, found))];
  const warn = (problem: Problem): void => void warnings.push(problem);
  const context = { ...opened, ...start, notify: openContext(opened, options).notify, warn };
  const queues = systems.map((work) => {
    const limits = work.system.kind === 'import' ? IMPORT_LIMITS : shardLimits(work.system, shard);
    return freezeQueue(work, limits, context);
  });
  const result = await runStage(opened, start, queues, options);
  for (const work of systems) {
    const sessions = [...work.stored, ...work.jobs.flatMap(({ session }) => session ?? [])];
    for (const session of sessions) await shareSession(opened.store, work, session);
  }
  return { ...result, refused: result.refused + refused, alreadyDone, noInput, warnings };
}
