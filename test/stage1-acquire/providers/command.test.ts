import { existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../../src/artifacts/hash.js';
import { commandProvider } from '../../../src/stage1-acquire/providers/command.js';
import { complaintsOf, transcribeOnce } from '../../support/recognisers.js';
import { temporaryFolder } from '../../support/study.js';

const settingsOf = (command, more) => ({ provider: 'command', format: 'text', command, ...more });
const define = (...given) => commandProvider.define(commandProvider.schema.parse(settingsOf(...given)));

/** Runs a script as the recogniser. It has `write`, and its arguments in `args`. */
async function run(script, args, more = {}, attempt = {}) {
  const dir = attempt.dir ?? temporaryFolder();
  const prelude = "const fs = require('fs'), write = fs.writeFileSync, args = process.argv.slice(2);";
  writeFileSync(join(dir, 'asr.cjs'), prelude + script);
  const settings = settingsOf([process.execPath, 'asr.cjs', ...args], more);
  const result = await transcribeOnce(commandProvider, settings, { dir, ...attempt });
  return { ...result, text: Buffer.from(result.bytes).toString() };
}

test.each([
  ['at {output}', "write(args[1], 'kettle\\r\\n'); console.log('noise')", '{output}'],
  ['with its own extension', "write(args[1] + '.txt', 'kettle\\r\\n')", '{output}'],
  ['among other formats', "write(args[1] + '/a.srt', ''); write(args[1] + '/a.txt', 'kettle\\r\\n')", '{outputDir}'],
  ['beside the audio', "write(args[0] + '.txt', 'kettle\\r\\n'); console.log('noise')", '-otxt'],
  ['on standard output', "process.stdout.write('kettle\\r\\n')", '--print'],
])('a transcript written %s is the artifact', async (_, script, argument) => {
  expect((await run(script, ['{audio}', argument])).text).toBe('kettle\r\n');
});

test('the program gets a neutral WAV that is then removed, the language, and its arguments unexpanded', async () => {
  const script = "console.log([...args, fs.readFileSync(args[0]).includes('SECRET')].join('|'))";
  const args = ['{audio}', '--lang={language}', '$HOME; *'];
  const { text } = await run(script, args, { language: 'en' }, { audio: { language: 'de' } });
  const [audio, ...rest] = text.trim().split('|');
  expect([basename(audio), ...rest]).toEqual(['audio.wav', '--lang=de', '$HOME; *', 'false']);
  expect(audio).not.toContain('P017');
  expect(existsSync(audio)).toBe(false);
});

test("the hash of the model's file, or of those in its folder, is its version", async () => {
  const dir = temporaryFolder();
  writeFileSync(join(dir, 'model.bin'), 'weights');
  expect((await run('', ['{audio}', '-m', 'model.bin'], {}, { dir })).modelVersion).toBe(`sha256:${sha256('weights')}`);
  expect((await run('', ['{audio}', '--model', 'large-v3'], {}, { dir })).modelVersion).toBeNull();
  expect((await run('', ['{audio}', '--model', dir], {}, { dir })).modelVersion).toBe(`sha256:${sha256('weights')}`);
});

test.each([
  ["console.error('kettle'); process.exit(2)", 'program-failed'],
  ["console.log('kettle')", 'no-output'],
  ["write(args[1] + '.a.json', '{}'); write(args[1] + '.b.json', '{}')", 'no-output'],
  ["write(args[1], 'kettle')", 'unreadable-output'],
  [`write(args[1], '{"transcription":[{"text":"kettle')`, 'unreadable-output'],
])('%s is a failed call, not an artifact', async (script, reason) => {
  await expect(run(script, ['{audio}', '{output}'], { format: 'whisper-cpp' })).rejects.toMatchObject({
    reason,
    message: expect.not.stringContaining('kettle'),
  });
});

test.each([
  [['asr'], 'Expected {audio}'],
  [['asr', '{audio}', '--prompt', 'kettle'], 'command.2: --prompt is refused: it could tell'],
  [['asr', '{audio}', '--initial_prompt=kettle'], '--initial_prompt is refused'],
  [['asr', '{audio}', '--task', 'translate'], '--task is refused: it tidies'],
  [['asr', '{audio}', 'out/{participant}.json'], 'not told {participant}'],
  [['asr', '{audio}', '{language}'], 'set language'],
])('%j is refused', (command, complaint) => {
  expect(complaintsOf(commandProvider, settingsOf(command))).toEqual([expect.stringContaining(complaint)]);
});

test('its identity holds no absolute path', () => {
  const { identity } = define(['/opt/bin/asr', '--model=C:\\models\\tiny.bin', 'models/vad.bin', '{audio}']);
  expect(identity.command).toEqual(['asr', '--model=tiny.bin', 'models/vad.bin', '{audio}']);
});

test('check finds missing weights, and a language that would not reach the program', async () => {
  const problems = await define(['asr', '{audio}'], { weights: 'none.bin' }).check({ dir: temporaryFolder() }, ['de']);
  expect(problems.map(({ code }) => code)).toEqual(['weights-missing', 'language-unused']);
});
