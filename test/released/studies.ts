import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startAsrServer } from '../support/asr-servers.js';
import { chatServer, completion, transcriptOf } from '../support/chat-server.js';
import { makeStudy, NAMING, ROOT, TARGETS } from '../support/study.js';

/** Enough for intervals, after one has withdrawn. */
const PARTICIPANTS = Array.from({ length: 12 }, (_, index) => `P${index + 1}`);
const imported = (folder) => ({ provider: 'import', format: 'vtt', files: `${folder}/{participant}-{task}.vtt` });

const DETAILED_NAMING = {
  ...NAMING,
  facets: { manner: { values: { prompt: 'Said at once.', slow: 'Said after a pause.' } } },
  items: [
    {
      target: 'kettle',
      accept: ['teakettle'],
      reject: ['pot'],
      stimulus: 'What is this?',
      note: 'It is electric.',
      practice: true,
    },
    { target: 'ladder' },
    { target: 'violin' },
  ],
};

const RECALL = {
  ...NAMING,
  name: 'Recall',
  shape: 'list',
  guidance: 'List each word that the participant recalls.',
  labels: { ...NAMING.labels, repetition: { points: 0, meaning: 'Said before.' } },
};

/** Two raters, a missing code, a total that its items do not give, and someone who is not in the cohort. */
const NAMING_SCORES = `ID,Rater,Item 1,Item 2,Item 3,Total,Said 3,Note 3
P1,A,correct,correct,incorrect,1,fiddle,Said softly.
P1,B,correct,correct,correct,2,violin,Clear.
P2,A,correct,incorrect,correct,2,,
P2,B,correct,incorrect,NA,,,
P3,A,correct,correct,correct,2,,
P4,A,correct,NA,incorrect,,,
P5,A,correct,incorrect,incorrect,0,,
${['P6', 'P7', 'P8', 'P9', 'P10', 'P11', 'P99'].map((id) => `${id},A,correct,correct,correct,2,,`).join('\n')}
`;

const REFERENCES = {
  primary: 'A',
  sources: [
    {
      file: 'naming.csv',
      task: 'naming',
      participant: 'ID',
      rater: 'Rater',
      items: 'Item {n}',
      numbering: 'all',
      totals: 'Total',
      response: 'Said {n}',
      note: 'Note {n}',
      values: { correct: 'correct', incorrect: 'incorrect' },
      missing: { NA: 'not given' },
    },
    { file: 'recall.csv', task: 'recall', participant: 'ID', rater: 'Rater', totals: 'Total', note: 'Notes' },
  ],
  tasks: { naming: { cutoff: 1, margin: 0.1 }, recall: { cutoff: 2 } },
};

/**
 * Two tasks, two imports, a language model and the lexical scorer, with repeats, subgroups, an excluded row and a
 * transcript that is absent. The cohort's `include` column is there to draw a warning.
 */
export async function gridStudy() {
  const chat = await chatServer(answer);
  const rowOf = (task) => (id, index) => `${id},${task},,${index % 2 ? 'north' : 'south'},yes,`;
  const recalled = ['P1', 'P2'];
  const transcripts = [
    ...PARTICIPANTS.map((id, index) => [`typed/${id}-naming.vtt`, captions(...TARGETS, `number ${index + 1}`)]),
    ...PARTICIPANTS.slice(0, -1).map((id, index) => [
      `machine/${id}-naming.vtt`,
      captions('kettle', 'latter', 'violin', `number ${index + 1}`),
    ]),
    ...recalled.flatMap((id) => ['typed', 'machine'].map((asr) => [`${asr}/${id}-recall.vtt`, captions(...TARGETS)])),
  ];
  return makeStudy({
    transcripts: {},
    study: {
      title: 'Pilot',
      notice: 'Synthetic data, made for a test.',
      tasks: { naming: 'protocols/naming.yaml', recall: 'protocols/recall.yaml' },
      asr: { machine: imported('machine'), typed: { ...imported('typed'), human: true } },
      scorers: {
        model: chat.scorer({ logprobs: true, retries: 0, price: { input: 1, output: 2 } }),
        lexical: { provider: 'lexical' },
      },
      conditions: { native: { view: 'native' } },
      repeats: 2,
      validInput: { where: { site: ['south'] }, reviewThreshold: 0.9 },
    },
    files: {
      'cohort.csv': [
        'participant,task,audio,site,include,exclude',
        ...PARTICIPANTS.map(rowOf('naming')),
        ...recalled.map(rowOf('recall')),
        'P13,naming,,north,yes,The recorder was off.\n',
      ].join('\n'),
      'protocols/naming.yaml': DETAILED_NAMING,
      'protocols/recall.yaml': RECALL,
      'references.yaml': REFERENCES,
      'naming.csv': NAMING_SCORES,
      'recall.csv': 'ID,Rater,Total,Notes\nP1,A,2,Tired.\nP1,B,3,Alert.\nP2,A,1,\n',
      ...Object.fromEntries(transcripts),
    },
  });
}

