import { freeze } from '../../src/workflows/freeze.js';
import { score } from '../../src/workflows/score.js';
import { workbookOf } from '../evaluation/run-grid.js';
import { markReader } from './mark-reader.js';
import { makeStudy } from './study.js';

// The reference is 1 1 1 throughout. Under 0.8, the test set has 2 of 6 items flagged and 1 of the other 4 wrong.
const MARKS = { DEV1: '1@1 1@1 1@1', DEV2: '1@1 0@0.5 1@1', TEST1: '1@1 0@0.9 1@0.6', TEST2: '1@1 ? 1@1' };

/** Four participants in two splits, of whom the development split has been scored. It is not locked yet. */
export async function pilotStudy(keys = {}) {
  const model = await markReader();
  const ids = Object.keys(MARKS);
  const study = makeStudy({
    transcripts: MARKS,
    study: {
      scorers: { model: model.scorer(), lexical: { provider: 'lexical' } },
      use: { asr: 'verbatim', scorer: 'model', reviewBelow: 0.8 },
      subgroups: [],
      ...keys,
    },
    files: {
      'cohort.csv': ['participant,task,audio,split', ...ids.map((id) => `${id},naming,,${id.slice(0, -1)}`)].join('\n'),
      ...workbookOf(...ids.map((id) => `${id},1,1,1`)),
    },
  });
  const at = { study: study.dir };
  await freeze(at);
  await score({ ...at, where: ['split=DEV'] });
  const prompt = study.read('prompts/default.md');
  return {
    ...study,
    model,
    at,
    editPrompt: () => study.write('prompts/default.md', `Be generous.\n${prompt}`),
    restorePrompt: () => study.write('prompts/default.md', prompt),
  };
}
