import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { readOutcomes } from '../../src/evaluation/outcomes/read.js';
import { readReferences } from '../../src/references/read.js';
import { freeze } from '../../src/workflows/freeze.js';
import { score } from '../../src/workflows/score.js';
import { itemsReply, listReply, makeProtocol, READY, readyProtocol, targets } from '../protocol/make.js';
import { chatServer, transcriptOf } from '../support/chat-server.js';
import { planOf } from '../support/plan.js';
import { makeStudy, ROOT } from '../support/study.js';
import { WORKED_CASES } from './worked-cases.js';

const cases = Object.entries(WORKED_CASES);
let outcomes;
let chat;

beforeAll(async () => {
  chat = await chatServer((request) => {
    const [name, { decisions }] = cases.find(([, { transcript }]) => transcript === transcriptOf(request));
    const [form] = readyProtocol(name).forms;
    return JSON.stringify((form.shape === 'list' ? listReply : itemsReply)(form, decisions));
  });
  const rows = cases.map(([name, { form = '', context = ['', '', ''] }]) => `P1,${name},,${form},${context}\n`);
  const study = makeStudy({
    study: {
      tasks: Object.fromEntries(cases.map(([name]) => [name, `protocols/${name}.yaml`])),
      scorers: { scripted: chat.scorer(), lexical: { provider: 'lexical' } },
    },
    files: {
      'cohort.csv': `participant,task,audio,form,test_date,test_place,test_city\n${rows.join('')}`,
      ...Object.fromEntries(cases.map(([name, { transcript }]) => [`transcripts/P1-${name}.txt`, transcript])),
    },
  });
  cpSync(join(ROOT, 'templates/protocols'), study.path('protocols'), { recursive: true });
  await freeze({ study: study.dir });
  await score({ study: study.dir });
  const plan = await planOf({ study: study.dir });
  outcomes = await readOutcomes(plan, await readReferences(plan));
});

test('every ready protocol has a worked case, and none has a warning', () => {
  const names = readdirSync(READY).flatMap((file) => /(.*)\.yaml$/.exec(file)?.[1] ?? []);
  expect(names.sort()).toEqual(Object.keys(WORKED_CASES).sort());
  expect(names.flatMap((name) => readyProtocol(name).warnings)).toEqual([]);
});

test.each(cases)('the worked case of %s runs from transcript to scores', (name, { scores, lexical }) => {
  const task = outcomes.tasks.find(({ task }) => task === name);
  const byScorer = task.recordings[0].results.map(({ cell, scores }) => {
    const ranges = [...scores].map(([score, { lower, upper }]) => [score, lower === upper ? lower : [lower, upper]]);
    return [cell.scorer, Object.fromEntries(ranges)];
  });
  expect(Object.fromEntries(byScorer)).toEqual({ scripted: scores, lexical });
});

test("a recording's form and session facts reach its own prompt and no other", () => {
  const holding = (text) => chat.requests.filter(({ json }) => json.messages[0].content.includes(text)).map(transcriptOf);
  expect(holding('The letter is M.')).toEqual([WORKED_CASES['letter-fluency'].transcript]);
  expect(holding('The letter is B.')).toEqual([]);
  expect(holding('Hillside Clinic')).toEqual([WORKED_CASES.orientation.transcript]);
});

test("the manual's examples are valid protocols", () => {
  const page = readFileSync(join(ROOT, 'docs/protocols.md'), 'utf8');
  const examples = [...page.matchAll(/```yaml\n([^`]*)```/g)].map(([, text]) => parse(text)).filter((keys) => !keys.tasks);
  const rest = {
    labels: { correct: { points: 1 }, phonemic_cued: { points: 0 }, incorrect: { points: 0 } },
    facets: { error_type: { values: ['semantic'] } },
    items: targets(20, (index) => ({ group: index < 10 ? 'trial 3' : 'delay', attrs: { length: 1 } })),
  };
  const table = /```csv\n([^`]*)```/.exec(page)[1].split('\n').map((line) => line.split(','));
  expect(examples.length).toBeGreaterThan(5);
  for (const keys of examples) {
    const whole = keys.format || keys.forms ? { items: undefined, ...keys } : { ...rest, ...keys };
    // The worked example stands alone, so it has no key for a facet.
    if (keys.examples) delete whole.facets;
    expect(makeProtocol(whole, { 'items.csv': table, 'form-b.csv': table }).warnings).toEqual([]);
  }
});
