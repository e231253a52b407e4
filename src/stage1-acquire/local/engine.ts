import type { JsonObject } from '../../artifacts/hash.js';
import { answerAsModel } from '../../runtime/models/model-worker.js';
import type { Device } from './settings.js';

/** What every local recogniser's process is told as it starts. */
export interface EngineSetup {
  /** The library's entry, beside which its ONNX Runtime is found. */
  entry: string;
  dir: string;
  device: Device;
  threads: number;
}

export interface WindowRequest {
  samples: Int16Array;
  language?: string;
}

/** One window, in the shape of the library's speech recognition pipeline. Times are seconds into the window. */
export interface WindowOutput {
  text: string;
  chunks: { timestamp: [number | null, number | null]; text: string }[];
}

/** A model, loaded in its own process. */
export interface Engine {
  /** For the record: the versions, and anything that is not done the library's way. */
  description: JsonObject;
  transcribe(request: WindowRequest): Promise<WindowOutput>;
}

export interface WindowReply {
  output: WindowOutput;
  engine: JsonObject;
  /** The time that the model took. */
  seconds: number;
}

/** The body of a local recogniser's worker script. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it names what the other process sends
export function serveEngine<Setup extends EngineSetup>(load: (setup: Setup) => Promise<Engine>): void {
  answerAsModel<Setup, WindowRequest, WindowReply>(async (setup) => {
    const engine = await load(setup);
    return async (request) => {
      const began = performance.now();
      const output = await engine.transcribe(request);
      return { output, engine: engine.description, seconds: (performance.now() - began) / 1000 };
    };
  });
}

/** From -1 to 1, as the library takes them. */
export function floatSamples(samples: Int16Array): Float32Array {
  return new Float32Array(samples).map((sample) => sample / 32_768);
}
