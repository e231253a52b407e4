import { readFileSync } from 'node:fs';
import { collectProblems, type Problem } from '../errors.js';
import { buildPlan } from '../plan/build.js';
import { RecordingCalls } from '../plan/calls.js';
import { type OpenStudy, openStudy } from '../plan/open-study.js';
import type { SupersededCalls } from '../plan/plan.js';
import type { Endpoint } from '../runtime/call.js';
import { hostOf, isAllowed, isLoopback } from '../runtime/http/hosts.js';
import { inspectIntake } from '../stage1-acquire/intake.js';
import type { FreezeJob } from '../stage1-acquire/queue.js';
import { costOf, estimateReplyTokens } from '../stage2-score/cost.js';
import { estimateTokens, NO_EVIDENCE, plainBriefOf } from '../stage2-score/question.js';
import type { Cell } from '../study/cell.js';
import { renderView } from '../views/render.js';
import { findFreezeWork } from './freeze.js';
import type { GridOptions, Interaction } from './steps/options.js';

/** For a transcript that does not exist yet: a guess at each view's tokens for a second of audio. */
const TOKENS_PER_SECOND = { text: 2, native: 7, words: 30 };

interface SystemForecast {
  name: string;
  /** The calls that the next run would make, and those that are done. */
  calls: number;
  done: number;
  /** Null where the study gives no price. */
  cost: number | null;
  /** Null where it runs on this machine with no server. */
  host: string | null;
}

export interface PlanResult {
  asr: (SystemForecast & { audioSeconds: number })[];
  /** Tokens are estimates. */
  scorers: (SystemForecast & { promptTokens: number; replyTokens: number })[];
  calls: number;
  /** Of the systems that have a price. */
  cost: number;
  /** Who would be sent what. */
  sends: { host: string; name: string; data: string; calls: number; leavesMachine: boolean; allowed: boolean }[];
  outOfDate: SupersededCalls[];
  warnings: Problem[];
}

/** What the next run would do, cost and send. It calls nothing. */
export async function plan(options: GridOptions & Interaction = {}): Promise<PlanResult> {
  const opened = await openStudy(options);
  const planned = buildPlan(opened, options);
  const { intakes } = await findFreezeWork(opened, planned);
  const onStep = (done: number, total: number): void =>
    options.onProgress?.({ stage: 'check audio', done, failed: 0, total });
  const { problems } = await inspectIntake(opened.study, intakes, onStep, options.signal);
  const recordings = planned.tasks.flatMap((task) => task.recordings);
  const asr = intakes.map(({ name, system, jobs }) => {
    const audioSeconds = jobs.reduce((sum, { seconds = 0 }) => sum + seconds, 0);
    const recogniser = system.kind === 'recogniser' ? system : undefined;
    const cost = recogniser?.pricePerMinute === undefined ? null : (audioSeconds / 60) * recogniser.pricePerMinute;
    const done = recordings.filter(({ evidence }) => evidence[name]?.state === 'frozen').length;
    return { name, calls: jobs.length, done, audioSeconds, cost, host: hostIn(recogniser) };
  });

  const toFreeze = new Map(intakes.map(({ name, jobs }) => [name, new Map(jobs.map((job) => [job.recording, job]))]));
  const scorers = planned.scorers.map(({ name }) => ({ name, calls: 0, done: 0, promptTokens: 0, replyTokens: 0 }));
  for (const { cells, recordings } of planned.tasks) {
    for (const recording of recordings) {
      const calls = new RecordingCalls(opened, recording);
      for (const [index, cell] of cells.entries()) {
        const tally = scorers.find(({ name }) => name === cell.scorer)!;
        const job = toFreeze.get(cell.asr)?.get(recording.recording);
        const states = recording.calls[index]!.map(({ state }) => state);
        const toMake = states.filter((state) => state !== 'recorded' && (state !== 'no-evidence' || job)).length;
        tally.done += states.filter((state) => state === 'recorded').length;
        tally.calls += toMake;
        const scorer = opened.scorers.get(cell.scorer)!;
        if (toMake === 0 || scorer.baseline) continue;
        tally.promptTokens += toMake * (await promptTokens(opened, calls, cell, job));
        tally.replyTokens += toMake * estimateReplyTokens(scorer, plainBriefOf(recording.form));
      }
    }
  }
  const priced = scorers.map((tally) => {
    const scorer = opened.scorers.get(tally.name)!;
    return {
      ...tally,
      cost: costOf(scorer, { prompt: tally.promptTokens, completion: tally.replyTokens }),
      host: hostIn(scorer),
    };
  });

  const context = [...new Set(planned.tasks.flatMap(({ protocol }) => protocol.context))];
  const prompts = `transcripts and the protocols' items${context.length > 0 ? `, with ${context.join(', ')}` : ''}`;
  return {
    asr,
    scorers: priced,
    calls: [...asr, ...priced].reduce((sum, { calls }) => sum + calls, 0),
    cost: [...asr, ...priced].reduce((sum, { cost }) => sum + (cost ?? 0), 0),
    sends: [
      ...asr.flatMap((system) => sendOf(opened, system, opened.asr.get(system.name) as Partial<Endpoint>, 'audio')),
      ...priced.flatMap((system) => sendOf(opened, system, opened.scorers.get(system.name)!, prompts)),
    ],
    outOfDate: planned.leftOut.superseded,
    warnings: [...planned.warnings, ...problems.map((problem) => ({ ...problem, severity: 'warning' as const }))],
  };
}

async function promptTokens(
  opened: OpenStudy,
  calls: RecordingCalls,
  { asr, condition }: Cell,
  job?: FreezeJob,
): Promise<number> {
  if (!job) return estimateTokens(calls.question(asr, condition).messages);
  const system = opened.asr.get(asr)!;
  const wording = opened.wordings.get(condition)!;
  const imported =
    system.kind === 'import'
      ? await collectProblems([], () => renderView(system.format, readFileSync(job.file.path), wording))
      : undefined;
  const spoken = Math.ceil((job.seconds ?? 0) * TOKENS_PER_SECOND[wording.view]);
  return estimateTokens(calls.question(asr, condition, imported ?? NO_EVIDENCE).messages) + spoken;
}

function hostIn(reach?: Endpoint): string | null {
  return reach?.url ? hostOf(reach.url) : null;
}

function sendOf(
  { study }: OpenStudy,
  { name, calls }: SystemForecast,
  { url }: Partial<Endpoint>,
  data: string,
): PlanResult['sends'] {
  if (!url || calls === 0) return [];
  return [
    {
      host: hostOf(url),
      name,
      data,
      calls,
      leavesMachine: !isLoopback(url),
      allowed: isAllowed(url, study.file.allowHosts),
    },
  ];
}
