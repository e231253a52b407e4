import { cpSync } from 'node:fs';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { check, checkReferences, compare, evaluate, run, score } from '../../src/index.js';
import { evaluateStudy, runGrid } from '../evaluation/run-grid.js';
import { listReply, makeForm } from '../protocol/make.js';
import { pageOf, textsIn } from '../report/outputs.js';
import { startAsrServer } from '../support/asr-servers.js';
import { chatServer, decisions, transcriptOf } from '../support/chat-server.js';
import { problemsOf } from '../support/files.js';
import { taggedWav } from '../support/recognisers.js';
import { makeStudy, NAMING, VERBATIM } from '../support/study.js';
import { batteryStudy, ITEM_SOURCES, rangesIn, SCREEN, SCREEN_SOURCE } from './battery-study.js';

const REFERENCE = { ends: ['referenceLower', 'referenceUpper'] };
const SECOND = { ends: ['secondRaterLower', 'secondRaterUpper'] };
const MAIN = { task: 'screen', score: '' };
const TOTAL = { task: 'screen', score: 'total' };

describe('a screen of two tasks, a drawing and an education point', () => {
  let study, grid;
  beforeAll(async () => {
    study = batteryStudy();
    grid = await runGrid(study);
  });

  test('has the totals that are worked by hand, with a range for whatever is absent', () => {
    // 3 + 4 + 2 + 1 is capped at 9; 2 + 1 + 1 + 1; 1 + recall + 2; 2 + recall + 0 + 1; 1 + 2 + 1 + the point or not.
    expect(rangesIn(study, 'total')).toEqual(['9', '5', '3..7', '3..7', '4..5']);
    expect(rangesIn(study, 'total', REFERENCE)).toEqual(['9', '6', '3..7', '3..7', '4..5']);
    expect(rangesIn(study, 'total', SECOND)).toEqual(['', '5', '', '', '']);
    // Four words in half a minute, and one in two.
    expect(rangesIn(study, 'rate')).toEqual(['8', '0.5', '0..', '0..', '0..']);
  });

  test('is evaluated like any total', () => {
    expect(grid.fraction('coverage', MAIN)).toBe('2/5');
    expect(grid.fraction('agreementAll', MAIN)).toBe('1/2');
    expect(grid.value('count.missing', MAIN)).toBe(3);
    expect(grid.value('bias', TOTAL)).toBe(-0.5);
    expect(grid.value('clinicians.bias', TOTAL)).toBe(-1);
    // The second visit is impaired by 5 and not by 6. The fourth person is impaired with the point or without.
    expect(grid.fraction('cutoff.agreementAll', TOTAL)).toBe('2/3');
    expect(grid.fraction('coverage', { ...MAIN, subgroup: 'site=Leeds' })).toBe('2/2');
    expect(grid.fraction('coverage', { ...MAIN, subgroup: 'education=16' })).toBe('0/1');
  });

  test('has its section in the report and its lines in the terminal', async () => {
    const page = pageOf(study.read('reports/report.html'));
    expect(page.table(/^screen: its scores/)[1]).toEqual({
      Score: 'bonus',
      'Worked out as': 'by cohort.education: 1, then 0 from 13',
    });
    expect(page.text('#battery-1')).toContain('recall was not done or is excluded in 2 of 5 visits.');
    expect(page.text('#findings')).toContain('It agreed exactly on 50.0% of totals (1 of 2) at 40.0% coverage');
    const { stdout } = await study.cli(['evaluate']);
    expect(stdout).toMatch(/screen: 4 participants, a battery of naming and recall\n.*\n.*50\.0% .* 40\.0%/);
  });

  test('adds no call, item, case or finding to those of its tasks', async () => {
    const plain = batteryStudy({
      study: { batteries: undefined },
      files: { 'references.yaml': { primary: 'A', sources: ITEM_SOURCES } },
    });
    const { summary, items, figures } = await runGrid(plain);
    const calls = ({ usage }) => usage.map((system) => system.calls);
    expect(calls(grid.summary)).toEqual(calls(summary));
    expect(grid.items).toEqual(items);
    expect(grid.figures.filter(({ task }) => task !== 'screen')).toEqual(figures);
    expect(grid.summary).toMatchObject({ audit: summary.audit, errorRates: summary.errorRates, tasks: summary.tasks });
    expect([study, plain].map((one) => one.list('cases').length)).toEqual([1, 1]);
    plain.set({ batteries: { screen: { scores: SCREEN } } });
    expect(await score({ study: plain.dir })).toMatchObject({ done: 0 });
  });

  test('is in a shared copy, which names nobody', async () => {
    await evaluate({ study: study.dir, share: true });
    expect(rangesIn(study, 'total', { folder: 'reports/share' }).sort()).toEqual(rangesIn(study, 'total').sort());
    expect(Object.values(await textsIn(study.path('reports/share'))).join()).not.toContain('MRN-');
  });

  test('is left out, and said to be, where a filter drops one of its tasks', async () => {
    const out = study.path('part');
    const { leftOut } = await evaluate({ study: study.dir, task: ['naming'], out });
    expect(rangesIn(study, 'total', { folder: 'part' })).toEqual([]);
    expect(leftOut.at(-1).text).toBe('The battery screen is left out, because the filters leave out recall.');

    // The first visit has its education on one of its two rows.
    const partial = await evaluate({ study: study.dir, where: ['education=10,16'], out });
    expect(rangesIn(study, 'total', { folder: 'part', participant: 'MRN-1', visit: 'v1' })).toEqual([]);
    expect(rangesIn(study, 'total', { folder: 'part', participant: 'MRN-2' })).toEqual(['3..7']);
    expect(partial.leftOut.at(-1).code).toBe('battery-visits-filtered');

    await evaluate({ study: study.dir, task: ['screen'], out });
    expect(rangesIn(study, 'total', { folder: 'part' })).toEqual(rangesIn(study, 'total'));
  });

  test('is checked for the visits that can have no number', async () => {
    const { problems } = await check({ study: study.dir });
    expect(problems.filter(({ code }) => code === 'battery-unresolved').map(({ message }) => message)).toEqual([
      'recall was not done or is excluded in 2 of 5 visits. It is unresolved in screen, for MRN-2 visit v1, MRN-3 visit v1.',
      'cohort.education is blank in 1 of 5 visits. It is unresolved in screen, for MRN-4 visit v1.',
      'recall.minutes is not known in 1 of 5 visits. It is unresolved in screen, for MRN-4 visit v1.',
    ]);
  });
});

