import { uniq } from 'es-toolkit/array/uniq';
import { hasErrors, InputError, type Problem } from '../../errors.js';
import type { OpenStudy } from '../../plan/open-study.js';
import type { Endpoint, OpenContext } from '../../runtime/call.js';
import { destinationsOf } from '../../runtime/http/destinations.js';
import { isLoopback } from '../../runtime/http/hosts.js';
import { hasConsent, keepConsent, showProgram } from '../../runtime/processes/consent.js';
import { hostProblems } from './host-problems.js';
import { agreed, type Interaction, type RunOptions } from './options.js';

/** An ASR system or a scorer that is about to be called. */
export interface CalledSystem extends Endpoint {
  section: 'asr' | 'scorers';
  name: string;
  /** The study gives its price. */
  priced: boolean;
  algorithm?: number;
  check?: (context: OpenContext) => Promise<Problem[]> | undefined;
  pull?: (context: OpenContext) => Promise<string>;
}

type Names = readonly { name: string }[];

/** The named ASR systems, less the imports, and the named scorers. */
export function systemsCalled(
  opened: OpenStudy,
  { asr = [], scorers = [] }: { asr?: Names; scorers?: Names },
): CalledSystem[] {
  const languages = uniq(opened.study.recordings.flatMap((row) => (row.exclude ? [] : (row.language ?? []))));
  const recognisers = asr.flatMap(({ name }): CalledSystem | [] => {
    const system = opened.asr.get(name);
    if (system?.kind !== 'recogniser') return [];
    const priced = system.pricePerMinute !== undefined;
    return { ...system, section: 'asr', priced, check: (context) => system.check?.(context, languages) };
  });
  const judges = scorers.flatMap(({ name }): CalledSystem | [] => {
    const scorer = opened.scorers.get(name);
    return scorer ? { ...scorer, section: 'scorers', priced: scorer.price !== undefined } : [];
  });
  return [...recognisers, ...judges];
}

export function openContext({ study }: OpenStudy, options: Interaction): OpenContext {
  const signal = options.signal ?? new AbortController().signal;
  return { dir: study.dir, signal, notify: (message) => options.onNotice?.(message) };
}

/** Refuses, before any call is made, what would make calls fail; returns the warnings. */
export async function requireReady(
  opened: OpenStudy,
  systems: CalledSystem[],
  options: RunOptions,
  found: Problem[] = [],
): Promise<Problem[]> {
  const problems = [...found, ...(await systemProblems(opened, systems, options))];
  if (options.maxCost !== undefined) problems.push(...missingPrices(opened, systems));
  if (hasErrors(problems)) throw new InputError(problems.filter(({ severity }) => severity === 'error'));
  await requireConsent(opened, systems, options);
  return problems;
}

/** What would keep these from being called: a host that is not allowed, a missing key, missing weights. */
export async function systemProblems(
  opened: OpenStudy,
  systems: CalledSystem[],
  options: Interaction,
): Promise<Problem[]> {
  const { study } = opened;
  const problems: Problem[] = [];
  for (const system of systems) {
    const { section, name, keyVariable, check } = system;
    const where = { severity: 'error', ...study.locate(section, name) } as const;
    const data = section === 'asr' ? 'audio' : 'transcripts';
    problems.push(...hostProblems(study.file, system, data).map((problem) => ({ ...where, ...problem })));
    const key = keyVariable && process.env[keyVariable]?.trim();
    if (keyVariable && !/^[ -~]+$/.test(key ?? '')) {
      const state = key ? 'holds a character that no key has' : 'is not set';
      const message = `"${name}" needs a key in the environment variable ${keyVariable}, which ${state}.`;
      problems.push({ ...where, code: 'missing-key', message, cure: 'Set it, or name another with apiKeyEnv.' });
    }
    for (const problem of (await check?.(openContext(opened, options))) ?? []) problems.push({ ...where, ...problem });
  }
  return problems;
}

function missingPrices({ study }: OpenStudy, systems: CalledSystem[]): Problem[] {
  const unpriced = systems.filter(
    (system) => !system.priced && destinationsOf(system).some(({ url }) => !isLoopback(url)),
  );
  return unpriced.map(({ section, name }) => ({
    severity: 'error',
    code: 'no-price',
    ...study.locate(section, name),
    message: `"${name}" has no price, so --max-cost could not hold it.`,
    cure: `Give it ${section === 'asr' ? 'pricePerMinute' : 'price: { input: ..., output: ... }'}.`,
  }));
}

/** Studies get passed around, so a program that one names is shown and agreed to once on each machine. */
async function requireConsent({ study }: OpenStudy, systems: CalledSystem[], options: Interaction): Promise<void> {
  for (const { section, name, program } of systems) {
    if (!program || hasConsent(study.dir, program)) continue;
    const message = `"${name}" runs this program on your machine:\n\n  ${showProgram(program)}\n\n`;
    if (options.yes) options.onNotice?.(`"${name}" runs: ${showProgram(program)}`);
    if (!(await agreed(options, `${message}Run it?`))) {
      const cure = 'If you trust it, run the command again with --yes.';
      throw new InputError({ code: 'needs-consent', ...study.locate(section, name), message, cure });
    }
    keepConsent(study.dir, program);
  }
}
