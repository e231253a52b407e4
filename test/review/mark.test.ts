import { expect, onTestFinished, test } from 'vitest';
import { mark } from '../../src/workflows/mark.js';
import { planOf } from '../support/plan.js';
import { makeStudy } from '../support/study.js';
import { clientOf, recordedAudio, scoredStudy } from './reviewed-study.js';

async function openMark(study) {
  const app = await mark({ study: study.dir, port: 0 });
  onTestFinished(app.close);
  return clientOf(app.url);
}

test('a task with no row yet gets one, and cuts that arrive together are all kept', async () => {
  const tasks = { naming: 'protocols/naming.yaml', again: 'protocols/naming.yaml' };
  const files = {
    'cohort.csv': 'participant;task;audio;site\r\nP1;naming;a.wav;north\r\n',
    'references.yaml': 'unreadable: [',
  };
  const study = makeStudy({ study: { tasks }, files });
  const { post } = await openMark(study);
  const sessions = await post('sessions');
  expect(JSON.stringify(sessions)).not.toMatch(/kettle|ladder|violin/);
  const cut = (task, start, end) => post('cut', { key: sessions[0].key, task, start, end, newTake: false });
  await Promise.all([cut('naming', 1, 20), cut('again', 21, 40)]);
  expect(study.read('cohort.csv')).toBe(
    'participant;task;audio;site;start;end\r\nP1;naming;a.wav;north;1;20\r\nP1;again;a.wav;north;21;40\r\n',
  );
  await expect(cut('naming', 5, 4)).rejects.toThrow('must end after it starts');
  await expect(cut('other', 1, 4)).rejects.toThrow('no such task');
});

test('a frozen cut is changed only as a new take, and the old take stays', async () => {
  const { asr, files } = recordedAudio();
  const study = await scoredStudy(['P1,1,1,1'], { study: { asr }, files });
  const { post } = await openMark(study);
  const [{ key, tasks }] = await post('sessions');
  expect(tasks).toEqual([{ task: 'naming', take: 1, start: 1, end: 3, frozen: true }]);
  const request = { key, task: 'naming', start: 0.5, end: 3 };
  await expect(post('cut', { ...request, newTake: false })).rejects.toThrow('has been transcribed');
  expect(study.read('cohort.csv')).toBe(files['cohort.csv']);
  expect((await post('cut', { ...request, newTake: true })).tasks).toMatchObject([
    { take: 2, start: 0.5, frozen: false },
  ]);
  expect((await planOf({ study: study.dir })).leftOut.oldTakes).toHaveLength(1);
});

test('a cohort with no audio is refused with the cure', async () => {
  await expect(mark({ study: makeStudy().dir })).rejects.toMatchObject({ code: 'nothing-to-mark' });
});

test('the cut of a frozen import is moved only on purpose', async () => {
  const cohort = 'participant,task,audio,start,end\nP1,naming,a.wav,0,20\n';
  const study = await scoredStudy(['P1,1,1,1'], { files: { 'cohort.csv': cohort } });
  const { post } = await openMark(study);
  const [{ key, tasks }] = await post('sessions');
  expect(tasks).toMatchObject([{ frozen: true, movable: true }]);
  const request = { key, task: 'naming', start: 2, end: 20, newTake: false };
  await expect(post('cut', request)).rejects.toThrow('has been transcribed');
  await expect(post('uncut', { key, task: 'naming', seen: { take: 1, start: 0, end: 20 } })).rejects.toThrow(
    'it stays',
  );
  expect(study.read('cohort.csv')).toBe(cohort);
  expect((await post('cut', { ...request, inPlace: true })).tasks).toMatchObject([{ take: 1, start: 2 }]);
});

test("removing a task takes out a row that mark added, a researcher's cut before their row, and never the last row", async () => {
  const protocol = 'protocols/naming.yaml';
  const [header, first, second] = ['participant,task,audio,start,end\n', 'P1,naming,a.wav,,\n', 'P1,again,a.wav,5,9\n'];
  const other = 'P2,naming,b.wav,1,2\n';
  const study = makeStudy({
    study: { tasks: { naming: protocol, again: protocol, third: protocol } },
    files: { 'cohort.csv': header + first + second + other },
  });
  const { post } = await openMark(study);
  const [{ key }] = await post('sessions');
  const uncut = async (task, seen) => {
    await post('uncut', { key, task, seen });
    return study.read('cohort.csv');
  };
  await post('cut', { key, task: 'third', start: 10, end: 12, newTake: false });
  expect(await uncut('third', { take: 1, start: 10, end: 12 })).toBe(header + first + second + other);
  await expect(uncut('again', { take: 1, start: 4, end: 9 })).rejects.toThrow('changed elsewhere');
  expect(await uncut('again', { take: 1, start: 5, end: 9 })).toBe(`${header}${first}P1,again,a.wav,,\n${other}`);
  expect(await uncut('again', { take: 1 })).toBe(header + first + other);
  await expect(uncut('naming', { take: 1 })).rejects.toThrow('No other row');
});