test('a workbook’s own total is the reference, with a warning where the items give another', async () => {
  const study = batteryStudy({
    files: {
      'references.yaml': { primary: 'A', sources: [...ITEM_SOURCES, SCREEN_SOURCE] },
      'screen.csv': 'ID,Visit,By,Score\nMRN-1,v1,A,\nMRN-1,v2,A,5\nMRN-2,v1,A,4\nMRN-2,v1,B,6\nMRN-9,v1,A,1\n',
    },
  });
  const { summary, fraction } = await runGrid(study);
  expect(rangesIn(study, 'total', REFERENCE)).toEqual(['9', '5', '4', '3..7', '4..5']);
  expect(rangesIn(study, 'total', SECOND)).toEqual(['', '5', '6', '', '']);
  expect(fraction('agreementAll', MAIN)).toBe('2/3');
  expect(summary.warnings.filter(({ code }) => code.startsWith('reference-'))).toMatchObject([
    { code: 'reference-only-in-workbook', message: expect.stringContaining('MRN-9') },
    { code: 'reference-total', file: 'screen.csv', place: 'cell D3' },
  ]);
  const counts = await checkReferences({ study: study.dir, participant: ['MRN-2'] });
  expect(counts.tasks.at(-1)).toMatchObject({
    task: 'screen',
    scored: 1,
    onlyInReferences: [{ participant: 'MRN-9' }],
  });
  await evaluate({ study: study.dir, task: ['naming'] });

  study.write('screen.csv', 'ID,Visit,By,Score\nMRN-1,v1,A,99\n');
  expect(await problemsOf(() => evaluate({ study: study.dir }))).toMatchObject([
    { place: 'cell D2', message: '"total" is at most 9, and cannot be 99.' },
  ]);
});

