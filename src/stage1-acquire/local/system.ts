import { uniq } from 'es-toolkit/array/uniq';
import { collectProblems, InputError, type Problem } from '../../errors.js';
import type { OpenContext } from '../../runtime/call.js';
import { findTransformers } from '../../runtime/models/transformers.js';
import { availableCores, limitsOf } from '../../runtime/scheduler/limits.js';
import type { RecognisingSystem } from '../provider.js';
import type { LocalModel } from './model.js';
import { deviceProblem } from './settings.js';
import { locateModel, weightsOf } from './weights.js';

/** The parts of an ASR system that are the same for every model that runs in our own processes. */
export function localSystem(model: LocalModel): Omit<RecognisingSystem, 'identity' | 'format' | 'views'> {
  return {
    kind: 'recogniser',
    human: false,
    local: true,
    limits: limitsOf(model.settings, { concurrency: availableCores(), timeoutSeconds: 86_400, retries: 2 }),
    check: (context, languages) => check(model, context, languages),
    pull: async (context) => {
      await findTransformers(context);
      return (await weightsOf(model, context)).dir;
    },
    open: async (context) => (await import('./recogniser.js')).openRecogniser(model, context),
    estimate: async (cuts, context) => (await import('./estimate.js')).estimateFreeze(model, cuts, context),
  };
}

/** It downloads nothing, so the languages of a model that is not here yet are checked when it is opened. */
async function check(model: LocalModel, context: OpenContext, languages: readonly string[]): Promise<Problem[]> {
  const { device = 'cpu', language } = model.settings;
  const problems: Problem[] = [];
  // A study is often checked on one machine and frozen on another.
  const lackingDevice = deviceProblem(device);
  if (lackingDevice) problems.push({ ...lackingDevice, severity: 'warning' });
  await collectProblems(problems, async () => {
    const { dir, absent, problem } = await locateModel(model, context);
    if (problem) throw new InputError(problem);
    if (absent.some((file) => file.endsWith('.json'))) return;
    const languageProblem = await model.inspect(dir);
    const spoken = language || languages.length === 0 ? uniq([language, ...languages]) : languages;
    const found = spoken.flatMap((each) => languageProblem(each) ?? []);
    if (found.length > 0) throw new InputError(found);
  });
  return problems;
}
