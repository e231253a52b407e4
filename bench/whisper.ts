import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { findFfmpeg } from '../src/formats/audio/find-ffmpeg.js';
import { cachePath, packagePath } from '../src/runtime/package.js';
import { availableCores } from '../src/runtime/scheduler/limits.js';

interface Heard {
  texts: string[];
  /** Of one of our workers, or of a peer's whole process. */
  peakMemoryBytes: number;
}

export interface WhisperTiming {
  name: string;
  /** Medians. The processor time is that of every process, and is null where the system does not tell it. */
  seconds: number;
  cpuSeconds: number | null;
  peakMemoryBytes: number;
  /** The share of the script's words that are in the transcript of their recording. */
  wordsHeard: number;
}

export interface WhisperBench {
  audioSeconds: number;
  cores: number;
  timings: WhisperTiming[];
}

type Row = Record<'participant' | 'task' | 'audio' | 'start' | 'end', string>;

const DEMO = packagePath('demo', 'study');
const CLI = packagePath('dist', 'cli', 'main.js');
const PEERS = cachePath('bench', 'faster-whisper');

/** Every contestant's files are converted from the checkpoint. The larger models hear the demo's first few recordings. */
export const WHISPER_SIZES = {
  whisper: { checkpoint: 'openai/whisper-tiny', recordings: Infinity },
  'whisper-small': { checkpoint: 'openai/whisper-small', recordings: 6 },
  'whisper-turbo': { checkpoint: 'openai/whisper-large-v3-turbo', recordings: 3 },
};
type Size = (typeof WHISPER_SIZES)[keyof typeof WHISPER_SIZES];

