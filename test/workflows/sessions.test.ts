import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { readOutcomes } from '../../src/evaluation/outcomes/read.js';
import { check, freeze, init, plan, run, show, status, verify } from '../../src/index.js';
import { openStudy } from '../../src/plan/open-study.js';
import { planStudy } from '../../src/plan/whole-plan.js';
import { readReferences } from '../../src/references/read.js';
import { CutEditor } from '../../src/review/service/cut-editor.js';
import { StudyReviewSet } from '../../src/review/service/review-set/study-set.js';
import { startAsrServer } from '../support/asr-servers.js';
import { taggedWav } from '../support/recognisers.js';
import { sessionStudy, TWO_TASKS } from '../support/sessions.js';
import { makeStudy, studyAt, temporaryFolder, VERBATIM } from '../support/study.js';

const CHAT = [
  '@UTF8\n@Begin\n@Participants:\tPAR Participant',
  '@G:\tFirst\n*PAR:\tkettle . \u00151000_2000\u0015\n*PAR:\tladder . \u00153000_4000\u0015',
  '@G:\tSecond\n*PAR:\tviolin . \u001563000_64000\u0015\n@End\n',
].join('\n');
const CLAN = { provider: 'import', format: 'chat', files: '{participant}.cha' };

function chatStudy(cohort, clan: object = { ...CLAN, covers: 'session' }, keys = {}) {
  const study = makeStudy({
    study: { tasks: TWO_TASKS, asr: { clan }, ...keys },
    files: { 'cohort.csv': cohort, 'P1.cha': CHAT },
  });
  return { study, options: { study: study.dir } };
}

const totals = (study) => study.table('totals').map(({ task, lower }) => `${task} ${lower}`);
const codes = async (options) => (await check(options)).problems.map(({ severity, code }) => `${severity} ${code}`);

describe('a session is paid for once', () => {
  test('and the plan, the run and the report count it once', async () => {
    const { study, server, options } = await sessionStudy();
    expect(await plan(options)).toMatchObject({
      asr: [{ calls: 1, audioSeconds: 6, cost: 1 }],
      scorers: [{ calls: 2 }],
    });
    const result = await run(options);
    expect(result.freeze).toMatchObject({ done: 1, cost: 1 });
    expect(server.requests).toHaveLength(1);
    expect(totals(study)).toEqual(['a 2', 'b 1']);
    expect(study.read('reports/report.html')).toContain('0.1 minutes of audio');
    expect((await plan(options)).asr).toMatchObject([{ calls: 0, done: 1 }]);
    expect(await freeze(options)).toMatchObject({ done: 0, alreadyDone: 1 });
    expect((await verify(options)).problems).toEqual([]);
  });

  test('across filters and takes, and for a later row whose audio is gone', async () => {
    const { study, server, setRows, options } = await sessionStudy();
    await freeze({ ...options, task: ['b'] });
    expect(await plan(options)).toMatchObject({ asr: [{ calls: 0, cost: 0 }], scorers: [{ calls: 2 }] });
    setRows(['a,0,2', 'b,4,6,2']);
    await freeze({ ...options, task: ['b'] });
    rmSync(study.path('P1.wav'));
    await run(options);
    expect(server.requests).toHaveLength(1);
    expect(totals(study)).toEqual(['a 2', 'b 1']);
  });

  test('where it lies in two files', async () => {
    const { study, server, options } = await sessionStudy();
    study.write('P1b.wav', taggedWav({ seconds: 3, hertz: 300 }));
    study.write('cohort.csv', 'participant,task,audio,start,end\nP1,a,P1.wav|P1b.wav,0,2\nP1,b,P1.wav|P1b.wav,4,9\n');
    expect((await run(options)).freeze.cost).toBeCloseTo(1.5);
    expect([server.requests.length, ...totals(study)]).toEqual([1, 'a 2', 'b 1']);
  });

  test('across shards', async () => {
    const { study, server, options } = await sessionStudy();
    await Promise.all(['1/2', '2/2'].map((shard) => freeze({ ...options, shard })));
    expect([server.requests.length, study.records('freeze').length]).toEqual([1, 2]);
  });

  test('a failed call fails every task, and is tried again once', async () => {
    const { server, options } = await sessionStudy(undefined, { faults: [504] });
    expect(await freeze(options)).toMatchObject({ failed: 1 });
    expect(await status(options)).toMatchObject({
      transcripts: [{ failed: 1 }, { failed: 1 }],
      failures: [{ count: 1 }],
    });
    await freeze(options);
    expect(server.requests).toHaveLength(2);
    expect((await status(options)).transcripts).toMatchObject([{ frozen: 1 }, { frozen: 1 }]);
  });

  test('a final refusal stands for every task, until a higher take asks again', async () => {
    const { server, setRows, options } = await sessionStudy(undefined, { faults: [413] });
    await freeze({ ...options, task: ['a'] });
    expect(await freeze(options)).toMatchObject({ refused: 1 });
    expect(server.requests).toHaveLength(1);
    setRows(['a,0,2,2', 'b,4,6,2']);
    expect(await freeze(options)).toMatchObject({ done: 1, refused: 0 });
    expect(server.requests).toHaveLength(2);
  });

  test('a reply that was held for its model version serves every task once it is accepted', async () => {
    const { study, options } = await sessionStudy();
    const server = await startAsrServer('deepgram');
    const reply = (version) =>
      JSON.stringify({ ...JSON.parse(server.reply), metadata: { model_info: { a: { name: 'nova', version } } } });
    server.reply = reply('one');
    vi.stubEnv('DEEPGRAM_API_KEY', 'key');
    study.set({ asr: { nova: { provider: 'deepgram', model: 'nova-3', baseUrl: server.baseUrl, covers: 'session' } } });
    await freeze(options);
    study.write('P2.wav', taggedWav({ seconds: 6, hertz: 300 }));
    study.write('cohort.csv', `${study.read('cohort.csv')}P2,P2.wav,a,0,2,,,\nP2,P2.wav,b,4,6,,,\n`);
    server.reply = reply('two');
    expect((await freeze(options)).systems).toMatchObject([{ stopped: { reason: 'model-version-changed' } }]);
    await freeze({ ...options, task: ['b'], acceptModelVersion: true });
    await freeze(options);
    expect([server.requests.length, study.records('freeze').length]).toEqual([2, 4]);
  });

  test.each([[['a,0,2,,1', 'b,4,6']], [['a,0,2,,,en', 'b,4,6,,,de']]])('but %j are two sessions', async (rows) => {
    const { server, options } = await sessionStudy(rows);
    await freeze(options);
    expect(server.requests).toHaveLength(2);
  });
});

