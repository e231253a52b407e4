import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { check, freeze, mark, score, withdraw } from '../../src/index.js';
import { workbookOf } from '../evaluation/run-grid.js';
import { clientOf, openReview } from '../review/reviewed-study.js';
import { ffmpeg, pitchesOf, pitchesPlayed, samplesOf, synthesise, tone } from '../support/audio.js';
import { frozenIn } from '../support/recognisers.js';
import { makeStudy, ROOT, studyAt, temporaryFolder } from '../support/study.js';

const fixture = (name) => readFileSync(join(ROOT, 'test/fixtures/study-old-clock', name));
const ASR = { tones: { provider: 'command', command: [process.execPath, 'tones.cjs', '{audio}'], format: 'text' } };
const NAMING = 'protocols/naming.yaml';

/** The recogniser hears 400 Hz as kettle, 800 as ladder and 1200 as anchor. */
const FILES = {
  'tones.cjs': fixture('tones.cjs'),
  'a.wav': synthesise(4, [tone(400)], 8000),
  'b.wav': synthesise(4, [tone(800), tone(800)], 44_100),
  'c.wav': synthesise(4, [tone(1200)]),
};

/** Rows are `participant,task,audio,start,end,channel`. */
function studyOf(rows, { files = {}, asr = ASR } = {}) {
  const study = makeStudy({
    study: { asr, tasks: { naming: NAMING, ...(rows.join().includes('again') && { again: NAMING }) } },
    files: { ...FILES, ...workbookOf('P1,1,1,1'), ...files },
  });
  const setRows = (...lines) =>
    study.write('cohort.csv', `participant,task,audio,start,end,channel\n${lines.join('\n')}\n`);
  setRows(...rows);
  const at = { study: study.dir, yes: true };
  const problems = async () => (await check(at)).problems;
  const heard = async () => (await freeze(at), frozenIn(study).map(({ bytes }) => String(bytes).trim()));
  return { ...study, at, setRows, problems, heard };
}

const media = studyAt(temporaryFolder());
beforeAll(async () => {
  for (const [name, bytes] of Object.entries(FILES)) media.write(name, bytes);
  const picture = ['-f', 'lavfi', '-i', 'color=size=32x32:rate=2:duration=6'];
  await ffmpeg(...picture, '-i', media.path('a.wav'), '-c:v', 'mpeg4', media.path('longer.mp4'));
});

test('a cut runs across files of other formats, rates and channels, each on its own clock', async () => {
  const study = studyOf(['P1,naming,"b.wav | late.mp4 | c.wav",3,9,'], { files: { 'late.mp4': fixture('late.mp4') } });
  expect(await study.problems()).toMatchObject([
    { code: 'audio-gaps', file: 'b.wav|late.mp4|c.wav', message: expect.stringMatching(/^File 2 of 3: .* late/) },
  ]);
  expect(await study.heard()).toEqual(['ladder silence silence silence kettle kettle']);
  expect(study.records('freeze')[0].source.parts).toHaveLength(3);
});

test('the file after a video starts when its picture ends', async () => {
  const { samples } = await samplesOf({ path: ['longer.mp4', 'c.wav'].map(media.path), start: 3, end: 8 });
  expect(pitchesOf(samples)).toEqual([400, 0, 0, 1200, 1200]);
});

