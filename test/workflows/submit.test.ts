import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { submit } from '../../src/index.js';
import { makeStudy } from '../support/study.js';

test('a dry run gives the three scripts with what was asked of Slurm, and writes nothing', async () => {
  const study = makeStudy();
  const before = study.list();
  const flags = [
    '--shards',
    '8',
    '--partition',
    'gpu',
    '--account',
    'lab',
    '--time',
    '2:00:00',
    '--mem',
    '8G',
    '--gpus',
    'a100:1',
    '--cpus',
    '4',
  ];
  const { json } = await study.cli([
    'submit',
    '--dry-run',
    '--json',
    ...flags,
    '--sbatch=--qos=long',
    '--max-cost',
    '4',
  ]);
  const [freeze, score, evaluate] = json.jobs.map(({ script }) => script);
  for (const script of [freeze, score, evaluate]) {
    for (const option of ['partition=gpu', 'account=lab', 'time=2:00:00', 'mem=8G', 'cpus-per-task=4', 'qos=long']) {
      expect(script).toContain(`\n#SBATCH --${option}\n`);
    }
  }
  for (const script of [freeze, score])
    expect(script).toMatch(/--array=1-8\n[^]*--gres=gpu:a100:1\n[^]*TASK_ID\/8" --max-cost=0.5\n/);
  expect(evaluate).not.toMatch(/array|shard/);
  expect(study.list()).toEqual(before);
});

test('the evaluation never asks for a GPU partition without a GPU', async () => {
  const scripts = async (more) => {
    const { jobs } = await submit({ study: makeStudy().dir, dryRun: true, partition: 'gpu', gpus: '1', ...more });
    return jobs.map(({ script }) => script.match(/--(partition|gres|gpus|qos).*/g).join(' '));
  };
  expect(await scripts({})).toEqual(Array(3).fill('--partition=gpu --gres=gpu:1'));
  expect(await scripts({ evaluatePartition: 'cpu', sbatch: ['--gpus-per-node=1', '--qos=long'] })).toEqual([
    ...Array(2).fill('--partition=gpu --gres=gpu:1 --gpus-per-node=1 --qos=long'),
    '--partition=cpu --qos=long',
  ]);
});

test('an option that would leave the jobs without their environment is refused', async () => {
  const submitted = submit({ study: makeStudy().dir, dryRun: true, sbatch: ['--export=NONE'] });
  await expect(submitted).rejects.toThrow(/--export=NONE.*cannot be passed/);
});

test.skipIf(process.platform === 'win32')("users' text stays text in a job's script", async () => {
  const hostile = `a b'; touch pwned; echo "$(id)`;
  const study = makeStudy({
    files: {
      'cohort.csv': 'participant,task,audio,site\nP1,naming,,x\n',
      'args.cjs': 'console.log(JSON.stringify(process.argv.slice(2)))',
    },
  });
  const { jobs } = await submit({ study: study.dir, dryRun: true, where: [`site=${hostile}`] });
  const env = { EARWITNESS_NODE: process.execPath, EARWITNESS_CLI: 'args.cjs', SLURM_ARRAY_TASK_ID: '3' };
  const args = JSON.parse(execFileSync('/bin/sh', ['-c', jobs[0].script], { cwd: study.dir, env, encoding: 'utf8' }));
  expect(args).toEqual(['freeze', '--shard=3/4', `--where=site=${hostile}`]);
  await expect(submit({ study: study.dir, dryRun: true, partition: 'a\ntouch pwned' })).rejects.toThrow(
    /cannot be passed to sbatch/,
  );
});

test.skipIf(process.platform === 'win32')('a queue that does not answer is not taken for an empty one', async () => {
  const study = makeStudy();
  for (const [program, script] of Object.entries({ sbatch: 'echo 7', squeue: 'echo Socket timed out >&2; exit 1' })) {
    study.write(`bin/${program}`, `#!/bin/sh\n${script}\n`);
    chmodSync(study.path(`bin/${program}`), 0o755);
  }
  vi.stubEnv('PATH', study.path('bin'));
  onTestFinished(() => vi.unstubAllEnvs());
  await submit({ study: study.dir });
  await expect(submit({ study: study.dir })).rejects.toThrow(/squeue failed: Socket timed out/);
});

test('without Slurm, submit says where to run it', async () => {
  expect(await makeStudy().cli(['submit'], { env: { PATH: '' } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('login node'),
  });
});
