import pLimit, { type LimitFunction } from 'p-limit';
import type { Resources } from '../../runtime/attempt.js';
import { CallFailure } from '../../runtime/failure.js';
import { ModelProcess } from '../../runtime/models/model-process.js';
import type { EngineSetup, WindowReply, WindowRequest } from './engine.js';

const WINDOW_DEADLINE_MINUTES = 20;

type EngineProcess = ModelProcess<EngineSetup, WindowRequest, WindowReply>;

/** A model's processes. They take windows from any recording, so that one long recording uses them all. */
export class EnginePool {
  private readonly idle: EngineProcess[] = [];
  private readonly started: EngineProcess[] = [];
  private readonly limit: LimitFunction;

  constructor(
    readonly size: number,
    private readonly worker: string,
    private readonly setup: EngineSetup,
  ) {
    this.limit = pLimit(size);
  }

  transcribe(request: WindowRequest, signal: AbortSignal): Promise<WindowReply & { resources: Resources }> {
    return this.limit(async () => {
      signal.throwIfAborted();
      const engine = this.idle.pop() ?? this.start();
      const stalled = new AbortController();
      const message = `The model took over ${WINDOW_DEADLINE_MINUTES} minutes on one window of audio, and was stopped.`;
      const stall = (): void => stalled.abort(new CallFailure('transient', 'timeout', message));
      const timer = setTimeout(stall, WINDOW_DEADLINE_MINUTES * 60_000);
      try {
        const reply = await engine.request(request, AbortSignal.any([signal, stalled.signal]));
        return { ...reply, resources: engine.resources };
      } finally {
        clearTimeout(timer);
        this.idle.push(engine);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.started.map((engine) => engine.close()));
  }

  private start(): EngineProcess {
    const engine: EngineProcess = new ModelProcess(this.worker, this.setup);
    this.started.push(engine);
    return engine;
  }
}
