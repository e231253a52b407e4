import { maxBy } from 'es-toolkit/array/maxBy';
import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { sum } from 'es-toolkit/math/sum';
import { omit } from 'es-toolkit/object/omit';
import { pick } from 'es-toolkit/object/pick';
import { canonicalJson, type JsonObject } from '../artifacts/hash.js';
import { callsOf } from '../evaluation/outcomes/lookup.js';
import type { CallSummary, Outcomes, Result } from '../evaluation/outcomes/outcomes.js';
import { type Runtime, type ServerRecord, transcriptionKeyOf } from '../metadata/records.js';
import type { Evidence, PlannedScorer } from '../plan/plan.js';
import type { BaselineHints } from '../protocol/form.js';
import type { Resources } from '../runtime/attempt.js';

/** What the records of the current plan say of one ASR system or scorer. */
export interface Usage {
  stage: 'asr' | 'scorer';
  name: string;
  provider: string;
  settings: JsonObject;
  /** Calls with a record, repeats included, and those of them that took more than one attempt. */
  calls: number;
  retried: number;
  /** How many of them came from batch files, where any did. Those have no latency, and are dated by their import. */
  fromFiles?: number;
  modelVersions: string[];
  /** The first and the last day of a call, in UTC. Absent without a record. */
  dates?: { first: string; last: string };
  latencyMs?: { median: number; p95: number };
  /** Null where no record has a price; `priced` of them have one. */
  cost: number | null;
  priced: number;
  /** `cached` is the part of the prompts' that a server read from its cache. */
  tokens: { prompt: number | null; completion: number | null; cached?: number };
  /** Calls on which the server counted far fewer prompt tokens than were sent. */
  shortfalls: number;
  runtimes: Runtime[];
  resources: Resources;
  /** The programs that decoded its audio, and how much of it there was. */
  decoders: string[];
  audioSeconds: number;
  /** Present where a scorer worked in parts. It is of the recordings whose every call has a record. */
  perRecording?: {
    /** Of the sum of a recording's calls. */
    latencyMs: Usage['latencyMs'];
    /** The mean. Null where no recording has a price on every call. */
    cost: number | null;
  };
}

type Call = Omit<CallSummary, 'promptVersion' | 'finishReason'> & { decoder?: string; audioSeconds?: number };

export function usageOf({ plan, tasks }: Outcomes, servers: readonly ServerRecord[]): Usage[] {
  const recordings = tasks.flatMap((task) => task.recordings);
  const results = recordings.flatMap((row) => row.results);
  const evidence = recordings.flatMap((row) => row.evidence);
  return [
    ...plan.asr.map((system) => summarise('asr', system, transcriptions(evidence, system.name))),
    ...plan.scorers.map((scorer) => {
      const own = servers.filter(
        (server) => server.scorer === scorer.name && canonicalJson(server.settings) === canonicalJson(scorer.settings),
      );
      const scored = results.filter(({ cell }) => cell.scorer === scorer.name);
      const recorded = callsOf(scored).flatMap(({ summary }) => summary ?? []);
      const usage = summarise('scorer', { ...scorer, settings: ownSettings(scorer) }, recorded, own);
      return scored.some(({ calls }) => calls.length > 1) ? { ...usage, perRecording: perRecording(scored) } : usage;
    }),
  ];
}

/** A baseline's settings include what the first protocol tells it, which is no setting of the whole study. */
function ownSettings({ baseline, settings }: PlannedScorer): JsonObject {
  const hints = ['match', 'credit', 'miss', 'repeat', 'gist', 'words'] satisfies (keyof BaselineHints)[];
  return baseline ? omit(settings, hints) : settings;
}

