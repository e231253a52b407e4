import { mkdirSync, existsSync, rmSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../src/artifacts/hash.js';
import { check, freeze, score, seal, status, withdraw } from '../../src/index.js';
import { startAsrServer } from '../support/asr-servers.js';
import { taggedWav } from '../support/recognisers.js';
import { makeStudy, temporaryFolder, VERBATIM } from '../support/study.js';
import { TRANSCRIPTS } from '../support/transcripts.js';

const codesOf = async (study) => (await check({ study: study.dir })).problems.map(({ code }) => code);

describe('an id that a spreadsheet has respelt', () => {
  async function respelt(before = async (_at) => {}) {
    const study = makeStudy({ transcripts: { '007': 'A kettle.', 101: 'A ladder.' } });
    const at = { study: study.dir };
    await freeze(at);
    await before(at);
    study.write('cohort.csv', study.read('cohort.csv').replace('007', '7'));
    study.write('transcripts/7-naming.txt', 'A kettle.');
    return { study, at };
  }

  test('does not bring back a participant who has withdrawn', async () => {
    const { study, at } = await respelt((at) => withdraw({ ...at, participant: '007', yes: true }));
    await expect(freeze(at)).rejects.toMatchObject({
      code: 'id-respelt',
      message: expect.stringContaining('withdrawn'),
    });
    expect(study.list('artifacts')).toHaveLength(1);
  });

  test('is not frozen again, nor withdrawn in name alone', async () => {
    const { study, at } = await respelt();
    expect(await codesOf(study)).toEqual(['id-respelt']);
    await expect(withdraw({ ...at, participant: '7', yes: true })).rejects.toThrow('Did you mean "007"?');
    expect((await withdraw({ ...at, participant: '007', yes: true })).erased.artifacts).toBe(1);
  });
});

describe('audio', () => {
  /** A recogniser that prints a word, after running a script of the test's. */
  const recogniser = (script = '') => ({
    provider: 'command',
    format: 'text',
    command: [process.execPath, '-e', `${script}; console.log('A kettle.')`, '{audio}'],
  });
  const studyOf = (asr, cohort, files = {}) =>
    makeStudy({ study: { asr }, files: { 'cohort.csv': cohort, 'a.wav': taggedWav(), ...files } });

  test('that is replaced while it is transcribed freezes nothing, and the next run freezes what is there', async () => {
    const other = taggedWav({ hertz: 330 });
    const swap = "if (fs.existsSync('b.wav')) fs.renameSync('b.wav', 'a.wav')";
    const study = studyOf({ own: recogniser(swap) }, 'participant,task,audio\nP1,naming,a.wav\n', { 'b.wav': other });
    const at = { study: study.dir, yes: true };
    expect(await freeze(at)).toMatchObject({ done: 0, systems: [{ failures: [{ reason: 'audio-changed' }] }] });
    await freeze(at);
    expect(study.records('freeze')).toMatchObject([{ source: { sha256: sha256(other) } }]);
  });

  test('that is a retagged copy of a frozen recording is still found after a pilot', async () => {
    const cohort = 'participant,task,audio\nP1,naming,a.wav\nP2,naming,b.wav\n';
    const study = studyOf({ own: recogniser() }, cohort, { 'b.wav': taggedWav({ title: 'Someone else entirely' }) });
    await freeze({ study: study.dir, yes: true, limit: 1 });
    expect(await codesOf(study)).toContain('shared-audio');
  });

  test("of a new take is not silently set beside the old take's transcript", async () => {
    const cohortOf = (audio, take) => `participant,task,audio,take\nP1,naming,${audio},${take}\n`;
    const asr = { own: recogniser(), verbatim: VERBATIM };
    const study = studyOf(asr, cohortOf('a.wav', 1), { 'b.wav': taggedWav({ hertz: 330 }) });
    await freeze({ study: study.dir, yes: true });
    study.write('cohort.csv', cohortOf('a.wav', 2));
    expect(await codesOf(study)).not.toContain('stale-import');
    study.write('cohort.csv', cohortOf('b.wav', 2));
    expect(await codesOf(study)).toContain('stale-import');
  });

  test("in the system's own language has one model version, whether or not its row names the language", async () => {
    const server = await startAsrServer('deepgram');
    const asr = { nova: { provider: 'deepgram', model: 'nova-3', language: 'en', baseUrl: server.baseUrl } };
    const cohort = 'participant,task,audio,language\nP1,naming,a.wav,\nP2,naming,b.wav,en\n';
    const study = studyOf(asr, cohort, { 'b.wav': taggedWav({ hertz: 330 }) });
    const freezeAs = (version, participant) => {
      const reply = JSON.parse(TRANSCRIPTS.deepgram);
      server.reply = JSON.stringify({ ...reply, metadata: { model_info: { a: { name: 'nova', version } } } });
      return study.cli(['freeze', '--participant', participant], { env: { DEEPGRAM_API_KEY: 'key' } });
    };
    expect([(await freezeAs('2025', 'P1')).status, (await freezeAs('2026', 'P2')).status]).toEqual([0, 1]);
    expect((await status({ study: study.dir })).warnings).toMatchObject([{ code: 'replies-held' }]);
  });

  test('that a killed run left behind is removed by a withdrawal', async () => {
    const temporary = temporaryFolder();
    const dead = spawnSync(process.execPath, ['-e', '']).pid;
    const left = join(temporary, `earwitness-audio-${hostname().replace(/\W/g, '')}-${dead}-abc`);
    mkdirSync(left);
    const env = { TMPDIR: temporary, TEMP: temporary };
    expect((await makeStudy().cli(['withdraw', 'P1', '--yes'], { env })).status).toBe(0);
    expect(existsSync(left)).toBe(false);
  });
});

test('a sealed record that is lost is not made again', async () => {
  const study = makeStudy();
  const at = { study: study.dir };
  await freeze(at);
  await score(at);
  await seal(at);
  rmSync(study.path(study.records('call')[0].file));
  await expect(score(at)).rejects.toMatchObject({ code: 'missing-record', exitCode: 1 });
  for (const folder of ['artifacts', dirname(study.records('freeze')[0].file)])
    rmSync(study.path(folder), { recursive: true });
  await expect(freeze(at)).rejects.toMatchObject({ code: 'missing-record', exitCode: 1 });
});

test('a mistyped option is JSON too, where JSON was asked for', async () => {
  expect(await makeStudy().cli(['score', '--json', '--max-cost', 'abc'])).toMatchObject({
    status: 2,
    json: { error: 'bad-option' },
  });
});
