// npm run bench -- [PART...] [--rounds N] [--no-peers] [--beside CHECKOUT] [--who faster-whisper,q8,fp32,whisper.cpp]
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { benchCalls } from './calls.js';
import type { Row } from './measure.js';
import { benchEvaluate, benchScale } from './scale.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    'no-peers': { type: 'boolean' },
    beside: { type: 'string' },
    who: { type: 'string', default: 'faster-whisper,q8,fp32' },
    // Given only by this script to itself, inside the network namespace.
    'fenced-with': { type: 'string' },
  },
});
const { beside } = values;
const rounds = Number(values.rounds);

const BENCHES: Record<string, () => Promise<Row[]>> = {
  whisper: () => whisperBesidePeers('whisper'),
  'whisper-small': () => whisperBesidePeers('whisper-small'),
  'whisper-turbo': () => whisperBesidePeers('whisper-turbo'),
  'whisper-engine': async () => (await import('./whisper-engine.js')).benchWhisperEngine(rounds),
  calls: async () => (values['no-peers'] || beside ? benchCalls(rounds, { beside }) : callsBesidePeers()),
  evaluate: () => benchEvaluate(rounds, beside),
  scale: () => benchScale(beside),
  async review() {
    const { disagreements, ...times } = await (await import('./review.js')).benchReview();
    return Object.entries(times).map(([step, milliseconds]) => ({
      work: `review ${disagreements} disagreements`,
      who: step.replace(/Ms$/, ''),
      result: `${milliseconds.toFixed(0)} ms`,
    }));
  },
};

if (values['fenced-with']) console.log(JSON.stringify(await benchCalls(rounds, { peers: values['fenced-with'] })));
else {
  const unknown = positionals.find((name) => !Object.hasOwn(BENCHES, name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}"; there are ${Object.keys(BENCHES).join(', ')}.`);
  console.log(
    `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}, medians of ${rounds}.\n`,
  );
  console.log('| Work | Who | Result | Earwitness takes |\n| --- | --- | --- | --- |');
  for (const name of positionals.length > 0 ? positionals : Object.keys(BENCHES)) {
    for (const { work, who, result, ratio = '' } of await BENCHES[name]!())
      console.log(`| ${work} | ${who} | ${result} | ${ratio} |`);
  }
}

/** Each is compared with the first of `--who`. */
async function whisperBesidePeers(size: 'whisper' | 'whisper-small' | 'whisper-turbo'): Promise<Row[]> {
  const { benchWhisper, WHISPER_SIZES } = await import('./whisper.js');
  const { timings, audioSeconds } = await benchWhisper(WHISPER_SIZES[size], rounds, values.who.split(','));
  const [first] = timings;
  return timings.map(({ name, seconds, cpuSeconds, peakMemoryBytes, wordsHeard }) => ({
    work: `${size} on ${Math.round(audioSeconds)} s of audio`,
    who: name,
    result: `${seconds.toFixed(1)} s, ${cpuSeconds?.toFixed(0)} CPU s, ${(peakMemoryBytes / 2 ** 20).toFixed(0)} MiB, ${(100 * wordsHeard).toFixed(1)}% of the words`,
    ratio: first && name !== first.name ? `${(seconds / first.seconds).toFixed(2)}× ${first.name}'s time` : undefined,
  }));
}

/** The peers run in a network namespace that has loopback alone, so that none can report home. */
function callsBesidePeers(): Row[] {
  const run = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  const peers = run(fileURLToPath(new URL('get-peers', import.meta.url))).trim();
  const self = [
    process.execPath,
    ...process.execArgv,
    fileURLToPath(import.meta.url),
    '--rounds',
    values.rounds,
    '--fenced-with',
    peers,
  ];
  const fence = ['--net', ...(process.getuid?.() === 0 ? [] : ['--map-root-user'])];
  return JSON.parse(run('unshare', ...fence, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...self)) as Row[];
}
