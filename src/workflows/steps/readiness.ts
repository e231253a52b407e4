import { InputError, type Problem } from '../../errors.js';
import type { OpenStudy } from '../../plan/open-study.js';
import type { OpenContext, Endpoint } from '../../runtime/call.js';
import { isAllowed } from '../../runtime/http/hosts.js';
import { hasConsent, keepConsent, showProgram } from '../../runtime/processes/consent.js';
import { agreed, type Interaction } from './options.js';

/** An ASR system or a scorer that is about to be called. */
export interface CalledSystem {
  section: 'asr' | 'scorers';
  name: string;
  reach: Endpoint;
  /** The study gives its price. */
  priced: boolean;
  check?(context: OpenContext): Promise<Problem[]>;
  pull?(context: OpenContext): Promise<string>;
}

/** The named ASR systems, less the imports, and the named scorers. */
export function systemsCalled(
  opened: OpenStudy,
  names: { asr?: Iterable<string>; scorers?: Iterable<string> },
): CalledSystem[] {
  const languages = [...new Set(opened.study.recordings.flatMap((row) => (row.exclude ? [] : (row.language ?? []))))];
  const recognisers = [...(names.asr ?? [])].flatMap((name): CalledSystem[] => {
    const system = opened.asr.get(name);
    if (system?.kind !== 'recogniser') return [];
    const check = async (context: OpenContext): Promise<Problem[]> => (await system.check?.(context, languages)) ?? [];
    return [
      {
        section: 'asr',
        name,
        reach: system,
        priced: system.pricePerMinute !== undefined,
        check,
        pull: system.pull?.bind(system),
      },
    ];
  });
  const scorers = [...(names.scorers ?? [])].map((name): CalledSystem => {
    const scorer = opened.scorers.get(name)!;
    return {
      section: 'scorers',
      name,
      reach: scorer,
      priced: scorer.price !== undefined,
      check: scorer.check?.bind(scorer),
      pull: scorer.pull?.bind(scorer),
    };
  });
  return [...recognisers, ...scorers];
}

export function openContext({ study }: OpenStudy, options: Interaction): OpenContext {
  const signal = options.signal ?? new AbortController().signal;
  return { dir: study.dir, signal, notify: (message) => options.onNotice?.(message) };
}

/** What would keep these from being called: a host that is not allowed, a missing key, missing weights. */
export async function systemProblems(
  opened: OpenStudy,
  callees: CalledSystem[],
  options: Interaction,
): Promise<Problem[]> {
  const { study } = opened;
  const problems: Problem[] = [];
  for (const { section, name, reach, check } of callees) {
    const where = { severity: 'error', ...study.locate(section, name) } as const;
    if (reach.url && !isAllowed(reach.url, study.file.allowHosts)) {
      const { hostname } = new URL(reach.url);
      const message = `"${name}" would send ${section === 'asr' ? 'audio' : 'transcripts'} to ${hostname}, which allowHosts does not list.`;
      problems.push({
        ...where,
        code: 'host-not-allowed',
        message,
        cure: `If it may have this data, add ${hostname} to allowHosts.`,
      });
    }
    const key = reach.keyVariable && process.env[reach.keyVariable]?.trim();
    if (reach.keyVariable && !/^[ -~]+$/.test(key ?? '')) {
      const state = key ? 'holds a character that no key has' : 'is not set';
      const message = `"${name}" needs a key in the environment variable ${reach.keyVariable}, which ${state}.`;
      problems.push({ ...where, code: 'missing-key', message, cure: 'Set it, or name another with apiKeyEnv.' });
    }
    for (const problem of (await check?.(openContext(opened, options))) ?? []) problems.push({ ...where, ...problem });
  }
  return problems;
}

/** Studies get passed around, so a program that one names is shown and agreed to once on each machine. */
export async function requireConsent(
  { study }: OpenStudy,
  callees: CalledSystem[],
  options: Interaction,
): Promise<void> {
  for (const { section, name, reach } of callees) {
    if (!reach.program || hasConsent(study.dir, reach.program)) continue;
    const message = `"${name}" runs this program on your machine:\n\n  ${showProgram(reach.program)}\n\n`;
    if (options.yes) options.onNotice?.(`"${name}" runs: ${showProgram(reach.program)}`);
    if (!(await agreed(options, `${message}Run it?`))) {
      const cure = 'If you trust it, run the command again with --yes.';
      throw new InputError({ code: 'needs-consent', ...study.locate(section, name), message, cure });
    }
    keepConsent(study.dir, reach.program);
  }
}
