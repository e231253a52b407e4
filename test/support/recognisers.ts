import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { shapeOf } from '../../src/formats/yaml/shape.js';
import { Store } from '../../src/metadata/store.js';
import { studySchema } from '../../src/plan/providers.js';
import { startAsrServer } from './asr-servers.js';
import { wav2vec2 } from './ctc.js';
import { ROOT, temporaryFolder } from './study.js';
import { TRANSCRIPTS } from './transcripts.js';

/** A WAV file of a tone or of noise, with a name in its title tag. */
export function taggedWav({ seconds = 1, hertz = 220, noise = false, title = 'Ann SECRET' } = {}) {
  const chunk = (name, ...parts) => {
    const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const size = Buffer.alloc(4);
    size.writeUInt32LE(body.length);
    return Buffer.concat([Buffer.from(name), size, body, Buffer.alloc(body.length % 2)]);
  };
  let seed = 1;
  const samples = new Int16Array(seconds * 16_000).map((_, n) =>
    noise
      ? (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) | 0) >> 16
      : 8000 * Math.sin((n * hertz * Math.PI) / 8000),
  );
  const format = Buffer.from('01000100803e0000007d000002001000', 'hex');
  const tags = chunk('LIST', 'INFO', chunk('INAM', `${title}\0`));
  return chunk('RIFF', 'WAVE', chunk('fmt ', format), tags, chunk('data', samples.buffer));
}

/** Makes one attempt with a provider, as the scheduler would. */
export async function transcribeOnce(provider, settings, { audio = {}, wav, dir, signal } = {}) {
  dir ??= temporaryFolder();
  signal ??= new AbortController().signal;
  const path = join(dir, 'P017-SECRET.wav');
  writeFileSync(path, wav ?? taggedWav());
  const recogniser = await provider.define(provider.schema.parse(settings)).open({ dir, signal, notify() {} });
  try {
    return await recogniser.transcribe({ path, ...audio }, { signal, allowHosts: [], beforeSend: async () => {} });
  } finally {
    await recogniser.close();
  }
}

/** Each complaint of a provider's schema, as `path: message`. */
export function complaintsOf(provider, settings) {
  const issues = provider.schema.safeParse(settings).error?.issues ?? [];
  return issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
}

/** Two answers of the demo's first participant: "A ladder. An umbrella." */
export const SPEECH = { path: join(ROOT, 'demo/study/audio/P01.opus'), start: 10.3, end: 14.2 };

/**
 * One ASR system of each provider, with the files that they need. The program writes a made-up transcript, and logs
 * its arguments and environment to `told.jsonl`. The import reads `imports/{participant}.vtt`.
 */
export async function everyProvider() {
  const servers = { deepgram: await startAsrServer('deepgram'), openai: await startAsrServer('openai') };
  const asr = {
    whisper: { provider: 'whisper', model: 'Xenova/whisper-tiny.en' },
    ctc: await wav2vec2(),
    deepgram: { provider: 'deepgram', model: 'nova-3', baseUrl: servers.deepgram.baseUrl },
    openai: { provider: 'openai', model: 'whisper-1', baseUrl: servers.openai.baseUrl },
    command: { provider: 'command', command: [process.execPath, 'asr.cjs', '{audio}', '{output}'], format: 'whisperx' },
    import: { provider: 'import', format: 'vtt', files: 'imports/{participant}.vtt' },
  };
  const known = shapeOf(studySchema).member('asr').member('any').member('provider').values;
  expect(Object.keys(asr).sort(), 'a new provider must join the tests of rules 2 and 4').toEqual(known.sort());
  const files = {
    'speech.opus': readFileSync(SPEECH.path),
    'imports/P1.vtt': Buffer.from(`\uFEFF${TRANSCRIPTS.vtt.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'written.json': TRANSCRIPTS.whisperx,
    'asr.cjs': `const fs = require('fs');
      fs.appendFileSync('told.jsonl', JSON.stringify([process.argv, process.env, fs.readFileSync(0, 'utf8')]) + '\\n');
      fs.copyFileSync('written.json', process.argv[3]);`,
  };
  return { asr, files, servers };
}

/** Runs a command that must succeed, agreeing to the study's programs. */
export async function succeed(study, command, ...args) {
  const result = await study.cli([command, '--yes', ...args], { env: { DEEPGRAM_API_KEY: 'key' } });
  expect(result.status, result.output).toBe(0);
  return result;
}

/** Each stored artifact's bytes, with its record. */
export function frozenIn(study) {
  const store = new Store(study.dir);
  return study.records('freeze').map((record) => ({ ...record, bytes: store.readArtifact(record) }));
}
