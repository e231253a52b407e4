import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 2000;

export interface MemoryWatch {
  /** Undefined where the platform does not say. */
  peak(): number | undefined;
  stop(): void;
}

/** Follows the peak resident memory of one program and the processes that it started, and of nothing else. */
export function watchMemory(leader: number): MemoryWatch {
  let peak = 0;
  const sample = (): void =>
    void (peak = Math.max(
      peak,
      attempt(() => measure(leader)),
    ));
  const timer = setInterval(sample, SAMPLE_MS).unref();
  return {
    peak() {
      if (process.platform === 'linux' || peak === 0) sample();
      return peak || undefined;
    },
    stop: () => clearInterval(timer),
  };
}

function measure(leader: number): number {
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const ask = (program: string, ...args: string[]): string => execFileSync(program, args, { encoding: 'utf8' });
  if (process.platform === 'linux') return sum(familyOf(leader).map((pid) => attempt(() => highWaterMark(pid))));
  if (process.platform === 'win32') {
    const line = ask('tasklist', '/fi', `PID eq ${leader}`, '/fo', 'csv', '/nh');
    return Number(line.split('","')[4]?.replace(/\D/g, '')) * 1024;
  }
  return sum(ask('ps', '-o', 'rss=', '-g', String(leader)).split('\n').map(Number)) * 1024;
}

function familyOf(pid: number): number[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8'),
    );
    return [pid, ...lists.join(' ').split(' ').filter(Boolean).map(Number).flatMap(familyOf)];
  } catch {
    return [pid];
  }
}

function highWaterMark(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024;
}

/** A process can end between being listed and being read. */
function attempt(read: () => number): number {
  try {
    return read() || 0;
  } catch {
    return 0;
  }
}
