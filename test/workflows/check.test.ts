import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { check, freeze, init, run } from '../../src/index.js';
import { readyProtocols } from '../../src/workflows/init.js';
import { startAsrServer } from '../support/asr-servers.js';
import { taggedWav } from '../support/recognisers.js';
import { makeStudy, NAMING, runCli, studyAt, temporaryFolder, VERBATIM } from '../support/study.js';

const tasks = { naming: 'protocols/naming.yaml', again: 'protocols/naming.yaml' };
const codes = async (study) => (await check({ study: study.dir })).problems.map(({ code }) => code);

describe('check', () => {
  test('reports every problem at once, and freeze spends nothing', async () => {
    const server = await startAsrServer('openai');
    const wav = (hertz, title?) => taggedWav({ seconds: 3, hertz, title });
    const rows = [
      ['P1,naming,gone.wav,'],
      ['P2,naming,junk.wav,', 'not audio at all'],
      ['P3,naming,silent.wav,', wav(0)],
      ['P4,naming,short.wav,', wav(200).subarray(0, 40_000)],
      ['P5,naming,same.wav,', wav(300)],
      ['P6,naming,copy.wav,', wav(300, 'Retagged')],
      ['P7,naming,late.wav,60', wav(400)],
      ['P8,naming,session.wav,', wav(500)],
      ['P8,again,session.wav,'],
      ['p8,naming,other.wav,', wav(600)],
      ['P9,namng,last.wav,', wav(700)],
    ];
    const study = makeStudy({
      study: {
        tasks,
        asr: { hosted: { provider: 'openai', model: 'whisper-1', baseUrl: server.baseUrl, apiKeyEnv: 'NO_SUCH_KEY' } },
      },
      files: {
        'cohort.csv': `participant,task,audio,end\n${rows.map(([row]) => row).join('\n')}\n`,
        'prompts/default.md': '{{evidence}}',
        ...Object.fromEntries(rows.filter(([, bytes]) => bytes).map(([row, bytes]) => [row.split(',')[2], bytes])),
      },
    });
    const { status, stderr } = await study.cli(['check']);
    expect(status).toBe(2);
    for (const expected of [
      /gone\.wav/,
      /junk\.wav/,
      /silent\.wav.*silent/,
      /short\.wav/,
      /two participants.*copy\.wav and its copy same\.wav/,
      /late\.wav/,
      /Two tasks are on one uncut recording: P8 again/,
      /p8.*P8|P8.*p8/,
      /row 12: The study has no task "namng"\. Did you mean "naming"\?/,
      /has no \{\{contract\}\}/,
      /NO_SUCH_KEY, which is not set/,
    ]) {
      expect(stderr).toMatch(expected);
    }
    expect((await study.cli(['freeze'])).status).toBe(2);
    expect(server.requests).toEqual([]);
  });

  test('accepts two tasks cut from one recording, which then score and evaluate with the audio gone', async () => {
    const server = await startAsrServer('openai');
    const study = makeStudy({
      study: {
        tasks,
        asr: { hosted: { provider: 'openai', model: 'whisper-1', baseUrl: server.baseUrl, pricePerMinute: 6 } },
      },
      files: {
        'cohort.csv': 'participant,task,audio,start,end\nP1,naming,s.wav,0,1\nP1,again,s.wav,0:01,0:03\n',
        's.wav': taggedWav({ seconds: 3 }),
      },
    });
    expect(await codes(study)).toEqual([]);
    expect(await freeze({ study: study.dir })).toMatchObject({ done: 2, cost: expect.closeTo(0.3) });
    expect(study.records('freeze').find(({ recording }) => recording.task === 'again')).toMatchObject({
      source: { sha256: expect.stringMatching(/^[0-9a-f]{64}$/), start: 1, end: 3 },
      decoded: { decoder: expect.stringContaining('ffmpeg'), seconds: 2 },
      settings: { provider: 'openai', model: 'whisper-1' },
    });
    rmSync(study.path('s.wav'));
    expect(await codes(study)).toEqual([]);
    expect(await run({ study: study.dir })).toMatchObject({ freeze: { alreadyDone: 2 }, score: { done: 2 } });
  });

  test.each([
    ['a view that a system cannot give', { conditions: { w: { view: 'words' } } }, {}, 'view-unavailable'],
    ['a pattern that fits no file', { asr: { v: { ...VERBATIM, files: 'typo/{participant}.txt' } } }, {}, 'no-source'],
    ['a condition on an unknown system', { conditions: { c: { view: 'text', asr: ['nova'] } } }, {}, 'unknown-asr'],
    [
      'one transcript for two visits',
      {},
      { 'cohort.csv': 'participant,task,audio,visit\nP1,naming,,1\nP1,naming,,2\n' },
      'shared-transcript',
    ],
    [
      'a task that a baseline cannot judge',
      {},
      { 'protocols/naming.yaml': { ...NAMING, baseline: { match: 'none' } } },
      'cannot-judge',
    ],
  ])('names %s', async (_, study, files, code) => {
    expect(await codes(makeStudy({ study, files }))).toEqual([code]);
  });

  test('gives the line of a mistake in YAML, and the nearest valid key', async () => {
    const study = makeStudy();
    study.write(
      'study.yaml',
      `${study.read('study.yaml').replace('provider: lexical', 'provider: openai\n    modle: x')}repeat: 2\n`,
    );
    const { status, stderr, json } = await study.cli(['check', '--json']);
    expect(status).toBe(2);
    expect(stderr).toMatch(/study\.yaml, line 13: .*modle.*Did you mean "model"\?/);
    expect(json.problems.at(-1)).toMatchObject({ place: 'line 17', cure: expect.stringContaining('"repeats"') });
  });
});

