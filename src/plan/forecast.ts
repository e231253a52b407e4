import { readFileSync } from 'node:fs';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { memoize } from 'es-toolkit/function/memoize';
import { sumBy } from 'es-toolkit/math/sumBy';
import { collectProblems } from '../errors.js';
import { type ArtifactRecord, hasArtifact, transcriptionKeyOf } from '../metadata/records.js';
import type { Part } from '../protocol/parts.js';
import type { OpenContext } from '../runtime/call.js';
import { hostOf } from '../runtime/http/hosts.js';
import { secondsOfCut } from '../stage1-acquire/intake.js';
import type { AsrSystem, FreezeEstimate } from '../stage1-acquire/provider.js';
import { type AsrWork, audioCostOf, audioInputOf, rowsServedBy } from '../stage1-acquire/queue.js';
import { heardPartOf, sessionRecordOf } from '../stage1-acquire/sessions.js';
import { viewSettingsOf } from '../stage1-acquire/view-settings.js';
import { costOf, estimateReplyTokens } from '../stage2-score/cost.js';
import { estimateTokens, NO_EVIDENCE } from '../stage2-score/question.js';
import type { Recording } from '../study/recording.js';
import { renderView } from '../views/render.js';
import { type OpenStudy, scorerAndPrompt, selected } from './open-study.js';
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
  /** Present for a local model that has recordings to freeze. */
  estimate?: FreezeEstimate;
}

/** Tokens are estimates. */
export interface ScorerForecast extends SystemForecast {
  promptTokens: number;
  replyTokens: number;
  /** Where cached tokens have a price: the cost if each prompt's opening is written to the cache once, and then read. */
  costIfCached?: number;
}

/** The jobs must have been inspected, so that each knows its length. */
export function forecastAsr(plan: ScorePlan, { name, system, jobs }: AsrWork): AsrForecast {
  const audioSeconds = sumBy(jobs, ({ seconds = 0 }) => seconds);
  const records = evidenceBy(name, recordingsOf(plan)).flatMap((slot) => (slot.state === 'frozen' ? slot.record : []));
  const done = uniqBy(records, transcriptionKeyOf).length;
  const host = system.kind === 'recogniser' && system.url ? hostOf(system.url) : null;
  return { name, calls: jobs.length, done, audioSeconds, cost: audioCostOf(system, audioSeconds), host };
}

/** Undefined unless a local model has audio to hear. */
export async function timeAsr(
  { name, system, jobs }: AsrWork,
  context: OpenContext,
): Promise<FreezeEstimate | undefined> {
  const cuts = jobs.flatMap((job) => {
    const audio = audioInputOf({ ...job, recording: heardPartOf(system, job.recording) });
    return job.seconds ? { ...audio, seconds: job.seconds } : [];
  });
  if (system.kind === 'import' || cuts.length === 0) return undefined;
  return system.estimate?.(cuts, { ...context, notify: (message) => context.notify(`${name}: ${message}`) });
}

/** It counts the calls on transcripts that the next run would freeze first. */
export async function forecastScorers(
  opened: OpenStudy,
  plan: ScorePlan,
  toFreeze: AsrWork[],
): Promise<ScorerForecast[]> {
  const jobsByAsr = new Map(toFreeze.map((work) => [work.name, upcomingTranscripts(opened, work)]));
  const tallies = selected(opened.scorers, plan.filters.scorer).map((scorer) => ({
    scorer,
    tally: { name: scorer.name, calls: 0, done: 0, promptTokens: 0, replyTokens: 0 },
    cache: new CacheForecast(),
  }));
  for (const planned of recordingsOf(plan)) {
    // Every scorer gets the same messages, so they are rendered once.
    const callsOn = memoize((record: ArtifactRecord) => new RecordingCalls(opened, planned, record));
    const { brief } = opened.questionsOn(planned.form);
    for (const { scorer, tally, cache } of tallies) {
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
        if (scorer.price?.cachedInput === undefined) continue;
        cache.add(opened.questionsOn(planned.form).openingUnder(scorerAndPrompt(opened, cell).prompt, call.part));
      }
    }
  }
  return tallies.map(({ scorer, tally, cache }) => {
    const tokens = { prompt: tally.promptTokens, completion: tally.replyTokens };
    const { cached, cacheWritten } = cache;
    const { batch } = scorer;
    const url = scorer.forwardsTo ?? scorer.url;
    return {
      ...tally,
      cost: costOf(scorer, tokens, { batch }),
      costIfCached:
        cached > 0 ? (costOf(scorer, { ...tokens, cached, cacheWritten }, { batch }) ?? undefined) : undefined,
      host: url ? hostOf(url) : null,
    };
  });
}

/** The tokens that a server's cache would take in and give back, if it forgot nothing. */
class CacheForecast {
  cached = 0;
  cacheWritten = 0;
  private readonly openings = new Set<string>();

  add(opening: string): void {
    this[this.openings.has(opening) ? 'cached' : 'cacheWritten'] += estimateTokens([
      { role: 'user', content: opening },
    ]);
    this.openings.add(opening);
  }
}

/** A transcript that the next run would freeze: its bytes where they exist, or else the length of the row's audio. */
interface Upcoming {
  system: AsrSystem;
  read?: () => Uint8Array;
  seconds?: number;
}

function upcomingTranscripts({ store }: OpenStudy, work: AsrWork): Map<Recording, Upcoming> {
  const { system, jobs, stored } = work;
  const upcoming = new Map<Recording, Upcoming>();
  for (const job of jobs) {
    const read = system.kind === 'import' ? () => readFileSync(job.file.path) : undefined;
    for (const row of rowsServedBy(job)) {
      const seconds = job.session && job.seconds ? secondsOfCut(row, job.seconds) : job.seconds;
      upcoming.set(row, { system, read, seconds });
    }
  }
  for (const { key, rows } of stored) {
    for (const row of rows) {
      const record = sessionRecordOf(store, work, key, row);
      if (record && hasArtifact(record)) upcoming.set(row, { system, read: () => store.readArtifact(record) });
    }
  }
  return upcoming;
}

async function guessPromptTokens(
  opened: OpenStudy,
  { recording, form }: PlannedRecording,
  { cell }: PlannedResult,
  part: Part | undefined,
  { system, read, seconds = 0 }: Upcoming,
): Promise<number> {
  const { prompt } = scorerAndPrompt(opened, cell);
  const choice = { ...prompt, ...viewSettingsOf(system, recording) };
  const view = read && (await collectProblems([], () => renderView(system.format, read(), choice)));
  const { messages } = opened.questionsOn(form).about(recording, prompt, view ?? NO_EVIDENCE, part);
  return estimateTokens(messages) + Math.ceil(seconds * TOKENS_PER_SECOND[prompt.view]);
}
