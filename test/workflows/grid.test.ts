import { cpSync, rmSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { evaluate, freeze, plan, run, score, status } from '../../src/index.js';
import { chatServer, completion, decisions, transcriptOf } from '../support/chat-server.js';
import { makeStudy, manyTranscripts, NAMING, studyAt, temporaryFolder, VERBATIM } from '../support/study.js';

async function gridOf(people, { respond = undefined, scorer = {}, study: keys = {}, files = {} } = {}) {
  const server = await chatServer(respond);
  const study = makeStudy({
    study: { scorers: { a: server.scorer(scorer) }, ...keys },
    files,
    transcripts: manyTranscripts(people),
  });
  const options = { study: study.dir };
  await freeze(options);
  return { server, study, options };
}

describe('only new calls are made', () => {
  test('a pilot counts toward the full run, and so does each addition', async () => {
    const cohort = 'participant,task,audio,Split\nP001,naming,,dev\nP002,naming,,test\nP003,naming,,dev\n';
    const { server, study, options } = await gridOf(4, { files: { 'cohort.csv': cohort } });
    expect(await score({ ...options, where: ['split=dev'], limit: 1 })).toMatchObject({ done: 1 });
    expect(await score({ ...options, where: ['split=dev'] })).toMatchObject({ done: 1, alreadyDone: 1 });
    expect(await score(options)).toMatchObject({ done: 1, alreadyDone: 2 });
    study.set({ scorers: { a: server.scorer(), b: server.scorer() } });
    expect(await score(options)).toMatchObject({ done: 3 });
    study.set({ conditions: { text: { view: 'text' }, native: { view: 'native' } } });
    expect(await score(options)).toMatchObject({ done: 6 });
    study.write('cohort.csv', `${cohort}P004,naming,,test\n`);
    expect((await run(options)).score).toMatchObject({ done: 4, outOfDate: [] });
    study.set({ repeats: 2 });
    expect(await score(options)).toMatchObject({ done: 16 });
    expect(server.requests).toHaveLength(32);
  });

  test('points, addresses, limits, prices, line ends and a move of the folder put nothing out of date', async () => {
    const { study, options } = await gridOf(2);
    await score(options);
    const other = await chatServer();
    study.set({
      scorers: {
        a: other.scorer({ concurrency: 2, timeoutSeconds: 5, price: { input: 1, output: 1 }, apiKeyEnv: 'UNSET_KEY' }),
      },
    });
    study.write('protocols/naming.yaml', {
      ...NAMING,
      labels: { ...NAMING.labels, correct: { ...NAMING.labels.correct, points: 2 } },
    });
    for (const file of ['prompts/default.md', 'protocols/naming.yaml', 'cohort.csv'])
      study.write(file, `\uFEFF${study.read(file).replaceAll('\n', '\r\n')}`);
    const moved = studyAt(temporaryFolder());
    cpSync(study.dir, moved.dir, { recursive: true });
    rmSync(moved.path('transcripts'), { recursive: true });
    expect((await run({ study: moved.dir })).score).toMatchObject({ done: 0, alreadyDone: 2, outOfDate: [] });
    expect(moved.table('items').map(({ points }) => points)).toEqual(Array(6).fill('2'));
    for (const file of moved.list('metadata')) expect(moved.read(file)).not.toContain(study.dir);
  });

  test('a condition runs only on the ASR systems that it names', async () => {
    const study = {
      asr: { x: VERBATIM, y: VERBATIM },
      conditions: { text: { view: 'text' }, only: { view: 'native', asr: ['y'] } },
    };
    const { cells } = await status((await gridOf(1, { study })).options);
    expect(cells.map(({ asr, condition }) => `${asr} ${condition}`)).toEqual(['x text', 'y text', 'y only']);
  });

  test.each([
    { scorer: ['b'] },
    { participant: ['P1'] },
    { where: ['site=x'] },
    { where: ['site'] },
    { limit: 0 },
    { shard: '0/2' },
  ])('a filter that fits nothing in the study is refused: %j', async (filter) => {
    await expect(score({ ...(await gridOf(1)).options, ...filter })).rejects.toMatchObject({ exitCode: 2 });
  });
});

test.each([
  [
    'the prompt file changed',
    (study) => study.write('prompts/default.md', `Be strict.\n${study.read('prompts/default.md')}`),
  ],
  [
    "the protocol's wording changed",
    (study) => study.write('protocols/naming.yaml', { ...NAMING, guidance: 'Be strict.' }),
  ],
  [
    'params was {} and is now {"seed":1}',
    (study, server) => study.set({ scorers: { a: server.scorer({ params: { seed: 1 } }) } }),
  ],
])('when %s, old replies are kept out of the cell, and undoing the edit brings them back', async (detail, edit) => {
  const { server, study, options } = await gridOf(2);
  await run(options);
  const [first, saved] = [
    study.read('reports/items.csv'),
    ['study.yaml', 'prompts/default.md', 'protocols/naming.yaml'].map((file) => [file, study.read(file)]),
  ];
  edit(study, server);
  server.respond = () => decisions(['incorrect', 'incorrect', 'incorrect']);
  expect((await status(options)).outOfDate).toMatchObject([{ detail, calls: 2, participants: ['P001', 'P002'] }]);
  await score({ ...options, limit: 1 });
  await evaluate(options);
  expect(study.table('items').map(({ status, decision }) => decision || status)).toEqual([
    ...Array(3).fill('incorrect'),
    ...Array(3).fill('missing'),
  ]);
  for (const [file, text] of saved) study.write(file, text);
  await run(options);
  expect(study.read('reports/items.csv')).toBe(first);
  expect(server.requests).toHaveLength(3);
});

describe('a changed model version', () => {
  const changing = () =>
    gridOf(5, {
      scorer: { concurrency: 1 },
      respond: ({ number }) => completion(decisions(), { model: number < 3 ? 'old' : 'new' }),
    });

  test('stops that scorer until it is accepted, and the paid reply is then used', async () => {
    const { server, study } = await changing();
    for (let round = 0; round < 2; round++) {
      expect(await study.cli(['score'])).toMatchObject({
        status: 1,
        stdout: expect.stringContaining('changed from old to new'),
      });
      expect([server.requests.length, study.records('call').length]).toEqual([3, 2]);
    }
    expect((await study.cli(['score', '--accept-model-version'])).status).toBe(0);
    expect([server.requests.length, study.records('call').length]).toEqual([5, 5]);
  });

  test('can be rejected once the old one is back', async () => {
    const { server, study, options } = await changing();
    await score(options);
    server.respond = () => completion(decisions(), { model: 'old' });
    await score({ ...options, rejectModelVersion: true });
    expect(study.records('call').map(({ outcome }) => outcome.modelVersion)).toEqual(Array(5).fill('old'));
  });
});

describe('scorers side by side', () => {
  test.each([
    [401, { error: { code: 'invalid_api_key' } }, 'bad-key'],
    [429, { error: { type: 'insufficient_quota' } }, 'quota'],
  ])('one that gets %i %j stops at once, and the others carry on', async (code, body, reason) => {
    const { server, study, options } = await gridOf(6);
    const dead = await chatServer(() => ({ status: code, body }));
    study.set({ scorers: { dead: dead.scorer({ concurrency: 1 }), a: server.scorer() } });
    expect((await score(options)).systems).toMatchObject([
      { failed: 1, notTried: 5, stopped: { reason } },
      { done: 6 },
    ]);
    expect(dead.requests).toHaveLength(1);
  });

  test('one that stalls does not hold up the rest, each keeps its own limit, and Ctrl-C loses nothing finished', async () => {
    const { server, study } = await gridOf(8);
    const stalled = await chatServer(() => undefined);
    study.set({ scorers: { stalled: stalled.scorer({ concurrency: 3 }), a: server.scorer() } });
    const { child, finished } = study.start(['score']);
    await vi.waitUntil(() => study.records('call').length === 8 && stalled.requests.length >= 3, 60_000);
    child.kill('SIGINT');
    expect(await finished).toMatchObject({ status: 130, stderr: expect.stringContaining('score: 0/16') });
    expect(stalled.requests).toHaveLength(3);
    stalled.respond = () => decisions();
    expect(await study.cli(['score', '--json'])).toMatchObject({ status: 0, json: { done: 8, alreadyDone: 8 } });
  });

  test('one that always fails is given up on, and the next run starts with the calls never tried', async () => {
    const respond = () => ({ status: 500, headers: { 'retry-after': '0' } });
    const { server, options } = await gridOf(60, { respond, scorer: { concurrency: 1, retries: 2 } });
    expect((await score(options)).systems).toMatchObject([{ failed: 50, notTried: 10, stopped: { reason: 'dead' } }]);
    expect(server.requests.splice(0)).toHaveLength(8 * 3 + 42);
    server.respond = () => decisions();
    expect(await score(options)).toMatchObject({ done: 60 });
    expect(transcriptOf(server.requests[0])).toContain('number 50?');
  });
});

describe('cost', () => {
  const scorer = { price: { input: 900, output: 1000 }, concurrency: 8 };

  test('plan counts calls, tokens, cost and hosts before anything is frozen, and makes no call', async () => {
    const server = await chatServer();
    const study = makeStudy({
      study: { scorers: { a: server.scorer(scorer) }, repeats: 2 },
      transcripts: manyTranscripts(3),
    });
    const before = await plan({ study: study.dir });
    expect(study.list('metadata')).toEqual([]);
    await freeze({ study: study.dir });
    expect((await plan({ study: study.dir })).scorers).toEqual(before.scorers);
    await score({ study: study.dir });
    const tokens = server.requests.reduce(
      (sum, { json }) => sum + Math.ceil(Buffer.byteLength(json.messages[0].content) / 4),
      0,
    );
    expect(before).toMatchObject({
      calls: 9,
      scorers: [{ calls: 6, promptTokens: tokens, replyTokens: 900 }],
      cost: expect.closeTo((tokens * 900 + 900 * 1000) / 1e6, 9),
      sends: [{ host: new URL(server.url).host, calls: 6, leavesMachine: false }],
    });
    expect(await plan({ study: study.dir })).toMatchObject({ calls: 0, cost: 0, sends: [] });
  });

  test('--max-cost is never passed, even where calls cost far more than was guessed, and the next run goes on', async () => {
    const respond = () => completion(decisions(), { usage: { prompt_tokens: 1000, completion_tokens: 2100 } });
    const { server, study, options } = await gridOf(10, { scorer, respond });
    const stopped = await study.cli(['score', '--max-cost', '10', '--json']);
    expect(stopped).toMatchObject({
      status: 3,
      json: { done: 3, failed: 0, cost: 9, systems: [{ stopped: { reason: 'max-cost' } }] },
    });
    expect(await score({ ...options, maxCost: 0.01 })).toMatchObject({ done: 0 });
    expect(await score(options)).toMatchObject({ done: 7 });
    expect(server.requests).toHaveLength(10);
  });

  test('under --max-cost, a stalled scorer does not hold up another', async () => {
    const { server, study, options } = await gridOf(4);
    const stalled = await chatServer(() => undefined);
    study.set({ scorers: { stalled: stalled.scorer(scorer), a: server.scorer(scorer) } });
    const stop = new AbortController();
    const result = await score({
      ...options,
      maxCost: 100,
      signal: stop.signal,
      onProgress: ({ done }) => done === 4 && stop.abort(),
    });
    expect(result).toMatchObject({ done: 4, interrupted: true });
  });

  test('--max-cost refuses a hosted scorer with no price', async () => {
    const { options } = await gridOf(1, { scorer: { baseUrl: 'https://llm.invalid/v1' } });
    await expect(score({ ...options, maxCost: 1 })).rejects.toThrow(/has no price/);
  });
});

test('shards split both stages evenly with no overlap, however far the others have got', async () => {
  const server = await chatServer();
  const study = makeStudy({
    study: { scorers: { a: server.scorer(), b: server.scorer() }, repeats: 2 },
    transcripts: manyTranscripts(7),
  });
  const done = async (stage) => {
    const counts = [];
    for (const shard of ['2/3', '1/3', '2/3', '3/3']) counts.push((await stage({ study: study.dir, shard })).done);
    return counts;
  };
  const spread = ([second, first, again, third]) => [again, ...[first, second, third].sort((a, b) => a - b)];
  expect(spread(await done(freeze))).toEqual([0, 2, 2, 3]);
  expect(spread(await done(score))).toEqual([0, 9, 9, 10]);
  expect(server.requests).toHaveLength(28);
});

test('a shard holds calls of every cell, even where there are as many cells as shards', async () => {
  const { study, options } = await gridOf(12, {
    study: { conditions: { text: { view: 'text' }, native: { view: 'native' } } },
  });
  await score({ ...options, shard: '1/2' });
  expect(new Set(study.records('call').map(({ identity }) => identity.cell.condition)).size).toBe(2);
});

test('a prompt that was tried on the development set is counted in a report on the test set', async () => {
  const cohort = 'participant,task,audio,split\nP001,naming,,dev\nP002,naming,,test\n';
  const { study, options } = await gridOf(2, { files: { 'cohort.csv': cohort } });
  await score({ ...options, where: ['split=dev'] });
  study.write('prompts/default.md', `Be strict.\n${study.read('prompts/default.md')}`);
  const { promptVersions } = (await run({ ...options, where: ['split=test'] })).evaluate;
  expect(promptVersions).toHaveLength(2);
  expect(JSON.stringify(promptVersions)).toContain('P001');
  expect(await score({ ...options, where: ['split=dev,test'] })).toMatchObject({ done: 1, alreadyDone: 1 });
  expect((await score({ ...options, where: ['split=devv'] })).warnings).toMatchObject([
    { cure: 'Did you mean "dev"?' },
  ]);
});

test('plan does not pass off an unknown cost as none, and gives old calls one line', async () => {
  const { study, options } = await gridOf(2);
  await score(options);
  study.write('prompts/default.md', `Be strict.\n${study.read('prompts/default.md')}`);
  const { stdout } = await study.cli(['plan']);
  expect(stdout).toContain('2 calls to make.\nThe study gives no price for a,');
  expect(stdout).toContain('Out of date, and kept: 2 calls (the prompt file changed).');
});

test('an error in a workbook does not hide how the calls before it went', async () => {
  const { study } = await gridOf(1, { respond: () => ({ status: 402 }), files: { 'references.yaml': 'sources: 7' } });
  expect(await study.cli(['run'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/1 failed.*quota[^]*references.yaml/),
  });
});
