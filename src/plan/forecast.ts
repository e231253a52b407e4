import { readFileSync } from 'node:fs';
import { memoize } from 'es-toolkit/function/memoize';
import { sumBy } from 'es-toolkit/math/sumBy';
import { collectProblems } from '../errors.js';
import type { ArtifactRecord } from '../metadata/records.js';
import type { Part } from '../protocol/parts.js';
import { hostOf } from '../runtime/http/hosts.js';
import type { AsrSystem } from '../stage1-acquire/provider.js';
import { type AsrWork, audioCostOf, type FreezeJob } from '../stage1-acquire/queue.js';
import { costOf, estimateReplyTokens } from '../stage2-score/cost.js';
import { estimateTokens, NO_EVIDENCE } from '../stage2-score/question.js';
import { renderView } from '../views/render.js';
import { type OpenStudy, partsOf, selected } from './open-study.js';
import { evidenceBy, type PlannedRecording, type PlannedResult, recordingsOf, type ScorePlan } from './plan.js';
import { RecordingCalls } from './recording-calls.js';
import { callsBy } from './score-work.js';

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

export interface AsrForecast extends SystemForecast {
  audioSeconds: number;
}

/** Tokens are estimates. */
export interface ScorerForecast extends SystemForecast {
  promptTokens: number;
  replyTokens: number;
}

/** The jobs must have been inspected, so that each knows its length. */
export function forecastAsr(plan: ScorePlan, { name, system, jobs }: AsrWork): AsrForecast {
  const audioSeconds = sumBy(jobs, ({ seconds = 0 }) => seconds);
  const done = evidenceBy(name, recordingsOf(plan)).filter(({ state }) => state === 'frozen').length;
  const host = system.kind === 'recogniser' && system.url ? hostOf(system.url) : null;
  return { name, calls: jobs.length, done, audioSeconds, cost: audioCostOf(system, audioSeconds), host };
}

/** It counts the calls on transcripts that the next run would freeze first. */
export async function forecastScorers(
  opened: OpenStudy,
  plan: ScorePlan,
  toFreeze: AsrWork[],
): Promise<ScorerForecast[]> {
  const jobsByAsr = new Map(
    toFreeze.map(({ name, system, jobs }) => [name, new Map(jobs.map((job) => [job.recording, { system, job }]))]),
  );
  const tallies = selected(opened.scorers, plan.filters.scorer).map((scorer) => ({
    scorer,
    tally: { name: scorer.name, calls: 0, done: 0, promptTokens: 0, replyTokens: 0 },
  }));
  for (const planned of recordingsOf(plan)) {
    // Every scorer gets the same messages, so they are rendered once.
    const callsOn = memoize((record: ArtifactRecord) => new RecordingCalls(opened, planned, record));
    const { brief } = opened.questionsOn(planned.form);
    for (const { scorer, tally } of tallies) {
      for (const { result, call } of callsBy(scorer.name, [planned])) {
        const { cell, evidence } = result;
        const freezing = jobsByAsr.get(cell.asr)?.get(planned.recording);
        if (call.state === 'recorded') tally.done++;
        if (call.state === 'recorded' || (call.state === 'no-evidence' && !freezing)) continue;
        tally.calls++;
        if (scorer.baseline) continue;
        tally.replyTokens += estimateReplyTokens(scorer, { ...brief, part: call.part });
        if (freezing) tally.promptTokens += await guessPromptTokens(opened, planned, result, call.part, freezing);
        else if (evidence.state === 'frozen') {
          tally.promptTokens += estimateTokens(callsOn(evidence.record).question(cell.condition, call.part).messages);
        }
      }
    }
  }
  return tallies.map(({ scorer, tally }) => ({
    ...tally,
    cost: costOf(scorer, { prompt: tally.promptTokens, completion: tally.replyTokens }),
    host: scorer.url ? hostOf(scorer.url) : null,
  }));
}

async function guessPromptTokens(
  opened: OpenStudy,
  { recording, form }: PlannedRecording,
  { cell }: PlannedResult,
  part: Part | undefined,
  { system, job }: { system: AsrSystem; job: FreezeJob },
): Promise<number> {
  const { prompt } = partsOf(opened, cell);
  const imported =
    system.kind === 'import'
      ? await collectProblems([], () =>
          renderView(system.format, readFileSync(job.file.path), { ...prompt, speakers: system.speakers }),
        )
      : undefined;
  const { messages } = opened.questionsOn(form).about(recording, prompt, imported ?? NO_EVIDENCE, part);
  return estimateTokens(messages) + Math.ceil((job.seconds ?? 0) * TOKENS_PER_SECOND[prompt.view]);
}
