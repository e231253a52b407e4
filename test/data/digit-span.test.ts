import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { runGrid } from '../evaluation/run-grid.js';
import { wav2vec2 } from '../support/ctc.js';
import { measurePlacement } from '../support/placement.js';
import { makeStudy, ROOT, VERBATIM } from '../support/study.js';
import { compareWithLibrary, TINY } from '../support/whisper.js';
import { digitSessions, knownAnswersOf } from './digit-sessions.js';

const protocol = readFileSync(join(ROOT, 'templates/protocols/digit-span-forward.yaml'), 'utf8');
const sequences = parse(protocol).items.map(({ stimulus }) => stimulus.split(' ').map(Number));
const audioOf = ({ participant }) => `audio/${participant}.wav`;
let study, grid, sessions, recognisers;

beforeAll(async () => {
  sessions = await digitSessions(join(process.env.EARWITNESS_DATA, 'speech-digits'), sequences);
  recognisers = { whisper: TINY, ...(await slowerRecognisers(process.env.EARWITNESS_SMALL)) };
  const table = (header, rowOf) => [header, ...sessions.map(rowOf)].map((row) => `${row.join()}\n`).join('');
  const scriptOf = ({ turns }) =>
    turns.map(({ read, answer }) => `${read.join(' ')}.\n${answer.join(' ')}.\n`).join('');
  study = makeStudy({
    transcripts: {},
    study: {
      tasks: { span: 'protocols/span.yaml' },
      asr: { ...recognisers, script: { ...VERBATIM, human: true } },
      scorers: {
        lexical: { provider: 'lexical' },
        embedding: { provider: 'embedding', model: 'Xenova/all-MiniLM-L6-v2' },
      },
      conditions: { native: { view: 'native' } },
    },
    files: {
      'protocols/span.yaml': protocol,
      'cohort.csv': table(['participant', 'task', 'audio'], (session) => [
        session.participant,
        'span',
        audioOf(session),
      ]),
      'known.csv': table(['ID', ...sequences.map((_, trial) => `Trial ${trial + 1}`)], ({ participant, turns }) => [
        participant,
        ...sequences.map((_, trial) => turns[trial]?.points),
      ]),
      'references.yaml': { sources: [{ file: 'known.csv', task: 'span', participant: 'ID', items: 'Trial {n}' }] },
      ...Object.fromEntries(sessions.map((session) => [audioOf(session), session.wav])),
      ...Object.fromEntries(
        sessions.map((session) => [`transcripts/${session.participant}-span.txt`, scriptOf(session)]),
      ),
    },
  });
  grid = await runGrid(study);
});

test('real voices go through each recogniser and both scorers, and every planned item is accounted for', () => {
  const cells = [...Object.keys(recognisers), 'script'].flatMap((asr) =>
    ['lexical', 'embedding'].map((scorer) => ({ asr, scorer, score: '' })),
  );
  const figures = ['agreementAll', 'agreementAnswered', 'coverage'];
  console.table(
    cells.map((cell) => ({ ...cell, ...Object.fromEntries(figures.map((name) => [name, grid.fraction(name, cell)])) })),
  );
  expect(grid.items).toHaveLength(cells.length * sessions.length * sequences.length);
  expect(new Set(grid.items.map(({ status }) => status))).toEqual(new Set(['decided', 'uncertain']));
  // Far below what was measured: it fails where the audio no longer reaches the scorer.
  expect(grid.value('agreementAll', cells[0])).toBeGreaterThan(0.25);
});

test('from the script, the lexical scorer makes no wrong decision', () => {
  const decided = grid.items.filter(
    (row) => row.asr === 'script' && row.scorer === 'lexical' && row.points && row.reference,
  );
  expect(decided.filter(({ reference }) => reference === '0').length).toBeGreaterThan(10);
  expect(decided.filter(({ points, reference }) => points !== reference)).toEqual([]);
});

test.each([false, true])("review plays the whole answer by Whisper's times alone (blind: %s)", async (blind) => {
  const secondsOf = (answer) => sessions.find(({ participant }) => participant === answer.participant).seconds;
  const options = { study: study.dir, asr: ['whisper'], scorer: ['lexical'], blind };
  const { figures } = await measurePlacement(options, knownAnswersOf(sessions), secondsOf);
  console.table([figures]);
  expect(figures.held / figures.items).toBeGreaterThanOrEqual(0.9);
});

// The library takes twice as long as all the rest.
test.runIf(process.env.EARWITNESS_COMPARE)("our loop hears what the library's own pipeline hears", async () => {
  const { windows, changed } = await compareWithLibrary(study, audioOf);
  expect(windows).toBeGreaterThan(sessions.length);
  expect(changed).toEqual([]);
});

/** They take minutes, so they run only where the folder of an export of whisper-small is named. */
async function slowerRecognisers(small) {
  if (!small) return {};
  const q8 = { ...TINY, precision: 'q8' };
  return { q8, small: { ...q8, model: small }, ctc: await wav2vec2() };
}
