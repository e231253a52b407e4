import { inspectStudy, selected } from '../plan/open-study.js';
import { filtersOf } from '../study/filters.js';
import { type ErasureWarnings, warningsOf } from './steps/erasures.js';
import type { GridOptions, Interaction } from './steps/options.js';
import { openContext, systemsCalled } from './steps/readiness.js';

export interface PullResult extends ErasureWarnings {
  models: { name: string; folder: string }[];
}

/** Gets the weights of a study's local models, so that later runs need no network. */
export async function pullModels(
  options: Pick<GridOptions, 'study' | 'asr' | 'scorer'> & Interaction = {},
): Promise<PullResult> {
  const opened = await inspectStudy(options);
  const filters = filtersOf(opened.study, options);
  const asr = selected(opened.asr, filters.asr);
  const scorers = selected(opened.scorers, filters.scorer);
  const models: PullResult['models'] = [];
  for (const { name, pull } of systemsCalled(opened, { asr, scorers })) {
    if (pull) models.push({ name, folder: await pull(openContext(opened, options)) });
  }
  return { models, ...warningsOf(opened) };
}
