import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { check, freeze, init, lock, score, status, submit, verify, withdraw } from '../../src/index.js';
import { WORKBOOK } from '../evaluation/run-grid.js';
import { decisions } from '../support/chat-server.js';
import { pilotStudy } from '../support/locked-study.js';
import { makeStudy, NAMING, studyAt, temporaryFolder, VERBATIM } from '../support/study.js';

async function startFrom(source, options = {}) {
  const study = studyAt(join(temporaryFolder(), 'new'));
  const result = await init({ dir: study.dir, locked: source.dir, ...options });
  study.write('cohort.csv', 'participant,task,audio\nNEW1,naming,\n');
  study.write('transcripts/NEW1-naming.txt', '1@1 1@1 0@0.5');
  return { ...study, result, at: { study: study.dir } };
}

describe('a study that starts from a validated system', () => {
  let source, digest;
  beforeAll(async () => {
    source = await pilotStudy({
      asr: { verbatim: { ...VERBATIM, speakers: 'labelled' }, unused: VERBATIM },
      conditions: { text: { view: 'text', itemsPerCall: 25, asr: ['verbatim', 'unused'] } },
      batteries: { screen: { scores: { sum: { linear: { of: { 'naming.total': 2 } } } } } },
      allowHosts: ['api.example.org'],
    });
    source.write('references.yaml', { ...WORKBOOK, tasks: { naming: { cutoff: 1 } } });
    ({ digest } = await lock(source.at));
    await score(source.at);
  });

  test("has the used system, the test set's figures, and nothing of any participant", async () => {
    const study = studyAt(join(temporaryFolder(), 'new'));
    const { status: exit, stdout } = await study.cli(['init', '--locked', source.dir]);
    expect(exit).toBe(0);
    expect(stdout).toMatch(
      /test set of 2 participants: agreement 66.7% at coverage 83.3%; 33.3% of items flagged, and 25.0% of the rest wrong/,
    );
    const { asr, scorers, ...rest } = parse(study.read('study.yaml'));
    expect([asr, Object.keys(scorers)]).toEqual([{ verbatim: { ...VERBATIM, speakers: 'labelled' } }, ['model']]);
    expect(rest).toMatchObject({
      conditions: { text: { itemsPerCall: 25, asr: ['verbatim'] } },
      batteries: { screen: {} },
      use: { reviewBelow: 0.8 },
      allowHosts: [],
    });
    expect(parse(study.read('references.yaml'))).toEqual({ sources: [], tasks: { naming: { cutoff: 1 } } });
    const traces = ['DEV1', 'TEST1', '0@0.9', source.dir, ...source.records('lock')[0].scoredBefore];
    for (const file of study.list())
      expect(
        traces.filter((trace) => study.read(file).includes(trace)),
        file,
      ).toEqual([]);
    expect((await status({ study: study.dir })).lock).toMatchObject({
      edits: [],
      validation: {
        digest,
        tasks: [{ measuredOn: 'test-set', participants: 2, wrongAmongUnflagged: { numerator: 1, denominator: 4 } }],
      },
    });
  });

  test('asks what the validation asked, and refuses an edited prompt until it is told', async () => {
    const study = await startFrom(source);
    expect((await check(study.at)).ok).toBe(true);
    await freeze(study.at);
    await score(study.at);
    expect(study.records('call')[0].promptVersion).toBe(source.records('call')[0].promptVersion);

    study.write('prompts/default.md', `Be generous.\n${study.read('prompts/default.md')}`);
    const before = source.model.requests.length;
    await expect(score(study.at)).rejects.toMatchObject({ code: 'not-as-validated', exitCode: 1 });
    expect(source.model.requests).toHaveLength(before);
    await expect(submit({ ...study.at, dryRun: true })).rejects.toMatchObject({ code: 'not-as-validated' });
    const { jobs } = await submit({ ...study.at, dryRun: true, acceptChanges: true });
    expect(jobs.map(({ script }) => script.includes('--accept-changes'))).toEqual([true, true, false]);
    expect(await score({ ...study.at, acceptChanges: true })).toMatchObject({
      done: 1,
      warnings: [{ code: 'edited-after-lock' }],
    });
    expect(await lock(study.at)).toMatchObject({ validation: undefined, warnings: [{ code: 'validation-dropped' }] });
  });

  test("sends the validation's digest back to its own study, and does not call it lost", async () => {
    const study = await startFrom(source);
    await expect(verify({ ...study.at, lock: digest })).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining('the study which this one was started from'),
    });
  });

  test('holds aside the first reply of another model version', async () => {
    const study = await startFrom(source);
    await freeze(study.at);
    source.model.version = 'model-2';
    const { systems } = await score(study.at);
    source.model.version = 'model-1';
    expect(systems[0].stopped).toMatchObject({
      reason: 'model-version-changed',
      message: expect.stringMatching(/model-1 to model-2/),
    });
    expect(study.records('call')).toEqual([]);
    await score({ ...study.at, acceptModelVersion: true });
    expect((await status(study.at)).lock.edits).toEqual(['another model version answers for the scorer "model"']);
  });
});

