import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { parseYaml } from '../../../src/formats/yaml.js';
import { deepgramProvider } from '../../../src/stage1-acquire/providers/deepgram.js';
import { openaiProvider } from '../../../src/stage1-acquire/providers/openai.js';
import { startAsrServer } from '../../support/asr-servers.js';
import { complaintsOf, taggedWav, transcribeOnce } from '../../support/recognisers.js';
import { TRANSCRIPTS } from '../../support/transcripts.js';

const PROVIDERS = { deepgram: deepgramProvider, openai: openaiProvider };
const define = (settings) => PROVIDERS[settings.provider].define(PROVIDERS[settings.provider].schema.parse(settings));
const call = (provider, { baseUrl }, settings = {}, attempt = {}) =>
  transcribeOnce(PROVIDERS[provider], { provider, model: 'm', baseUrl, ...settings }, attempt);

beforeEach(() => {
  vi.stubEnv('DEEPGRAM_API_KEY', 'deepgram-key');
  vi.stubEnv('DEEPGRAM_ACCESS_TOKEN', 'SECRET');
  vi.stubEnv('OPENAI_API_KEY', 'SECRET');
  vi.stubEnv('MY_KEY', 'my-key');
});
afterEach(() => vi.unstubAllEnvs());

describe.each(['deepgram', 'openai'])('%s', (provider) => {
  test('keeps the reply byte for byte, and uploads the cut with no tag, name or other key', async () => {
    const server = await startAsrServer(provider);
    const { bytes, decoded } = await call(provider, server, { apiKeyEnv: 'MY_KEY' }, { audio: { start: 0.25 } });
    expect(Buffer.from(bytes).toString()).toBe(TRANSCRIPTS[provider]);
    expect(decoded.seconds).toBe(0.75);
    const [{ url, headers, body, audio }] = server.requests;
    expect(audio.toString('latin1', 0, 4)).toBe('fLaC');
    expect(headers.authorization).toMatch(/^(Token|Bearer) my-key$/);
    expect(url + JSON.stringify(headers) + body.toString('latin1')).not.toMatch(/SECRET|P017/);
  });

  test.each([
    [401, 'fatal', 'bad-key'],
    [402, 'fatal', 'quota'],
    [413, 'final', 'too-large'],
    [429, 'throttled', 'rate-limit'],
    [504, 'transient', 'server-error'],
    ['reset', 'transient', 'connection-lost'],
    ['reset-in-body', 'transient', 'connection-lost'],
    ['html', 'transient', 'not-json'],
    ['empty', 'transient', 'not-json'],
    ['error-in-200', 'transient', 'error-in-body'],
    ['other-json', 'transient', 'not-a-reply'],
    ['misshapen', 'transient', 'not-a-reply'],
  ])('%s is a %s failure after one request', async (fault, kind, reason) => {
    const server = await startAsrServer(provider, { faults: [fault] });
    const message = expect.not.stringContaining('kettle');
    await expect(call(provider, server)).rejects.toMatchObject({ kind, reason, message });
    expect(server.requests).toHaveLength(1);
  });

  test.each(['stall', 'stall-in-body'])('a %s ends at the deadline', async (fault) => {
    const server = await startAsrServer(provider, { faults: [fault] });
    const deadline = new AbortController();
    const outcome = expect(call(provider, server, {}, { signal: deadline.signal })).rejects.toThrow('deadline');
    await vi.waitFor(() => expect(server.requests).toHaveLength(1), { timeout: 60_000 });
    deadline.abort(new Error('deadline'));
    await outcome;
  });

  test('a missing key stops the system before any request', async () => {
    const server = await startAsrServer(provider);
    await expect(call(provider, server, { apiKeyEnv: 'UNSET_KEY' })).rejects.toMatchObject({ reason: 'missing-key' });
    expect(server.requests).toEqual([]);
  });

  test.each([
    ['Spanish', 'es', 'es'],
    ['pt_br', 'pt-BR', 'pt'],
    ['spa_419', 'es-419', 'es'],
    ['ZH-hant', 'zh-Hant', 'zh'],
    ['multi', 'multi', 'multi'],
  ])("the language %s is sent as the service's code", async (language, deepgram, openai) => {
    const server = await startAsrServer(provider);
    await call(provider, server, {}, { audio: { language } });
    expect(server.requests[0].options.language).toBe({ deepgram, openai }[provider]);
    expect(await define({ provider, model: 'm' }).check({}, [language])).toEqual([]);
  });

  test('a language that has no code is refused before any call', async () => {
    const problems = await define({ provider, model: 'm', language: 'Spansh' }).check({}, ['en', 'mostly English']);
    expect(problems.map(({ message }) => message.split('"')[1])).toEqual(['Spansh', 'mostly English']);
  });

  test('its address, key, limits and price are no part of its identity', () => {
    const more = { baseUrl: 'http://127.0.0.1:1', apiKeyEnv: 'MY_KEY', concurrency: 9, pricePerMinute: 1 };
    expect(define({ provider, model: 'm', ...more }).identity).toEqual(define({ provider, model: 'm' }).identity);
    expect(define({ provider, model: 'm', language: 'de' }).identity).not.toEqual(
      define({ provider, model: 'm' }).identity,
    );
  });
});

