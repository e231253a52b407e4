import { inspectStudy } from '../plan/open-study.js';
import { filtersOf, selects } from '../study/filters.js';
import type { GridOptions, Interaction } from './steps/options.js';
import { systemsCalled, openContext } from './steps/readiness.js';

export interface PullResult {
  models: { name: string; folder: string }[];
}

/** Gets the weights of a study's local models, so that later runs need no network. */
export async function pullModels(
  options: Pick<GridOptions, 'study' | 'asr' | 'scorer'> & Interaction = {},
): Promise<PullResult> {
  const opened = await inspectStudy(options);
  const filters = filtersOf(opened.study, options);
  const asr = [...opened.asr.keys()].filter((name) => selects(filters.asr, name));
  const scorers = [...opened.scorers.keys()].filter((name) => selects(filters.scorer, name));
  const models: PullResult['models'] = [];
  for (const { name, pull } of systemsCalled(opened, { asr, scorers })) {
    if (pull) models.push({ name, folder: await pull(openContext(opened, options)) });
  }
  return { models };
}
