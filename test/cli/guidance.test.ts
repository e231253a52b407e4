import { describe, expect, test } from 'vitest';
import { check, freeze, init, lock, score, show, status, withdraw } from '../../src/index.js';
import { afterCheck, afterLock, afterStage, afterStatus } from '../../src/cli/next-step.js';
import { makeStudy, manyTranscripts, NAMING, runCli, VERBATIM } from '../support/study.js';

const BATCH = { provider: 'openai', model: 'any', batch: true };

test('--help lists each command under the job that it serves', async () => {
  const { stdout } = await runCli(['--help']);
  const under = (job: string) => new RegExp(`^${job}:\\n((?: .*\\n)+)`, 'm').exec(stdout)?.[1].match(/(?<=^ {2})\w+/gm);
  expect(under('Freeze a cohort')).toEqual(['init', 'mark', 'models', 'check', 'freeze']);
  expect(under('Score a new cohort')).toEqual(['lock', 'scores']);
  expect(stdout).not.toMatch(/^Commands:/m);
});

test("the tutorial's files are not laid out among other files", async () => {
  const study = makeStudy();
  const before = study.list();
  const { status, json } = await study.cli(['init', '--tutorial', '--json']);
  expect([status, json.error, study.list()]).toEqual([2, expect.any(String), before]);
});

test('init says when its pattern makes one recording of several files', async () => {
  const study = makeStudy({ files: { 'raw/P1/visit 1.wav': '', 'raw/P2/visit 1.wav': '' } });
  const from = `${study.dir}/raw`;
  const { warnings } = await init({ dir: `${study.dir}/a`, from });
  expect(warnings).toEqual([
    expect.objectContaining({ code: 'cohort-duplicate', cure: expect.stringContaining('--pattern') }),
  ]);
  expect(
    (await init({ dir: `${study.dir}/b`, from, pattern: '{participant}/visit {visit}' })).warnings,
  ).toBeUndefined();
});

test('init drafts a cohort from transcripts where there is no audio', async () => {
  const study = makeStudy({ files: { 'typed/P1_naming.cha': '', 'typed/P2_naming.cha': '' } });
  await init({ dir: study.path('a'), from: study.path('typed') });
  expect(study.read('a/cohort.csv')).toBe('participant,task,audio\nP1,naming,\nP2,naming,\n');
});

test("show --transcript prints a task's own words, with their times and numbered speakers", async () => {
  const zoom = { provider: 'import', format: 'vtt', files: '{participant}.vtt', covers: 'session' };
  const cues = ['00:01.000 --> 00:02.000\n<v Ann Hale>Hello.', '01:05.000 --> 01:07.000\n<v Bo Li>A kettle.'];
  const study = makeStudy({
    study: { asr: { zoom } },
    files: {
      'cohort.csv': 'participant,task,audio,start,end\nP1,naming,,60,70\n',
      'P1.vtt': ['WEBVTT', ...cues].join('\n\n'),
    },
  });
  await freeze({ study: study.dir });
  expect((await study.cli(['show', 'P1', '--transcript'])).stdout).toMatch(/^1:05 {2}\[\d\] {2}A kettle\.\n$/);
});

