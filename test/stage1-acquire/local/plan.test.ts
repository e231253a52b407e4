import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { plan } from '../../../src/index.js';
import { deviceProblem } from '../../../src/stage1-acquire/local/settings.js';
import { SPEECH } from '../../support/recognisers.js';
import { makeStudy, VERBATIM } from '../../support/study.js';
import { context, defineWhisper, TINY } from '../../support/whisper.js';

const LACKING_DEVICE = process.platform === 'win32' ? 'coreml' : 'dml';

const studyOf = (asr) =>
  makeStudy({
    study: { asr },
    files: {
      'speech.opus': readFileSync(SPEECH.path),
      'cohort.csv': `participant,task,audio,start,end\nP1,naming,speech.opus,${SPEECH.start},${SPEECH.end}`,
    },
  });

test('plan times a model that is here, says why it cannot time another, and stores nothing', async () => {
  await defineWhisper().pull(context);
  const study = studyOf({
    tiny: TINY,
    unfetched: { provider: 'ctc', model: 'nobody/nothing' },
    elsewhere: { ...TINY, device: LACKING_DEVICE },
    verbatim: VERBATIM,
  });
  const { status, stdout } = await study.cli(['plan']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^tiny would take about \d+ (s|min) on this machine, in 1 process\.$/m);
  expect(stdout).toMatch(/^unfetched could not be timed\. .*models pull/m);
  expect(stdout).toMatch(/^elsewhere could not be timed\. The device \w+ needs/m);
  expect(stdout).not.toMatch(/^verbatim (would|could)/m);
  expect([...study.list('artifacts'), ...study.list('metadata')]).toEqual([]);
});

test('a folder that is not there is named as the reason', async () => {
  const { asr } = await plan({ study: studyOf({ lost: { provider: 'ctc', model: './lost' } }).dir });
  expect(asr).toMatchObject([{ estimate: { seconds: null, reason: expect.stringContaining('neither a folder') } }]);
});

test('a device that this machine lacks is a warning in check, and never falls back to the CPU', async () => {
  const system = defineWhisper({ device: LACKING_DEVICE });
  expect(await system.check(context, [])).toMatchObject([{ severity: 'warning', code: 'device-unavailable' }]);
  await expect(system.open(context)).rejects.toMatchObject({ code: 'device-unavailable' });
});

test('each accelerator is offered where the runtime has it', () => {
  const offeredOn = (platform) => ['cpu', 'cuda', 'coreml', 'dml'].filter((device) => !deviceProblem(device, platform));
  expect(['linux-x64', 'linux-arm64', 'darwin-arm64', 'win32-x64'].map(offeredOn)).toEqual([
    ['cpu', 'cuda'],
    ['cpu'],
    ['cpu', 'coreml'],
    ['cpu', 'dml'],
  ]);
});
