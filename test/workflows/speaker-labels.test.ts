import { truncateSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { describeLabels } from '../../src/cli/print-labels.js';
import { check, freeze, run, score, show, status, verify } from '../../src/index.js';
import { makeStudy, VERBATIM } from '../support/study.js';
import { TEAMS_DOCUMENT } from '../support/word-document.js';

const release = vi.hoisted(() => ({ showsNames: false }));

// Stands for an earlier release, whose views missed some labels.
vi.mock('../../src/views/labels/find.js', async (original) => {
  const real = await original();
  const findLabels = (blocks, source) => real.findLabels(release.showsNames ? [] : blocks, source);
  return { ...real, findLabels };
});

vi.mock('../../src/views/view.js', async (original) => {
  const real = await original();
  return {
    ...real,
    get RENDERING_VERSION() {
      return release.showsNames ? undefined : real.RENDERING_VERSION;
    },
  };
});

const NAMED = 'Bo Li: This?\nZelda Quill: A kettle.\nBo Li: Good.\nZelda Quill: A ladder.';

test('declaring labels on a frozen system needs no new name, and changes the calls of the files that have some', async () => {
  const study = makeStudy({ transcripts: { P1: NAMED, P2: 'A kettle.' } });
  const options = { study: study.dir };
  expect((await check(options)).problems).toMatchObject([{ cure: expect.stringContaining('speakers: labelled') }]);
  await freeze(options);
  await score(options);

  study.set({ asr: { verbatim: { ...VERBATIM, speakers: 'labelled' } } });
  expect((await status(options)).outOfDate).toMatchObject([
    { participants: ['P1'], detail: '"speakers: labelled" was added' },
  ]);
  expect((await check(options)).labels).toMatchObject([
    { asr: 'verbatim', label: 'Bo Li', becomes: 'number', transcripts: 1, uses: 2 },
    { label: 'Zelda Quill', becomes: 'number', example: 'transcripts/P1-naming.txt' },
  ]);
  expect(await score(options)).toMatchObject({ done: 1, alreadyDone: 1 });
  expect(await verify(options)).toMatchObject({ ok: true, calls: 3 });

  study.set({ asr: { verbatim: VERBATIM } });
  expect((await status(options)).outOfDate).toMatchObject([{ detail: '"speakers: labelled" was removed' }]);
});

test('only plain text takes the declaration', async () => {
  const study = makeStudy({ study: { asr: { zoom: { ...VERBATIM, format: 'vtt', speakers: 'labelled' } } } });
  await expect(check({ study: study.dir })).rejects.toThrow(/Only format: text/);
});

test('a mended view puts only the recordings that it changes out of date, and status says why', async () => {
  const cues = (...texts) => texts.map((text) => `00:00:01,000 --> 00:00:02,000\n${text}`).join('\n\n');
  const study = makeStudy({
    study: { asr: { teams: { ...VERBATIM, format: 'srt' } } },
    transcripts: { P1: cues('Bo Li\nThis?', 'Zelda Quill\nA kettle.'), P2: cues('This?', 'A kettle.') },
  });
  release.showsNames = true;
  await freeze({ study: study.dir });
  await score({ study: study.dir });
  release.showsNames = false;
  expect((await status({ study: study.dir })).outOfDate).toMatchObject([{ participants: ['P1'], mended: true }]);
  const { stdout } = await study.cli(['status']);
  expect(stdout).toMatch(/no edit of yours.*\n.*1 call, this release of Earwitness mended how/);
  await score({ study: study.dir });
  expect(await verify({ study: study.dir })).toMatchObject({ ok: true, calls: 3 });
});

test('a Word document is frozen byte for byte, shown as text, and its names are in no record and no report', async () => {
  const study = makeStudy({
    study: { asr: { teams: { ...VERBATIM, format: 'docx' } } },
    transcripts: { P1: TEAMS_DOCUMENT },
    files: {
      'references/a.csv': 'ID,1,2,3\nP1,1,0,0\n',
      'references.yaml': {
        sources: [
          { file: 'references/a.csv', task: 'naming', rater: 'A', layout: 'wide', participant: 'ID', items: '{n}' },
        ],
      },
    },
  });
  await run({ study: study.dir });
  const [artifact] = (await show({ study: study.dir })).recordings[0].artifacts;
  expect(artifact).toMatchObject({
    base64: TEAMS_DOCUMENT.toString('base64'),
    text: expect.stringContaining('Ann SECRET   0:02\nUm, kettle.'),
  });
  expect((await study.cli(['show', 'P1', '--artifact'])).stdout).toBe(artifact.text);
  for (const file of [...study.list('metadata'), ...study.list('reports')])
    expect(study.read(file), file).not.toContain('SECRET');
});

test("a large cohort's labels take a few lines", async () => {
  const ids = Array.from({ length: 30 }, (_, n) => n);
  const nameOf = (n) => `Zelda Q${'u'.repeat(n + 1)}ill`;
  const study = makeStudy({
    study: { asr: { verbatim: { ...VERBATIM, speakers: 'labelled' } } },
    transcripts: Object.fromEntries(
      ids.map((n) => [`P${n}`, NAMED.replaceAll('Zelda Quill', nameOf(n)) + '\nINV: Stop.']),
    ),
  });
  const { labels } = await check({ study: study.dir });
  expect(labels).toHaveLength(32);
  expect(describeLabels(labels)).toEqual([
    'Speaker labels in verbatim:',
    expect.stringMatching(/^ {2}Become numbers: "Bo Li" \(30 transcripts\), .*, and 23 more/),
    '  Kept as role codes or clusters: "INV" (30 transcripts).',
  ]);
});

test.each([
  ['text', 2],
  ['vtt', 8],
  ['deepgram', 64],
])('a %s file of over %i MiB is refused', async (format, limit) => {
  const study = makeStudy({ study: { asr: { big: { ...VERBATIM, format } } } });
  truncateSync(study.path('transcripts/P1-naming.txt'), limit * 2 ** 20 + 1);
  expect((await check({ study: study.dir })).problems).toMatchObject([
    { code: 'file-too-large', message: expect.stringContaining(`${limit} MiB`) },
  ]);
});