/**
 * Calls every answer correct. For P3 to P6 it gives an invalid reply, a final refusal, a failure and a refusal in
 * words. A probe that adds a hesitation gets the invalid reply too.
 */
function answer(request) {
  const said = transcriptOf(request);
  if (/number 3|\bum\b/i.test(said)) return 'All three are right.';
  if (said.includes('number 4')) return { status: 400, body: { error: { code: 'content_filter' } } };
  if (said.includes('number 5')) return { status: 400, body: { error: { code: 'unsupported_value' } } };
  if (said.includes('number 6')) return completion(null, { message: { refusal: 'No.' }, usage: { prompt_tokens: 1 } });
  const judged = (heard) => ({ heard, reason: 'Said it.', decision: 'correct', confidence: 0.95 });
  const items = TARGETS.map((target, index) => ({ item: index + 1, ...judged(target), manner: 'prompt' }));
  const entries = TARGETS.map((target, index) => ({ ...judged(target), target: index + 1 }));
  const content = JSON.stringify(said.includes('number') ? { items } : { entries, outcome: 'listed' });
  const tokens = content.split(/(?=correct)/).map((token) => ({ token, logprob: -0.1 }));
  return completion(content, { choice: { logprobs: { content: tokens } } });
}

/**
 * Three cuts of real audio for a hosted recogniser, which transcribes one at its second attempt, refuses the next for
 * good, and then refuses the key. The model's key is refused too.
 */
export async function audioStudy() {
  const { baseUrl } = await startAsrServer('deepgram', { faults: [429, undefined, 413, 401] });
  const chat = await chatServer(() => ({ status: 401 }));
  const ids = PARTICIPANTS.slice(0, 3);
  const rows = ids.map((id, index) => `${id},naming,a.opus,${index + 1},${index + 3},1,en,Monday\n`);
  return makeStudy({
    transcripts: {},
    study: {
      tasks: { naming: 'protocols/naming.yaml', again: 'protocols/naming.yaml' },
      asr: { hosted: { provider: 'deepgram', model: 'nova-3', baseUrl, concurrency: 1, pricePerMinute: 1 } },
      scorers: { lexical: { provider: 'lexical' }, model: chat.scorer() },
    },
    files: {
      'cohort.csv': `participant,task,audio,start,end,channel,language,day\n${rows.join('')}`,
      'a.opus': readFileSync(join(ROOT, 'demo/study/audio/P01.opus')),
      'protocols/naming.yaml': { ...NAMING, context: ['day'], baseline: { match: 'words' } },
      'naming.csv': `ID,Item 1,Item 2,Item 3\n${ids.map((id) => `${id},0,0,1\n`).join('')}`,
      'references.yaml': { sources: [{ file: 'naming.csv', task: 'naming', participant: 'ID', items: 'Item {n}' }] },
    },
  });
}

function captions(...answers) {
  const cues = answers.map((text, index) => `00:0${2 * index}.000 --> 00:0${2 * index + 1}.000\n<v PAR>A ${text}.\n`);
  return `WEBVTT\n\n${cues.join('\n')}`;
}