test('under an agreed reference, the clinicians’ totals are compared with each other', async () => {
  const study = batteryStudy({
    files: { 'references.yaml': { primary: { agreed: ['A', 'B'] }, sources: ITEM_SOURCES } },
  });
  const { value } = await runGrid(study);
  expect(rangesIn(study, 'total', { ...REFERENCE, visit: 'v2' })).toEqual(['5..6']);
  expect(value('clinicians.bias', TOTAL)).toBe(-1);
});

test('a failed call, an abstention and a task that a baseline cannot judge are unresolved, and reach no prompt', async () => {
  const list = makeForm({ shape: 'list' });
  const chat = await chatServer((request) => {
    const said = transcriptOf(request);
    if (said === 'lemon') return { status: 400 };
    if (!said.includes('meadow')) return decisions(['correct', 'uncertain', 'incorrect']);
    const entries = [{ decision: 'correct', target: 1 }];
    return JSON.stringify(listReply(list, entries, said.includes('captain') ? 'listed' : 'uncertain'));
  });
  const study = batteryStudy({
    study: { scorers: { model: chat.scorer(), lexical: { provider: 'lexical' } }, repeats: 2 },
    files: { 'protocols/naming.yaml': { ...NAMING, baseline: { match: 'none' } } },
  });
  const { value, contrasts } = await runGrid(study);
  // One or two pictures throughout. One word; a refused call; no recall twice; a list that is cut short after one word.
  expect(rangesIn(study, 'total', { scorer: 'model', repeat: '2' })).toEqual(['5..6', '3..8', '3..8', '2..7', '3..8']);
  expect(rangesIn(study, 'total', { scorer: 'lexical', repeat: '1' })).toEqual([
    '7..9',
    '3..6',
    '2..9',
    '1..8',
    '3..7',
  ]);
  const counts = ['uncertain', 'failed', 'missing'].map((it) => value(`count.${it}`, { ...MAIN, scorer: 'model' }));
  expect(counts).toEqual([1, 1, 3]);
  expect(contrasts.find(({ task }) => task === 'screen')).toMatchObject({ contrast: 'model-lexical' });
  expect(chat.requests.filter(({ raw }) => /screen|bonus|education|drawing/.test(raw))).toEqual([]);
});

test('a visit is in the band that any of its rows gives', async () => {
  const study = batteryStudy({ study: { bands: { education: [12] }, subgroups: ['education', 'visit'] } });
  const { figures } = await runGrid(study);
  const sizes = figures.filter(({ task, figure, subgroup }) => task === 'screen' && figure === 'N' && subgroup);
  // Under 12 years, 12 or more (once on an excluded row alone), and blank; then the two visits.
  expect(sizes.map(({ value }) => Number(value))).toEqual([2, 2, 1, 4, 1]);
});

test('compare says why a battery moved', async () => {
  const study = batteryStudy();
  await run({ study: study.dir });
  const whyMoved = async (file, from, to) => {
    cpSync(study.path('reports'), study.path('before'), { recursive: true });
    study.write(file, study.read(file).replace(from, to));
    await evaluateStudy(study);
    const { figures } = await compare({ old: study.path('before'), new: study.path('reports') });
    const own = figures.filter(({ task, subgroup }) => task === 'screen' && subgroup === '');
    return [...new Set(own.flatMap(({ why }) => why))];
  };
  expect(await whyMoved('naming.csv', 'MRN-1,v2,A,1,1,1', 'MRN-1,v2,A,1,1,0')).toEqual(['reference']);
  expect(await whyMoved('study.yaml', 'max: 9', 'max: 8')).toEqual(['points']);
  expect(await whyMoved('cohort.csv', ',30,60,', ',30,90,')).toEqual(['plan']);
});