describe('the next step', () => {
  test('ends the output, names the options to give again, and stays out of --json', async () => {
    const study = makeStudy();
    const { stdout } = await study.cli(['freeze', '--limit', '1']);
    expect(stdout).toMatch(/\nNext: `earwitness score` .* Give the same --study, --limit\.\n$/);
    expect((await study.cli(['score', '--json'])).output).not.toContain('Next:');
    expect((await study.cli(['evaluate'])).stdout).toMatch(/\nNext: `earwitness references draft FILE` .*\n$/);
  });

  test('follows the state of the study', async () => {
    const options = { study: makeStudy().dir };
    expect(afterStatus(await status(options))?.advice).toMatch(/^`earwitness freeze`/);
    expect(afterStage(await score(options))?.advice).toContain('`earwitness freeze`');
    await freeze(options);
    expect(afterStatus(await status(options))?.advice).toMatch(/^`earwitness score`/);
    expect(afterStage(await score(options))?.advice).toMatch(/^`earwitness evaluate`/);
    expect(afterStatus(await status(options))?.advice).toMatch(/^`earwitness evaluate`/);
  });

  test('warns before everyone is scored without a lock, and says when nobody is left for a test set', async () => {
    const study = makeStudy({ transcripts: manyTranscripts(2) });
    expect((await study.cli(['freeze'])).stdout).toMatch(/If you want a test set, first set developmentSet/);
    await score({ study: study.dir, limit: 1 });
    expect(afterLock(await lock({ study: study.dir })).advice).toContain('scores the test set');
    expect((await study.cli(['freeze'])).stdout).not.toContain('test set');

    const spent = { study: makeStudy().dir };
    await freeze(spent);
    await score(spent);
    expect(afterLock(await lock(spent)).advice).toContain('nobody in the cohort is left');
  });

  test('does not send a recording with no source back to freeze', async () => {
    const study = makeStudy({ files: { 'cohort.csv': 'participant,task,audio\nP1,naming,\nP2,naming,\n' } });
    await freeze({ study: study.dir });
    expect(afterStage(await score({ study: study.dir }))?.advice).toMatch(/^`earwitness evaluate`/);
  });

  test('does not lead on from errors, or past an open batch', async () => {
    const broken = makeStudy({ files: { 'cohort.csv': 'participant,task,audio\nP1,nmaing,\n' } });
    expect(afterCheck(await check({ study: broken.dir })).advice).toContain('mend the errors');
    const options = { study: makeStudy({ study: { scorers: { offline: BATCH } } }).dir };
    await freeze(options);
    expect(afterStage(await score(options))).toBeUndefined();
    expect(afterStatus(await status(options))).toBeUndefined();
  });
});

describe('show names the real cause', () => {
  const shown = async (study: { dir: string }, filters = {}) =>
    (await show({ study: study.dir, ...filters })).recordings[0];

  test('of a task that no scorer can judge', async () => {
    const study = makeStudy({ files: { 'protocols/naming.yaml': { ...NAMING, baseline: { match: 'none' } } } });
    await freeze({ study: study.dir });
    expect((await study.cli(['show', 'P1', '--reply'])).stdout.trimEnd()).toBe(
      '=== P1 naming: no reply. lexical cannot judge naming. The protocol says that its answers cannot be found by matching.',
    );
  });

  test('of a transcript that is not frozen, or has no source', async () => {
    const study = makeStudy({ files: { 'cohort.csv': 'participant,task,audio\nP1,naming,\nP2,naming,\n' } });
    for (const [participant, cause] of [
      ['P1', 'run `earwitness freeze`'],
      ['P2', 'no audio or file'],
    ]) {
      const { artifacts, absences, calls } = await shown(study, { participant: [participant] });
      for (const [{ message }] of [artifacts, absences, calls]) expect(message).toContain(cause);
    }
  });

  test('of a call that is not made yet', async () => {
    const study = makeStudy({ study: { scorers: { lexical: { provider: 'lexical' }, offline: BATCH } } });
    await freeze({ study: study.dir });
    const { calls, absences } = await shown(study);
    expect(calls.map(({ message }) => /`(.*)`/.exec(message)?.[1])).toEqual([
      'earwitness score',
      'earwitness batch export FILE',
    ]);
    expect(absences).toBeUndefined();
  });

  test('of a study with no scorer, or no condition for the ASR system', async () => {
    const unscored = await shown(makeStudy({ study: { scorers: {} } }));
    expect(unscored.absences).toContainEqual({ of: 'reply', message: 'study.yaml has no scorer.' });
    const conditions = { first: { view: 'text', asr: ['a'] }, second: { view: 'text', asr: ['b'] } };
    const study = makeStudy({ study: { asr: { a: VERBATIM, b: VERBATIM }, conditions } });
    const { absences } = await shown(study, { asr: ['b'], condition: ['first'] });
    expect(absences).toContainEqual({ of: 'prompt', message: 'No condition that --condition names applies to b.' });
  });

  test('of a recording that is excluded, withdrawn or not in the cohort', async () => {
    const cohort = 'participant,task,audio,exclude,site\nP1,naming,,,Leeds\nP2,naming,,too noisy,York\n';
    const study = makeStudy({ files: { 'cohort.csv': cohort } });
    await expect(shown(study, { participant: ['P2'] })).rejects.toThrow('excludes P2 naming: too noisy');
    await expect(shown(study, { participant: ['P1'], where: ['site=York'] })).rejects.toThrow(
      'No row of the cohort has P1 and site=York.',
    );
    await withdraw({ study: study.dir, participant: 'P1', yes: true });
    await expect(shown(study, { participant: ['P1'] })).rejects.toThrow('is withdrawn');
  });
});
