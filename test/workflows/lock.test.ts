import { cpSync, readdirSync, rmSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  audit,
  check,
  evaluate,
  exportBatch,
  freeze,
  importBatch,
  lock,
  score,
  seal,
  status,
  verify,
  withdraw,
} from '../../src/index.js';
import { WORKBOOK } from '../evaluation/run-grid.js';
import { completion, decisions } from '../support/chat-server.js';
import { pilotStudy } from '../support/locked-study.js';
import { makeStudy, NAMING, studyAt, temporaryFolder, VERBATIM } from '../support/study.js';

afterEach(() => vi.useRealTimers());

const codesOf = (problems) => problems.map(({ code }) => code);
const testSetOf = async ({ at }) => (await evaluate(at)).lock.members;

describe('the digest', () => {
  const MODEL = { provider: 'openai', model: 'm', baseUrl: 'http://127.0.0.1:9/v1' };
  const KEYS = { scorers: { model: MODEL }, use: { asr: 'verbatim', scorer: 'model', reviewBelow: 0.8 } };
  const ANALYSIS = { ...WORKBOOK, tasks: { naming: { cutoff: 1 } } };
  const digestOf = async (study = {}, files = {}) => {
    const { dir } = makeStudy({ study: { ...KEYS, ...study }, files: { 'references.yaml': ANALYSIS, ...files } });
    return (await lock({ study: dir })).digest;
  };

  test('is the same for the same content, whatever the cohort, the addresses and the layout of the files', async () => {
    const digest = await digestOf();
    const { items, labels, ...rest } = NAMING;
    const prompt = makeStudy().read('prompts/default.md');
    const elsewhere = {
      scorers: { model: { ...MODEL, baseUrl: 'http://localhost:8/v1', concurrency: 2 } },
      title: 'Other',
    };
    const retyped = {
      'protocols/naming.yaml': `# a comment\r\n${JSON.stringify({ items, labels, ...rest, opening: 'Name these' })}`,
      'prompts/default.md': `\uFEFF${prompt.replaceAll('\n', '\r\n')}`,
      'cohort.csv': 'participant,task,audio\nQ9,naming,\n',
      'references.yaml': { tasks: ANALYSIS.tasks },
    };
    expect(digest).toMatch(/^[0-9a-f]{64}$/);
    expect(await digestOf(elsewhere, retyped)).toBe(digest);
  });

  test('differs for each thing that is locked', async () => {
    const halved = { ...NAMING.labels, correct: { ...NAMING.labels.correct, points: 0.5 } };
    const digests = await Promise.all([
      digestOf(),
      digestOf({}, { 'prompts/default.md': '{{contract}} {{evidence}}' }),
      digestOf({}, { 'protocols/naming.yaml': { ...NAMING, labels: halved } }),
      digestOf({}, { 'references.yaml': { ...ANALYSIS, tasks: { naming: { cutoff: 2 } } } }),
      digestOf({}, { 'references.yaml': { ...ANALYSIS, primary: 'A' } }),
      digestOf({ scorers: { model: { ...MODEL, params: { temperature: 1 } } } }),
      digestOf({ asr: { verbatim: { ...VERBATIM, speakers: 'labelled' } } }),
      digestOf({ asr: { verbatim: { ...VERBATIM, format: 'vtt' } } }),
      digestOf({ asr: { verbatim: { ...VERBATIM, format: 'vtt', covers: 'session' } } }),
      digestOf({ conditions: { text: { view: 'text', itemsPerCall: 2 } } }),
      digestOf({ use: { ...KEYS.use, reviewBelow: 0.7 } }),
      digestOf({ batteries: { screen: { scores: { sum: { linear: { of: { 'naming.total': 2 } } } } } } }),
      digestOf({ subgroups: [] }),
    ]);
    expect(new Set(digests).size).toBe(digests.length);
  });
});

test('the test set is those first scored under the lock, and locking an unchanged study again keeps it', async () => {
  const study = await pilotStudy();
  const first = await lock(study.at);
  expect(first).toMatchObject({ isNew: true, testSet: 0, outsideTestSet: 2, warnings: [] });
  expect(codesOf((await score(study.at)).warnings)).toEqual([]);
  expect(await lock(study.at)).toMatchObject({
    isNew: false,
    digest: first.digest,
    lockedAt: first.lockedAt,
    testSet: 2,
  });
  expect((await status(study.at)).lock).toMatchObject({
    digest: first.digest,
    testSet: 2,
    outsideTestSet: 2,
    edits: [],
  });

  const { figures, lock: reported } = await evaluate(study.at);
  expect(reported).toMatchObject({ members: ['TEST1', 'TEST2'], isUntouched: true });
  const row = (figure, subgroup) =>
    figures.find((one) => one.figure === figure && one.scorer === 'model' && one.subgroup === subgroup);
  expect(row('agreementAll', 'lock=test set')).toMatchObject({ numerator: 4, denominator: 6 });
  expect(row('workload', 'lock=test set')).toMatchObject({
    numerator: 2,
    note: expect.stringMatching(/locked before/),
  });
  expect(row('workload', '')).toMatchObject({ numerator: 3, note: expect.stringMatching(/same participants/) });
  const filtered = await evaluate({ ...study.at, where: ['split=TEST'] });
  expect(filtered.figures.find((one) => one.figure === 'workload' && one.scorer === 'model').note).toMatch(
    /locked before/,
  );

  const shared = await evaluate({ ...study.at, share: true });
  expect(shared.lock).toMatchObject({ testSet: 2, members: [] });
});