describe('check names the place and the cure of', () => {
  const errorsOf = async (batteries, files = {}) => {
    const { problems } = await check({ study: batteryStudy({ study: { batteries }, files }).dir });
    return problems.filter(({ severity }) => severity === 'error').filter(({ code }) => code !== 'no-source');
  };
  const using = (name) => ({ screen: { scores: { total: { linear: { of: { 'naming.total': 1, [name]: 1 } } } } } });
  const circle = { a: { bands: { of: 'b', from: [[0, 0]] } }, b: { ratio: { of: 'a', to: 'naming.total' } } };

  test.each([
    [using('recal.total'), 'The study has no task "recal".', 'Did you mean "recall"?'],
    [using('recall.totl'), 'The task "recall" has no score "totl".', 'Did you mean "total"?'],
    [using('cohort.educaton'), 'The cohort has no column "educaton".', 'Did you mean "education"?'],
    [using('recall'), 'The battery has no score "recall".', 'Did you mean "recall.total"?'],
    [using('drawing'), 'The battery has no score "drawing".', 'Did you mean "cohort.drawing"?'],
    [using('constructor'), 'The battery "screen" has no score "constructor".', 'The scores are total.'],
    [{ screen: { scores: circle } }, 'The score "a" is built from itself.', 'Build it from other scores.'],
    [{ Naming: { scores: SCREEN } }, 'A task is named "naming" too.', 'Give the battery another name.'],
    [{ screen: { scores: { bonus: SCREEN.bonus } } }, 'The battery uses no task.', expect.any(String)],
    [
      { screen: { scores: { total: { sum: {} } } } },
      expect.stringContaining('"sum"'),
      expect.stringContaining('linear'),
    ],
  ])('a mistake in a battery: %#', async (batteries, message, cure) => {
    const [first] = await errorsOf(batteries);
    expect(first).toMatchObject({ file: 'study.yaml', place: expect.stringMatching(/line \d+/), message, cure });
  });

  test('a value that is no number, and rows of one visit that differ', async () => {
    const rows = ['P1,naming,,12,two', 'P1,recall,,13,', 'P2,naming,,"1,200","2,5"'];
    const files = { 'cohort.csv': ['participant,task,audio,Education,drawing', ...rows].join('\n') };
    expect(await errorsOf({ screen: { scores: SCREEN } }, files)).toMatchObject([
      { code: 'battery-value', file: 'cohort.csv', place: 'row 2' },
      { code: 'battery-conflict', place: 'row 3', message: expect.stringContaining('row 2') },
      { code: 'battery-value', place: 'row 4' },
    ]);
  });
});

test('one battery may use another’s score, and a workbook of the only task need not name it', async () => {
  const doubled = (name) => ({ scores: { total: { linear: { of: { [name]: 2 } } } } });
  const study = makeStudy({
    study: { batteries: { screen: doubled('twice.total'), twice: doubled('naming.total') } },
    files: {
      'references.yaml': { sources: [{ file: 'naming.csv', participant: 'ID', items: 'Item {n}' }] },
      'naming.csv': 'ID,Item 1,Item 2,Item 3\nP1,1,1,0\n',
    },
  });
  await run({ study: study.dir });
  expect([...rangesIn(study, 'total'), ...rangesIn(study, 'total', REFERENCE)]).toEqual(['12', '8']);
});

test('a row with no end is as long as its frozen audio, unless that is an uncut session', async () => {
  const heard = await startAsrServer('openai');
  vi.stubEnv('OPENAI_API_KEY', 'key');
  const rows = ['P1,naming,a.wav,', 'P2,naming,b.wav,1.5', 'P3,naming,c.wav,'];
  const sounds = ['a', 'b', 'c'].map((name, place) => [
    `${name}.wav`,
    taggedWav({ seconds: 3, hertz: 220 + place * 50 }),
  ]);
  const study = batteryStudy({
    study: {
      asr: { heard: { provider: 'openai', model: 'whisper-1', baseUrl: heard.baseUrl }, typed: VERBATIM },
      batteries: { screen: { scores: { seconds: { linear: { of: { 'naming.minutes': 60 } } } } } },
    },
    files: {
      'cohort.csv': ['participant,task,audio,start', ...rows].join('\n'),
      'transcripts/P1-naming.txt': 'kettle',
      'references.yaml': { sources: [] },
      ...Object.fromEntries(sounds),
    },
  });
  await run({ study: study.dir });
  study.write('cohort.csv', `${study.read('cohort.csv')}\nP3,recall,c.wav,`);
  await evaluate({ study: study.dir, asr: ['typed'] });
  expect(rangesIn(study, 'seconds')).toEqual(['3', '1.5', '0..']);
});
