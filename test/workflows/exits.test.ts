import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { cases, freeze, run } from '../../src/index.js';
import { FAULTS, startAsrServer } from '../support/asr-servers.js';
import { chatServer, decisions } from '../support/chat-server.js';
import { taggedWav } from '../support/recognisers.js';
import { makeStudy, manyTranscripts, VERBATIM } from '../support/study.js';

// Whatever one fault leaves open holds the whole process, so one run of a command can meet many faults.
const PROMPT_FAULTS = ['reset', 504, 429, 401];
/** Each of two calls meets two of those in turn, and ends on the second. */
const PROMPT_REASONS = ['bad-key', 'server-error'];
const STALLS = ['stall-in-body', 'stall'];
const PROMPT = { retries: 1, concurrency: 1 };
const STALLED = { retries: 0, concurrency: 2, timeoutSeconds: 3 };

/** A scorer or recogniser that works until the study has a file named `faulty`. */
const PROGRAM = `const fault = require('fs').existsSync('faulty') && process.argv[2];
  if (fault === 'dies') process.kill(process.pid, 'SIGKILL');
  else if (fault === 'hangs') {
    // Its helper leaves the process group with the pipe, and lives until that is closed.
    const helper = 'setInterval(() => process.stdout.write(" "), 200)';
    require('child_process').spawn(process.execPath, ['-e', helper], { detached: true, stdio: 'inherit' });
  } else console.log(${JSON.stringify(decisions())});`;

/** A model server that passes each connection on to the test's own. */
const SERVER = `const net = require('net'), [port, target, given] = process.argv.slice(2);
  const fault = require('fs').existsSync('faulty') && given;
  if (fault === 'hangs') setInterval(() => {}, 1000);
  else net.createServer((client) => {
    const server = net.connect(target, '127.0.0.1');
    client.on('data', (bytes) => fault === 'dies' && bytes.includes('POST') && process.exit(1));
    for (const [from, to] of [[client, server], [server, client]]) from.on('error', () => to.destroy()).pipe(to);
  }).listen(port, '127.0.0.1');`;

const SCORER_REASONS = {
  hosted: PROMPT_REASONS,
  'hosted-stalls': ['timeout'],
  served: PROMPT_REASONS,
  'served-stalls': ['timeout'],
  'served-dies': expect.arrayContaining(['connection-lost']),
  'served-hangs': ['server-did-not-start'],
  'program-dies': ['killed'],
  'program-hangs': ['timeout'],
};
const ASR_REASONS = {
  deepgram: PROMPT_REASONS,
  'deepgram-stalls': ['timeout'],
  openai: PROMPT_REASONS,
  'openai-stalls': ['timeout'],
  'asr-dies': ['killed'],
  'asr-hangs': ['timeout'],
};

/** Two participants, and a scorer for each kind of fault. Each gets item 3 wrong until `breakScorers` is called. */
async function studyOfFaults() {
  const transcripts = manyTranscripts(2);
  const ids = Object.keys(transcripts);
  const pending = new Map();
  const chat = await chatServer((request, response) => {
    const faults = pending.get(request.json.model);
    if (!faults) return decisions();
    faults.push(faults.shift());
    FAULTS[faults.at(-1)](response);
  });
  const serve = (fault = 'none') => [process.execPath, 'server.cjs', '{port}', new URL(chat.url).port, fault];
  const program = (fault) => ({ provider: 'command', command: [process.execPath, 'program.cjs', fault] });
  const scorersWith = (stalled, startSeconds) => ({
    hosted: chat.scorer({ model: 'hosted', ...PROMPT }),
    'hosted-stalls': chat.scorer({ model: 'hosted-stalls', ...stalled }),
    served: { provider: 'openai', model: 'served', serve: serve(), ...PROMPT },
    'served-stalls': { provider: 'openai', model: 'served-stalls', serve: serve(), ...stalled },
    'served-dies': { provider: 'openai', model: 'model', serve: serve('dies'), retries: 0 },
    'served-hangs': { provider: 'openai', model: 'model', serve: serve('hangs'), startSeconds },
    'program-dies': { ...program('dies'), retries: 0 },
    'program-hangs': { ...program('hangs'), ...stalled },
  });
  const study = makeStudy({
    transcripts,
    study: { scorers: scorersWith({}) },
    files: {
      'program.cjs': PROGRAM,
      'server.cjs': SERVER,
      'cohort.csv': `participant,task,audio\n${ids.map((id) => `${id},naming,${id}.wav\n`).join('')}`,
      ...Object.fromEntries(ids.map((id, index) => [`${id}.wav`, taggedWav({ hertz: 200 + index })])),
      'scores.csv': `ID,Item 1,Item 2,Item 3\n${ids.map((id) => `${id},1,1,0\n`).join('')}`,
      'references.yaml': {
        sources: [
          { file: 'scores.csv', task: 'naming', rater: 'A', layout: 'wide', participant: 'ID', items: 'Item {n}' },
        ],
      },
    },
  });
  const breakScorers = () => {
    study.write('faulty', '');
    study.set({ scorers: scorersWith({ ...STALLED, timeoutSeconds: 0.5 }, 0.3) });
    for (const name of ['hosted', 'served']) pending.set(name, [...PROMPT_FAULTS]).set(`${name}-stalls`, [...STALLS]);
  };
  return { ...study, breakScorers };
}

