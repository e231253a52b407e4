import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { freeze } from '../../src/workflows/freeze.js';
import { score } from '../../src/workflows/score.js';
import { type KnownAnswer, measurePlacement } from '../support/placement.js';
import { ROOT, studyAt, temporaryFolder } from '../support/study.js';

const RECOGNISERS = { 'whisper-tiny': 'whisper-windows', 'whisper-small': 'whisper-windows', wav2vec2: 'ctc-windows' };
const task = ['naming', 'span'];
const study = studyAt(temporaryFolder());
const table = [];
let answers: KnownAnswer[], cohort: string[][];

beforeAll(async () => {
  for (const [from, to] of [
    ['demo/study', ''],
    ['demo/example/transcripts', 'transcripts'],
    ['templates/protocols', 'protocols'],
  ])
    cpSync(join(ROOT, from), study.path(to), { recursive: true });
  const { tasks, asr } = parse(study.read('study.yaml'));
  const recorded = Object.entries(RECOGNISERS).map(([name, format]) => [
    name,
    { provider: 'import', format, files: `transcripts/${name}/{participant}-{task}.json` },
  ]);
  study.write(
    'study.yaml',
    stringify({
      ...{ format: 1, cohort: 'cohort.csv', tasks },
      asr: { verbatim: asr.verbatim, ...Object.fromEntries(recorded) },
      scorers: { lexical: { provider: 'lexical' } },
      conditions: { native: { view: 'native' } },
    }),
  );
  await freeze({ study: study.dir, task, yes: true });
  await score({ study: study.dir, task });
  cohort = study
    .read('cohort.csv')
    .split('\n')
    .map((row) => row.split(','));
  answers = cohort
    .filter((row) => task.includes(row[1]))
    .flatMap(([participant, name]) => answersOf(participant, name));
});
afterAll(() => console.table(table));

/** The script says how many utterances each answer has, and the captions when each was spoken. */
function answersOf(participant: string, name: string): KnownAnswer[] {
  const { script, recordedItems } = parse(readFileSync(join(ROOT, `demo/make/sessions/${participant}.yaml`), 'utf8'))[
    name
  ];
  const captions = study.read(`transcripts/${participant}-${name}.vtt`);
  const cues = [...captions.matchAll(/(\d+):([\d.]+) --> (\d+):([\d.]+)\n<v PAR>/g)].map((match) =>
    [1, 3].map((group) => 60 * Number(match[group]) + Number(match[group + 1])),
  );
  const found = script.slice(0, recordedItems).flatMap((line, index) => {
    const utterances = line.replace(/E:.*?(?=P:|$)/g, '').split(/P:|\([\d.]+\)/);
    const own = cues.splice(0, utterances.filter((words) => words.trim()).length);
    return own.length > 0 ? { participant, task: name, item: index + 1, start: own[0][0], end: own.at(-1)[1] } : [];
  });
  expect(cues).toEqual([]);
  return found;
}

function secondsOf(answer: KnownAnswer): number {
  const [, , , start, end] = cohort.find(([id, name]) => id === answer.participant && name === answer.task);
  return Number(end) - Number(start);
}

test.each(
  [
    { asr: ['verbatim', 'whisper-tiny'], least: 0.98 },
    { asr: Object.keys(RECOGNISERS), least: 0.9 },
    ...Object.keys(RECOGNISERS).map((name) => ({ asr: [name], least: 0.9 })),
  ].flatMap((row) => [false, true].map((blind) => ({ ...row, blind }))),
)('from $asr (blind: $blind), $least of the items play their whole answer, in a median under 10 s', async (row) => {
  const { asr, blind, least } = row;
  const { figures } = await measurePlacement({ study: study.dir, task, asr, blind }, answers, secondsOf);
  table.push({ asr: asr.join(), blind, ...figures });
  expect(figures.held / figures.items).toBeGreaterThanOrEqual(least);
  expect(figures.medianSeconds).toBeLessThan(10);
  expect(figures.warned / figures.items).toBeLessThan(1 / 3);
});