test('a study written by hand gets its own copy of the default prompt', async () => {
  const study = makeStudy();
  const shipped = study.read('prompts/default.md');
  rmSync(study.path('prompts'), { recursive: true });
  expect([await codes(study), await codes(study)]).toEqual([['prompt-copied'], []]);
  expect(study.read('prompts/default.md')).toBe(shipped);
});

describe('init', () => {
  test('lays out a study that passes check, with schemas that its files point to and keep', async () => {
    const study = studyAt(temporaryFolder());
    const { tasks } = await init({ dir: study.dir, protocol: readyProtocols().map(({ name }) => name) });
    expect((await check({ study: study.dir })).problems.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(study.read('.gitattributes')).toBe('* -text\n');
    const ajv = new Ajv({ strict: false, logger: false });
    for (const file of ['study.yaml', 'references.yaml', ...tasks.map(({ file }) => file)]) {
      const schema = join(file, '..', /\$schema=(.*)/.exec(study.read(file))[1]);
      const validate = ajv.compile(JSON.parse(study.read(schema)));
      expect(validate(parse(study.read(file))), `${file}: ${ajv.errorsText(validate.errors)}`).toBe(true);
      expect(validate({ ...parse(study.read(file)), typo: 1 })).toBe(false);
    }
    await expect(init({ dir: study.dir })).rejects.toMatchObject({ code: 'study-exists' });
  });

  test('drafts the cohort from a folder of recordings', async () => {
    const root = studyAt(temporaryFolder());
    for (const name of ['007_naming.wav', '007_fluency.mp3', '008_boston.m4a', 'stray.wav'])
      root.write(`recordings/${name}`, 'x');
    const result = await runCli(['init', 'study', '--from', 'recordings', '--pattern', '{participant}_{task}'], {
      cwd: root.dir,
    });
    expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(/boston.*stand-in[^]*stray\.wav/) });
    expect(root.read('study/cohort.csv')).toContain('007,naming,../recordings/007_naming.wav');
    expect(Object.keys(parse(root.read('study/study.yaml')).tasks).sort()).toEqual(['boston', 'fluency', 'naming']);
    expect(existsSync(root.path('study/protocols/animals.txt'))).toBe(true);
  });
});

test('a cohort in Windows-1252 reads as typed, and check says which encoding it took', async () => {
  const cohort = Buffer.from('participant,task,audio,severity\r\nP1,naming,,mild\x96moderate\r\n', 'latin1');
  const study = makeStudy({ files: { 'cohort.csv': cohort } });
  const { problems, recordings } = await check({ study: study.dir, where: ['severity=mild–moderate'] });
  expect(recordings).toBe(1);
  expect(problems).toMatchObject([{ severity: 'warning', code: 'encoding-guessed', file: 'cohort.csv' }]);
});