describe('Deepgram', () => {
  test('asks for utterances, a pinned diarizer and fillers, opts out of training, and reports the version', async () => {
    const server = await startAsrServer('deepgram');
    const { modelVersion } = await call('deepgram', server, { language: 'en' }, { audio: { language: 'pt-BR' } });
    expect(server.requests[0].headers.authorization).toBe('Token deepgram-key');
    expect(server.requests[0].options).toEqual({
      model: 'm',
      language: 'pt-BR',
      utterances: 'true',
      diarize_model: 'v2',
      filler_words: 'true',
      punctuate: 'true',
      mip_opt_out: 'true',
    });
    expect(modelVersion).toBe('SECRET-model 2025-01-01.0');
  });

  test('can go without a diarizer, and takes a reply with no channels', async () => {
    const server = await startAsrServer('deepgram', { reply: '{"metadata":{},"results":{"channels":[]}}' });
    const options = { diarize_model: 'none', utt_split: 1.5 };
    expect(await call('deepgram', server, { options })).toMatchObject({ modelVersion: null });
    expect(server.requests[0].options).not.toHaveProperty('diarize_model');
    expect(server.requests[0].options.utt_split).toBe('1.5');
  });

  test('another host needs a key of its own', () => {
    const settings = { provider: 'deepgram', model: 'm', baseUrl: 'https://asr.example.invalid' };
    expect(complaintsOf(deepgramProvider, settings)).toEqual([expect.stringContaining('apiKeyEnv')]);
    expect(complaintsOf(deepgramProvider, { ...settings, apiKeyEnv: 'MY_KEY' })).toEqual([]);
  });

  test('each refused option gets its line and reason, and a misspelt one its nearest key', () => {
    const text = 'provider: deepgram\nmodel: m\nkeyterm: [kettle]\noptions:\n  smart_format: true\n  punctuat: true\n';
    const read = () => parseYaml(text, deepgramProvider.schema, 'study.yaml');
    expect(read).toThrow(/line 3: keyterm: .*tell the recogniser the answers/);
    expect(read).toThrow(/line 5: options.smart_format: .*tidies/);
    expect(read).toThrow(/line 6: .*"punctuate"/);
  });
});

describe('OpenAI', () => {
  test.each([
    [
      'whisper-1',
      { response_format: 'verbose_json', 'timestamp_granularities[]': 'segment,word', language: 'pt' },
      true,
    ],
    [
      'gpt-4o-transcribe-diarize',
      { response_format: 'diarized_json', chunking_strategy: 'auto', language: 'pt' },
      false,
    ],
    ['gpt-transcribe', { response_format: 'json', 'languages[]': 'pt' }, false],
  ])('asks %s for the richest reply that it gives', async (model, options, hasWords) => {
    const server = await startAsrServer('openai');
    await call('openai', server, { model, language: 'pt-BR' });
    expect(server.requests[0].options).toEqual({ model, ...options });
    expect(server.requests[0].fileName).toBe('audio.flac');
    expect(server.requests[0].headers).not.toHaveProperty('authorization');
    expect(define({ provider: 'openai', model }).views.includes('words')).toBe(hasWords);
  });

  test("the longest cut is known beforehand, for OpenAI's own host", () => {
    const limitOf = (settings) => define({ provider: 'openai', model: 'm', ...settings }).maxSeconds;
    expect([{}, { upload: 'wav' }, { baseUrl: 'http://127.0.0.1:1/v1' }].map(limitOf)).toEqual([4000, 810, undefined]);
    expect(limitOf({ model: 'gpt-4o-transcribe-diarize' })).toBe(1399);
  });

  test('a model whose end OpenAI has announced gets a warning, on its host alone', async () => {
    const codesOf = async (settings) =>
      (await define({ provider: 'openai', ...settings }).check({}, [])).map(({ code }) => code);
    expect(await codesOf({ model: 'gpt-4o-transcribe-diarize' })).toEqual(['model-ending']);
    expect(await codesOf({ model: 'gpt-transcribe' })).toEqual([]);
    expect(await codesOf({ model: 'whisper-1', baseUrl: 'http://127.0.0.1:1/v1' })).toEqual([]);
  });

  test('WAV is sent where a server needs it', async () => {
    const server = await startAsrServer('openai');
    const { engine } = await call('openai', server, { upload: 'wav' }, { wav: taggedWav({ seconds: 2 }) });
    expect([engine.upload, server.requests[0].fileName]).toEqual(['wav', 'audio.wav']);
    expect(server.requests[0].audio.includes('SECRET')).toBe(false);
  });

  test.each(['prompt', 'keywords', 'known_speaker_names'])('%s is refused with the reason', (option) => {
    expect(complaintsOf(openaiProvider, { provider: 'openai', model: 'm', options: { [option]: 'x' } })).toEqual([
      expect.stringMatching(`^options.${option}: This option is refused: \\w`),
    ]);
  });
});
