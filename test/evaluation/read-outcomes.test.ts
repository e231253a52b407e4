import { inspect } from 'node:util';
import { omit } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { EvidenceError } from '../../src/errors.js';
import { itemsAndTotal } from '../../src/evaluation/outcomes/lookup.js';
import { readOutcomes } from '../../src/evaluation/outcomes/read.js';
import { evidenceOfRecord } from '../../src/evaluation/outcomes/read-call.js';
import { evaluateOutcomes } from '../../src/evaluation/statistics/evaluate-outcomes.js';
import { buildProtocol, protocolSchema } from '../../src/protocol/protocol.js';
import { sessionKeyOf } from '../../src/study/recording.js';

const label = (points) => ({ points, meaning: 'As the manual says.' });
const NAMING = {
  shape: 'items',
  labels: { correct: label(1), incorrect: label(0) },
  items: ['kettle', 'ladder', 'anchor', 'pillow'].map((target) => ({ target })),
};
const FLUENCY = { shape: 'list', labels: { correct: label(1), intrusion: label(0) } };
const FROZEN = { state: 'frozen', record: { outcome: { kind: 'artifact', transcriptFormat: 'text' } } };
const failure = { reason: 'timeout', message: 'No reply in time.' };

const judged = (decision, more) => ({ heard: null, reason: null, decision, confidence: null, ...more });
const reply = (content) => ({ kind: 'reply', content: JSON.stringify(content), refusal: null, finishReason: 'stop' });
const decide = (...decisions) =>
  reply({ items: decisions.map((one, i) => ({ item: i + 1, ...(one.decision ? one : judged(one)) })) });
const rating = (points, totals = {}) => ({
  items: points.map((one) => ({ points: one })),
  totals: new Map(Object.entries(totals).map(([name, typed]) => [name, { points: typed }])),
});

/** One cell. Each row is a recording: its record's `outcome` or its planned `call`, and its ratings. */
async function read(declared, rows, { holds = 'items', tolerance = 0, transcript = 'A kettle.' } = {}) {
  const protocol = buildProtocol(
    protocolSchema.parse({ format: 1, name: 'Test', guidance: 'Score it.', ...declared }),
    new Map(),
  );
  const cell = { asr: 'asr', scorer: 'model', condition: 'text' };
  const recordings = rows.map(({ call, evidence = FROZEN }, index) => ({
    recording: { participant: `P${index}`, task: 'test', visit: '', take: 1, columns: {} },
    form: protocol.forms[0],
    evidence: [evidence],
    results: [{ cell, repeat: 1, evidence, calls: [call ?? { state: 'recorded', id: `${index}` }] }],
  }));
  const plan = {
    dir: 'nowhere',
    tasks: [{ name: 'test', protocol, cells: [cell], recordings }],
    asr: [{ name: 'asr', human: false }],
    scorers: [{ name: 'model', baseline: false }],
    conditions: [{ name: 'text', view: 'text', omit: [] }],
    repeats: 1,
    subgroups: [],
  };
  const sessions = new Map(recordings.map(({ recording }, index) => [sessionKeyOf(recording), rows[index]]));
  const references = { tasks: new Map([['test', { holds, sessions, settings: { cutoffs: new Map(), tolerance } }]]) };
  const record = { request: { messages: ['the prompt'] }, attempts: [{}, {}], latencyMs: 40, runtime: { node: '20' } };
  const outcomes = await readOutcomes(plan, references, {
    artifact: () => Buffer.from(transcript),
    call: rows.some(({ stored }) => stored)
      ? undefined
      : ({ id }) => evidenceOfRecord({ ...record, outcome: rows[id].outcome }),
  });
  const [task] = outcomes.tasks;
  const { cells, figures } = evaluateOutcomes(outcomes).tasks[0];
  return { task, cell: cells[0], figures, results: task.recordings.map(({ results }) => results[0]) };
}

const rangesOf = (scores) => [...scores.values()].map(({ lower, upper }) => [lower, upper]);

