import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256OfFile } from '../../src/artifacts/hash.js';
import { chatServer, transcriptOf } from '../support/chat-server.js';
import { frozenIn, SPEECH, succeed } from '../support/recognisers.js';
import { makeStudy, ROOT } from '../support/study.js';

/** Needs bash, micromamba and Python. conda-forge builds for the oldest CPUs, so one window takes half a minute. */
function install(name) {
  const locate = `set -e; exports=$("$0"); eval "$exports"; command -v ${name}; echo "$GGML"`;
  return execFileSync('bash', ['-c', locate, join(ROOT, 'scripts/whisper-cpp/get')], { encoding: 'utf8' }).split('\n');
}

test('whisper.cpp transcribes real speech through `command`, and its own file is the artifact', async () => {
  const [program, model] = install('whisper-cli');
  const command = [program, '-m', model, '-t', 1, '-l', '{language}', '-f', '{audio}', '-ojf', '-of', '{output}'];
  const chat = await chatServer();
  const study = makeStudy({
    study: {
      asr: { cpp: { provider: 'command', command, format: 'whisper-cpp', language: 'en' } },
      scorers: { model: chat.scorer() },
      conditions: { native: { view: 'native' } },
    },
    files: {
      'speech.opus': readFileSync(SPEECH.path),
      'cohort.csv': `participant,task,audio,start,end\nP1,naming,speech.opus,${SPEECH.start},${SPEECH.end}`,
    },
  });
  await succeed(study, 'freeze');
  const [{ bytes, modelVersion, settings }] = frozenIn(study);
  expect(JSON.parse(bytes).params.model).toBe(model);
  expect(modelVersion).toBe(`sha256:${await sha256OfFile(model)}`);
  expect(settings.command.slice(0, 3)).toEqual(['whisper-cli', '-m', 'ggml-tiny.bin']);

  await succeed(study, 'score');
  const shown = transcriptOf(chat.requests[0]);
  expect(shown).toMatch(/"from":"00:00:0.*umbrella/is);
  expect(shown).not.toMatch(/ggml|_BEG_/);
});

test('whisper-server loads its model once through `serve`, and one cut does not prompt the next', async () => {
  const [program, model] = install('whisper-server');
  const route = ['--inference-path', '/v1/audio/transcriptions'];
  const quicker = ['--no-language-probabilities', '--audio-ctx', 768];
  const serve = [program, '-m', model, '-t', 1, '--port', '{port}', ...route, '-sow', ...quicker];
  const cuts = ['naming', 'again'].map((task) => `P1,${task},speech.opus,0,14.5`);
  const study = makeStudy({
    study: {
      tasks: { naming: 'protocols/naming.yaml', again: 'protocols/naming.yaml' },
      asr: { cpp: { provider: 'openai', model: 'tiny', language: 'en', serve } },
    },
    files: {
      'speech.opus': readFileSync(SPEECH.path),
      'cohort.csv': ['participant,task,audio,start,end', ...cuts].join('\n'),
    },
  });
  const { stderr } = await succeed(study, 'freeze');
  expect(stderr.match(/Starting whisper-server/g)).toHaveLength(1);
  const [first, second] = frozenIn(study);
  expect(first.modelVersion).toBe(`sha256:${await sha256OfFile(model)}`);
  expect(JSON.parse(first.bytes).text).toMatch(/umbrella/i);
  // Each token has its probability, which any context would move.
  const tokensOf = ({ bytes }) => JSON.parse(bytes).segments.flatMap(({ words }) => words);
  expect(tokensOf(first)[0].probability).toBeGreaterThan(0);
  expect(tokensOf(second)).toEqual(tokensOf(first));
});
