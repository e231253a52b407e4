import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ctcProvider } from '../../../src/stage1-acquire/providers/ctc.js';
import { inspectTranscript } from '../../../src/views/inspect.js';
import { wav2vec2 } from '../../support/ctc.js';
import { SPEECH } from '../../support/recognisers.js';
import { temporaryFolder } from '../../support/study.js';
import { context } from '../../support/whisper.js';

const CUT = { ...SPEECH, start: 7, end: 14.2 };
const define = (more = {}) => ctcProvider.define(ctcProvider.schema.parse({ ...settings, ...more }));
let settings, recogniser, heard, artifact;

beforeAll(async () => {
  settings = { ...(await wav2vec2()), language: 'en', windowSeconds: 5, concurrency: 1, threads: 1 };
  recogniser = await define().open(context);
  heard = await recogniser.transcribe(CUT, context);
  artifact = JSON.parse(heard.bytes);
});
afterAll(() => recogniser.close());

test('the real wav2vec2 hears a word when the script says that it is spoken', () => {
  const { start, end } = artifact.words.find(({ word }) => word === 'UMBRELLA');
  expect(CUT.start + start).toBeGreaterThan(12.75);
  expect(CUT.start + end).toBeLessThan(13.55);
  expect(end - start).toBeGreaterThan(0.3);
});

test("its words are its windows' own, in the time of the cut, and the artifact can be imported", () => {
  const chunks = artifact.windows.flatMap(({ start, output }) => output.chunks.map((chunk) => ({ ...chunk, start })));
  expect(artifact.windows).toHaveLength(2);
  expect(artifact.words).toEqual(
    chunks.map(({ start, timestamp: [from, to], text }) => ({
      start: expect.closeTo(start + from),
      end: expect.closeTo(start + to),
      word: text,
    })),
  );
  expect(artifact.text).toBe(chunks.map(({ text }) => text).join(' '));
  expect(inspectTranscript('ctc-windows', heard.bytes, 'P01.json')).toEqual([]);
});

test('it reports its weights and engine, and no path', () => {
  const { bytes, ...record } = heard;
  expect(record.modelVersion).toMatch(/^sha256:[0-9a-f]{64}$/);
  expect(record.engine).toMatchObject({ device: 'cpu', precision: 'fp32', onnxruntime: expect.stringMatching(/^1\./) });
  expect(JSON.stringify([record, define().identity]) + bytes).not.toContain(homedir());
});

test('a scrap of sound too short for the model is an artifact, not a failure', async () => {
  const { bytes } = await recogniser.transcribe({ ...CUT, start: 0, end: 0.005 }, context);
  expect(JSON.parse(bytes).windows).toMatchObject([{ start: 0, end: 0.005 }]);
});

test('a recording in a language that the model does not know is refused', async () => {
  expect(await define().check(context, ['en-GB'])).toEqual([]);
  expect(await define().check(context, ['en', 'es'])).toMatchObject([{ code: 'language-unsupported' }]);
  const spanish = recogniser.transcribe({ ...CUT, language: 'es' }, context);
  await expect(spanish).rejects.toMatchObject({ code: 'language-unsupported' });
});

test.each([
  ['config.json', { model_type: 'wav2vec2', architectures: ['Wav2Vec2ForPreTraining'], pad_token_id: 0 }],
  ['preprocessor_config.json', { feature_extractor_type: 'Wav2Vec2FeatureExtractor', sampling_rate: 8000 }],
  ['vocab.json', { eng: { a: 1 }, spa: { a: 1 } }],
])('check names a %s that would be misread', async (file, content) => {
  const model = temporaryFolder();
  mkdirSync(join(model, 'onnx'));
  for (const name of ['config.json', 'preprocessor_config.json', 'vocab.json', 'onnx/model.onnx']) {
    copyFileSync(join(settings.model, name), join(model, name));
  }
  writeFileSync(join(model, file), JSON.stringify(content));
  expect(await define({ model }).check(context, [])).toMatchObject([
    { code: 'model-not-ctc', message: expect.stringContaining(`The ${file} of`) },
  ]);
});
