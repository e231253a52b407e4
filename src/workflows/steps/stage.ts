import { sumBy } from 'es-toolkit/math/sumBy';
import { InputError, type Problem } from '../../errors.js';
import { Inventory } from '../../metadata/inventory.js';
import { VersionGuard } from '../../metadata/versions.js';
import type { OpenStudy } from '../../plan/open-study.js';
import type { Phase } from '../../plan/study-lock.js';
import { Budget } from '../../runtime/scheduler/budget.js';
import { type CallQueue, type QueueReport, untriedReport } from '../../runtime/scheduler/queue.js';
import { runQueues } from '../../runtime/scheduler/scheduler.js';
import { TimeLeft } from '../../runtime/scheduler/time-left.js';
import type { RunOptions } from './options.js';
import { openContext } from './readiness.js';

/** What one run of a stage did. */
export interface StageResult {
  stage: 'freeze' | 'score';
  phase: Phase;
  /** Calls that this run got a reply to, that an earlier run had settled, that gave nothing, and that were not reached. */
  done: number;
  alreadyDone: number;
  failed: number;
  notTried: number;
  /** Refused for good, as when the evidence is too long. They count as failed, and are not tried again. */
  refused: number;
  /** Planned calls that cannot be made: there is no source to freeze, or no artifact to score. */
  noInput: number;
  /** By the study's prices. */
  cost: number;
  interrupted: boolean;
  /** The ASR systems or scorers that had work to do. */
  systems: QueueReport[];
  warnings: Problem[];
}

/** What both stages need before they plan. */
export interface StageStart {
  stage: StageResult['stage'];
  budget: Budget;
  guard: VersionGuard;
  inventory: Inventory;
  /** Why a system stays stopped, for those whose model version changed. */
  waiting: Map<string, string>;
}

/** Deals with the replies that earlier runs held aside from another model version. */
export async function startStage(
  { store, lock }: OpenStudy,
  stage: StageResult['stage'],
  systems: readonly { name: string }[],
  options: RunOptions,
  budget = budgetOf(options),
): Promise<StageStart> {
  lock.refuseUnvalidated(options);
  const guard = new VersionGuard(store);
  const before = new Inventory(store.files);
  const verdict = options.acceptModelVersion ? 'accept' : options.rejectModelVersion ? 'reject' : undefined;
  const names = systems.map(({ name }) => name);
  const waiting = await guard.settle(before, stage === 'freeze' ? 'freeze' : 'call', names, verdict);
  return { stage, budget, guard, waiting, inventory: before.countHeld() > 0 ? new Inventory(store.files) : before };
}

export function budgetOf({ maxCost }: RunOptions): Budget {
  if (maxCost === undefined || maxCost >= 0) return new Budget(maxCost);
  throw new InputError({ code: 'bad-max-cost', message: '--max-cost expects an amount of 0 or more.' });
}

export async function runStage(
  opened: OpenStudy,
  { stage, waiting, budget }: StageStart,
  queues: CallQueue[],
  options: RunOptions,
): Promise<Omit<StageResult, 'alreadyDone' | 'noInput' | 'warnings'>> {
  const runnable = queues.filter(({ name, jobs }) => jobs.length > 0 && !waiting.has(name));
  const progress = { stage, done: 0, failed: 0, total: sumBy(runnable, ({ jobs }) => jobs.length) };
  const forecast = new TimeLeft(runnable);
  const spentBefore = budget.spent;
  if (progress.total > 0) {
    for (const folderName of new Inventory(opened.store.files).folders) opened.store.files.sweep(folderName);
    options.onProgress?.({ ...progress });
  }
  const reports = await runQueues(runnable, {
    signal: openContext(opened, options).signal,
    allowHosts: opened.study.file.allowHosts,
    proxy: opened.study.file.proxy,
    budget,
    onSettled(queue, failed) {
      progress.done++;
      if (failed) progress.failed++;
      options.onProgress?.({ ...progress, secondsLeft: forecast.settled(queue) });
    },
  });
  const stopped = [...waiting].map(([name, message]): QueueReport => {
    const notTried = queues.find((queue) => queue.name === name)?.jobs.length ?? 0;
    return { ...untriedReport(name, notTried), stopped: { reason: 'model-version-changed', message } };
  });
  const systems = [...reports, ...stopped];
  return {
    stage,
    phase: opened.lock.phase(),
    done: sumBy(systems, ({ done }) => done),
    refused: sumBy(systems, ({ refused }) => refused),
    failed: sumBy(systems, ({ failed }) => failed),
    notTried: sumBy(systems, ({ notTried }) => notTried),
    cost: budget.spent - spentBefore,
    interrupted: options.signal?.aborted ?? false,
    systems,
  };
}
