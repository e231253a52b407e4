import { sumBy } from 'es-toolkit/math/sumBy';
import { InputError } from '../../errors.js';
import type { OpenContext } from '../../runtime/call.js';
import { CallFailure } from '../../runtime/failure.js';
import { installedTransformers } from '../../runtime/models/transformers.js';
import type { FreezeEstimate, MeasuredCut } from '../provider.js';
import type { LocalModel } from './model.js';
import { type LocalRecogniser, openRecogniser } from './recogniser.js';
import { locateModel } from './weights.js';

/** How far into the audio each timed window lies. Tasks differ in how much is said. */
const SAMPLED_SHARES = [0.5, 0.17, 0.83];
/** A slow model is timed on one window alone. */
const ENOUGH_SECONDS = 10;
/** A window ends in a pause, so on average it is a little short. */
const WINDOW_FILL = 0.9;

/** Times one process on up to three windows, and scales that to all the cuts and all the processes. */
export async function estimateFreeze(
  model: LocalModel,
  cuts: readonly MeasuredCut[],
  context: OpenContext,
): Promise<FreezeEstimate> {
  try {
    const { absent, problem } = await locateModel(model, context);
    if (problem) throw new InputError(problem);
    if (absent.length > 0 || !installedTransformers()) {
      return { seconds: null, reason: 'It is not on this machine yet. Run "earwitness models pull" first.' };
    }
    context.notify('timing the model on a little of the audio.');
    const recogniser = await openRecogniser(model, context);
    return await timeSample(model, recogniser, cuts, context).finally(() => recogniser.close());
  } catch (error) {
    if (error instanceof InputError || error instanceof CallFailure) return { seconds: null, reason: error.message };
    throw error;
  }
}

async function timeSample(
  model: LocalModel,
  recogniser: LocalRecogniser,
  cuts: readonly MeasuredCut[],
  context: OpenContext,
): Promise<FreezeEstimate> {
  const timed = { work: 0, seconds: 0, loadSeconds: 0 };
  const windows = sumBy(cuts, ({ seconds }) => windowsIn(model, seconds));
  for (const share of SAMPLED_SHARES.slice(0, windows)) {
    const sample = windowAt(cuts, share, model.windowSeconds * WINDOW_FILL);
    if (!sample || timed.seconds >= ENOUGH_SECONDS) break;
    const { modelSeconds, resources } = await recogniser.transcribe(sample, context);
    timed.work += workIn(model, sample.seconds);
    timed.seconds += modelSeconds;
    timed.loadSeconds = resources?.loadSeconds ?? 0;
  }
  const processes = Math.min(recogniser.processes, windows);
  const inOneProcess = (sumBy(cuts, ({ seconds }) => workIn(model, seconds)) * timed.seconds) / timed.work;
  return { seconds: timed.loadSeconds + inOneProcess / processes, processes };
}

/** The opening of the cut that lies this far into them all. An opening is the quickest part to decode. */
function windowAt(cuts: readonly MeasuredCut[], share: number, longest: number): MeasuredCut | undefined {
  let ahead = share * sumBy(cuts, ({ seconds }) => seconds);
  const cut = cuts.find(({ seconds }) => (ahead -= seconds) <= 0);
  if (!cut) return undefined;
  const seconds = Math.min(cut.seconds, longest);
  return { ...cut, end: (cut.start ?? 0) + seconds, seconds };
}

function windowsIn({ windowSeconds }: LocalModel, seconds: number): number {
  return 1 + Math.ceil(Math.max(0, seconds - windowSeconds) / (windowSeconds * WINDOW_FILL));
}

/** What the model's time grows with. */
function workIn(model: LocalModel, seconds: number): number {
  return model.padsWindows ? windowsIn(model, seconds) : seconds;
}
