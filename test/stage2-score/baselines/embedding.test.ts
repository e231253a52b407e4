import { afterAll, beforeAll, expect, test } from 'vitest';
import { briefOf } from '../../../src/protocol/brief.js';
import { embeddingScorer } from '../../../src/stage2-score/scorers/embedding.js';
import { makeForm, readyProtocol } from '../../protocol/make.js';
import { ask, context } from './ask.js';

const define = (keys = {}) =>
  embeddingScorer.define(
    embeddingScorer.schema.parse({ provider: 'embedding', model: 'Xenova/all-MiniLM-L6-v2', ...keys }),
  );
let session;
beforeAll(async () => void (session = await define().open(context)));
afterAll(() => session?.close());

test('a synonym counts, a rejected or unrelated word does not, and the model process is measured', async () => {
  const form = makeForm({
    items: [{ target: 'sofa' }, { target: 'bicycle', reject: ['bike'] }, { target: 'kettle' }, { target: 'ladder' }],
  });
  const { said, answer } = await ask(session, form, 'That is a couch. A bike. A kettle. I do not know.');
  expect(said).toEqual(['couch:correct', 'null:incorrect', 'kettle:correct', 'null:incorrect']);
  expect(answer.reply.modelVersion).toMatch(/^sha256:[0-9a-f]{64}$/);
  expect(answer.resources.loadSeconds).toBeGreaterThan(0);
  expect(answer.resources.peakMemoryBytes).toBeGreaterThan(20e6);
});

test('a paraphrase earns a gist unit and not the verbatim one', async () => {
  const { reply } = await ask(
    session,
    readyProtocol('story-recall').forms[0],
    'Someone lent her a bike. The seamen sang to show their thanks.',
  );
  expect(reply.items.filter(({ decision }) => decision === 'correct').map(({ item }) => item)).toEqual([20, 22]);
});

test('a recalled synonym names its target, and a far word is an intrusion', async () => {
  const labels = { correct: { points: 1 }, repetition: { points: 0 }, intrusion: { points: 0 } };
  const form = makeForm({ shape: 'list', labels, items: [{ target: 'lemon' }, { target: 'sofa' }] });
  const { reply } = await ask(session, form, 'couch, train, sofa');
  expect(reply.entries.map(({ target, decision }) => [target, decision])).toEqual([
    [2, 'correct'],
    [null, 'intrusion'],
    [2, 'repetition'],
  ]);
});

test('an empty transcript is uncertain', async () => {
  expect((await ask(session, makeForm(), '')).signs).toBe('??');
});

test('the threshold decides, and is in the identity whether or not it is written', async () => {
  const brief = briefOf(makeForm());
  expect(define().identity(brief)).toEqual(define({ threshold: 0.75, timeoutSeconds: 5 }).identity(brief));
  expect(define({ threshold: 0.99 }).identity(brief)).toMatchObject({ provider: 'embedding', threshold: 0.99 });
  const strict = await define({ threshold: 0.99 }).open(context);
  const { signs } = await ask(strict, makeForm({ items: [{ target: 'sofa' }] }), 'a couch').finally(() =>
    strict.close(),
  );
  expect(signs).toBe('-');
});

test('a model that is neither a folder nor a hub id is a problem at check', async () => {
  expect(await define({ model: './no/such/folder' }).check(context)).toMatchObject([{ code: 'model-missing' }]);
});

test('it takes on gist units, but not a word list too long to embed', () => {
  const gist = makeForm({ items: [{ target: 'She left', group: 'idea' }], baseline: { gist: ['idea'] } });
  const long = makeForm({ shape: 'list', items: undefined, baseline: { words: Array(10_001).fill('cat') } });
  expect(define().cannotJudge(briefOf(gist), gist.labels)).toBeUndefined();
  expect(define().cannotJudge(briefOf(long), long.labels)).toMatch(/over 10000 words/);
});