test('each way in which a call can end gives its items one status, and says whether it is still to run', async () => {
  const unheard = (evidence) => ({ call: { state: 'no-evidence' }, evidence });
  const { results } = await read(NAMING, [
    { outcome: decide('correct') },
    { outcome: { kind: 'refused', reason: 'context-length', message: 'Too long.' } },
    { call: { state: 'failed', id: 'x', failure } },
    { call: { state: 'pending', id: 'y' } },
    unheard({ state: 'failed', failure, final: false }),
    unheard({ state: 'failed', failure, final: true }),
    unheard({ state: 'pending' }),
    unheard({ state: 'no-source' }),
  ]);
  const calls = results.flatMap((result) => result.calls);
  expect(calls.map(({ status, fault }) => [status, fault.stage, fault.reason, fault.toRun].join(' '))).toEqual([
    'invalid scorer missing-item false',
    'failed scorer context-length false',
    'failed scorer timeout true',
    'missing scorer not-run true',
    'failed asr timeout true',
    'failed asr timeout false',
    'missing asr not-run true',
    'missing asr no-source false',
  ]);
  for (const {
    calls: [call],
    items,
    scores,
  } of results) {
    expect(items).toMatchObject(Array(4).fill({ call, status: call.status, decision: null, points: null }));
    expect(rangesOf(scores)).toEqual([[0, 4]]);
  }
});

test('a valid reply gives decisions, points and quotations, and nothing of the prompt is kept', async () => {
  const quoting = (heard) => judged('correct', { heard, reason: 'Named it.', confidence: 0.9 });
  const outcome = decide(quoting('a KETTLE!'), quoting('ladder'), 'uncertain', 'incorrect');
  const { results, task } = await read(NAMING, [
    { outcome, primary: rating([1, 0, 1, null]), second: rating([1, 1, 1, 1]) },
  ]);
  const [result] = results;
  expect(result.items.map((item) => omit(item, ['planned', 'call']))).toEqual([
    { status: 'decided', points: 1, ...quoting('a KETTLE!') },
    {
      status: 'decided',
      points: 1,
      ...quoting('ladder'),
      quotationAbsent: true,
      attribution: 'referenceSuspect.raters',
    },
    { status: 'uncertain', points: null, ...judged('uncertain') },
    { status: 'decided', points: 0, ...judged('incorrect') },
  ]);
  expect(result).toMatchObject({
    repeat: 1,
    emptyTranscript: false,
    calls: [{ id: '0', summary: { attempts: 2, latencyMs: 40 } }],
  });
  for (const { call } of result.items) expect(call).toBe(result.calls[0]);
  expect(result.items.map(({ planned }) => planned.reference)).toEqual([1, 0, 1, null]);
  expect(inspect(task, { depth: null })).not.toContain('the prompt');
});

test('decisions on a transcript with no words are marked', async () => {
  const { cell } = await read(NAMING, [{ outcome: decide('correct', 'incorrect', 'uncertain', 'uncertain') }], {
    transcript: ' … ',
  });
  expect(cell.figures.get('decidedOnEmpty').value).toBe(2);
});

test('a record that the plan has and the store lacks is an error, not a skipped row', async () => {
  await expect(read(NAMING, [{ stored: true }])).rejects.toThrow(EvidenceError);
});

test("the reference's own pattern says which items a stop rule filled in, and each side's total follows its own", async () => {
  const protocol = { ...NAMING, stop: { after: 2, labels: ['incorrect'] } };
  const outcome = decide('correct', 'incorrect', 'correct', 'correct');
  const { task, results, cell, figures } = await read(protocol, [{ outcome, primary: rating([0, 0, 1, null]) }]);
  expect(task.recordings[0].items.map(({ leftOut }) => leftOut)).toEqual([undefined, undefined, 'stop', 'stop']);
  expect([task.recordings[0].referenceScores, results[0].scores].flatMap(rangesOf)).toEqual([
    [0, 0],
    [3, 3],
  ]);
  expect(figures.get('ruleFilled').value).toBe(2);
  expect(cell.agreementAll).toMatchObject({ numerator: 1, denominator: 2 });
});

