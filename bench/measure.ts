import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

export interface Measure {
  seconds: number;
  cpuSeconds: number;
  peakMiB: number;
}

/** One line of the results. */
export interface Row {
  work: string;
  who: string;
  result: string;
  /** Ours over theirs, or how a target was met. */
  ratio?: string;
}

/** The folder for a benchmark's files. Set TMPDIR to measure another disk. */
export const SCRATCH = mkdtempSync(join(tmpdir(), 'earwitness-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

/** Runs a program under GNU time. It must succeed. */
export async function measure(
  program: string[],
  options: { cwd?: string; env?: Record<string, string> } = {},
): Promise<Measure> {
  const report = join(SCRATCH, 'time');
  const started = performance.now();
  const child = spawn('/usr/bin/time', ['--format=%U %S %M', `--output=${report}`, ...program], {
    cwd: options.cwd,
    // Node would spend a tenth of a second on extra certificates, which no contender needs.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...options.env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let said = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk: Buffer) => (said = `${said}${chunk.toString()}`.slice(-2000)));
  const [status] = (await once(child, 'close')) as [number];
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${program.join(' ')} ended with status ${status}:\n${said}`);
  const [user = 0, system = 0, kibibytes = 0] = readFileSync(report, 'utf8').trim().split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, peakMiB: kibibytes / 1024 };
}

export type Earwitness = (...args: string[]) => Promise<Measure>;

export const earwitness: Earwitness = (...args) => measure([process.execPath, CLI, ...args]);

/** One contender for this build and, with `--beside`, one for the build in another checkout. */
export function eachBuild<T>(beside: string | undefined, contender: (build: Earwitness) => T): Record<string, T> {
  const other: Earwitness = (...args) => measure([process.execPath, join(beside!, 'dist/cli/main.js'), ...args]);
  return { earwitness: contender(earwitness), ...(beside && { 'the other build': contender(other) }) };
}

/** Runs each contender once a round, so that a slow minute falls on all alike, and gives each one's medians. */
export async function inTurn<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<Measure>>,
): Promise<Record<Name, Measure>> {
  const entries = Object.entries<() => Promise<Measure>>(contenders);
  const runs = entries.map((): Measure[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, run]] of entries.entries()) runs[index]!.push(await run());
  }
  return Object.fromEntries(entries.map(([name], index) => [name, medianOf(runs[index]!)])) as Record<Name, Measure>;
}

export function describe({ seconds, cpuSeconds, peakMiB }: Measure): string {
  return `${seconds.toFixed(2)} s, ${cpuSeconds.toFixed(2)} CPU s, ${peakMiB.toFixed(0)} MiB`;
}

/** Our row, then each peer's with our ratio to it. */
export function rowsOf(work: string, results: Record<string, Measure>, key: 'seconds' | 'cpuSeconds'): Row[] {
  const ours = results.earwitness!;
  return Object.entries(results).map(([who, result]) => ({
    work,
    who,
    result: describe(result),
    ratio:
      result === ours
        ? undefined
        : `${(ours[key] / result[key]).toFixed(2)}× its ${key === 'seconds' ? 'time' : 'CPU'}`,
  }));
}

function medianOf(runs: Measure[]): Measure {
  const median = (key: keyof Measure): number => {
    const sorted = runs.map((run) => run[key]).sort((a, b) => a - b);
    return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
  };
  return { seconds: median('seconds'), cpuSeconds: median('cpuSeconds'), peakMiB: median('peakMiB') };
}
