import { expect, test } from 'vitest';
import { evaluate } from '../../src/workflows/evaluate.js';
import { withdraw } from '../../src/workflows/withdraw.js';
import { openReview, scoredStudy } from '../review/reviewed-study.js';

const [SAID, NOTE] = ['=a "SPOKEN", kettle', '<b>NOTED</b>\non two lines'];

/** P1's first item is overturned and the second upheld. Two reviewers differ on P2's third, which no system got wrong. */
async function ruledStudy() {
  const study = await scoredStudy(['P1,0,0,1', 'P2,1,1,1']);
  const app = await openReview(study);
  const [a, b] = [app.as('<i>A</i>'), app.as('B')];
  const causes = [{ asr: 'eagleear', cause: 'reference-error' }];
  await a.rule(await a.idOf('P1/1'), 'correct', { said: SAID, note: NOTE, causes });
  await a.rule(await a.idOf('P1/2'), 'incorrect');
  const agreed = (await a.participant('P2')).sheets[0].items[2].id;
  await a.rule(agreed, 'correct');
  await b.rule(agreed, 'incorrect');
  return { study, a, agreed };
}

test('rulings.csv has each ruling with its words, and the page lists the cells to correct', async () => {
  const { study } = await ruledStudy();
  await evaluate({ study: study.dir });
  const cell = expect.stringMatching(/^naming\.csv, .*B2/);
  expect(study.table('rulings')).toMatchObject([
    {
      ...{ participant: 'P1', item: '1', reviewer: '<i>A</i>', score: 'correct', points: '1', reference: '0' },
      ...{
        outcome: 'overturned',
        referenceCell: cell,
        said: `'${SAID}`,
        note: NOTE,
        causes: 'eagleear: reference-error',
      },
    },
    { participant: 'P1', item: '2', outcome: 'upheld' },
    { participant: 'P2', item: '3', outcome: 'differing', points: '1' },
    { participant: 'P2', item: '3', outcome: 'differing', points: '0', reviewer: 'B' },
  ]);
  const [table] = /overturned cells".*?<\/table>/s.exec(study.read('reports/report.html'));
  expect(table.match(/scope="row"/g)).toHaveLength(1);
  expect(table).toMatch(/P1.*item 1.*naming\.csv, .*B2.*&lt;i/s);
});

test('a shared report holds no ruling, and a withdrawal erases the table', async () => {
  const { study } = await ruledStudy();
  const everything = (folder) => study.list(folder).map(study.read).join();
  await evaluate({ study: study.dir, share: true });
  expect(study.read('reports/share/rulings.csv').trim().split('\n')).toHaveLength(1);
  expect(everything('reports/share')).not.toMatch(/SPOKEN|NOTED|overturned cells|naming\.csv/);

  await evaluate({ study: study.dir });
  expect(everything('reports')).toContain('NOTED');
  await withdraw({ study: study.dir, participant: 'P1', yes: true });
  expect(everything('reports') + everything('rulings')).not.toMatch(/SPOKEN|NOTED/);
});

test('"Reviewers differ" lists an item on which the systems agreed with the reference', async () => {
  const { study, a, agreed } = await ruledStudy();
  expect(await a.names()).toEqual(['P1/1', 'P1/2']);
  expect((await a.queue({ state: 'differing' })).rows).toMatchObject([
    { id: agreed, target: 'violin', answers: { reference: 1, flags: [] }, rulings: { differ: true } },
  ]);
  expect(await a.names({ state: 'differing', participant: 'P1' })).toEqual([]);
  await withdraw({ study: study.dir, participant: 'P2', yes: true });
  expect(await a.names({ state: 'differing' })).toEqual([]);
});
