import { uniq } from 'es-toolkit/array/uniq';
import type { JsonObject } from '../artifacts/hash.js';
import type { Runtime } from '../metadata/records.js';
import { counted, decimal, listed, whole } from '../wording/figures.js';
import type { Usage } from './usage.js';

/** All that the records say of how a system was run, for a supplement. */
export function describeUse({
  settings,
  modelVersions,
  dates,
  runtimes,
  stage,
  calls,
  decoders,
  audioSeconds,
}: Usage): string {
  const unsaid = (engine: JsonObject = {}): JsonObject =>
    Object.fromEntries(Object.entries(engine).filter(([key, value]) => settings[key] !== value));
  const engines = uniq(runtimes.flatMap(({ engine }) => describeSettings(unsaid(engine)) || []));
  const facts = [
    describeSettings(settings),
    modelVersions.length > 0 &&
      `${modelVersions.length > 1 ? 'versions' : 'version'} ${listed(modelVersions.map(shorten))}`,
    engines.length > 0 && `run with ${engines.slice(0, 2).join(' or ')}`,
    decoders.length > 0 && `${decimal(audioSeconds / 60, 1)} minutes of audio, decoded with ${listed(decoders)}`,
    dates && counted(calls, stage === 'asr' ? 'transcript' : 'call'),
    dates ? (dates.first === dates.last ? `on ${dates.first}` : `from ${dates.first} to ${dates.last}`) : 'not run yet',
  ];
  return facts.filter(Boolean).join('; ');
}

export function describeMachines(usage: readonly Usage[]): string | undefined {
  const called = usage.filter(({ calls, fromFiles }) => fromFiles !== calls);
  const machines = uniq(called.flatMap(({ runtimes }) => runtimes.map(describeMachine)));
  if (machines.length === 0) return undefined;
  return `Calls were made from ${machines.length > 3 ? `${machines.length} kinds of machine, among them ${machines[0]}` : listed(machines)}.`;
}

function describeSettings(settings: JsonObject): string {
  const prominence = (key: string): number => ['model', 'provider'].indexOf(key);
  const entries = Object.entries(settings).sort(([a], [b]) => prominence(b) - prominence(a));
  const parts = entries.map(([key, value]) => {
    if (value === undefined || value === null) return '';
    if (typeof value !== 'object') return `${key} ${shorten(String(value))}`;
    if (!Array.isArray(value)) return describeSettings(value);
    return value.length > 0 ? `${key} ${JSON.stringify(value)}` : '';
  });
  return parts.filter(Boolean).join(', ');
}

function describeMachine({ cpu, cores, memoryBytes, platform, node }: Runtime): string {
  return `${cpu} (${counted(cores, 'core')}, ${whole(memoryBytes / 2 ** 30)} GiB, ${platform}, Node ${node})`;
}

/** The records and evaluation.json have every hash whole. */
function shorten(text: string): string {
  return text.replace(/\b([\da-f]{12})[\da-f]{52}\b/g, '$1');
}