test('no clock decides who is in it', async () => {
  const study = await pilotStudy();
  const laptop = studyAt(temporaryFolder());
  cpSync(study.dir, laptop.dir, { recursive: true });
  await lock(study.at);
  // The laptop has not heard of the lock, and its clock is years ahead. This machine's then falls years behind.
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2040-01-01'), shouldAdvanceTime: true });
  await score({ study: laptop.dir, participant: ['TEST1'], scorer: ['lexical'] });
  vi.setSystemTime(new Date('2001-01-01'));
  await score({ ...study.at, scorer: ['model'] });
  expect(await testSetOf(study)).toEqual(['TEST1', 'TEST2']);
  cpSync(laptop.path('metadata'), study.path('metadata'), { recursive: true, force: false });
  expect(await testSetOf(study)).toEqual(['TEST2']);
});

test('whoever is first scored by an edited system, or loses the calls from before the lock, stays out', async () => {
  const study = await pilotStudy();
  await lock(study.at);
  study.editPrompt();
  const notices = [];
  await score({ ...study.at, participant: ['TEST1'], onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual([expect.stringMatching(/never be in the test set/)]);
  study.restorePrompt();
  for (const { file, identity } of study.records('call'))
    if (identity.recording.participant === 'DEV1') rmSync(study.path(file));
  await score(study.at);
  expect(await testSetOf(study)).toEqual(['TEST2']);
});

test('so does whoever had gone out in a batch file before the lock', async () => {
  const study = await pilotStudy();
  study.set({ scorers: { model: study.model.scorer(), later: { provider: 'openai', model: 'm', batch: true } } });
  await exportBatch({ ...study.at, participant: ['TEST1'], file: study.path('out.jsonl') });
  await lock(study.at);
  await score({ ...study.at, scorer: ['model'] });
  expect(await testSetOf(study)).toEqual(['TEST2']);
});

/** Raises TEST1's take, and freezes it. */
async function retake(study) {
  const rows = ['DEV1,naming,,1', 'DEV2,naming,,1', 'TEST1,naming,,2', 'TEST2,naming,,1'];
  study.write('cohort.csv', ['participant,task,audio,take', ...rows].join('\n'));
  await freeze(study.at);
}

test('a test set with a new take is no longer untouched, though repeats and parts leave it so', async () => {
  const study = await pilotStudy({ repeats: 2, conditions: { text: { view: 'text', itemsPerCall: 2 } } });
  await lock(study.at);
  await score(study.at);
  expect((await evaluate(study.at)).lock).toMatchObject({ testSet: 2, retried: 0, isUntouched: true });
  await retake(study);
  await score(study.at);
  expect((await evaluate(study.at)).lock).toMatchObject({ testSet: 2, retried: 1, edits: [], isUntouched: false });
});

test('nor is one whose cut was moved', async () => {
  const cohortUntil = (end) => `participant,task,audio,start,end\nP1,naming,,0,${end}\n`;
  const study = makeStudy({
    study: { asr: { zoom: { provider: 'import', format: 'vtt', files: '{participant}.vtt', covers: 'session' } } },
    files: {
      'cohort.csv': cohortUntil(5),
      'P1.vtt': 'WEBVTT\n\n00:01.000 --> 00:03.000\nA kettle.\n\n00:06.000 --> 00:08.000\nA ladder.\n',
    },
  });
  const at = { study: study.dir };
  await lock(at);
  await freeze(at);
  await score(at);
  study.write('cohort.csv', cohortUntil(9));
  await score(at);
  expect((await evaluate(at)).lock).toMatchObject({ testSet: 1, retried: 1, isUntouched: false });
});

describe('a batch file counts as scoring from its export', () => {
  async function lockedForBatches() {
    const study = await pilotStudy();
    study.set({ scorers: { model: { provider: 'openai', model: 'm', batch: true } } });
    await lock(study.at);
    const send = (file, participant) => exportBatch({ ...study.at, participant, file: study.path(file) });
    const answer = async (file) => {
      const response = { status_code: 200, body: completion(decisions()) };
      const requests = study.read(file).trim().split('\n');
      const results = requests.map((line) => JSON.stringify({ custom_id: JSON.parse(line).custom_id, response }));
      study.write('results.jsonl', results.join('\n'));
      await importBatch({ ...study.at, files: [study.path('results.jsonl')] });
    };
    return { ...study, send, answer };
  }

  test('so whoever first goes out under an edited prompt stays out of the test set', async () => {
    const study = await lockedForBatches();
    study.editPrompt();
    await study.send('edited.jsonl', ['TEST1']);
    study.restorePrompt();
    await study.send('locked.jsonl');
    expect((await status(study.at)).lock).toMatchObject({ testSet: 0, outsideTestSet: 2 });
    await study.send('twice.jsonl');
    await study.answer('twice.jsonl');
    expect((await evaluate(study.at)).lock).toMatchObject({ members: ['TEST2'], isUntouched: true });
  });

  test('and a member who goes out with another take or prompt is counted, though nothing of it is imported', async () => {
    const study = await lockedForBatches();
    await study.send('first.jsonl');
    await retake(study);
    await study.send('second.jsonl');
    await study.answer('second.jsonl');
    study.editPrompt();
    await study.send('edited.jsonl', ['TEST2']);
    study.restorePrompt();
    expect((await evaluate(study.at)).lock).toMatchObject({ testSet: 2, retried: 2, edits: [], isUntouched: false });
  });
});

test('an edit is named by each command, and takes only its own cells out of the test', async () => {
  const study = await pilotStudy();
  await lock(study.at);
  await score(study.at);
  study.set({
    scorers: { model: study.model.scorer({ params: { temperature: 1 } }), lexical: { provider: 'lexical' } },
  });
  const said = [
    (await score(study.at)).warnings,
    (await status(study.at)).warnings,
    (await check(study.at)).problems,
    (await verify(study.at)).problems,
  ];
  for (const problems of said) {
    expect(problems).toEqual([
      expect.objectContaining({
        severity: 'warning',
        message: expect.stringMatching(/the scorer "model" changed \(params\)/),
      }),
    ]);
  }
  const tested = (await evaluate(study.at)).figures.filter(
    (row) => row.subgroup === 'lock=test set' && row.figure === 'agreementAll',
  );
  expect(tested).toEqual([
    expect.objectContaining({ scorer: 'lexical', note: expect.stringMatching(/edited after the lock/) }),
  ]);
});

test('a cut-off or a threshold that is moved afterwards, another model version and an exclusion are all found', async () => {
  const study = await pilotStudy();
  await lock(study.at);
  await score({ ...study.at, participant: ['TEST1'] });
  const findings = async () =>
    (await audit(study.at)).findings.filter(({ code }) => /lock|test-set/.test(code)).map(({ message }) => message);
  expect(await findings()).toEqual([]);

  study.write('references.yaml', { ...WORKBOOK, tasks: { naming: { cutoff: 2 } } });
  study.set({ use: { asr: 'verbatim', scorer: 'model', reviewBelow: 0.95 } });
  expect(await findings()).toEqual([
    expect.stringMatching(
      /use for "naming" changed \(reviewBelow\) and the analysis in references.yaml changed \(tasks\)/,
    ),
  ]);
  const { figures } = await evaluate(study.at);
  expect(figures.filter(({ note }) => /locked before/.test(note))).toEqual([]);

  study.model.version = 'model-2';
  await score(study.at);
  await score({ ...study.at, acceptModelVersion: true });
  study.write('cohort.csv', 'participant,task,audio,exclude\nTEST1,naming,,hard to hear\nTEST2,naming,,\n');
  expect(await findings()).toEqual([
    expect.stringMatching(/another model version answers for the scorer "model"/),
    expect.stringMatching(/1 participant of the test set was scored, and then excluded/),
  ]);
});

test('verify and seal hold a lock, and a withdrawal leaves it standing', async () => {
  const study = await pilotStudy();
  const unlocked = await seal(study.at);
  const { digest, file } = await lock(study.at);
  const sealed = await seal(study.at);
  expect([unlocked.listing.includes(file), sealed.listing.includes(file)]).toEqual([false, true]);
  await score(study.at);
  for (const participant of ['DEV1', 'TEST1']) await withdraw({ ...study.at, participant, yes: true });
  expect(study.read(file)).not.toMatch(/DEV1|TEST1/);
  expect(await verify({ ...study.at, lock: digest })).toMatchObject({ ok: true, locks: [{ digest, inForce: true }] });
  expect((await status(study.at)).lock).toMatchObject({ testSet: 1, outsideTestSet: 1 });
  expect(codesOf((await verify({ ...study.at, lock: '0'.repeat(64) })).problems)).toEqual(['missing-lock']);

  study.write(file, study.read(file).replace('0.8', '0.7'));
  expect(codesOf((await verify(study.at)).problems)).toEqual(['damaged-record']);
  await expect(evaluate(study.at)).rejects.toMatchObject({ code: 'damaged-record', exitCode: 1 });
  await withdraw({ ...study.at, participant: 'DEV2', yes: true });
  rmSync(study.path(file));
  expect(readdirSync(study.path('metadata/v1/locks'))).toEqual([]);
  expect(codesOf((await verify(study.at)).problems)).toEqual(['missing-lock']);
});

test('a test set is touched where a scored recording leaves it, though its participant stays', async () => {
  const study = await pilotStudy();
  await lock(study.at);
  await score(study.at);
  study.write('cohort.csv', 'participant,task,audio,visit\nTEST1,naming,,later\nTEST2,naming,,\n');
  expect((await audit(study.at)).findings).toContainEqual(
    expect.objectContaining({ code: 'test-set-touched', message: expect.stringMatching(/^1 participant .* in part/) }),
  );
});
