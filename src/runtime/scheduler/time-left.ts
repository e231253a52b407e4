import type { CallQueue } from './queue.js';

interface QueuePace {
  local: boolean;
  left: number;
  done: number;
  /** When its first call could have started. */
  since?: number;
}

/** Guesses a run's remaining time from each queue's own pace: an import takes a millisecond and Whisper a minute. */
export class TimeLeft {
  private readonly queues: Map<string, QueuePace>;
  private readonly started = performance.now();
  private lastLocalCall = this.started;

  constructor(queues: readonly CallQueue[]) {
    this.queues = new Map(queues.map(({ name, local, jobs }) => [name, { local, left: jobs.length, done: 0 }]));
  }

  /** Notes that a call has ended, and returns the seconds left. Infinity until there is a pace to go by. */
  settled(name: string): number {
    const now = performance.now();
    const queue = this.queues.get(name)!;
    queue.since ??= queue.local ? this.lastLocalCall : this.started;
    if (queue.local) this.lastLocalCall = now;
    queue.done++;
    queue.left--;
    const busy = [...this.queues.values()].filter(({ left }) => left > 0);
    const paceOf = ({ since, done }: QueuePace): number => (since === undefined ? Infinity : (now - since) / done);
    // Local models take turns, and one that has not started is guessed to go as the running one does.
    const local = busy.filter((other) => other.local);
    const localCalls = local.reduce((sum, { left }) => sum + left, 0);
    const inTurn = localCalls && localCalls * Math.min(...local.map(paceOf));
    return Math.max(inTurn, ...busy.filter((other) => !other.local).map((other) => other.left * paceOf(other))) / 1000;
  }
}