describe('the cut belongs to the view', () => {
  test('moving it outdates that task alone, and only where it touches other segments', async () => {
    const { study, server, setRows, options } = await sessionStudy();
    await run(options);
    setRows(['a,0,2.5', 'b,3,6']);
    expect((await status(options)).outOfDate).toEqual([]);
    setRows(['a,0,1', 'b,3,6']);
    expect((await status(options)).outOfDate).toMatchObject([
      { task: 'a', detail: expect.stringContaining('cut changed') },
    ]);
    expect((await run(options)).score).toMatchObject({ done: 1, alreadyDone: 1 });
    expect([server.requests.length, ...totals(study)]).toEqual([1, 'a 1', 'b 1']);
  });

  test('tasks may share an uncut recording only where every system covers it, and the report says so', async () => {
    const { study, hosted, cutting, options } = await sessionStudy(['a', 'b']);
    expect(await codes(options)).toEqual(['warning whole-session']);
    await run(options);
    expect(totals(study)).toEqual(['a 3', 'b 3']);
    expect(study.read('reports/report.html')).toContain('they were shown the whole session');
    study.set({ asr: { hosted, cutting } });
    expect(await codes(options)).toContain('error uncut-tasks');
  });

  test('a cut on a model that gives no times is refused before any call', async () => {
    const { study, server, hosted, options } = await sessionStudy();
    study.set({ asr: { hosted: { ...hosted, model: 'gpt-4o-transcribe' } } });
    await expect(freeze(options)).rejects.toMatchObject({ problems: [{ place: 'row 2' }, { place: 'row 3' }] });
    expect(server.requests).toEqual([]);
  });

  test('CHAT is cut by section or by times', async () => {
    const { study, options } = chatStudy('participant,task,start,end,Section\nP1,a,,,First\nP1,b,60,120,\n');
    await run(options);
    expect(totals(study)).toEqual(['a 2', 'b 1']);
    expect((await openStudy(options)).study.columns).toEqual([]);
  });

  test.each([
    ['a section that the file lacks', 'participant,task,section\nP1,a,Third\nP1,b,First\n', CLAN],
    ['plain text', 'participant,task,end\nP1,a,5\n', { ...VERBATIM, files: 'transcripts/{participant}-naming.txt' }],
  ])('a cut on %s is an error that names the row', async (_, cohort, clan) => {
    const { study, options } = chatStudy(cohort, { ...clan, covers: 'session' });
    const errors = (await check(options)).problems.filter(({ severity }) => severity === 'error');
    expect(errors).toMatchObject([{ file: 'cohort.csv', place: 'row 2', cure: expect.any(String) }]);
    await expect(freeze(options)).rejects.toThrow('P1 a by clan');
    expect(study.records('freeze')).toEqual([]);
  });

  test('a cut beyond the transcript is warned of, and two visits cannot share a file', async () => {
    expect(await codes(chatStudy('participant,task,start\nP1,a,90\nP1,b,1\n').options)).toEqual([
      'warning cut-outside-transcript',
    ]);
    expect(await codes(chatStudy('participant,task,visit\nP1,a,1\nP1,b,2\n').options)).toContain(
      'error shared-transcript',
    );
  });

  test('review plays the cut, in whose times it shows the session, and mark may move it', async () => {
    const { options } = await sessionStudy();
    await run(options);
    const opened = await openStudy(options);
    const planned = planStudy(opened, {});
    const references = await readReferences(planned);
    const [, second] = new StudyReviewSet(await readOutcomes(planned, references), references).recordings.values();
    expect(second.sound.frozen).toMatchObject({ start: 4, end: 6 });
    expect(second.review().transcripts[0].passages).toMatchObject([{ start: 0.2, end: 0.8 }]);
    const editor = new CutEditor(opened.study);
    const [{ key }] = await editor.sessions();
    const { tasks } = await editor.cut({ key, task: 'b', start: 3, end: 5, newTake: false });
    expect(tasks[1]).toMatchObject({ take: 1, start: 3, frozen: false });
    expect((await show({ ...options, task: ['b'] })).recordings[0].prompts[0].messages[0].content).toContain('4.2');
  });

  test("a battery's minutes are the cut's", async () => {
    const { study, options } = await sessionStudy(['a,0,3', 'b,4.5']);
    const rate = (task) => ({ ratio: { of: `${task}.total`, to: `${task}.minutes` } });
    study.set({ batteries: { rates: { scores: { first: rate('a'), second: rate('b') } } } });
    await run(options);
    expect(totals(study).slice(2)).toEqual(['rates 40', 'rates 40']);
  });
});