function transcriptions(evidence: readonly Evidence[], asr: string): Call[] {
  const records = evidence.flatMap((found) => (found.asr === asr && found.state === 'frozen' ? found.record : []));
  return uniqBy(records, transcriptionKeyOf).map(({ frozenAt, attempts, decoded, ...record }) => ({
    ...pick(record, ['modelVersion', 'cost', 'runtime', 'resources']),
    finishedAt: frozenAt,
    attempts: attempts.length,
    decoder: decoded?.decoder,
    audioSeconds: decoded?.seconds,
    latencyMs: attempts.at(-1)?.latencyMs ?? 0,
    tokens: { prompt: null, completion: null },
  }));
}

function summarise(
  stage: Usage['stage'],
  system: Pick<Usage, 'name' | 'provider' | 'settings'>,
  calls: Call[],
  servers: readonly Resources[] = [],
): Usage {
  const known = (value: (call: Call) => number | null | undefined): number[] =>
    calls.map(value).filter((found) => typeof found === 'number');
  const total = (values: number[]): number | null => (values.length > 0 ? sum(values) : null);
  const most = (values: number[]): number | undefined => maxBy(values, (value) => value);
  const days = uniq(calls.map(({ finishedAt }) => finishedAt.slice(0, 10))).sort();
  const [first, last] = [days.at(0), days.at(-1)];
  const runtimes = calls.map(({ runtime }) => runtime);
  const latencies = known(({ latencyMs }) => latencyMs);
  const costs = known(({ cost }) => cost);
  const processes = [...calls.flatMap(({ resources }) => resources ?? []), ...servers];
  return {
    stage,
    name: system.name,
    provider: system.provider,
    settings: system.settings,
    calls: calls.length,
    retried: calls.filter(({ attempts }) => attempts > 1).length,
    fromFiles: latencies.length < calls.length ? calls.length - latencies.length : undefined,
    modelVersions: uniq(calls.flatMap(({ modelVersion }) => modelVersion ?? [])).sort(),
    dates: first && last ? { first, last } : undefined,
    latencyMs: spreadOf(latencies),
    cost: total(costs),
    priced: costs.length,
    tokens: {
      prompt: total(known((call) => call.tokens.prompt)),
      completion: total(known((call) => call.tokens.completion)),
      cached: total(known((call) => call.tokens.cached)) ?? undefined,
    },
    shortfalls: calls.filter(({ promptShortfall }) => promptShortfall).length,
    runtimes: uniqBy(runtimes, (runtime) => JSON.stringify(runtime)),
    resources: {
      loadSeconds: most(processes.flatMap(({ loadSeconds }) => loadSeconds ?? [])),
      peakMemoryBytes: most(processes.flatMap(({ peakMemoryBytes }) => peakMemoryBytes ?? [])),
    },
    decoders: uniq(calls.flatMap(({ decoder }) => decoder ?? [])),
    audioSeconds: sum(known(({ audioSeconds }) => audioSeconds)),
  };
}

function perRecording(results: readonly Result[]): Usage['perRecording'] {
  const finished = results
    .map(({ calls }) => calls.map(({ summary }) => summary))
    .filter((summaries) => summaries.every((summary) => summary !== undefined));
  const priced = finished
    .map((calls) => calls.map(({ cost }) => cost))
    .filter((costs) => costs.every((cost) => cost !== null));
  const timed = finished
    .map((calls) => calls.map(({ latencyMs }) => latencyMs))
    .filter((latencies) => latencies.every((latency) => latency !== null));
  return {
    latencyMs: spreadOf(timed.map(sum)),
    cost: priced.length > 0 ? sum(priced.flat()) / priced.length : null,
  };
}

function spreadOf(latencies: number[]): Usage['latencyMs'] {
  const sorted = Float64Array.from(latencies).sort();
  return sorted.length > 0 ? { median: quantile(sorted, 0.5), p95: quantile(sorted, 0.95) } : undefined;
}

function quantile(sorted: Float64Array, share: number): number {
  const place = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(place)]!, sorted[Math.ceil(place)]!];
  return below + (above - below) * (place % 1);
}
