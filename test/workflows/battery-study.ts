import { makeStudy, NAMING, VERBATIM } from '../support/study.js';

const RECALL = {
  ...{ format: 1, name: 'Recall', shape: 'list' },
  labels: { correct: { points: 1, meaning: 'On the list.' }, intrusion: { points: 0, meaning: 'Not on it.' } },
  items: ['meadow', 'button', 'lemon', 'captain'].map((target) => ({ target })),
};

export const SCREEN = {
  total: { linear: { of: { 'naming.total': 1, 'recall.total': 1, 'cohort.drawing': 1, bonus: 1 }, max: 9 } },
  bonus: { bands: { of: 'cohort.education', from: JSON.parse('[[0, 1], [13, 0]]') } },
  rate: { ratio: { of: 'recall.total', to: 'recall.minutes' } },
};

const COHORT = `participant,visit,task,audio,start,end,education,drawing,site,exclude
MRN-1,v1,naming,,,,10,,Leeds,
MRN-1,v1,recall,,30,60,,2,Leeds,
MRN-1,v2,naming,,,,10,1,Leeds,
MRN-1,v2,recall,,0,120,10.0,NA,Leeds,
MRN-2,v1,naming,,,,16,2,York,
MRN-3,v1,naming,,,,,,York,
MRN-3,v1,recall,,,,12,0,York,The battery ran out
MRN-4,v1,naming,,,,,1,York,
MRN-4,v1,recall,,,,,1,York,
`;

const SAID = {
  'MRN-1-v1': { naming: 'kettle ladder violin', recall: 'meadow button lemon captain' },
  'MRN-1-v2': { naming: 'kettle ladder', recall: 'lemon' },
  'MRN-2-v1': { naming: 'kettle' },
  'MRN-3-v1': { naming: 'kettle violin' },
  'MRN-4-v1': { naming: 'ladder', recall: 'meadow lemon' },
};

const source = (task, keys) => ({ file: `${task}.csv`, task, participant: 'ID', visit: 'Visit', rater: 'By', ...keys });
export const ITEM_SOURCES = ['naming', 'recall'].map((task) => source(task, { items: 'Item {n}' }));
export const SCREEN_SOURCE = source('screen', { totals: 'Score' });

/**
 * Five visits of four people. The second did no recall, the third's is excluded, and the fourth has no education and
 * no cut. The clinician gives the first person's second visit one more picture than the transcript does.
 */
export function batteryStudy({ study = {}, files = {} } = {}) {
  const transcripts = Object.entries(SAID).flatMap(([visit, tasks]) =>
    Object.entries(tasks).map(([task, text]) => [`said/${visit}-${task}.txt`, text]),
  );
  return makeStudy({
    transcripts: {},
    study: {
      tasks: { naming: 'protocols/naming.yaml', recall: 'protocols/recall.yaml' },
      asr: { verbatim: { ...VERBATIM, files: 'said/{participant}-{visit}-{task}.txt' } },
      batteries: { screen: { scores: SCREEN } },
      ...study,
    },
    files: {
      'protocols/naming.yaml': NAMING,
      'protocols/recall.yaml': RECALL,
      'cohort.csv': COHORT,
      ...Object.fromEntries(transcripts),
      'references.yaml': { primary: 'A', sources: ITEM_SOURCES, tasks: { screen: { cutoff: 5 } } },
      'naming.csv': `ID,Visit,By,Item 1,Item 2,Item 3
MRN-1,v1,A,1,1,1\nMRN-1,v2,A,1,1,1\nMRN-1,v2,B,1,1,0\nMRN-2,v1,A,1,0,0\nMRN-3,v1,A,1,0,1\nMRN-4,v1,A,0,1,0`,
      'recall.csv': `ID,Visit,By,Item 1,Item 2,Item 3,Item 4
MRN-1,v1,A,1,1,1,1\nMRN-1,v2,A,0,0,1,0\nMRN-1,v2,B,0,0,1,0\nMRN-4,v1,A,1,0,1,0`,
      ...files,
    },
  });
}

/** One score's ranges in totals.csv, visit by visit, as `lower..upper`, or one number where they are equal. */
export function rangesIn(study, score, { ends = ['lower', 'upper'], folder = 'reports', ...where } = {}) {
  const wanted = Object.entries({ task: 'screen', score, ...where });
  const rows = study.table('totals', folder).filter((row) => wanted.every(([column, value]) => row[column] === value));
  return rows.map((row) => [...new Set(ends.map((end) => row[end]))].join('..'));
}
