import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { check, freeze, mark, score } from '../../src/index.js';
import { clientOf, openReview } from '../review/reviewed-study.js';
import { pitchesPlayed } from '../support/audio.js';
import { frozenIn } from '../support/recognisers.js';
import { ROOT, studyAt, temporaryFolder } from '../support/study.js';

function oldStudy() {
  const study = studyAt(temporaryFolder());
  cpSync(join(ROOT, 'test/fixtures/study-old-clock'), study.dir, { recursive: true });
  const edit = (file, from, to) => study.write(file, study.read(file).replace(from, to));
  return {
    ...study,
    at: { study: study.dir, yes: true },
    addRecogniser: () => edit('study.yaml', /^ {2}first(.*)$/m, '$&\n  second$1'),
    retakeP1: () => edit('cohort.csv', '6,9,', '6,9,2'),
  };
}

const oldClockIn = (problems) => problems.filter(({ code }) => code === 'old-clock');
const heardOf = (study, id) =>
  frozenIn(study)
    .filter(({ recording }) => recording.participant === id)
    .map(({ recording, asr, source, bytes }) => `${recording.take} ${asr} ${source.clock}: ${String(bytes).trim()}`)
    .sort();

test('check names each recording that the old clock changed, and no other, with the take that cures it', async () => {
  const study = oldStudy();
  const { ok, problems } = await check(study.at);
  expect(ok).toBe(true);
  expect(problems).toMatchObject([
    { code: 'old-clock', place: 'row 2', message: expect.stringMatching(/^P1 naming .* first .* gap\.m4a/) },
    { code: 'old-clock', place: 'row 4', message: expect.stringMatching(/^P3 naming .* late\.mp4/) },
  ]);
  expect(problems[0].cure).toContain("write 2 in this row's take column");
  expect(await freeze(study.at)).toMatchObject({ done: 0, alreadyDone: 4 });
});

test("a new take is cut by the file's own clock, and the old one stays", async () => {
  const study = oldStudy();
  study.retakeP1();
  expect((await freeze(study.at)).warnings).toMatchObject([{ code: 'audio-gaps', file: 'gap.m4a' }]);
  expect(heardOf(study, 'P1')).toEqual([
    '1 first undefined: anchor anchor anchor',
    '2 first file: ladder ladder ladder',
  ]);
  expect(oldClockIn((await check(study.at)).problems)).toMatchObject([{ place: 'row 4' }]);
});

test('a recogniser that comes later hears what the first heard, and freeze says so', async () => {
  const study = oldStudy();
  study.addRecogniser();
  const { warnings } = await freeze({ ...study.at, asr: ['second'], participant: ['P1', 'P4'] });
  expect(warnings).toMatchObject([{ code: 'old-clock', place: 'row 2' }]);
  expect(heardOf(study, 'P1')).toEqual([
    '1 first undefined: anchor anchor anchor',
    '1 second samples: anchor anchor anchor',
  ]);
  expect(oldClockIn((await check(study.at)).problems)[0].message).toContain('first and second');
});

test('recognisers that heard one row by different clocks are not compared', async () => {
  const study = oldStudy();
  const settings = study.read('study.yaml');
  study.write('study.yaml', settings.replace('first:', 'second:'));
  await freeze({ ...study.at, participant: ['P1', 'P4'] });
  study.write('study.yaml', settings);
  study.addRecogniser();
  await expect(score(study.at)).rejects.toMatchObject({ problems: [{ code: 'audio-changed', place: 'row 2' }] });
});

test('a study whose audio is gone is still in order', async () => {
  const study = oldStudy();
  for (const file of ['gap.m4a', 'late.mp4']) rmSync(study.path(file));
  expect(await check(study.at)).toMatchObject({ ok: true, problems: [] });
});

test("review plays the sound that was transcribed, and mark the file's own time", async () => {
  const study = oldStudy();
  const reviewP1 = async () => {
    await freeze(study.at);
    await score(study.at);
    const app = await openReview(study);
    const [{ key }] = (await app.as('Ann').participant('P1')).sheets;
    return pitchesPlayed(study, app, key);
  };
  expect(await reviewP1()).toEqual([1200, 1200, 1200]);

  const app = await mark({ study: study.dir, port: 0 });
  onTestFinished(app.close);
  const client = clientOf(app.url);
  const [{ key }] = await client.post('sessions');
  expect((await pitchesPlayed(study, client, key)).slice(2, 7)).toEqual([400, 0, 0, 0, 800]);

  study.retakeP1();
  expect(await reviewP1()).toEqual([800, 800, 800]);
});
