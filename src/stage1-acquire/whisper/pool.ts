import pLimit, { type LimitFunction } from 'p-limit';
import type { Resources } from '../../runtime/attempt.js';
import { CallFailure } from '../../runtime/failure.js';
import { ModelProcess } from '../../runtime/models/model-process.js';
import { packagePath } from '../../runtime/package.js';
import type { WindowReply, WindowRequest } from './engine.js';
import type { WhisperSetup } from './graphs.js';

const WINDOW_DEADLINE_MINUTES = 20;

/** Whisper processes that take windows from any recording, so that one long recording uses them all. */
export class WhisperPool {
  private readonly workers: ModelProcess<WhisperSetup, WindowRequest, WindowReply>[];
  private readonly idle: typeof this.workers;
  private readonly limit: LimitFunction;

  constructor(
    readonly size: number,
    setup: WhisperSetup,
  ) {
    const script = packagePath('dist', 'stage1-acquire', 'whisper', 'worker.js');
    this.workers = Array.from({ length: size }, () => new ModelProcess(script, setup));
    // The last to finish is the next to work, so a process starts only when the others are busy.
    this.idle = [...this.workers];
    this.limit = pLimit(size);
  }

  transcribe(request: WindowRequest, signal: AbortSignal): Promise<WindowReply & { resources: Resources }> {
    return this.limit(async () => {
      signal.throwIfAborted();
      const worker = this.idle.pop()!;
      const stalled = new AbortController();
      const message = `Whisper took over ${WINDOW_DEADLINE_MINUTES} minutes on 30 s of audio, and was stopped.`;
      const stall = (): void => stalled.abort(new CallFailure('transient', 'timeout', message));
      const timer = setTimeout(stall, WINDOW_DEADLINE_MINUTES * 60_000);
      try {
        const reply = await worker.request(request, AbortSignal.any([signal, stalled.signal]));
        return { ...reply, resources: worker.resources };
      } finally {
        clearTimeout(timer);
        this.idle.push(worker);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }
}
