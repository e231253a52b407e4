import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { chatServer, transcriptOf } from './chat-server.js';
import { itemsAsked, replyOn } from './parts.js';
import { taggedWav } from './recognisers.js';
import { makeStudy, manyTranscripts } from './study.js';

function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

/** Kills a command a random moment after `moment` has come. False where it had ended by itself. */
async function killAfter({ child, finished }, moment, milliseconds) {
  await Promise.race([moment.then(() => sleep(milliseconds)), finished]);
  child.kill('SIGKILL');
  return (await finished).signal === 'SIGKILL';
}

/** Two `freeze` processes at a time, killed while they store replies that differ in every call. */
export async function freezeUnderKills({ recordings, kills, covers = undefined }) {
  const tasks = covers ? ['naming', 'second', 'third'] : ['naming'];
  const random = seeded(1);
  let calls = 0;
  const server = createServer(async (request, response) => {
    await request.toArray().catch(() => []);
    response.end(JSON.stringify({ text: `call ${++calls} ${'word '.repeat(20_000)}` }));
    server.emit(`answered ${request.headers.authorization}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (server.closeAllConnections(), server.close()));
  const ids = Object.keys(manyTranscripts(recordings));
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const study = makeStudy({
    study: {
      tasks: Object.fromEntries(tasks.map((task) => [task, 'protocols/naming.yaml'])),
      asr: {
        hosted: { provider: 'openai', model: 'gpt-transcribe', baseUrl, apiKeyEnv: 'RUN', concurrency: 1, covers },
      },
    },
    files: {
      'cohort.csv': `participant,task,audio\n${ids.flatMap((id) => tasks.map((task) => `${id},${task},${id}.wav\n`)).join('')}`,
      ...Object.fromEntries(ids.map((id, index) => [`${id}.wav`, taggedWav({ hertz: 200 + index })])),
    },
  });
  let killed = 0;
  for (let round = 1; killed < kills; round++) {
    expect(round, 'the cohort was frozen before enough kills had landed').toBeLessThanOrEqual(kills);
    const pair = ['a', 'b'].map((name) => {
      const run = study.start(['freeze', '--limit', String(Math.min(round + 1, recordings))], {
        env: { RUN: `${name}${round}` },
      });
      return killAfter(run, once(server, `answered Bearer ${name}${round}`), random() * 30);
    });
    killed += (await Promise.all(pair)).filter(Boolean).length;
  }
  const last = await Promise.all(['a', 'b'].map((RUN) => study.cli(['freeze'], { env: { RUN } })));
  expect(last.map(({ status, stderr }) => status || (/error/i.test(stderr) ? stderr : 0))).toEqual([0, 0]);
  const artifacts = study.list('artifacts');
  for (const file of artifacts)
    expect(
      createHash('sha256')
        .update(readFileSync(study.path(file)))
        .digest('hex'),
    ).toBe(basename(file));
  expect(artifacts.map((file) => basename(file)).sort()).toEqual(
    study
      .records('freeze')
      .map(({ outcome }) => outcome.sha256)
      .sort(),
  );
  expect(artifacts).toHaveLength(recordings * tasks.length);
  // Every reply differs, so a session's tasks agree only if one call served them all.
  expect(new Set(artifacts.map((file) => basename(file))).size).toBe(recordings);
  expect(await study.cli(['verify', '--json'])).toMatchObject({ status: 0, json: { problems: [] } });
}

const FAULTS = [
  () => ({ status: 429, headers: { 'retry-after-ms': '1' } }),
  () => ({ status: 500, headers: { 'retry-after-ms': '1' } }),
  () => ({ status: 504, headers: { 'retry-after-ms': '1' } }),
  () => ({ status: 200, body: '<html>' }),
  (response) => void response.socket.resetAndDestroy(),
  (response) => void response.writeHead(200, { 'content-length': 500 }).write('{"choices":[', () => response.destroy()),
];

/** A grid of ten results a participant, run cleanly, and run with 30% faults and kills. Both must end the same. */
export async function scoreUnderFaults({ participants, kills, itemsPerCall = undefined }) {
  const calls = participants * 10 * Math.ceil(3 / (itemsPerCall ?? 3));
  const conditions = { text: { view: 'text', itemsPerCall } };
  const random = seeded(2);
  const answer = (request) => {
    const bytes = createHash('sha256')
      .update(transcriptOf(request) + request.json.model)
      .digest();
    const asked = itemsAsked(request);
    return bytes[2 + asked[0]] < 20
      ? 'Sorry.'
      : replyOn(asked, (item) => ['correct', 'incorrect', 'uncertain'][bytes[item - 1] % 3]);
  };
  const server = await chatServer(answer);
  const scorers = Object.fromEntries(
    ['a', 'b', 'c', 'd', 'e'].map((model) => [model, server.scorer({ model, concurrency: 8, retries: 2 })]),
  );
  const [clean, rough] = [0, 1].map(() =>
    makeStudy({ study: { scorers, conditions, repeats: 2 }, transcripts: manyTranscripts(participants) }),
  );
  expect((await clean.cli(['run'])).status).toBe(0);
  await rough.cli(['freeze']);

  let onRequest = () => {};
  server.respond = (request, response) => {
    onRequest();
    return random() < 0.3 ? FAULTS[Math.floor(random() * FAULTS.length)](response) : answer(request);
  };
  for (let round = 0; round < kills; round++) {
    let left = 1 + Math.floor((random() * calls) / kills);
    const moment = new Promise((resolve) => (onRequest = () => --left === 0 && resolve(0)));
    expect(await killAfter(rough.start(['score']), moment, random() * 10)).toBe(true);
  }
  let status = 3;
  for (let round = 0; round < 12 && status === 3; round++) ({ status } = await rough.cli(['score']));
  expect(status).toBe(0);
  expect((await rough.cli(['evaluate'])).status).toBe(0);

  const ids = (study) =>
    study
      .records('call')
      .map(({ id }) => id)
      .sort();
  expect(ids(rough)).toHaveLength(calls);
  expect(ids(rough)).toEqual(ids(clean));
  expect(rough.records('attempt').length).toBeGreaterThan(participants * 2);
  expect(rough.read('reports/items.csv')).toBe(clean.read('reports/items.csv'));
  const figures = (study) => study.table('figures').filter(({ figure }) => figure !== 'coverageFirstAttempt');
  expect(figures(rough)).toEqual(figures(clean));
  expect((await rough.cli(['verify'])).status).toBe(0);
}
