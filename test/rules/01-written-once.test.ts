import { createHash } from 'node:crypto';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { evaluate, freeze, score, status } from '../../src/index.js';
import { startAsrServer } from '../support/asr-servers.js';
import { taggedWav } from '../support/recognisers.js';
import { sessionStudy } from '../support/sessions.js';
import { makeStudy, VERBATIM } from '../support/study.js';

const snapshot = (study) =>
  [...study.list('artifacts'), ...study.list('metadata')].map((file) => [
    file,
    study.read(file),
    statSync(study.path(file)).mtimeMs,
  ]);

async function audioStudy(options = {}) {
  const server = await startAsrServer('openai', options);
  const hosted = { provider: 'openai', model: 'whisper-1', baseUrl: server.baseUrl, retries: 0 };
  const study = makeStudy({
    study: { asr: { hosted } },
    files: { 'cohort.csv': 'participant,task,audio,end\nP1,naming,a.wav,1\n', 'a.wav': taggedWav({ seconds: 2 }) },
  });
  return { study, server, hosted, options: { study: study.dir } };
}

describe('rule 1: written once', () => {
  test('an artifact is addressed by its hash, and no later command touches it or its record', async () => {
    const study = makeStudy();
    await freeze({ study: study.dir });
    const before = snapshot(study);
    const [artifact] = study.list('artifacts');
    expect(basename(artifact)).toBe(createHash('sha256').update('A kettle. A ladder. A violin.').digest('hex'));
    for (const command of ['run', 'freeze', 'seal', 'verify']) expect((await study.cli([command])).status).toBe(0);
    expect(snapshot(study)).toEqual(expect.arrayContaining(before));
    expect(study.list('artifacts')).toEqual([artifact]);
  });

  test("a session's bytes are frozen for each task, and only a recogniser that heard the cut holds it still", async () => {
    const { study, hosted, cutting, setRows, options } = await sessionStudy();
    await freeze(options);
    const before = snapshot(study);
    const [first, second] = study.list('artifacts').map((file) => basename(file));
    expect(second).toBe(first);
    setRows(['a,0,1', 'b,3,6']);
    await freeze(options);
    expect(snapshot(study)).toEqual(before);
    study.set({ asr: { hosted: cutting } });
    await expect(freeze(options)).rejects.toThrow('covers was "session" and is now unset');
    study.set({ asr: { hosted, cutting } });
    await freeze(options);
    setRows(['a,0,2', 'b,3,6']);
    await expect(freeze(options)).rejects.toMatchObject({ problems: [{ code: 'cut-changed' }] });
  });

  test("a filter does not hide that a session's audio has changed since another task froze it", async () => {
    const { study, options } = await sessionStudy();
    await freeze({ ...options, task: ['a'] });
    study.write('P1.wav', taggedWav({ seconds: 6, hertz: 300 }));
    await expect(freeze({ ...options, task: ['b'] })).rejects.toMatchObject({ problems: [{ code: 'audio-changed' }] });
  });

  test('an artifact is checked on every read', async () => {
    const study = makeStudy();
    await freeze({ study: study.dir });
    await score({ study: study.dir });
    writeFileSync(study.path(study.list('artifacts')[0]), 'A kettle. A ladder. A violet.');
    for (const command of [score, evaluate, status]) {
      await expect(command({ study: study.dir })).rejects.toMatchObject({
        code: 'damaged-artifact',
        exitCode: 1,
        message: expect.stringContaining('P1 naming by verbatim'),
      });
    }
  });

  test('changed settings under one name are an error that says what changed, for new recordings too', async () => {
    const { study, server, hosted, options } = await audioStudy();
    await freeze(options);
    study.write('b.wav', taggedWav({ hertz: 330 }));
    study.write('cohort.csv', 'participant,task,audio\nP2,naming,b.wav\n');
    study.set({ asr: { hosted: { ...hosted, model: 'other' } } });
    await expect(freeze(options)).rejects.toThrow(/model was "whisper-1" and is now "other".*new name/);
    expect(server.requests).toHaveLength(1);
    study.set({ asr: { renamed: { ...hosted, model: 'other' }, hosted: { ...hosted, concurrency: 9 } } });
    expect(await freeze(options)).toMatchObject({ done: 2 });
  });

  test.each([
    ['audio', (study) => study.write('a.wav', taggedWav({ seconds: 2, hertz: 440 })), /its audio a.wav changed/],
    [
      'cut',
      (study) => study.write('cohort.csv', 'participant,task,audio,end\nP1,naming,a.wav,2\n'),
      /end was 1 and is now 2/,
    ],
  ])('changed %s under one row is an error, and a higher take cures it', async (_, change, message) => {
    const { study, options } = await audioStudy();
    await freeze(options);
    const [first] = study.list('artifacts');
    change(study);
    await expect(freeze(options)).rejects.toMatchObject({ exitCode: 1, message: expect.stringMatching(message) });
    study.write('cohort.csv', study.read('cohort.csv').replace('end\n', 'end,take\n').replace(/\n$/, ',2\n'));
    await freeze(options);
    await score(options);
    expect(study.list('artifacts')).toHaveLength(2);
    expect(study.list('artifacts')).toContain(first);
    expect((await evaluate(options)).leftOut).toMatchObject([{ code: 'old-takes', details: ['P1 naming take 1'] }]);
  });

  test.each([
    ['audio', (study) => study.write('a.wav', taggedWav({ seconds: 2, hertz: 440 }))],
    ['cut', (study) => study.write('cohort.csv', 'participant,task,audio,end\nP1,naming,a.wav,2\n')],
  ])('a second ASR system cannot freeze other %s under the same row, even behind a filter', async (_, change) => {
    const { study, server, hosted, options } = await audioStudy();
    await freeze(options);
    study.set({ asr: { hosted, second: hosted } });
    change(study);
    await expect(freeze({ ...options, asr: ['second'] })).rejects.toMatchObject({ exitCode: 1 });
    expect(server.requests).toHaveLength(1);
  });

  test('a changed imported file is an error in both stages', async () => {
    const study = makeStudy();
    await freeze({ study: study.dir });
    study.write('transcripts/P1-naming.txt', 'Corrected by hand.');
    for (const command of ['freeze', 'score', 'check']) {
      expect(await study.cli([command])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('P1-naming.txt changed'),
      });
    }
  });

  test('a slot that has lost its record is not frozen again', async () => {
    const { study, server, options } = await audioStudy();
    await freeze(options);
    rmSync(study.path(study.records('freeze')[0].file));
    await expect(freeze(options)).rejects.toMatchObject({ code: 'missing-record' });
    expect(server.requests).toHaveLength(1);
  });

  test('a failed call is not an artifact, and the next run fills the slot and lists both attempts', async () => {
    const { study, options } = await audioStudy({ faults: [504] });
    expect(await freeze(options)).toMatchObject({ done: 0, failed: 1 });
    expect(study.list('artifacts')).toEqual([]);
    expect(await freeze(options)).toMatchObject({ done: 1, failed: 0 });
    expect(study.records('freeze')[0].attempts.map(({ failure }) => failure?.httpStatus)).toEqual([504, undefined]);
  });

  test('an empty transcript is an artifact, and each recording has its own', async () => {
    const study = makeStudy({ study: { asr: { a: VERBATIM, b: VERBATIM } }, transcripts: { P1: '', P2: '' } });
    expect(await freeze({ study: study.dir })).toMatchObject({ done: 4 });
    expect(study.list('artifacts').map((file) => readFileSync(study.path(file)).length)).toEqual([0, 0, 0, 0]);
  });
});