test('any cut of joined files is that stretch of their samples, one after another', async () => {
  const path = ['a.wav', 'b.wav', 'c.wav'].map(media.path);
  const parts = await Promise.all(path.map((one) => samplesOf({ path: one })));
  const whole = Buffer.concat(parts.map(({ samples }) => Buffer.from(samples.buffer)));
  const edges = fc.uniqueArray(fc.nat(48), { minLength: 2, maxLength: 2 });
  const property = fc.asyncProperty(edges, async (quarters) => {
    const [start, end] = quarters.map((quarter) => quarter / 4).sort((a, b) => a - b);
    const { samples } = await samplesOf({ path, start, end });
    expect(Buffer.from(samples.buffer).equals(whole.subarray(start * 32_000, end * 32_000))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 6, examples: [[[16, 32]]] });
});

test('a change to any file, to their number or to their order is a conflict, and a file that is gone is none', async () => {
  const study = studyOf(['P1,naming,a.wav|b.wav,0,2,']);
  await freeze(study.at);
  const conflictOf = async (audio) => {
    study.setRows(`P1,naming,${audio},0,2,`);
    return (await study.problems()).map(({ code, message }) => `${code}: ${message.split(', and ')[1]}`).join();
  };
  expect(await conflictOf('b.wav|a.wav')).toBe('audio-changed: the order of its audio b.wav|a.wav changed.');
  expect(await conflictOf('a.wav|c.wav')).toBe('audio-changed: its audio c.wav changed.');
  expect(await conflictOf('a.wav')).toBe('audio-changed: its audio was 2 files and is now a.wav.');
  rmSync(study.path('a.wav'));
  expect(await conflictOf('a.wav|b.wav')).toBe('');
  study.write('b.wav', FILES['c.wav']);
  expect(await conflictOf('a.wav|b.wav')).toBe('audio-changed: its audio b.wav changed.');
});

test.each([
  ['a.wav|gone.wav,0,2,', 'audio-missing', /^File 2 of 2: /],
  ['b.wav|a.wav,3,5,2', 'audio-no-channel', /^File 2 of 2: /],
  ['short.wav|b.wav,3,5,', 'audio-truncated', /^File 1 of 2: .* 2\.00 s/],
  ['a.wav|b.wav,3,10,', 'cut-beyond-end', /at 8\.00 s/],
  ['a.wav|a.wav,,,', 'audio-part-repeated', /twice/],
])('check refuses %s', async (cells, code, message) => {
  const study = studyOf([`P1,naming,${cells}`], { files: { 'short.wav': FILES['c.wav'].subarray(0, 64_044) } });
  expect(await study.problems()).toMatchObject([{ severity: 'error', code, message: expect.stringMatching(message) }]);
});

test('a channel need only be in the files that the cut touches', async () => {
  expect(await studyOf(['P1,naming,a.wav|b.wav|c.wav,4,8,2']).heard()).toEqual(['ladder ladder ladder ladder']);
});

test.each([
  [['P1,naming,a.wav|b.wav,,,', 'P2,naming,copy.wav,,,'], ['error shared-audio']],
  [['P1,naming,a.wav|b.wav,4,8,', 'P2,naming,b.wav|c.wav,0,4,'], ['error shared-audio']],
  [['P1,naming,a.wav|b.wav,0,4,', 'P2,naming,b.wav|c.wav,0,4,'], ['warning shared-audio']],
  [['P1,naming,a.wav|b.wav,0,4,', 'P1,again,b.wav,,,'], []],
  [['P1,naming,a.wav|b.wav,0,7,', 'P1,again,a.wav|b.wav,3,8,'], ['warning cuts-overlap']],
])('rows that share a file are compared in its own time: %j', async (rows, expected) => {
  const problems = await studyOf(rows, { files: { 'copy.wav': FILES['b.wav'] } }).problems();
  expect(problems.map(({ severity, code }) => `${severity} ${code}`)).toEqual(expected);
});

test('an import is named after the first file, and a transcript of a later one is not passed over', async () => {
  const asr = { zoom: { provider: 'import', format: 'text', files: 'zoom/{audioName}.txt' } };
  const files = { 'zoom/one.txt': 'A kettle.', 'zoom/two.txt': 'A ladder.' };
  const study = studyOf(['P1,naming,audio/one.m4a|audio/two.m4a,,,'], { asr, files });
  expect(await study.problems()).toMatchObject([{ severity: 'error', code: 'split-transcript' }]);
  rmSync(study.path('zoom/two.txt'));
  expect(await study.heard()).toEqual(['A kettle.']);
});

test.skipIf(process.platform === 'win32')('a file whose own name holds the bar is that one file', async () => {
  const study = studyOf(['P1,naming,a.wav|b.wav,0,2,'], { files: { 'a.wav|b.wav': FILES['c.wav'] } });
  expect(await study.heard()).toEqual(['anchor anchor']);
  expect(study.records('freeze')[0].source).not.toHaveProperty('parts');
});

test('mark and review play the files as one, and withdraw lists each', async () => {
  const study = studyOf(['P1,naming,a.wav|b.wav,,,']);
  const app = await mark({ study: study.dir, port: 0 });
  onTestFinished(app.close);
  const client = clientOf(app.url);
  const [{ key }] = await client.post('sessions');
  expect(await pitchesPlayed(study, client, key)).toEqual([400, 400, 400, 400, 800, 800, 800, 800]);
  await client.post('cut', { key, task: 'naming', start: 3, end: 5, newTake: false });
  expect(await study.heard()).toEqual(['kettle ladder']);

  await score(study.at);
  const review = await openReview(study);
  const [sheet] = (await review.as('Ann').participant('P1')).sheets;
  expect(await pitchesPlayed(study, review, sheet.key)).toEqual([400, 800]);
  study.write('b.wav', FILES['c.wav']);
  expect((await (await review.get(`clip/${sheet.key}`)).json()).absent).toContain('has changed');

  const { unreachable } = await withdraw({ ...study.at, participant: 'P1' });
  expect(unreachable.filter(({ kind }) => kind === 'audio').map(({ what }) => what)).toEqual(['a.wav', 'b.wav']);
});