describe('without covers', () => {
  test('a transcript that runs outside its cut is caught, frozen or not', async () => {
    const { study, options } = chatStudy('participant,task,start,end\nP1,a,60,120\n', CLAN);
    await expect(freeze(options)).rejects.toMatchObject({
      problems: [{ cure: expect.stringContaining('covers: session') }],
    });
    study.write('cohort.csv', 'participant,task,start,end\nP1,a,60,130\n');
    await freeze(options);
    study.write('cohort.csv', 'participant,task,start,end\nP1,a,60,120\n');
    expect(await codes(options)).toContain('warning transcript-outside-cut');
  });

  test("Whisper's loop past the end of the audio is not taken for a whole session", async () => {
    const loopingAt = (start) => {
      const segments = [1, start].map((time) => ({ start: time, end: time + 1, text: ' Kettle.' }));
      const study = makeStudy({
        study: { asr: { own: { provider: 'import', format: 'whisper-windows', files: '{participant}.json' } } },
        files: {
          'cohort.csv': 'participant,task,start,end\nP1,naming,40,100\n',
          'P1.json': JSON.stringify({ text: ' Kettle. Kettle.', segments, windows: [] }),
        },
      });
      return codes({ study: study.dir });
    };
    expect(await loopingAt(85)).not.toContain('error transcript-outside-cut');
    expect(await loopingAt(140)).toContain('error transcript-outside-cut');
  });

  test('section is a subgroup', async () => {
    const { study, options } = chatStudy('participant,task,section\nP1,a,First\n', CLAN);
    await run(options);
    expect(totals(study)).toEqual(['a 3']);
    expect((await openStudy(options)).study.columns).toEqual(['section']);
  });
});

test('init drafts a row for each task where file names hold none', async () => {
  const folder = studyAt(temporaryFolder());
  folder.write('P1.wav', taggedWav());
  const dir = join(folder.dir, 'study');
  expect(await init({ dir, from: folder.dir, protocol: ['naming,fluency=category-fluency'] })).toMatchObject({
    uncut: true,
  });
  expect(folder.read('study/cohort.csv')).toBe('participant,task,audio\nP1,naming,../P1.wav\nP1,fluency,../P1.wav\n');
});