/** Has each contestant transcribe the same cuts of the demo, in turn. `who` holds precisions of ours, and peers. */
export async function benchWhisper(size: Size, runs: number, who: string[]): Promise<WhisperBench> {
  const { checkpoint, recordings } = size;
  const rows = parse<Row>(readFileSync(join(DEMO, 'cohort.csv')), { columns: true, bom: true }).slice(0, recordings);
  const cuts = rows.map(({ audio, start, end }) => ({
    path: join(DEMO, audio),
    start: Number(start),
    end: Number(end),
  }));
  const python = installPeers();
  const model = run(packagePath('scripts', 'onnx', 'get'), [checkpoint]).trim();
  const env = { ...process.env, FFMPEG_PATH: (await findFfmpeg()).path };
  const peer = (name: keyof typeof PEER_MODELS): (() => Heard) => {
    const args = [
      packagePath('bench', 'whisper', 'run_peer.py'),
      name,
      PEER_MODELS[name](checkpoint, python),
      String(availableCores()),
      JSON.stringify(cuts),
    ];
    return () => JSON.parse(run(python, args, env)) as Heard;
  };
  const dir = mkdtempSync(join(tmpdir(), 'earwitness-bench-'));
  try {
    const ours = (precision: string): (() => Heard) => {
      const study = join(dir, precision);
      layOutStudy(study, rows, { provider: 'whisper', model, language: 'en', precision });
      run(process.execPath, [CLI, 'models', 'pull', '--study', study]);
      return () => freeze(study, rows);
    };
    const contestants = who.map((name) => [name, isPeer(name) ? peer(name) : ours(name)] as const);
    const rounds = Array.from({ length: runs }, () => contestants.map(([, work]) => timed(work)));
    const timings = contestants.map(([name], index): WhisperTiming => {
      const own = rounds.map((round) => round[index]!);
      return {
        name,
        seconds: median(own.map(({ seconds }) => seconds)),
        cpuSeconds: median(own.map(({ cpuSeconds }) => cpuSeconds)) || null,
        peakMemoryBytes: Math.max(...own.map(({ peakMemoryBytes }) => peakMemoryBytes)),
        wordsHeard: shareHeard(rows, own[0]!.texts),
      };
    });
    const audioSeconds = cuts.reduce((sum, { start, end }) => sum + end - start, 0);
    return { audioSeconds, cores: availableCores(), timings };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** whisper.cpp runs through its Python binding, whose build has AVX2. conda-forge's has not, and is far slower. */
function installPeers(): string {
  const python = join(PEERS, 'bin', 'python');
  if (!existsSync(python)) run('python3', ['-m', 'venv', PEERS]);
  const requirements = packagePath('bench', 'whisper', 'requirements.txt');
  run(python, ['-m', 'pip', 'install', '--quiet', '--requirement', requirements]);
  return python;
}

const PEER_MODELS = {
  'faster-whisper'(checkpoint: string, python: string): string {
    const converted = join(PEERS, checkpoint);
    if (!existsSync(join(converted, 'tokenizer.json'))) {
      run(python, [packagePath('bench', 'whisper', 'to_ctranslate2.py'), checkpoint, converted]);
    }
    return converted;
  },
  'whisper.cpp'(checkpoint: string): string {
    const script = 'lines=$("$0" "$1"); eval "$lines"; printf %s "$GGML"';
    const get = packagePath('scripts', 'whisper-cpp', 'get');
    return run('bash', ['-ec', script, get, checkpoint.replace('openai/whisper-', '')]);
  },
};

function isPeer(name: string): name is keyof typeof PEER_MODELS {
  return Object.hasOwn(PEER_MODELS, name);
}

function layOutStudy(dir: string, rows: Row[], whisper: object): void {
  cpSync(join(DEMO, 'audio'), join(dir, 'audio'), { recursive: true });
  cpSync(packagePath('templates', 'prompts'), join(dir, 'prompts'), { recursive: true });
  // Freezing reads no protocol, so one will do for every task.
  cpSync(packagePath('templates', 'protocols', 'naming.yaml'), join(dir, 'any.yaml'));
  const study = {
    format: 1,
    cohort: 'cohort.csv',
    tasks: Object.fromEntries(rows.map(({ task }) => [task, 'any.yaml'])),
    asr: { whisper },
    scorers: { lexical: { provider: 'lexical' } },
    conditions: { native: { view: 'native' } },
  };
  writeFileSync(join(dir, 'study.yaml'), JSON.stringify(study));
  writeFileSync(join(dir, 'cohort.csv'), stringify(rows, { header: true }));
}

function freeze(dir: string, rows: Row[]): Heard {
  for (const folder of ['artifacts', 'metadata']) rmSync(join(dir, folder), { recursive: true, force: true });
  run(process.execPath, [CLI, 'freeze', '--study', dir]);
  const files = readdirSync(dir, { recursive: true, encoding: 'utf8' });
  const read = (file = '') => JSON.parse(readFileSync(join(dir, file), 'utf8'));
  const records = files.filter((file) => /^metadata.*\.json$/.test(file)).map((file) => read(file));
  const frozen = rows.map(({ participant, task }) =>
    records.find(
      ({ kind, recording }) => kind === 'freeze' && recording.participant === participant && recording.task === task,
    ),
  );
  return {
    texts: frozen.map(
      ({ outcome }) => read(files.find((file) => file.startsWith('artifacts') && file.includes(outcome.sha256))).text,
    ),
    peakMemoryBytes: Math.max(...frozen.map(({ resources }) => resources.peakMemoryBytes)),
  };
}

function timed(work: () => Heard): Heard & { seconds: number; cpuSeconds: number } {
  const [began, spent] = [performance.now(), childrenCpuSeconds()];
  const heard = work();
  return { ...heard, seconds: (performance.now() - began) / 1000, cpuSeconds: childrenCpuSeconds() - spent };
}

function childrenCpuSeconds(): number {
  if (!existsSync('/proc/self/stat')) return 0;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1)!.split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

function shareHeard(rows: Row[], texts: string[]): number {
  const digits = 'zero one two three four five six seven eight nine'.split(' ');
  const wordsOf = (text: string): string[] =>
    (text.toLowerCase().match(/[a-z']+|\d/g) ?? []).map((word) => digits[Number(word)] ?? word);
  const found = rows.flatMap(({ participant, task }, index) => {
    const script = readFileSync(join(DEMO, 'transcripts', `${participant}-${task}.vtt`), 'utf8');
    const heard = wordsOf(texts[index] ?? '');
    const said = wordsOf((script.match(/(?<=^<v \w+>).*/gm) ?? []).join(' '));
    return said.map((word) => heard.includes(word) && heard.splice(heard.indexOf(word), 1).length > 0);
  });
  return found.filter(Boolean).length / found.length;
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}

function run(program: string, args: string[], env = process.env): string {
  return execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
}
