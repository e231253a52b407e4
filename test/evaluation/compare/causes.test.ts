import { afterEach, expect, test, vi } from 'vitest';
import { compare, evaluate } from '../../../src/index.js';
import { openReview, scoredStudy } from '../../review/reviewed-study.js';

/** Another release: its version, and what it does differently to the first recording. */
const release = vi.hoisted(() => ({ version: undefined, outcomes: undefined }));

vi.mock('../../../src/evaluation/outcomes/read.js', async (original) => {
  const real = await original();
  return {
    ...real,
    async readOutcomes(plan, ...rest) {
      const outcomes = await real.readOutcomes(plan, ...rest);
      if (release.version) plan.software = release.version;
      if (plan.tasks[0].cells[0].asr !== 'control') release.outcomes?.(outcomes.tasks[0].recordings[0]);
      return outcomes;
    },
  };
});

afterEach(() => void Object.assign(release, { version: undefined, outcomes: undefined }));

const causesOf = (rows) => [...new Set(rows.flatMap(({ why }) => why))];

async function across(change) {
  const study = await scoredStudy(['P1,0,1,1', 'P2,0,1,1', 'P3,1,1,0']);
  await evaluate({ study: study.dir, out: study.path('before') });
  await change(study);
  await evaluate({ study: study.dir });
  return compare({ study: study.dir, old: 'before', new: study.dir });
}

test('blind rulings move the figures on rulings alone, and are named as the cause', async () => {
  const { changes, figures, items } = await across(async (study) => {
    const me = (await openReview(study, { blind: true })).as('A');
    for (const { id } of (await me.queue()).rows) await me.rule(id, 'correct');
  });
  expect([changes.map(({ cause }) => cause), causesOf(figures), items]).toEqual([['rulings'], ['rulings'], []]);
  expect(figures.find(({ figure }) => figure === 'adjudicated.agreementAll').new.value).toBe(1);
  expect(figures.filter(({ figure }) => !/^(adjudicated\.|ruledForScorer)/.test(figure))).toEqual([]);
});

test.each([
  ['reads a workbook', (row) => (row.items[0].reference = 1)],
  ['turns a reply into points', ({ results }) => (results[0].items[0].points = 0)],
])('a release that %s differently is named as the cause', async (_, outcomes) => {
  const { changes, figures, items } = await across(() => Object.assign(release, { version: '9.0.0', outcomes }));
  expect(changes).toMatchObject([{ cause: 'software', message: expect.stringContaining('9.0.0') }]);
  expect(items[0]).toMatchObject({ participant: 'P1', item: 1, direction: 'now-matches' });
  expect(causesOf([...figures, ...items])).toEqual(['software']);
});
