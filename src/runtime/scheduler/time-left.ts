import type { CallQueue } from './scheduler.js';

interface LanePace {
  local: boolean;
  left: number;
  done: number;
  /** When its first call could have started. */
  since?: number;
}

/** Guesses a run's remaining time from each lane's own pace: an import takes a millisecond and Whisper a minute. */
export class TimeLeft {
  private readonly lanes: Map<string, LanePace>;
  private readonly started = performance.now();
  private lastLocalCall = this.started;

  constructor(lanes: readonly CallQueue[]) {
    this.lanes = new Map(lanes.map(({ name, local, jobs }) => [name, { local, left: jobs.length, done: 0 }]));
  }

  /** Notes that a call has ended, and returns the seconds left. Infinity until there is a pace to go by. */
  settled(name: string): number {
    const now = performance.now();
    const lane = this.lanes.get(name)!;
    lane.since ??= lane.local ? this.lastLocalCall : this.started;
    if (lane.local) this.lastLocalCall = now;
    lane.done++;
    lane.left--;
    const busy = [...this.lanes.values()].filter(({ left }) => left > 0);
    const paceOf = ({ since, done }: LanePace): number => (since === undefined ? Infinity : (now - since) / done);
    // Local models take turns, and one that has not started is guessed to go as the running one does.
    const local = busy.filter((other) => other.local);
    const localCalls = local.reduce((sum, { left }) => sum + left, 0);
    const inTurn = localCalls && localCalls * Math.min(...local.map(paceOf));
    return Math.max(inTurn, ...busy.filter((other) => !other.local).map((other) => other.left * paceOf(other))) / 1000;
  }
}
