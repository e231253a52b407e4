import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { chunk } from 'es-toolkit/array/chunk';
import { range } from 'es-toolkit/math/range';
import ExcelJS from 'exceljs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import * as earwitness from '../../src/index.js';
import { runGrid } from '../evaluation/run-grid.js';
import { targets } from '../protocol/make.js';
import { openReview } from '../review/reviewed-study.js';
import { chatServer, transcriptOf } from '../support/chat-server.js';
import { itemsAsked, itemsAskedIn, replyOn, SEVEN, sevenScores, studyInParts, totalsOnly } from '../support/parts.js';
import { manyTranscripts, NAMING } from '../support/study.js';

const PARTS = [
  { first: 1, last: 3 },
  { first: 4, last: 6 },
  { first: 7, last: 7 },
];
const keeps = (request) => replyOn(itemsAsked(request));
const inParts = (itemsPerCall) => ({ conditions: { parts: { view: 'text', itemsPerCall } } });

async function modelStudy(respond, { study = {}, scorer = {}, ...rest } = {}) {
  const chat = await chatServer(respond);
  const made = studyInParts({ ...rest, study: { scorers: { model: chat.scorer(scorer) }, ...study } });
  return { chat, study: made, at: { study: made.dir } };
}

test('a model that skips 0.4% of 175 items loses a whole recording to each gap, and in parts only 25 items', async () => {
  const skips = (transcript, item) =>
    createHash('sha256').update(`${transcript} ${item}`).digest().readUInt32BE() / 2 ** 32 < 0.004;
  const transcripts = manyTranscripts(40);
  const { study } = await modelStudy(
    (request) => replyOn(itemsAsked(request).filter((item) => !skips(transcriptOf(request), item))),
    {
      protocol: { items: targets(175) },
      study: { conditions: { whole: { view: 'text' }, parts: { view: 'text', itemsPerCall: 25 } } },
      transcripts,
    },
  );
  const { fraction } = await runGrid(study);
  const unbroken = (size) =>
    Object.values(transcripts).flatMap((transcript) =>
      chunk(range(1, 176), size).filter((run) => !run.some((item) => skips(transcript, item))),
    );
  expect([unbroken(175).length * 175, unbroken(25).length * 25]).toEqual([2450, 6000]);
  expect(fraction('coverage', { condition: 'whole' })).toBe('2450/7000');
  expect(fraction('coverage', { condition: 'parts' })).toBe('6000/7000');
});

