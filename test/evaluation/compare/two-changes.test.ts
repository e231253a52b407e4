import { expect, test } from 'vitest';
import { compare, evaluate, freeze, score } from '../../../src/index.js';
import { makeStudy, NAMING } from '../../support/study.js';

const IDS = ['P1', 'P2', 'P3', 'P4'];
const TASKS = ['naming', 'again'];
const sheetOf = (first) =>
  `ID,Item 1,Item 2,Item 3\n${IDS.map((id, row) => `${id},${row === 0 ? first : 'y'},y,n\n`).join('')}`;
const cohortOf = (sites) =>
  `participant,task,audio,site\n${TASKS.flatMap((task) => IDS.map((id, row) => `${id},${task},,${sites[row]}\n`)).join('')}`;
const doubled = { ...NAMING, labels: { ...NAMING.labels, correct: { ...NAMING.labels.correct, points: 2 } } };

/** Two tasks, each with a protocol and a workbook of labels of its own. Gives the causes of what the edits moved. */
async function causesAfter(edits) {
  const values = { y: 'correct', n: 'incorrect' };
  const study = makeStudy({
    transcripts: {},
    study: { tasks: Object.fromEntries(TASKS.map((task) => [task, `protocols/${task}.yaml`])) },
    files: {
      'cohort.csv': cohortOf('aabb'),
      'references.yaml': {
        sources: TASKS.map((task) => ({ file: `${task}.csv`, task, participant: 'ID', items: 'Item {n}', values })),
      },
      ...Object.fromEntries(
        TASKS.flatMap((task) => [
          [`protocols/${task}.yaml`, NAMING],
          [`${task}.csv`, sheetOf('y')],
          ...IDS.map((id, row) => [`transcripts/${id}-${task}.txt`, row < 2 ? 'A kettle. A ladder.' : 'A kettle.']),
        ]),
      ),
    },
  });
  const at = { study: study.dir };
  await freeze(at);
  await score(at);
  await evaluate({ ...at, out: study.path('before') });
  for (const [file, content] of Object.entries(edits)) study.write(file, content);
  await evaluate(at);
  const { figures, items } = await compare({ ...at, old: 'before', new: study.dir });
  const of = (task) => [...new Set([...figures, ...items].flatMap((row) => (row.task === task ? row.why : [])))].sort();
  return { naming: of('naming'), again: of('again'), items };
}

test("one task's points and another's workbook are each blamed for their own task", async () => {
  const causes = await causesAfter({ 'protocols/naming.yaml': doubled, 'again.csv': sheetOf('n') });
  expect(causes).toMatchObject({ naming: ['points'], again: ['reference'] });
});

test('where points and a workbook change in one task, the workbook is blamed for the edited cell alone', async () => {
  const { items } = await causesAfter({ 'protocols/naming.yaml': doubled, 'naming.csv': sheetOf('n') });
  expect(items.filter(({ why }) => why.includes('reference'))).toMatchObject([{ participant: 'P1', item: 1 }]);
});

test("a participant's move to another subgroup is not blamed on another task's workbook", async () => {
  const causes = await causesAfter({ 'cohort.csv': cohortOf('abab'), 'again.csv': sheetOf('n') });
  expect(causes).toMatchObject({ naming: ['plan'], again: ['plan', 'reference'] });
});