describe('a typed total', () => {
  const protocol = {
    ...NAMING,
    labels: { correct: label(1), cued: label(1), incorrect: label(0) },
    scores: { total: { sum: {} }, uncued: { sum: { where: { label: ['correct'] } } } },
  };

  test.each([
    ['stands where there are no items', rating([], { total: 3 }), [3, 3, 0, 4]],
    ['of 0 stands where there are no items', rating([], { total: 0 }), [0, 0, 0, 4]],
    ['stands beside a row of blank items', rating([null, null, null, null], { total: 3 }), [3, 3, 0, 4]],
    ['of 0 beside a row of blank items is no score', rating([null, null, null, null], { total: 0 }), [0, 4, 0, 4]],
    ['gives way to the items', rating([1, 1, 0, 0], { total: 3 }), [2, 2, 0, 2]],
    ['settles a score that the points leave open', rating([1, 1, 0, 0], { uncued: 1 }), [2, 2, 1, 1]],
    ['is not used where the items rule it out', rating([1, 1, 0, 0], { uncued: 3 }), [2, 2, 0, 2]],
    ['does not turn a blank item into a zero', rating([1, 1, 0, null], { total: 2 }), [2, 3, 0, 3]],
  ])('%s', async (_, primary, ends) => {
    const { task } = await read(protocol, [{ call: { state: 'pending', id: 'x' }, primary }]);
    expect(rangesOf(task.recordings[0].referenceScores).flat()).toEqual(ends);
  });
});

test('against a reference with no items, the total is compared and the items are kept for review', async () => {
  const outcome = decide('correct', 'correct', 'correct', 'incorrect');
  const { results, cell } = await read(NAMING, [{ outcome, primary: rating([], { total: 4 }) }], {
    holds: 'totals',
    tolerance: 1,
  });
  expect(cell.agreementAll).toMatchObject({ numerator: 1, denominator: 1 });
  expect(itemsAndTotal(results[0]).map(({ planned, points }) => [planned.item, points].join())).toEqual([
    '1,1',
    '2,1',
    '3,1',
    '4,0',
    ',3',
  ]);
});

test('in fluency, "said nothing", "cannot tell" and a failed call are three outcomes', async () => {
  const list = (outcome, ...entries) => ({ outcome: reply({ entries, outcome }), primary: rating([], { total: 0 }) });
  const { results, cell } = await read(FLUENCY, [
    list('nothing'),
    list('uncertain'),
    { call: { state: 'failed', id: 'x', failure }, primary: rating([], { total: 0 }) },
    list('listed', judged('correct', { heard: 'otter' }), judged('intrusion', { heard: 'kettle' })),
  ]);
  expect(results.map(({ total }) => [total.status, total.points])).toEqual([
    ['decided', 0],
    ['uncertain', null],
    ['failed', null],
    ['decided', 1],
  ]);
  expect(cell.agreementAll).toMatchObject({ numerator: 1, denominator: 4 });
  expect(results[3].entries).toMatchObject([{ heard: 'otter', quotationAbsent: true }, { decision: 'intrusion' }]);
});

test('half points and facets reach the table as the protocol declares them', async () => {
  const protocol = {
    ...NAMING,
    labels: { correct: label(1), late: label(0.5), incorrect: label(0) },
    facets: { error: { meaning: 'The kind of error.', values: { semantic: 'A related word.', other: 'Any other.' } } },
  };
  const outcome = decide(
    ...['late', 'incorrect', 'incorrect', 'incorrect'].map((one) => judged(one, { error: 'semantic' })),
  );
  const primary = rating([0.5, 0, 0, 1]);
  Object.assign(primary.items[1], { label: 'incorrect', facets: { error: 'semantic' } });
  Object.assign(primary.items[2], { label: 'incorrect', facets: { error: 'other' } });
  Object.assign(primary.items[3], { label: 'correct', facets: { error: 'semantic' } });
  const { task, cell } = await read(protocol, [{ outcome, primary }]);
  expect(task.scale).toEqual({ step: 0.5, max: 1 });
  expect(cell.figures.get('facet.error')).toMatchObject({ numerator: 1, denominator: 2 });
  expect(cell.scores[0].figures.get('bias').value).toBe(-1);
});
