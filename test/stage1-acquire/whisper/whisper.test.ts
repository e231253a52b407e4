import { spawnSync } from 'node:child_process';
import { cpSync, truncateSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { whisperProvider } from '../../../src/stage1-acquire/providers/whisper.js';
import { createMel } from '../../../src/stage1-acquire/whisper/mel.js';
import { samplesOf, wavOf } from '../../support/audio.js';
import { complaintsOf } from '../../support/recognisers.js';
import { ROOT, temporaryFolder } from '../../support/study.js';
import { context, defineWhisper, DEMO, peakMebibytes, plainLibrary, REPORT_PEAK, TINY } from '../../support/whisper.js';

const NAMING = { path: join(DEMO, 'audio/P01.opus'), start: 0, end: 39 };
const attempt = { signal: context.signal };

describe('real Whisper on real audio', () => {
  let recogniser, heard, artifact;
  beforeAll(async () => {
    recogniser = await defineWhisper({ concurrency: 1, threads: 1 }).open(context);
    heard = await recogniser.transcribe(NAMING, attempt);
    artifact = JSON.parse(heard.bytes);
  });
  afterAll(() => recogniser.close());

  test('it hears each answer once, from the first window to the last', () => {
    for (const word of ['rabbit', 'umbrella', 'penguin', 'lighthouse', 'pictures']) {
      expect(artifact.text.toLowerCase().split(word), word).toHaveLength(2);
    }
  });

  test('its windows tile the cut, and its segments are theirs in the time of the cut, with no speaker', () => {
    const [first, second] = artifact.windows;
    expect(artifact.windows.map(({ start, end }) => [start, end])).toEqual([
      [0, first.end],
      [first.end, 39],
    ]);
    expect(artifact.text).toBe(first.output.text + second.output.text);
    expect(artifact.segments).toHaveLength(first.output.chunks.length + second.output.chunks.length);
    const { timestamp, text } = second.output.chunks.at(-1);
    const [start, end] = timestamp.map((time) => expect.closeTo(second.start + time));
    expect(artifact.segments.at(-1)).toEqual({ start, end, text, speaker: null });
  });

  test("a window's output and features are those of the library's own pipeline", async () => {
    const library = await plainLibrary();
    const [{ end, output }] = artifact.windows;
    const { samples } = await samplesOf(NAMING);
    const window = samples.subarray(0, Math.round(end * 16_000));
    expect(output).toEqual(await library.transcribe(window));
    for (const part of [window, samples.subarray(0, 480_000)]) {
      const theirs = await library.features(part);
      const gaps = createMel(library.filters)(part).map((value, at) => Math.abs(value - theirs[at]));
      expect(gaps.reduce((widest, gap) => Math.max(widest, gap))).toBeLessThan(1e-4);
    }
  });

  test('it reports its weights, engine and memory, and no path', () => {
    const { bytes, ...record } = heard;
    expect(record).toMatchObject({
      decoded: { seconds: 39 },
      modelVersion: expect.stringMatching(/^sha256:[0-9a-f]{64}$/),
      engine: { device: 'cpu', precision: { encoder: 'fp32', decoder: 'fp32' }, threads: 1 },
    });
    expect(record.engine.shortcuts).toEqual(['own-mel', 'own-decoding', 'token-shortlist', 'fused-attention']);
    expect(record.resources.peakMemoryBytes).toBeLessThan(2 ** 30);
    expect(JSON.stringify(record) + bytes).not.toContain(homedir());
  });

  test('a bad cut, a wrong language and a deadline each give no transcript, and the next call works', async () => {
    const failure = (audio, signal = context.signal) =>
      expect(recogniser.transcribe({ ...NAMING, ...audio }, { signal })).rejects;
    await failure({ start: 9000, end: 9001 }).toMatchObject({ code: 'cut-beyond-end' });
    await failure({ language: 'es' }).toMatchObject({ code: 'language-unsupported' });
    await failure({}, AbortSignal.timeout(1)).toMatchObject({ name: 'TimeoutError' });
    const again = await recogniser.transcribe({ ...NAMING, start: artifact.windows[1].start }, attempt);
    expect(JSON.parse(again.bytes).windows[0].output).toEqual(artifact.windows[1].output);
  });

  test('check finds a language that the model lacks', async () => {
    expect(await defineWhisper().check(context, ['en-US'])).toEqual([]);
    expect(await defineWhisper().check(context, ['en', 'de'])).toMatchObject([{ code: 'language-unsupported' }]);
  });

  test('a folder with a damaged graph stops the system and says so', async () => {
    const model = temporaryFolder();
    cpSync(await defineWhisper().pull(context), model, { recursive: true });
    truncateSync(join(model, 'onnx/encoder_model.onnx'), 1000);
    const damaged = await defineWhisper({ model, concurrency: 1 }).open(context);
    await expect(damaged.transcribe({ ...NAMING, end: 1 }, attempt)).rejects.toMatchObject({
      kind: 'fatal',
      message: expect.stringContaining('not a whole ONNX file'),
    });
    await damaged.close();
  });
});

test('at q8 both graphs run with their edits, and the record names them', async () => {
  const recogniser = await defineWhisper({ precision: 'q8', concurrency: 1, threads: 1 }).open(context);
  const { bytes, engine } = await recogniser.transcribe({ ...NAMING, end: 14.2 }, attempt).finally(recogniser.close);
  expect(JSON.parse(bytes).text).toMatch(/picture.*rabbit.*umbrella/is);
  expect(engine.shortcuts).toEqual(['own-mel', 'own-decoding', 'quantized-vocabulary', 'fused-attention']);
});

// A released study goes on only while this is what its records hold.
test('the identity at the defaults is that of version 0.1.0', () => {
  expect(defineWhisper().identity).toEqual({
    provider: 'whisper',
    model: 'Xenova/whisper-tiny.en',
    language: 'en',
    device: 'cpu',
    precision: { encoder: 'fp32', decoder: 'fp32' },
    windowSeconds: 30,
    method: 'pause-windows-greedy-1',
  });
});

test('what can change a transcript is in the identity, and how it is run is not', () => {
  const identityWith = (settings) => defineWhisper(settings).identity;
  for (const same of [
    { threads: 4, concurrency: 3, timeoutSeconds: 9 },
    { device: 'cpu', precision: 'fp32' },
    { language: 'en-GB' },
  ]) {
    expect(identityWith(same)).toEqual(identityWith({}));
  }
  for (const other of [
    { device: 'cuda' },
    { precision: { encoder: 'fp32', decoder: 'q8' } },
    { windowSeconds: 15 },
    { language: 'de' },
  ]) {
    expect(identityWith(other)).not.toEqual(identityWith({}));
  }
  expect(identityWith({ model: join(homedir(), 'tiny') }).model).toBe('folder:tiny');
});

test('a mistyped precision or device is refused, and so is a prompt', () => {
  expect(complaintsOf(whisperProvider, { ...TINY, precision: 'int-8' })).toEqual([
    expect.stringContaining('one of fp32, fp16, q8'),
  ]);
  expect(complaintsOf(whisperProvider, { ...TINY, device: 'gpu' })).toHaveLength(1);
  expect(complaintsOf(whisperProvider, { ...TINY, prompt: 'kettle' })).toHaveLength(1);
});

test('with a slow stand-in for the model, an hour takes no more memory than ten minutes', () => {
  const module = JSON.stringify(pathToFileURL(join(ROOT, 'dist/stage1-acquire/local/transcribe.js')).href);
  const script = `import { transcribeCut } from ${module};
    let turn = Promise.resolve();
    const transcribe = (request) => (turn = turn
      .then(() => new Promise((done) => setTimeout(done, 15)))
      .then(() => (gc(), { output: { text: String(request.samples.length), chunks: [] }, resources: {} })));
    const cut = { path: process.argv[1], end: Number(process.argv[2]) };
    const { decoded } = await transcribeCut({ size: 2, transcribe }, cut, 30, new AbortController().signal);
    console.log(decoded.seconds);`;
  const path = join(temporaryFolder(), 'long.wav');
  writeFileSync(path, wavOf(Buffer.alloc(60 * 60 * 32_000)));
  const [short, long] = [10, 60].map((minutes) => {
    const args = [...REPORT_PEAK, '--expose-gc', '--input-type=module', '-e', script, path, String(minutes * 60)];
    const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    expect(parseInt(stdout)).toBe(minutes * 60);
    return peakMebibytes(stderr);
  });
  // The fifty further minutes are 92 MiB of samples.
  expect(long - short).toBeLessThan(30);
});
