import { uniq } from 'es-toolkit/array/uniq';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { Problem } from '../errors.js';
import { type AsrForecast, forecastAsr, forecastScorers, type ScorerForecast, timeAsr } from '../plan/forecast.js';
import { findFreezeWork } from '../plan/freeze-work.js';
import { openStudy } from '../plan/open-study.js';
import type { ScorePlan, SupersededCalls } from '../plan/plan.js';
import { type SplitTask, splitTasksOf } from '../plan/split-tasks.js';
import type { Phase } from '../plan/study-lock.js';
import { planStudy } from '../plan/whole-plan.js';
import { type Destination, destinationsOf } from '../runtime/http/destinations.js';
import { hostOf, isAllowed, isLoopback } from '../runtime/http/hosts.js';
import { inspectIntake } from '../stage1-acquire/intake.js';
import { audioProgress } from './steps/intake-problems.js';
import type { GridOptions, Interaction } from './steps/options.js';
import { openContext, systemsCalled } from './steps/readiness.js';
import type { SampleSizes, SampleSizeWishes } from './steps/sample-size.js';

/** With `precision` or `contrast`, what the study has scored so far is evaluated as a pilot. */
export interface PlanOptions extends GridOptions, Interaction, SampleSizeWishes {}

export interface PlanResult {
  phase: Phase;
  asr: AsrForecast[];
  scorers: ScorerForecast[];
  calls: number;
  /** Present where a task is scored in parts. */
  parts?: SplitTask[];
  /** Of the systems that have a price. */
  cost: number;
  /** Who would be sent what. */
  sends: {
    host: string;
    role: Destination['role'];
    name: string;
    data: string;
    calls: number;
    leavesMachine: boolean;
    allowed: boolean;
  }[];
  /** Present where a scorer is asked through files: what they would hold, wherever the user then takes them. */
  batchFiles?: { name: string; data: string; calls: number }[];
  outOfDate: SupersededCalls[];
  /** Present where a precision or a contrast was asked for. */
  sampleSize?: SampleSizes;
  warnings: Problem[];
}

/** What the next run would do, cost and send. It sends and stores nothing. */
export async function plan(options: PlanOptions = {}): Promise<PlanResult> {
  const opened = await openStudy(options);
  const planned = planStudy(opened, options);
  const { systems } = await findFreezeWork(opened, planned);
  const { problems } = await inspectIntake(opened.study, systems, audioProgress(options), options.signal);
  const asr: AsrForecast[] = [];
  for (const work of systems) {
    const estimate = await timeAsr(work, openContext(opened, options));
    asr.push({ ...forecastAsr(planned, work), ...(estimate && { estimate }) });
  }
  const scorers = await forecastScorers(opened, planned, systems);

  const context = uniq(planned.tasks.flatMap(({ protocol }) => protocol.context));
  const prompts = `transcripts and the protocols' items${context.length > 0 ? `, with ${context.join(', ')}` : ''}`;
  const forecasts = { asr, scorers };
  const sends = systemsCalled(opened, forecasts).flatMap((system) => {
    const { section, name } = system;
    const calls = forecasts[section].find((forecast) => forecast.name === name)?.calls;
    if (!calls) return [];
    const data = section === 'asr' ? 'audio' : prompts;
    const { allowHosts, proxy } = opened.study.file;
    return destinationsOf(system, proxy).map(({ url, role }) => {
      const allowed = isAllowed(url, allowHosts);
      return { host: hostOf(url), role, name, data, calls, leavesMachine: !isLoopback(url), allowed };
    });
  });
  const throughFiles = scorers.filter(({ name, calls }) => calls > 0 && opened.scorers.get(name)?.batch);
  return {
    phase: opened.lock.phase(),
    asr,
    scorers,
    calls: sumBy([...asr, ...scorers], ({ calls }) => calls),
    parts: splitTasksOf(planned),
    cost: sumBy([...asr, ...scorers], ({ cost }) => cost ?? 0),
    sends,
    batchFiles:
      throughFiles.length > 0 ? throughFiles.map(({ name, calls }) => ({ name, data: prompts, calls })) : undefined,
    outOfDate: planned.superseded,
    sampleSize: await sampleSizeIfAsked(planned, options),
    warnings: [...planned.warnings, ...problems.map((problem) => ({ ...problem, severity: 'warning' as const }))],
  };
}

async function sampleSizeIfAsked(planned: ScorePlan, wishes: SampleSizeWishes): Promise<SampleSizes | undefined> {
  if ((wishes.precision ?? wishes.contrast ?? wishes.difference ?? wishes.power) === undefined) return undefined;
  return (await import('./steps/sample-size.js')).sampleSizesOf(planned, wishes);
}