describe('planning', () => {
  test('plan and status count the parts before a transcript exists, and after', async () => {
    const { study, at } = await modelStudy(keeps);
    const parts = [{ task: 'naming', condition: 'parts', itemsPerCall: 3, calls: 3 }];
    const before = await earwitness.plan(at);
    expect(before).toMatchObject({ parts, scorers: [{ calls: 3, replyTokens: 350 }] });
    expect(await earwitness.status(at)).toMatchObject({ parts, cells: [{ planned: 3, waiting: 3 }] });
    await earwitness.freeze(at);
    expect((await earwitness.plan(at)).scorers).toEqual(before.scorers);
    expect(await earwitness.score(at)).toMatchObject({ done: 3, invalid: [] });
    expect(await earwitness.status(at)).toMatchObject({ cells: [{ planned: 3, valid: 3 }] });
    expect(await earwitness.seal(at)).toMatchObject({ calls: 3 });
    expect((await study.cli(['status'])).stdout).toContain('naming is scored in parts of 3 items');
  });

  test.each([
    [3, 2, 'itemsPerCall changed from 3 to 2', 4],
    [3, undefined, 'itemsPerCall no longer splits the test', 1],
    [3, 7, 'itemsPerCall no longer splits the test', 1],
    [undefined, 4, 'itemsPerCall now splits the test into parts of 4', 2],
  ])('going from %s to %s puts every call out of date, until it is undone', async (before, now, detail, pending) => {
    const study = studyInParts({ study: inParts(before) });
    await runGrid(study);
    const calls = study.records('call').length;
    study.set(inParts(now));
    expect(await earwitness.status({ study: study.dir })).toMatchObject({
      cells: [{ valid: 0, pending }],
      outOfDate: [{ why: 'prompt', detail, calls }],
    });
    await earwitness.score({ study: study.dir });
    expect(await earwitness.verify({ study: study.dir })).toMatchObject({ ok: true, problems: [] });
    study.set(inParts(before));
    expect(await earwitness.score({ study: study.dir })).toMatchObject({ done: 0, alreadyDone: calls });
  });

  test.each([
    ['a list', { shape: 'list' }, 2],
    ['a test that fits one part', {}, 7],
  ])('%s makes the very call that it makes without the key', async (_, protocol, itemsPerCall) => {
    const studies = [undefined, itemsPerCall].map((size) => studyInParts({ protocol, study: inParts(size) }));
    for (const study of studies) await runGrid(study);
    const [plain, keyed] = studies.map((study) =>
      study.records('call').map(({ id, identity, promptVersion }) => ({ id, identity, promptVersion })),
    );
    expect(keyed).toEqual(plain);
    expect(Object.keys(keyed[0].identity).join()).not.toMatch(/part|itemsPerCall/);
    expect(studies[1].read('reports/report.html')).not.toContain('in parts');
  });

  test('a baseline decides in parts just what it decides on the whole test', async () => {
    const study = studyInParts({
      study: { conditions: { whole: { view: 'text' }, parts: { view: 'text', itemsPerCall: 3 } } },
      transcripts: { P1: 'A kettle.\nA ladder.\nA cello.\nAn anchor.\nA cushion.\nA rocket.\nA candle.' },
    });
    const { items } = await runGrid(study);
    const under = (wanted) =>
      items.filter(({ condition }) => condition === wanted).map((row) => `${row.points} ${row.heard}`);
    expect(under('parts')).toEqual(under('whole'));
    expect(
      under('parts')
        .map(([points]) => points)
        .join(''),
    ).toBe('1101011');
  });

  test('show gives each part, or the one that holds an item', async () => {
    const { chat, study, at } = await modelStudy((request) => (itemsAsked(request)[0] === 4 ? 'No.' : keeps(request)));
    await runGrid(study);
    const [{ prompts, calls }] = (await earwitness.show(at)).recordings;
    expect(prompts.map(({ part }) => part)).toEqual(PARTS);
    expect(calls.map(({ part, status }) => [part.first, status]).join(' ')).toBe('1,valid 4,invalid 7,valid');
    const sent = chat.requests.find((request) => itemsAsked(request).includes(5)).json.messages[0].content;
    expect((await study.cli(['show', 'P1', '--prompt', '--item', '5'])).stdout).toBe(sent);
    await expect(earwitness.show({ ...at, item: 8 })).rejects.toThrow('--item is 8');
  });
});

describe('check', () => {
  const warnings = async ({ at }) => (await earwitness.check(at)).problems;
  const pasted = ({ cure }) => parse(cure.split('study.yaml: ')[1]);

  test('suggests parts for a long test, with a line that ends the warning', async () => {
    const condition = { view: 'text', asr: ['verbatim'], prompt: 'prompts/default.md' };
    const long = await modelStudy(keeps, {
      protocol: { items: targets(175) },
      study: { conditions: { 'my: text': condition } },
    });
    const found = await warnings(long);
    expect(found).toMatchObject([{ code: 'long-test', severity: 'warning', file: 'study.yaml' }]);
    expect(pasted(found[0])).toEqual({ 'my: text': { ...condition, itemsPerCall: 25 } });
    long.study.set({ conditions: pasted(found[0]) });
    expect(await warnings(long)).toEqual([]);
    long.study.set({ conditions: { text: condition }, scorers: { lexical: { provider: 'lexical' } } });
    expect(await warnings(long)).toEqual([]);
  });

  test.each(['max_tokens', 'max_completion_tokens'])('warns where a reply would not fit %s', async (key) => {
    const tight = await modelStudy(keeps, { scorer: { params: { [key]: 120 } } });
    const found = await warnings(tight);
    expect(found).toMatchObject([{ code: 'reply-too-long', message: expect.stringMatching(/about 150 .* only 120/) }]);
    expect(pasted(found[0])).toEqual({ parts: { view: 'text', itemsPerCall: 2 } });
    tight.study.set({ conditions: pasted(found[0]) });
    expect(await warnings(tight)).toEqual([]);
    tight.study.write('protocols/naming.yaml', { ...NAMING, shape: 'list' });
    expect(await warnings(tight)).toMatchObject([{ cure: `Raise ${key} in its params.` }]);
  });

  test.each([0, -1, 2.5, 'all'])('refuses an itemsPerCall of %s', async (size) => {
    await expect(earwitness.check({ study: studyInParts({ study: inParts(size) }).dir })).rejects.toThrow(
      /itemsPerCall/,
    );
  });
});

