import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { win32 } from 'node:path';
import spawn from 'cross-spawn';
import { z } from 'zod';
import { codeOf } from '../../errors.js';
import { CallFailure } from '../failure.js';

/** A program as a study file names it: an argument list, which no shell ever sees. */
export const programSetting = z
  .array(z.union([z.string(), z.number().transform(String)]), {
    error: 'Expected a list such as [program, --flag, value]; no shell is used',
  })
  .min(1)
  .refine((program) => !program.some((argument) => /^--?(api[-_]key|hf[-_]token|hft|token)(=|$)/i.test(argument)), {
    error:
      'Arguments are kept in every record, so they cannot hold a key; give it to the program in an environment variable',
  })
  .describe('The program and its arguments. No shell is used.');

export interface ProgramOptions {
  cwd: string;
  signal: AbortSignal;
  input?: string;
  maxOutputBytes?: number;
}

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => killProgram(child)));

/** Starts a program in a process group of its own, which is killed when this process exits. */
export function startProgram(program: readonly string[], options: SpawnOptions): ChildProcess {
  const [file = '', ...args] = program;
  const child = spawn(file, args, { ...options, detached: process.platform !== 'win32', windowsHide: true });
  running.add(child);
  child.once('close', () => running.delete(child)).once('error', () => running.delete(child));
  return child;
}

/** Signals a program and whatever it started. */
export function killProgram(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL'): void {
  if (child.pid === undefined) return;
  if (process.platform === 'win32') {
    spawn.sync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    return;
  }
  try {
    process.kill(-child.pid, signal);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error;
  }
}

/** Something that a program started may have left its group, and would hold the pipes, and so this process, open. */
export function closePipes(child: ChildProcess): void {
  for (const pipe of child.stdio) pipe?.destroy();
}

/** Runs a program to its end and returns its standard output. Its standard error is dropped: it can hold speech. */
export function runProgram(program: readonly string[], options: ProgramOptions): Promise<Buffer> {
  const { cwd, signal, input, maxOutputBytes = 256 * 2 ** 20 } = options;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = startProgram(program, { cwd, stdio: ['pipe', 'pipe', 'ignore'] });
    const chunks: Buffer[] = [];
    let size = 0;
    const fail = (error: Error): void => {
      killProgram(child);
      closePipes(child);
      reject(error);
    };
    const abort = (): void => fail(signal.reason as Error);
    signal.addEventListener('abort', abort, { once: true });
    child.stdin?.on('error', () => {}).end(input);
    child.stdout?.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxOutputBytes) return void chunks.push(chunk);
      const message = `The program printed over the limit of ${maxOutputBytes / 2 ** 20} MiB.`;
      fail(new CallFailure('failed', 'reply-too-large', message));
    });
    child.once('error', (error) => reject(cannotStart(program, error)));
    child.once('close', (status, killedBy) => {
      signal.removeEventListener('abort', abort);
      if (status === 0) {
        resolve(Buffer.concat(chunks));
        return;
      }
      const how = killedBy ? `was killed by ${killedBy}` : `ended with status ${status}`;
      const message = `${nameOf(program)} ${how}. Run it by hand to read its messages, which are not kept.`;
      reject(new CallFailure(killedBy ? 'transient' : 'failed', killedBy ? 'killed' : 'program-failed', message));
    });
  });
}

export function cannotStart(program: readonly string[], error: unknown): CallFailure {
  const message = `${nameOf(program)} cannot be started (${codeOf(error)}). Install it, or give its path.`;
  return new CallFailure('fatal', 'program-missing', message);
}

/** For messages, which are stored, and so hold no path. */
export function nameOf([file = '']: readonly string[]): string {
  return win32.basename(file);
}

/** Replaces each `{name}` in an argument list, in one pass. */
export function fillArguments(program: readonly string[], values: Record<string, string>): string[] {
  const fill = (whole: string, name: string): string => (Object.hasOwn(values, name) ? (values[name] ?? '') : whole);
  return program.map((argument) => argument.replace(/\{(\w+)\}/g, fill));
}