test('figures from before the lock say so, and leave out those who are still to be scored', async () => {
  const source = await pilotStudy();
  await lock(source.at);
  expect((await startFrom(source)).result.validation.tasks).toMatchObject([
    { measuredOn: 'development', participants: 2, workload: { numerator: 1, denominator: 6 } },
  ]);
});

test('a source that is not locked, or not as it was locked, is refused and nothing is made', async () => {
  const source = await pilotStudy();
  const dir = join(temporaryFolder(), 'new');
  const start = () => init({ dir, locked: source.dir });
  await expect(start()).rejects.toMatchObject({ code: 'not-locked', exitCode: 2 });
  await lock(source.at);
  source.editPrompt();
  await expect(start()).rejects.toThrow(/the condition "text" changed \(prompt\)/);
  await score(source.at);
  expect((await startFrom(source, { acceptChanges: true })).result.validation).toMatchObject({
    edits: ['the condition "text" changed (prompt)'],
    tasks: [{ measuredOn: 'development', participants: 4 }],
  });
  source.restorePrompt();
  source.model.version = 'model-2';
  await score(source.at);
  await score({ ...source.at, acceptModelVersion: true });
  await expect(start()).rejects.toThrow(/another model version/);
  expect(existsSync(dir)).toBe(false);
});

test("a protocol's table, a scorer's script, a baseline's algorithm and the columns that are read all come along", async () => {
  const source = makeStudy({
    study: {
      scorers: {
        lexical: { provider: 'lexical', algorithm: 1 },
        own: { provider: 'command', command: ['node', 'bin/own.mjs', 'own.gguf'] },
      },
      batteries: { screen: { scores: { sum: { linear: { of: { 'naming.total': 1, 'cohort.drawing': 1 } } } } } },
      use: { asr: 'verbatim', scorer: 'lexical', checkWith: 'own' },
    },
    files: {
      'cohort.csv': 'participant,task,audio,drawing\nP1,naming,,3\n',
      'protocols/naming.yaml': { ...NAMING, items: 'items/naming.csv' },
      'protocols/items/naming.csv': 'target\nkettle\nladder\n',
      'bin/own.mjs': '',
      'own.gguf': '',
    },
  });
  await lock({ study: source.dir });
  const study = studyAt(temporaryFolder());
  const { warnings } = await init({ dir: study.dir, locked: source.dir });
  expect(warnings).toMatchObject([{ code: 'not-copied', file: 'own.gguf' }, { code: 'not-validated' }]);
  expect(study.list()).toEqual(expect.arrayContaining(['bin/own.mjs', 'protocols/items/naming.csv']));
  expect(study.read('cohort.csv')).toBe('participant,task,audio,drawing\n');
  expect(study.records('lock')[0].digest).toBe(source.records('lock')[0].digest);
});

test("an excluded participant's quoted words are in no lock, and their copy in a new study is told of", async () => {
  const speech = 'My late husband kept one of those on the stove in our old house by the harbour.';
  const { items } = JSON.parse(decisions());
  const examples = [{ transcript: speech, reply: { items } }];
  const prompt = `${makeStudy().read('prompts/default.md')}\nSomeone once said: ${speech}\n`;
  const source = makeStudy({
    transcripts: { KEPT1: 'A kettle.', QUOTED1: speech },
    study: { use: { asr: 'verbatim', scorer: 'lexical' } },
    files: {
      'cohort.csv': 'participant,task,audio,exclude\nKEPT1,naming,,\nQUOTED1,naming,,worked example\n',
      'protocols/naming.yaml': { ...NAMING, examples },
      'prompts/default.md': prompt,
    },
  });
  await lock({ study: source.dir });
  const study = await startFrom(source);
  for (const { records } of [source, study]) {
    expect(records('lock').map((record) => JSON.stringify(record))).toEqual([expect.not.stringContaining('husband')]);
  }
  const copied = study.result.warnings.filter(({ code }) => code === 'speech-copied');
  expect(copied.map(({ file }) => file)).toEqual(['prompts/default.md', 'protocols/naming.yaml']);

  const { unreachable } = await withdraw({ study: source.dir, participant: 'QUOTED1', yes: true });
  expect(unreachable.filter(({ what }) => what.includes('init --locked'))).toEqual([
    { kind: 'prompt', what: expect.stringMatching(/^prompts\/default.md/) },
    { kind: 'prompt', what: expect.stringMatching(/^protocols\/naming.yaml/) },
    { kind: 'report', what: expect.not.stringContaining('figures only') },
  ]);
});
