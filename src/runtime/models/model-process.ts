import type { ChildProcess } from 'node:child_process';
import type { Resources } from '../attempt.js';
import { CallFailure } from '../failure.js';
import { killProgram, startProgram } from '../processes/program.js';
import type { WorkerMessage } from './model-worker.js';

/**
 * A local model in a process of its own, whose other end is `answerAsModel`. It starts at the first request, takes one
 * request at a time, is killed when a request's signal fires, and starts again for the next.
 */
export class ModelProcess<Setup, Request, Reply> {
  /** As the process last reported them. */
  resources: Resources = {};
  private child?: ChildProcess;
  private queue: Promise<unknown> = Promise.resolve();

  /** `worker` is the path of a built script, from `packagePath('dist', ...)`. Messages may hold typed arrays. */
  constructor(
    private readonly worker: string,
    private readonly setup: Setup,
  ) {}

  /** Throws a `CallFailure`, or the signal's reason. */
  request(request: Request, signal: AbortSignal): Promise<Reply> {
    return this.inTurn(async () => (await this.exchange(await this.running(signal), request, signal)) as Reply);
  }

  async close(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child?.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    await new Promise((exited) => killProgram(child.once('exit', exited)));
  }

  private inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = this.queue.then(step);
    this.queue = result.then(ignore, ignore);
    return result;
  }

  private async running(signal: AbortSignal): Promise<ChildProcess> {
    signal.throwIfAborted();
    if (this.child?.connected) return this.child;
    await this.close();
    // Its output is dropped: a library's messages can quote what it was given.
    const stdio = ['ignore', 'ignore', 'ignore', 'ipc'] as const;
    const child = startProgram([process.execPath, '--expose-gc', this.worker], {
      stdio: [...stdio],
      serialization: 'advanced',
    });
    this.child = child.on('error', ignore);
    await this.exchange(child, this.setup, signal);
    return child;
  }

  private async exchange(child: ChildProcess, value: unknown, signal: AbortSignal): Promise<unknown> {
    try {
      const message = await sendAndWait(child, value, signal);
      if ('failure' in message) throw new CallFailure(...message.failure);
      this.resources = message.resources;
      return message.reply;
    } catch (error) {
      await this.close();
      throw error;
    }
  }
}

function sendAndWait(child: ChildProcess, value: unknown, signal: AbortSignal): Promise<WorkerMessage> {
  let detach = ignore;
  return new Promise<WorkerMessage>((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason as Error);
    const die = (status: number | null, killedBy: string | null): void => reject(died(status, killedBy));
    signal.addEventListener('abort', abort);
    child.on('message', resolve).on('close', die);
    detach = () => {
      signal.removeEventListener('abort', abort);
      child.off('message', resolve).off('close', die);
    };
    // A send fails only where the process has died, which `close` reports.
    if (child.connected) child.send({ value }, ignore);
  }).finally(() => detach());
}

function died(status: number | null, killedBy: string | null): CallFailure {
  const how = killedBy ? `was killed by ${killedBy}` : `ended with status ${status}`;
  const message = `The model's process ${how}. If memory ran out, lower concurrency or choose a smaller model.`;
  return new CallFailure('transient', 'killed', message);
}

function ignore(): void {}
