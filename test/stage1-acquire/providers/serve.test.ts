import { expect, test } from 'vitest';
import { sha256 } from '../../../src/artifacts/hash.js';
import { audit, freeze, run } from '../../../src/index.js';
import { openaiProvider } from '../../../src/stage1-acquire/providers/openai.js';
import { startAsrServer } from '../../support/asr-servers.js';
import { complaintsOf, frozenIn, taggedWav } from '../../support/recognisers.js';
import { makeStudy } from '../../support/study.js';
import { TRANSCRIPTS } from '../../support/transcripts.js';

/** It logs its process id for each upload, and with `die` among its arguments it ends on the first. */
const SERVER = `const fs = require('fs');
  require('http').createServer(async (request, response) => {
    if (request.url !== '/v1/audio/transcriptions') return response.end();
    if (process.argv.includes('die')) process.exit(9);
    const form = Buffer.concat(await request.toArray()).toString('latin1');
    fs.appendFileSync('served.log', JSON.stringify([process.pid, /filename="(.*)"/.exec(form)[1]]) + '\\n');
    response.end(fs.readFileSync('reply.json'));
  }).listen(process.argv[2], '127.0.0.1')`;

const studyWith = (system, files = {}) =>
  makeStudy({
    study: { asr: { heard: { provider: 'openai', model: 'm', ...system } } },
    files: {
      'cohort.csv': 'participant,task,audio\nP1,naming,1.wav\nP2,naming,2.wav\n',
      '1.wav': taggedWav(),
      '2.wav': taggedWav({ hertz: 440 }),
      ...files,
    },
  });
const served = (...flags) =>
  studyWith(
    { serve: [process.execPath, 'server.cjs', '{port}', 'model.bin', ...flags] },
    { 'server.cjs': SERVER, 'model.bin': 'weights', 'reply.json': TRANSCRIPTS.openai },
  );

test('a served recogniser needs consent, starts once for all cuts, and is stopped', async () => {
  const study = served();
  await expect(freeze({ study: study.dir })).rejects.toMatchObject({ code: 'needs-consent' });
  expect(await freeze({ study: study.dir, yes: true })).toMatchObject({ done: 2, failed: 0 });
  const [first, second] = study.read('served.log').trim().split('\n').map(JSON.parse);
  expect([first[1], second]).toEqual(['audio.wav', first]);
  expect(() => process.kill(first[0], 0)).toThrow(/ESRCH/);
  for (const { bytes, modelVersion, resources, settings } of frozenIn(study)) {
    expect(bytes.toString()).toBe(TRANSCRIPTS.openai);
    expect(modelVersion).toBe(`sha256:${sha256('weights')}`);
    expect(resources.loadSeconds).toBeGreaterThan(0);
    expect(settings.serve[0]).toMatch(/^node(\.exe)?$/);
  }
});

test('a server that dies stops its system, and leaves no artifact', async () => {
  const study = served('die');
  const { systems } = await freeze({ study: study.dir, yes: true });
  expect(systems[0].stopped.reason).toBe('server-died');
  expect(frozenIn(study)).toEqual([]);
});

const WHISPER = ['whisper-server', '--port', '{port}', '--inference-path', '/v1/audio/transcriptions', '-sow'];

test.each([
  [{ serve: WHISPER }, []],
  [{ serve: [...WHISPER, '--prompt', 'kettle'] }, [/serve.6: --prompt is refused/]],
  [{ serve: WHISPER.slice(0, 3) }, [/--inference-path/, /--split-on-word/]],
  [{ serve: WHISPER, options: { timestamp_granularities: ['word'] } }, [/parts of words/]],
  [{ serve: ['server'], baseUrl: 'http://127.0.0.1:1/v1' }, [/not both/, /\{port\}/]],
])('%j gets %s', (settings, complaints) => {
  expect(complaintsOf(openaiProvider, { provider: 'openai', model: 'm', ...settings })).toEqual(
    complaints.map((complaint) => expect.stringMatching(complaint)),
  );
});

test("a reply at the model's limit of tokens is kept, and freezing and the audit say so", async () => {
  const replyOf = (output_tokens) => JSON.stringify({ text: 'A kettle.', usage: { type: 'tokens', output_tokens } });
  const server = await startAsrServer('openai', { reply: replyOf(2048) });
  const study = studyWith({ model: 'gpt-4o-transcribe', baseUrl: server.baseUrl });
  const { warnings } = await freeze({ study: study.dir, participant: ['P1'] });
  expect(warnings).toMatchObject([{ code: 'transcript-cut-short', message: expect.stringContaining('P1') }]);
  server.reply = replyOf(900);
  expect(await freeze({ study: study.dir })).toMatchObject({ done: 1, warnings: [] });
  await run({ study: study.dir });
  const { findings } = await audit({ study: study.dir });
  expect(findings.find(({ code }) => code === 'transcript-cut-short').message).toContain('1 of 2 recordings');
});
