import { beforeAll, expect, test } from 'vitest';
import { ReviewLog } from '../../../src/evaluation/rulings/log.js';
import { evaluate } from '../../../src/workflows/evaluate.js';
import { chatServer, transcriptOf } from '../../support/chat-server.js';
import { makeStudy, NAMING } from '../../support/study.js';
import { evaluateStudy, runGrid } from '../run-grid.js';

const LIST = {
  format: 1,
  shape: 'list',
  guidance: 'List the words.',
  labels: NAMING.labels,
  baseline: { miss: 'incorrect' },
};
const TASKS = ['animals', 'recall', 'naming'];

/** What was said, and what the recogniser made of it. The scorer never counts a violin or a newt, and counts a fern as an animal. */
const SAID = {
  animals: ['dog, polar bear, newt, fern, hen', 'dogs, polar bear, newt, fern, ant'],
  recall: ['kettle, violin', 'ladder, violin'],
  naming: ['kettle, ladder, violin', 'cattle, ladder, violin'],
};

function replyTo(request) {
  const words = transcriptOf(request).trim().split(', ');
  const judged = (word) => ({
    heard: word,
    reason: null,
    decision: /violin|newt|cattle/.test(word) ? 'incorrect' : 'correct',
    confidence: null,
  });
  const prompt = request.json.messages[0].content;
  if (prompt.includes('Picture naming'))
    return JSON.stringify({ items: words.map((word, place) => ({ item: place + 1, ...judged(word) })) });
  const targetOf = (word) =>
    prompt.includes('Word recall') ? { target: ['kettle', 'ladder', 'violin'].indexOf(word) + 1 } : {};
  return JSON.stringify({ entries: words.map((word) => ({ ...judged(word), ...targetOf(word) })), outcome: 'listed' });
}

let study, found;
beforeAll(async () => {
  const chat = await chatServer(replyTo);
  const imported = (folder) => ({ provider: 'import', format: 'text', files: `${folder}/{participant}-{task}.txt` });
  const source = (task, keys) => ({ file: `${task}.csv`, task, participant: 'ID', ...keys });
  const transcripts = ['P1', 'P2'].flatMap((id) =>
    TASKS.flatMap((task) => ['human', 'machine'].map((asr, place) => [`${asr}/${id}-${task}.txt`, SAID[task][place]])),
  );
  study = makeStudy({
    study: {
      tasks: Object.fromEntries(TASKS.map((task) => [task, `protocols/${task}.yaml`])),
      asr: { machine: imported('machine'), human: { ...imported('human'), human: true } },
      scorers: { model: chat.scorer() },
      subgroups: ['site'],
    },
    files: {
      ...Object.fromEntries(transcripts),
      'cohort.csv': `participant,task,audio,site\n${TASKS.map((task) => `P1,${task},,York\nP2,${task},,Hull\n`).join('')}`,
      'protocols/animals.yaml': { ...LIST, name: 'Animals' },
      'protocols/recall.yaml': { ...LIST, name: 'Word recall', items: NAMING.items },
      'references.yaml': {
        sources: [
          source('animals', { totals: 'Total', response: 'Words' }),
          source('recall', { items: 'Item {n}' }),
          source('naming', { totals: 'Total' }),
        ],
      },
      'animals.csv': 'ID,Total,Words\nP1,4,"dog, polar bear, newt, (fern), hen"\nP2,4,\n',
      'recall.csv': 'ID,Item 1,Item 2,Item 3\nP1,1,0,1\nP2,1,0,1\n',
      'naming.csv': 'ID,Total\nP1,3\nP2,3\n',
    },
  });
  found = await runGrid(study);
});

const wordsOf = (task, participant, asr = 'machine') =>
  study
    .table('words')
    .filter((row) => row.task === task && row.participant === participant && row.asr === asr)
    .map(({ word, change, points, against }) => `${word} ${change} ${points} ${against}`);

test('a recall list’s targets are lost, added or misjudged by their labels', () => {
  expect(wordsOf('recall', 'P1')).toEqual([
    'kettle lost -1 reference',
    'ladder added 1 reference',
    'violin misjudged -1 reference',
  ]);
  expect(
    ['lost', 'added', 'misjudged'].map((change) => found.value(`words.${change}`, { task: 'recall', asr: 'machine' })),
  ).toEqual([2, 2, 2]);
});

test('errors that cancel in a fluency total are each listed, against the words that the clinician wrote down', () => {
  expect(found.value('agreementAll', { task: 'animals', asr: 'machine', score: '' })).toBe(1);
  expect(wordsOf('animals', 'P1')).toEqual([
    'newt misjudged -1 written',
    'hen lost -1 written',
    'fern misjudged 1 written',
    'ant added 1 written',
  ]);
  expect(wordsOf('animals', 'P1', 'human')).toEqual(['newt misjudged -1 written', 'fern misjudged 1 written']);
});

test('with totals alone, words are set against the same scorer on the human transcript', () => {
  expect(wordsOf('animals', 'P2')).toEqual(['hen lost -1 human', 'ant added 1 human']);
  expect(wordsOf('naming', 'P2')).toEqual(['kettle lost -1 human']);
  expect(found.figure('words.lost', { task: 'naming', asr: 'human' })).toMatchObject({
    value: '',
    note: 'nothing says which words should have counted',
  });
});

test('the split and the subgroup contrasts reach --json and contrasts.csv', () => {
  const [cell] = found.summary.tasks.find(({ task }) => task === 'recall').cells;
  expect(cell.split).toMatchObject({
    human: 'human',
    scorer: { numerator: 2 },
    recogniser: { numerator: 4, denominator: 6 },
  });
  expect(found.contrasts.find(({ family }) => family === 'subgroup')).toMatchObject({
    contrast: 'machine|model|text:site=Hull-site=York',
    coverageDelta: '0',
  });
});

test('a copy for sharing keeps the rows without their words, and compares no small subgroups', async () => {
  const { contrasts } = await evaluate({ study: study.dir, share: true });
  const shared = study.table('words', 'reports/share');
  expect(shared.map(({ word }) => word)).toEqual(study.table('words').map(() => ''));
  expect(contrasts.filter(({ family }) => family === 'subgroup')).toEqual([]);
});

test('a reviewer’s words are used, and a ruling stands beside the label and leaves the reference as it is', async () => {
  const rule = (id, participant, task, item, score, said) =>
    new ReviewLog(study.dir).append({
      ...{
        type: 'ruling',
        id: id.repeat(24),
        recording: { participant, task, visit: '', take: 1 },
        item,
        mode: 'open',
      },
      ...{ reviewer: 'R', at: '2026-01-01T00:00:00.000Z', score, said, note: '', causes: [] },
    });
  await rule('a', 'P2', 'animals', null, 4, 'dog; polar bear; newt; hen');
  await rule('b', 'P2', 'recall', 3, 'incorrect', '');
  const { items, fraction } = await evaluateStudy(study);
  expect(wordsOf('animals', 'P2')).toEqual(wordsOf('animals', 'P1'));
  const ruled = items.find(({ task, ruling }) => task === 'recall' && ruling !== '');
  expect(ruled).toMatchObject({ participant: 'P2', item: '3', reference: '1', ruling: '0', attribution: 'scorer' });
  expect(fraction('ruledForScorer', { task: 'recall', asr: 'machine' })).toBe('1/1');
});
