import { beforeAll, describe, expect, test } from 'vitest';
import { evaluate } from '../../src/workflows/evaluate.js';
import { score } from '../../src/workflows/score.js';
import { freeze } from '../../src/workflows/freeze.js';
import { runGrid, WORKBOOK, workbookOf } from '../evaluation/run-grid.js';
import { chatServer, decisions, transcriptOf } from '../support/chat-server.js';
import { makeStudy, VERBATIM } from '../support/study.js';
import { literalScorer, pageOf, twoSystemStudy } from './outputs.js';

const pageIn = (study, folder = 'reports') => pageOf(study.read(`${folder}/report.html`));
const sentencesOf = ({ tasks: [task] }) => task.conclusion.sentences.join(' ');
const MACHINE = { ...VERBATIM, files: 'machine/{participant}.txt' };
const TYPIST = { ...VERBATIM, human: true };

describe('a study with a human transcript, a second rater and a biased subgroup', () => {
  // The ten severe say "violet", which the recogniser repairs. The clinician faults the kettle of two mild people.
  const people = Array.from({ length: 20 }, (_, place) => ({
    id: `P${place + 1}`,
    isSevere: place < 10,
    isFaulted: place > 17,
  }));
  let study, summary;
  beforeAll(async () => {
    const server = await literalScorer();
    const scores = people.map(({ id, isSevere, isFaulted }) => `${id},A,${+!isFaulted},1,${+!isSevere}`);
    const cohort = people.map(({ id, isSevere }) => `${id},naming,,${isSevere ? 'severe' : 'mild'}`);
    study = makeStudy({
      transcripts: Object.fromEntries(
        people.map(({ id, isSevere }) => [id, `kettle ladder ${isSevere ? 'violet' : 'violin'}`]),
      ),
      study: {
        asr: { machine: MACHINE, typist: TYPIST },
        scorers: {
          'meta-llama-70b': server.scorer({ label: 'Llama' }),
          wrong: (await chatServer(() => decisions(Array(3).fill('incorrect')))).scorer(),
        },
        conditions: { text: { view: 'text' }, native: { view: 'native' } },
      },
      files: {
        ...Object.fromEntries(people.map(({ id }) => [`machine/${id}.txt`, 'kettle ladder violin'])),
        'cohort.csv': ['participant,task,audio,severity', ...cohort].join('\n'),
        'references.yaml': { primary: 'A', sources: [{ ...WORKBOOK.sources[0], rater: 'Rater' }] },
        'naming.csv': ['ID,Rater,Item 1,Item 2,Item 3', ...scores, 'P1,B,1,1,0', 'P2,B,1,0,0'].join('\n'),
      },
    });
    ({ summary } = await runGrid(study));
  });

  test('names one system by its label, and as the next another system and not another condition', () => {
    expect(sentencesOf(summary)).toMatch(
      /^machine \+ Llama \(text\) came closest.*The next, machine \+ wrong \(text\)/,
    );
    expect(summary.tasks[0].conclusion).toMatchObject({
      closest: { scorer: 'meta-llama-70b' },
      next: { scorer: 'wrong' },
    });
    expect(pageIn(study).text('svg')).not.toContain('meta-llama-70b');
  });

  test('splits the loss, in words and in the picture', () => {
    expect(sentencesOf(summary)).toMatch(
      /It lost 12 items: 10 to the recogniser \(16.7%.*\) and 2 to the scorer \(3.3%/,
    );
    expect(pageIn(study).text('#findings svg')).toContain('80.0% agreement, 100% coverage');
  });

  test('gives the distance from the clinicians', () => {
    // They agree on 5 of 6. The system agrees with A on 4 and with B on 3, so on 3.5.
    expect(sentencesOf(summary)).toContain(
      'Two clinicians agreed on 83.3% (6 items scored twice; 10.0% coverage), and the system, taken against each of them, agreed 25.0 percentage points less.',
    );
  });

  test('names the biased subgroup and no other, in a shared copy too', async () => {
    for (const result of [summary, await evaluate({ study: study.dir, share: true })]) {
      expect(sentencesOf(result)).toMatch(
        /Its totals were 1.00 points too high \(.*10 totals\) where severity = severe\./,
      );
      expect(sentencesOf(result)).not.toContain('mild');
    }
  });

  test('a new label makes no new call and changes no table', async () => {
    const figures = study.read('reports/figures.csv');
    study.set({ asr: { machine: { ...MACHINE, label: 'Whisper' }, typist: TYPIST } });
    study.write('study.yaml', study.read('study.yaml').replace('label: Llama', 'label: Llama 70B'));
    for (const stage of [freeze, score]) expect(await stage({ study: study.dir })).toMatchObject({ done: 0 });
    expect(sentencesOf(await evaluate({ study: study.dir }))).toContain('Whisper + Llama 70B');
    expect(study.read('reports/figures.csv')).toBe(figures);
  });
});

test('a label that another system goes by is refused', async () => {
  const study = makeStudy({ study: { asr: { one: { ...VERBATIM, label: 'two' }, two: VERBATIM } } });
  await expect(evaluate({ study: study.dir })).rejects.toThrow(/both "one" and "two" as "two"/);
});

test('a contrast that holds a cell that is not scorable is never called shown, and is given without that scorer', async () => {
  const fragile = await chatServer((request) => (transcriptOf(request).includes('violin') ? decisions() : 'Sure!'));
  const scorers = { model: (await literalScorer()).scorer(), fragile: fragile.scorer() };
  const study = await twoSystemStudy({ study: { scorers } });
  await runGrid(study);
  const page = pageIn(study);
  expect(page.text('#task-1')).toMatch(
    /by 55.6 percentage points.*not scorable.*Without fragile, clear is ahead by 27.8/,
  );
  expect(page.text()).not.toContain('The evidence of clear scored closer');
  const [row] = page.table(/paired effects/);
  expect(row).toMatchObject({ Contrast: expect.stringContaining('a cell in it is not scorable') });
  expect(row['Agreement over all']).toMatch(/no measure of judgement$/);
  expect(page.text('svg[aria-label="Paired effects"]')).toContain('noisy − clear †');
});

test('a participant’s row shows errors that cancel, and items with no answer', async () => {
  const study = makeStudy({
    transcripts: { Cancels: 'kettle ladder', Open: 'kettle ladder unclear', Same: 'kettle' },
    study: { scorers: { model: (await literalScorer()).scorer() } },
    files: workbookOf('Cancels,0,1,1', 'Open,1,1,1', 'Same,1,0,0'),
  });
  await runGrid(study);
  const texts = pageIn(study)
    .all('#task-1 svg[aria-label^="Each participant’s items"] text')
    .map(({ textContent }) => textContent);
  expect(texts.join('|')).toMatch(/Difference\|Cancels\|\+1\|−1\|2\|2\|0\|Open\|\?\|3\|2 to 3\|$/);
});

test('a count leads with its error in words, the ICC and the bias, and names the words', async () => {
  const said = { P1: 'cat dog cow', P2: 'cat dog', P3: 'cat cow', P4: 'dog' };
  const labels = { correct: { points: 1, meaning: 'An animal.' } };
  const study = makeStudy({
    transcripts: said,
    study: { asr: { machine: MACHINE, typist: TYPIST } },
    files: {
      ...Object.fromEntries(
        Object.entries(said).map(([id, words]) => [`machine/${id}.txt`, words.replace('cow', 'how')]),
      ),
      'protocols/naming.yaml': {
        format: 1,
        name: 'Animals',
        shape: 'list',
        guidance: 'Count.',
        labels,
        baseline: { words: 'animals.txt' },
      },
      'protocols/animals.txt': 'cat\ndog\ncow\n',
      'references.yaml': { sources: [{ file: 'naming.csv', task: 'naming', participant: 'ID', totals: 'Total' }] },
      'naming.csv': 'ID,Total\nP1,3\nP2,2\nP3,2\nP4,1\n',
    },
  });
  const { summary } = await runGrid(study);
  expect(summary.tasks[0].conclusion.sentences[1]).toBe(
    'Its totals were out by 0.50 words on average, and ran 0.50 words too low, with an ICC of 0.57, at 100% coverage.',
  );
  expect(sentencesOf(summary)).toContain('the scorer is out by 0.00 words, and the recogniser adds 0.50');
  const [first] = pageIn(study).table(/Where the totals differ/);
  expect(first).toMatchObject({ Participant: 'P1', Difference: '−1', 'Lost by the recogniser': 'cow −1' });
  expect(pageIn(study).table(/Which words/)).toEqual([
    { Change: 'Lost by the recogniser', Words: '2', 'Most often': 'cow (2)' },
  ]);
  await evaluate({ study: study.dir, share: true });
  expect(pageIn(study, 'reports/share').text()).not.toMatch(/\bcow\b/);
  expect(pageIn(study).text()).not.toMatch(/N\/A, because|Disagreements by item|Facets|Repeatability/);
});
