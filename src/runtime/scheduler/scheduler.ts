import { setMaxListeners } from 'node:events';
import type { CallQueue, QueueReport, ScheduleOptions } from './queue.js';
import { QueueRun } from './queue-run.js';

/**
 * Runs the calls of both stages. Hosted systems run side by side, each at its own pace; local models run one at a
 * time. A system that stops leaves the others running. An error of the machine, such as a full disk, stops them all.
 */
export async function runQueues(queues: CallQueue[], options: ScheduleOptions): Promise<QueueReport[]> {
  const broken = new AbortController();
  const signal = AbortSignal.any([options.signal, broken.signal]);
  setMaxListeners(0, signal);
  let localTurn: Promise<unknown> = Promise.resolve();
  const reports = await Promise.all(
    queues.map((queue) => {
      const run = (): Promise<QueueReport> =>
        new QueueRun(queue, { ...options, signal }, (error) => broken.abort(error)).run();
      if (!queue.local) return run();
      const report = localTurn.then(run);
      localTurn = report;
      return report;
    }),
  );
  broken.signal.throwIfAborted();
  return reports;
}