async function breakRecognisers(study) {
  const hosted = async (provider, faults, limits) => {
    const { baseUrl } = await startAsrServer(provider, { faults });
    return { provider, model: 'model', baseUrl, ...limits };
  };
  const program = (fault) => ({
    provider: 'command',
    command: [process.execPath, 'program.cjs', fault, '{audio}'],
    format: 'text',
  });
  const asr = {
    verbatim: VERBATIM,
    deepgram: await hosted('deepgram', PROMPT_FAULTS, PROMPT),
    'deepgram-stalls': await hosted('deepgram', STALLS, STALLED),
    openai: await hosted('openai', PROMPT_FAULTS, PROMPT),
    'openai-stalls': await hosted('openai', STALLS, STALLED),
    'asr-dies': { ...program('dies'), retries: 0 },
    'asr-hangs': { ...program('hangs'), ...STALLED },
  };
  study.write('faulty', '');
  study.set({ asr });
}

/** Runs a command, which fails its test by the time-out unless it exits, and gives each system's reasons for failing. */
async function reasonsOf(study, ...args) {
  const { child, finished } = study.start([...args, '--yes', '--json'], { env: { DEEPGRAM_API_KEY: 'key' } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const { status, json, output } = await finished;
  expect(status, output).toBe(3);
  const stages = [json, json.freeze, json.score, json.calls].filter((stage) => stage?.systems);
  const reasons = stages.flatMap(({ systems }) =>
    systems.map(({ name, failures, stopped }) => {
      const all = [...failures, stopped ?? []].flat().map(({ reason }) => reason);
      return [name, [...new Set(all)].sort()];
    }),
  );
  return Object.fromEntries(reasons.filter(([, found]) => found.length > 0));
}

test('freeze exits after each fault of each recogniser', async () => {
  const study = await studyOfFaults();
  await breakRecognisers(study);
  expect(await reasonsOf(study, 'freeze')).toEqual(ASR_REASONS);
});

test('score exits after each fault of each scorer', async () => {
  const study = await studyOfFaults();
  await freeze({ study: study.dir });
  study.breakScorers();
  expect(await reasonsOf(study, 'score')).toEqual(SCORER_REASONS);
});

test('run exits after all of them', async () => {
  const study = await studyOfFaults();
  await breakRecognisers(study);
  study.breakScorers();
  expect(await reasonsOf(study, 'run')).toEqual({ ...ASR_REASONS, ...SCORER_REASONS });
});

describe('on kept cases', () => {
  let study, kept;
  beforeAll(async () => {
    study = await studyOfFaults();
    await run({ study: study.dir, yes: true });
    kept = (await cases({ study: study.dir })).cases;
  });

  test.each(Object.entries(SCORER_REASONS))('isolate and replay exit after the faults of %s', async (name, reasons) => {
    const { id } = kept.find(({ cell }) => cell.scorer === name);
    study.breakScorers();
    expect(await reasonsOf(study, 'cases', 'isolate', id, '--repeats', '1')).toEqual({ [name]: reasons });
    study.breakScorers();
    expect(await reasonsOf(study, 'cases', 'replay', '--scorer', name, '--from', name)).toEqual({ [name]: reasons });
  });
});
