import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { proposeCuts } from '../../src/review/service/propose-cuts.js';
import { readProtocol } from '../../src/study/protocol-file.js';
import { ROOT } from '../support/study.js';
import { template } from './reviewed-study.js';

const said = (...lines) => lines.map(([start, end, text]) => ({ start, end, text }));
const ready = (task, file = task) => ({ task, openings: [parse(String(template(`${file}.yaml`))).opening].flat() });
const [NAMING, FLUENCY] = [ready('naming'), ready('category-fluency')];

test('a task runs from its misheard instruction to the next one, whatever the order of the study', () => {
  const passages = said(
    [0, 4, 'Good morning, how was the journey?'],
    [10, 15, 'Right, now name as many animal as he can in a minute.'],
    [16, 18, 'Dog, cat.'],
    [70, 71, 'Stop.'],
    [73, 76, 'Tell me the names of each pictures.'],
    [77, 78, 'A chair.'],
    [79, 82, 'Just tell me the name of each picture.'],
    [83, 84, 'A window.'],
    [200, 204, 'Would you like some tea?'],
  );
  expect(proposeCuts(passages, [NAMING, FLUENCY, ready('story-recall')])).toEqual([
    { task: 'category-fluency', start: 9.5, end: 72.5 },
    { task: 'naming', start: 72.5, end: 89 },
  ]);
});

test("instructions that differ by a word go to their own tasks, and trials take theirs in the study's order", () => {
  const passages = said(
    [0, 2, 'Say these numbers backwards.'],
    [10, 12, 'Say these numbers after me.'],
    [20, 22, 'Tell me the words you can remember.'],
    [30, 32, 'Tell me all the words you can remember.'],
  );
  const trials = ['first', 'second'].map((task) => ready(task, 'word-list-recall'));
  const cuts = proposeCuts(passages, [ready('digit-span-forward'), ready('digit-span-backward'), ...trials]);
  expect(cuts.map(({ task }) => task)).toEqual(['digit-span-backward', 'digit-span-forward', 'first', 'second']);
});

test('targets propose nothing, and nor does a transcript with no times', async () => {
  const { protocol } = await readProtocol(ROOT, 'templates/protocols/naming.yaml');
  const answers = protocol.forms[0].items.map(({ target }, index) => [index * 3, index * 3 + 1, `A ${target}.`]);
  expect(proposeCuts(said(...answers), [NAMING])).toEqual([]);
  expect(proposeCuts([{ text: 'Tell me the name of each picture.' }], [NAMING])).toEqual([]);
});

test('proposals never overlap, and each ends after it begins', () => {
  const text = fc.constantFrom(...NAMING.openings, ...FLUENCY.openings, 'Um.', '', `Well. ${FLUENCY.openings[0]}`);
  const turns = fc.array(fc.tuple(fc.nat(70), fc.nat(5), text), { maxLength: 12 });
  fc.assert(
    fc.property(turns, (all) => {
      let now = 0;
      const passages = said(...all.map(([pause, length, words]) => [(now += pause), (now += length), words]));
      const cuts = proposeCuts(passages, [NAMING, FLUENCY]);
      const edges = cuts.flatMap(({ start, end }) => [start, end]);
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      expect(cuts.filter(({ start, end }) => end <= start)).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});
