// Needs a running Slurm: scripts/slurm/with-slurm npx vitest run --config vitest.slurm.config.ts
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chatServer, completion, decisions, transcriptOf } from '../support/chat-server.js';
import { SPEECH } from '../support/recognisers.js';
import { makeStudy, manyTranscripts, temporaryFolder, VERBATIM } from '../support/study.js';

const slurm = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim();
const until = (condition) => vi.waitUntil(condition, { timeout: 600_000, interval: 250 });
const drained = () => until(() => slurm('squeue', '--noheader') === '');
const reference = (ids) => ({
  'references/scores.csv': `ID,Item 1,Item 2,Item 3\n${ids.map((id, index) => `${id},1,${index % 2},0\n`).join('')}`,
  'references.yaml': {
    sources: [{ file: 'references/scores.csv', task: 'naming', participant: 'ID', items: 'Item {n}' }],
  },
});

/** What clusters and users set for sbatch and squeue. Each would beat a line of a script, or hide a job. */
const SITE = {
  SBATCH_EXPORT: 'NONE',
  SBATCH_ACCOUNT: 'site',
  SBATCH_JOB_NAME: 'site',
  SBATCH_OUTPUT: '/dev/null',
  SBATCH_ERROR: '/dev/null',
  SBATCH_NO_REQUEUE: '1',
  SBATCH_MEM_PER_CPU: '100',
  SQUEUE_ACCOUNT: 'elsewhere',
};

/** Keeps the jobs' logs, and Slurm's last word on each job, beside the daemons' logs. */
function keepLogs(study, name) {
  onTestFinished(() => {
    study.write('reports/slurm/jobs.txt', slurm('scontrol', 'show', 'job'));
    cpSync(study.path('reports/slurm'), join(process.env.RUN_LOGS, name), { recursive: true });
  });
}

test('short: shards run Whisper and a served scorer inside their allocation, with no internet', async () => {
  const server = `require('http').createServer((request, response) => {
    require('fs').appendFileSync('jobs.log', process.env.SLURM_JOB_NAME + '\\n');
    response.end(${JSON.stringify(JSON.stringify(completion(decisions())))});
  }).listen(process.argv[2], '127.0.0.1')`;
  const study = makeStudy({
    study: {
      asr: { whisper: { provider: 'whisper', model: 'Xenova/whisper-tiny.en' }, verbatim: VERBATIM },
      scorers: { served: { provider: 'openai', model: 'm', serve: [process.execPath, 'server.cjs', '{port}'] } },
    },
    files: {
      ...reference(['P1']),
      'server.cjs': server,
      'speech.opus': readFileSync(SPEECH.path),
      'cohort.csv': `participant,task,audio,start,end\nP1,naming,speech.opus,${SPEECH.start},${SPEECH.end}\n`,
    },
  });
  const flags = ['--shards', '2', '--partition', 'main', '--time', '10', '--mem', '1G', '--cpus', '2', '--yes'];
  keepLogs(study, 'short');
  const submit = (...more) => study.cli(['submit', ...flags, '--account', 'lab', ...more], { env: SITE });
  const refused = await submit('--evaluate-partition', 'misspelt');
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/invalid partition/i) });
  expect(slurm('squeue', '--noheader')).toBe('');
  const submitted = await submit('--evaluate-partition', 'other');
  expect(submitted.status, submitted.output).toBe(0);
  await drained();
  const asked = slurm('squeue', '--noheader', '--array', '--states=all', '--format=%P %a %m').split('\n');
  expect(asked.sort()).toEqual([...Array(4).fill('main lab 1G'), 'other lab 1G']);
  const logs = study.list('reports/slurm').map(study.read).join('\n');
  expect(
    (await study.cli(['status', '--json'])).json.jobs.map(({ states }) => states),
    logs,
  ).toEqual([{ COMPLETED: 2 }, { COMPLETED: 2 }, { COMPLETED: 1 }]);
  expect(study.table('items').map(({ status }) => status)).toEqual(Array(6).fill('decided'));
  expect(study.records('freeze').map(({ runtime }) => runtime.cores)).toEqual([2, 2]);
  // Two cores would take two processes, but 1 GiB holds one.
  expect(study.records('freeze').flatMap(({ runtime }) => runtime.engine?.processes ?? [])).toEqual([1]);
  expect(study.records('server')).toHaveLength(2);
  expect(study.read('jobs.log')).toMatch(/^(earwitness-score-\w+\n)+$/);
});

test('long: a run with a cancelled and a requeued shard, submitted again, equals one process', async () => {
  const answer = (request) =>
    decisions(['correct', /[0-4]\?/.test(transcriptOf(request)) ? 'correct' : 'incorrect', 'uncertain']);
  const server = await chatServer(answer);
  const transcripts = manyTranscripts(24);
  const scorers = { model: server.scorer({ concurrency: 3 }), lexical: { provider: 'lexical' } };
  const [single, sharded] = [0, 1].map(() =>
    makeStudy({ study: { scorers }, transcripts, files: reference(Object.keys(transcripts)) }),
  );
  expect((await single.cli(['run'])).status).toBe(0);

  // After six replies the server stalls, which holds each of the three shards in the middle of its work.
  server.requests.length = 0;
  const stalled = [];
  server.respond = (request) =>
    request.number <= 6 ? answer(request) : new Promise((go) => stalled.push(() => go(answer(request))));
  keepLogs(sharded, 'long');
  const env = { ...SITE, EARWITNESS_CACHE: join(temporaryFolder(), 'cache') };
  const { jobs } = (await sharded.cli(['submit', '--shards', '3', '--json'], { env })).json;
  await until(() => stalled.length === 3);
  expect((await sharded.cli(['status'], { env })).stdout).toMatch(/score +\d+ +3 running\n +evaluate +\d+ +1 pending/);
  expect(await sharded.cli(['submit'], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('scancel'),
  });
  slurm('scancel', `${jobs[1].id}_1`);
  slurm('scontrol', 'requeue', `${jobs[1].id}_2`);
  await until(
    () =>
      slurm('squeue', '--noheader', `--jobs=${jobs[1].id}`, '--array', '--format=%K %T').split('\n').sort().join() ===
      '2 PENDING,3 RUNNING',
  );
  server.respond = answer;
  for (const go of stalled) go();
  // Slurm would hold a requeued job for two minutes. A short hold is kept, so that its old run has wholly ended.
  await sleep(3000);
  slurm('scontrol', 'update', `JobId=${jobs[1].id}_2`, 'StartTime=now');
  await drained();
  expect(slurm('scontrol', 'show', 'job', `${jobs[1].id}_2`)).toMatch(/JobState=COMPLETED[^]*Restarts=1/);
  expect((await sharded.cli(['status', '--json'])).json.jobs[1].states).toEqual({ CANCELLED: 1, COMPLETED: 2 });
  expect(sharded.table('items').filter(({ status }) => status === 'missing').length).toBeGreaterThan(0);

  expect((await sharded.cli(['submit', '--shards', '3'], { env })).status).toBe(0);
  await drained();
  for (const table of ['items', 'figures', 'contrasts'])
    expect(sharded.read(`reports/${table}.csv`)).toBe(single.read(`reports/${table}.csv`));
  expect((await sharded.cli(['verify'])).status).toBe(0);
});
