import { InputError } from '../../errors.js';
import type { OpenContext } from '../../runtime/call.js';
import { getWeights, locateWeights, type Weights, type WeightsLocation } from '../../runtime/models/weights.js';
import type { LocalModel } from './model.js';

const CONFIG = ['config.json'];

/** Gets a model's files. Its `config.json` comes first, since it says which others there are. */
export async function weightsOf(model: LocalModel, context: OpenContext): Promise<Weights> {
  const { problem } = await locateModel(model, context);
  if (problem) throw new InputError(problem);
  const { dir } = await getWeights(model.settings.model, CONFIG, context);
  return getWeights(model.settings.model, await model.files(dir), context);
}

/** Where a model's files are or will be, found with no network. */
export async function locateModel(model: LocalModel, context: OpenContext): Promise<WeightsLocation> {
  const { dir, absent } = locateWeights(model.settings.model, CONFIG, context.dir);
  return locateWeights(model.settings.model, await model.files(absent.length > 0 ? undefined : dir), context.dir);
}
