import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Resources } from '../attempt.js';
import type { OpenContext } from '../call.js';
import { CallFailure } from '../failure.js';
import { watchMemory } from './memory.js';
import { cannotStart, closePipes, fillArguments, killProgram, nameOf, startProgram } from './program.js';

export interface Server {
  origin: string;
  resources(): Resources;
  /** Throws where the server has died. */
  checkAlive(): void;
  stop(): Promise<Resources>;
}

const POLL_MS = 100;
const GRACE_MS = 10_000;

/** Starts a model server on a free loopback port, and waits until it is ready. It never outlives this process. */
export async function startServer(
  program: readonly string[],
  startSeconds: number,
  context: OpenContext,
): Promise<Server> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const started = performance.now();
  context.notify(`Starting ${nameOf(program)} on port ${port}.`);
  const child = startProgram(fillArguments(program, { port: String(port) }), { cwd: context.dir, stdio: 'pipe' });
  await once(child, 'spawn').catch((error: unknown) => Promise.reject(cannotStart(program, error)));
  const guard = startGuard(child);
  const memory = watchMemory(child.pid!);
  const exited = new Promise((resolve) => child.once('exit', resolve));
  const ending = (): string | undefined =>
    child.signalCode
      ? `was killed by ${child.signalCode}`
      : child.exitCode === null
        ? undefined
        : `ended with status ${child.exitCode}`;
  const stop = async (): Promise<void> => {
    memory.stop();
    killProgram(child, 'SIGTERM');
    await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
    killProgram(child);
    await exited;
    closePipes(child);
    guard.kill('SIGKILL');
  };

  // What it prints before it is ready cannot hold speech. What it prints later can, and is dropped.
  let startLog: string | undefined = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (chunk: Buffer) => (startLog = startLog?.concat(chunk.toString()).slice(-1000)));
  }
  try {
    while (!(await isReady(origin))) {
      const late = performance.now() - started > startSeconds * 1000;
      const fault = ending() ?? (late ? `did not answer in ${startSeconds} s (see startSeconds)` : undefined);
      if (fault) {
        const message = `${nameOf(program)} ${fault} before it was ready.${startLog ? ` It last printed:\n${startLog.trimEnd()}` : ''}`;
        throw new CallFailure('fatal', 'server-did-not-start', message);
      }
      await sleep(POLL_MS, undefined, { signal: context.signal });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  startLog = undefined;
  const loadSeconds = (performance.now() - started) / 1000;
  const resources = (): Resources => ({ loadSeconds, peakMemoryBytes: memory.peak() });
  return {
    origin,
    resources,
    checkAlive() {
      if (!ending()) return;
      const message = `${nameOf(program)} ${ending()}; it may have run out of memory. Run the command again to go on.`;
      throw new CallFailure('fatal', 'server-died', message);
    },
    async stop() {
      const used = resources();
      await stop();
      return used;
    },
  };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** llama.cpp lists its models while it still loads them, so /health is asked first. */
async function isReady(origin: string): Promise<boolean> {
  const status = async (path: string): Promise<number> => {
    const reply = await fetch(origin + path, { redirect: 'manual', signal: AbortSignal.timeout(5000) });
    await reply.body?.cancel();
    return reply.status;
  };
  try {
    const health = await status('/health');
    return (health === 404 ? await status('/v1/models') : health) < 500;
  } catch {
    return false;
  }
}

/** A process that kills the server when its pipe from this one closes, which even SIGKILL makes happen. */
function startGuard(server: ChildProcess): ChildProcess {
  const target = process.platform === 'win32' ? server.pid : -server.pid!;
  const script = `process.stdin.resume().on('close', () => process.kill(${target}, 'SIGKILL'))`;
  return spawn(process.execPath, ['-e', script], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
}