test('a stop rule runs across parts, so a total stands without a part past it, and is a range without one before it', async () => {
  const decide = (item) => (item === 3 || item === 4 ? 'incorrect' : 'correct');
  const { study } = await modelStudy(
    (request) =>
      itemsAsked(request).includes(Number(transcriptOf(request))) ? 'No.' : replyOn(itemsAsked(request), decide),
    {
      protocol: { stop: { after: 2 } },
      transcripts: { none: '0', late: '7', middle: '4' },
      files: totalsOnly('none,2', 'late,2', 'middle,2'),
    },
  );
  const { items, fraction } = await runGrid(study);
  const totals = Object.fromEntries(items.filter(({ item }) => item === '').map((row) => [row.participant, row]));
  expect(totals).toMatchObject({
    none: { status: 'decided', points: '2', note: '' },
    late: { status: 'decided', points: '2', note: '' },
    middle: { status: 'invalid', points: '', note: 'scorer: not-json' },
  });
  expect(totals.middle.call).toBe(items.find((row) => row.participant === 'middle' && row.item === '4').call);
  expect(fraction('coverageFirstAttempt')).toBe('2/3');
  const reviewer = (await openReview(study)).as('Ann');
  const [sheet] = (await reviewer.participant('middle')).sheets;
  expect(sheet.answers.scores[0].cells).toEqual(['2 to 6']);
  const { messages } = await reviewer.exchange(await reviewer.idOf('middle/total'));
  expect(messages.map((message) => itemsAskedIn([message])[0])).toEqual([1, 4, 7]);
});

