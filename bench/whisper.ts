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
  /** Ours first. */
  timings: WhisperTiming[];
  /** Our time over that of the faster peer. */
  ratio: number;
}

type Row = Record<'participant' | 'task' | 'audio' | 'start' | 'end', string>;

const DEMO = packagePath('demo', 'study');
const CLI = packagePath('dist', 'cli', 'main.js');
/** The ONNX export of openai/whisper-tiny, from which the peers' files are converted. */
const MODEL = 'Xenova/whisper-tiny';

/** Freezes the demo's audio, and has faster-whisper and whisper.cpp transcribe the same cuts, in turn. */
export async function benchWhisper({ runs = 3, recordings = Infinity } = {}): Promise<WhisperBench> {
  const rows = parse<Row>(readFileSync(join(DEMO, 'cohort.csv')), { columns: true, bom: true }).slice(0, recordings);
  const cuts = rows.map(({ audio, start, end }) => ({
    path: join(DEMO, audio),
    start: Number(start),
    end: Number(end),
  }));
  const { python, models } = installPeers();
  const env = { ...process.env, FFMPEG_PATH: (await findFfmpeg()).path };
  const peer = ([name, model]: [string, string]): [string, () => Heard] => {
    const args = [
      packagePath('bench', 'whisper', 'run_peer.py'),
      name,
      model,
      String(availableCores()),
      JSON.stringify(cuts),
    ];
    return [name, () => JSON.parse(run(python, args, env)) as Heard];
  };
  const dir = mkdtempSync(join(tmpdir(), 'earwitness-bench-'));
  try {
    layOutStudy(dir, rows);
    run(process.execPath, [CLI, 'models', 'pull', '--study', dir]);
    const contestants = [['earwitness', () => freeze(dir, rows)] as const, ...Object.entries(models).map(peer)];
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
    const [ours = NaN, ...theirs] = timings.map(({ seconds }) => seconds);
    const audioSeconds = cuts.reduce((sum, { start, end }) => sum + end - start, 0);
    return { audioSeconds, cores: availableCores(), timings, ratio: ours / Math.min(...theirs) };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** whisper.cpp runs through its Python binding, whose build has AVX2. conda-forge's has not, and is far slower. */
function installPeers(): { python: string; models: Record<string, string> } {
  const home = cachePath('bench', 'faster-whisper');
  const [python, converted] = [join(home, 'bin', 'python'), join(home, 'tiny')];
  if (!existsSync(python)) run('python3', ['-m', 'venv', home]);
  run(python, [
    '-m',
    'pip',
    'install',
    '--quiet',
    '--requirement',
    packagePath('bench', 'whisper', 'requirements.txt'),
  ]);
  if (!existsSync(join(converted, 'tokenizer.json'))) {
    run(python, [packagePath('bench', 'whisper', 'to_ctranslate2.py'), 'openai/whisper-tiny', converted]);
  }
  const ggml = run('bash', [
    '-ec',
    'lines=$("$0" tiny); eval "$lines"; printf %s "$GGML"',
    packagePath('scripts', 'whisper-cpp', 'get'),
  ]);
  return { python, models: { 'faster-whisper': converted, 'whisper.cpp': ggml } };
}

function layOutStudy(dir: string, rows: Row[]): void {
  cpSync(join(DEMO, 'audio'), join(dir, 'audio'), { recursive: true });
  cpSync(packagePath('templates', 'prompts'), join(dir, 'prompts'), { recursive: true });
  // Freezing reads no protocol, so one will do for every task.
  cpSync(packagePath('templates', 'protocols', 'naming.yaml'), join(dir, 'any.yaml'));
  const study = {
    format: 1,
    cohort: 'cohort.csv',
    tasks: Object.fromEntries(rows.map(({ task }) => [task, 'any.yaml'])),
    asr: { whisper: { provider: 'whisper', model: MODEL, language: 'en' } },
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
