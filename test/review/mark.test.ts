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