describe('a wrong decision in the second part', () => {
  const scored = async (files = sevenScores('P1,1,1,1,1,0,1,1')) => {
    const made = await modelStudy(keeps, { files });
    await runGrid(made.study);
    made.chat.requests.length = 0;
    return made;
  };
  const mended = (request) => replyOn(itemsAsked(request), (item) => (item === 5 ? 'incorrect' : 'correct'));

  test('is shown, isolated and replayed in its own part alone', async () => {
    const { chat, study, at } = await scored();
    const [kept] = (await earwitness.cases({ ...at, sample: 1 })).cases;
    expect(kept).toMatchObject({ item: 5, part: PARTS[1], reply: replyOn([4, 5, 6]) });
    const isolated = await earwitness.isolateCase({ ...at, word: ['pillow=cushion'] });
    expect(isolated).toMatchObject({ notRun: undefined, repeat: { verdict: 'stable' } });
    chat.respond = mended;
    expect(await earwitness.replayCases({ ...at, scorer: 'model' })).toMatchObject({ ok: true, calls: { done: 1 } });
    expect(new Set(chat.requests.splice(0).map((request) => itemsAsked(request).join()))).toEqual(new Set(['4,5,6']));

    study.set(inParts(4));
    expect(await earwitness.replayCases({ ...at, scorer: 'model' })).toMatchObject({ ok: true });
    expect(chat.requests.map(itemsAsked)).toEqual([[5, 6, 7]]);
    expect(await earwitness.verify(at)).toMatchObject({ ok: true });
  });

  test('is, against a reference of totals, a case that holds and asks every part', async () => {
    const { chat, at } = await scored(totalsOnly('P1,6'));
    const [kept] = (await earwitness.cases({ ...at, sample: 1 })).cases;
    expect([kept, ...kept.otherParts].map(({ part }) => part)).toEqual(PARTS);
    expect(await earwitness.isolateCase({ ...at, repeats: 2 })).toMatchObject({
      case: { item: null, points: 7, standing: 'current' },
      repeat: { verdict: 'stable', trials: [{ points: 7 }, { points: 7 }] },
    });
    chat.respond = mended;
    expect(await earwitness.replayCases({ ...at, scorer: 'model' })).toMatchObject({ ok: true, calls: { done: 3 } });
    chat.respond = (request) => (itemsAsked(request)[0] === 7 ? { status: 422 } : mended(request));
    expect((await earwitness.replayCases({ ...at, scorer: 'model' })).counts).toMatchObject({ fixed: 0, failed: 1 });
  });

  test('is reviewed beside its own exchange, and a packet holds each part once', async () => {
    const { study, at } = await scored();
    const reviewer = (await openReview(study)).as('Ann');
    const { messages } = await reviewer.exchange(await reviewer.idOf('P1/5'));
    expect([messages.length, itemsAskedIn(messages)]).toEqual([1, [4, 5, 6]]);
    const { file } = await earwitness.exportPacket({ ...at, file: study.path('packet.html') });
    const { exchanges } = JSON.parse(/id="sheet-[^"]+">(.*?)<\/script>/.exec(readFileSync(file, 'utf8'))[1]);
    expect(exchanges).toMatchObject([PARTS.map((part) => ({ part }))]);
  });

  test('moves, by compare, because itemsPerCall changed', async () => {
    const { chat, study, at } = await scored();
    await earwitness.evaluate({ ...at, out: study.path('before') });
    study.set(inParts(4));
    chat.respond = mended;
    await runGrid(study);
    const { changes, items } = await earwitness.compare({ ...at, old: 'before', new: 'reports' });
    expect(changes).toContainEqual({
      cause: 'calls',
      task: 'naming',
      message: 'itemsPerCall changed in verbatim|model|parts.',
    });
    expect(items).toMatchObject([{ item: 5, direction: 'now-matches', why: ['calls'] }]);
  });
});

test('the report and its shared copy give cost by the recording, and the audit counts and names the parts', async () => {
  const { study, at } = await modelStudy((request) => (itemsAsked(request)[0] === 4 ? 'No.' : keeps(request)), {
    scorer: { price: { input: 1000, output: 0 } },
    transcripts: { P1: SEVEN.join(' '), P2: 'A kettle.' },
    files: sevenScores('P1,1,1,1,1,0,1,1', 'P2,1,0,0,0,0,0,0'),
  });
  const { summary } = await runGrid(study);
  expect(summary.usage[1]).toMatchObject({ calls: 6, cost: 6, perRecording: { cost: 3 } });
  const times = study.records('call').map(({ latencyMs }) => latencyMs);
  expect(summary.usage[1].perRecording.latencyMs.median).toBeCloseTo(times.reduce((a, b) => a + b) / 2);
  await earwitness.evaluate({ ...at, share: true, out: study.path('shared') });
  for (const folder of ['reports', 'shared']) {
    const page = study.read(`${folder}/report.html`);
    expect(page).toContain('We scored naming in parts of 3 items (condition parts).');
    expect(page).toContain('Cost of 1,000 recordings');
    const sheet = (await new ExcelJS.Workbook().xlsx.readFile(study.path(`${folder}/report.xlsx`))).getWorksheet(
      'cost',
    );
    expect([1, 3].map((row) => sheet.getRow(row).values.at(-1))).toEqual(['costPerRecording', 3]);
    expect(study.table('items', folder).filter(({ status }) => status === 'invalid')).toHaveLength(6);
  }
  const { findings, controls } = await earwitness.audit(at);
  expect(controls.map(({ status }) => status)).toEqual(Array(4).fill('passed'));
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(findings.find(({ code }) => code === 'contract-broken')).toMatchObject({
    message: expect.stringContaining('2 of 6 replies'),
    examples: Array(2).fill({ note: 'items 4 to 6: not-json' }),
  });
});
