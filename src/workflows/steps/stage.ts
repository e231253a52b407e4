import { InputError, type Problem } from '../../errors.js';
import { Inventory } from '../../metadata/inventory.js';
import { VersionGuard } from '../../metadata/versions.js';
import type { OpenStudy } from '../../plan/open-study.js';
import { isLoopback } from '../../runtime/http/hosts.js';
import { Budget } from '../../runtime/scheduler/budget.js';
import { type CallQueue, type QueueReport, runQueues } from '../../runtime/scheduler/scheduler.js';
import { TimeLeft } from '../../runtime/scheduler/time-left.js';
import type { RunOptions } from './options.js';
import { type CalledSystem, systemProblems, openContext, requireConsent } from './readiness.js';

/** What one run of a stage did. */
export interface StageResult {
  stage: 'freeze' | 'score';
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
  guard: VersionGuard;
  inventory: Inventory;
  /** Why a system stays stopped, for those whose model version changed. */
  waiting: Map<string, string>;
}

/** Deals with what earlier runs left: temporary files, and replies held aside from another model version. */
export async function startStage(
  opened: OpenStudy,
  kind: 'freeze' | 'call',
  names: string[],
  options: RunOptions,
): Promise<StageStart> {
  const { store } = opened;
  const guard = new VersionGuard(store);
  const inventory = new Inventory(store.files);
  const verdict = options.acceptModelVersion ? 'accept' : options.rejectModelVersion ? 'reject' : undefined;
  const held = [...inventory.folders].some((folderName) => inventory.names(folderName, 'held').length > 0);
  const waiting = await guard.settle(inventory, kind, names, verdict);
  return { guard, waiting, inventory: held ? new Inventory(store.files) : inventory };
}

export function budgetOf({ maxCost }: RunOptions): Budget {
  if (maxCost === undefined || maxCost >= 0) return new Budget(maxCost);
  throw new InputError({ code: 'bad-max-cost', message: '--max-cost expects an amount of 0 or more.' });
}

/** Refuses, before any call is made, what would make calls fail; returns the warnings. */
export async function requireReady(
  opened: OpenStudy,
  callees: CalledSystem[],
  options: RunOptions,
  found: Problem[] = [],
): Promise<Problem[]> {
  const problems = [...found, ...(await systemProblems(opened, callees, options))];
  for (const { section, name, reach, priced } of options.maxCost === undefined ? [] : callees) {
    if (priced || !reach.url || isLoopback(reach.url)) continue;
    const message = `"${name}" has no price, so --max-cost could not hold it.`;
    const cure = `Give it ${section === 'asr' ? 'pricePerMinute' : 'price: { input: ..., output: ... }'}.`;
    problems.push({ severity: 'error', code: 'no-price', ...opened.study.locate(section, name), message, cure });
  }
  const errors = problems.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new InputError(errors);
  await requireConsent(opened, callees, options);
  return problems;
}

export async function runStage(
  opened: OpenStudy,
  stage: StageResult['stage'],
  { lanes, waiting, budget }: { lanes: CallQueue[]; waiting: Map<string, string>; budget: Budget },
  options: RunOptions,
): Promise<Omit<StageResult, 'alreadyDone' | 'noInput' | 'warnings'>> {
  const runnable = lanes.filter(({ name, jobs }) => jobs.length > 0 && !waiting.has(name));
  const progress = { stage, done: 0, failed: 0, total: runnable.reduce((sum, { jobs }) => sum + jobs.length, 0) };
  const forecast = new TimeLeft(runnable);
  const spentBefore = budget.spent;
  if (progress.total > 0) {
    for (const folderName of new Inventory(opened.store.files).folders) opened.store.files.sweep(folderName);
    options.onProgress?.({ ...progress });
  }
  const reports = await runQueues(runnable, {
    signal: openContext(opened, options).signal,
    allowHosts: opened.study.file.allowHosts,
    budget,
    onSettled(lane, failed) {
      progress.done++;
      if (failed) progress.failed++;
      options.onProgress?.({ ...progress, secondsLeft: forecast.settled(lane) });
    },
  });
  const stopped = [...waiting].map(([name, message]): QueueReport => {
    const notTried = lanes.find((lane) => lane.name === name)?.jobs.length ?? 0;
    return {
      name,
      done: 0,
      refused: 0,
      failed: 0,
      notTried,
      failures: [],
      stopped: { reason: 'model-version-changed', message },
    };
  });
  const systems = [...reports, ...stopped];
  const total = (key: 'done' | 'refused' | 'failed' | 'notTried'): number =>
    systems.reduce((sum, system) => sum + system[key], 0);
  return {
    stage,
    done: total('done'),
    refused: total('refused'),
    failed: total('failed'),
    notTried: total('notTried'),
    cost: budget.spent - spentBefore,
    interrupted: options.signal?.aborted ?? false,
    systems,
  };
}
