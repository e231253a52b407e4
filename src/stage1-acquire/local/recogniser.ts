import { InputError, type ProblemInput } from '../../errors.js';
import type { OpenContext } from '../../runtime/call.js';
import { findTransformers } from '../../runtime/models/transformers.js';
import { availableCores } from '../../runtime/scheduler/limits.js';
import { availableMemory } from '../../runtime/scheduler/memory-limit.js';
import type { AudioInput, Recogniser, Transcription } from '../provider.js';
import type { LocalModel } from './model.js';
import { EnginePool } from './pool.js';
import { deviceProblem } from './settings.js';
import { transcribeCut } from './transcribe.js';
import { weightsOf } from './weights.js';

export interface LocalRecogniser extends Recogniser {
  processes: number;
  transcribe(audio: AudioInput, context: { signal: AbortSignal }): Promise<Transcription & { modelSeconds: number }>;
}

export async function openRecogniser(model: LocalModel, context: OpenContext): Promise<LocalRecogniser> {
  const { settings, precision, windowSeconds } = model;
  const { device = 'cpu' } = settings;
  refuseIf(deviceProblem(device));
  const { dir, version, bytes } = await weightsOf(model, context);
  const languageProblem = await model.inspect(dir);
  const entry = await findTransformers(context);
  const processes = settings.concurrency ?? (device === 'cpu' ? processesThatFit(bytes, settings.threads) : 1);
  const threads = settings.threads ?? Math.max(1, Math.floor(availableCores() / processes));
  const pool = new EnginePool(processes, model.worker, { ...model.setup, entry, dir, device, threads });
  return {
    processes,
    async transcribe(audio, { signal }) {
      const language = audio.language ?? settings.language;
      refuseIf(languageProblem(language));
      const { windows, engine, ...heard } = await transcribeCut(pool, { ...audio, language }, windowSeconds, signal);
      return {
        ...heard,
        bytes: Buffer.from(`${JSON.stringify(model.artifactOf(windows))}\n`),
        modelVersion: version,
        engine: { ...engine, device, precision, processes, threads },
      };
    },
    close: () => pool.close(),
  };
}

function refuseIf(problem: ProblemInput | undefined): void {
  if (problem) throw new InputError(problem);
}

/** A process takes about three times its weights and 400 MiB more. Together they may have half of the memory. */
function processesThatFit(weightBytes: number, threads = 1): number {
  const fit = availableMemory() / 2 / (3 * weightBytes + 400 * 2 ** 20);
  return Math.max(1, Math.floor(Math.min(fit, availableCores() / threads)));
}
