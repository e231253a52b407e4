import { inspect } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { sha256 } from '../../src/artifacts/hash.js';
import { sharedCopy } from '../../src/report/share.js';
import { evaluate } from '../../src/workflows/evaluate.js';
import { runGrid, WORKBOOK } from '../evaluation/run-grid.js';
import { makeStudy, NAMING } from '../support/study.js';
import { madeUpReport } from './made-up.js';
import { literalScorer, pageOf, rule, textsIn, twoSystemStudy } from './outputs.js';

const IDS = Array.from({ length: 8 }, (_, place) => `PATIENT${place + 1}`);
const SECRETS = ['PATIENT', 'SPOKEN', 'REASON', 'SURNAME', '2031-07', 'REVIEWER', 'kettle', 'violin', 'stranger'];

describe('the copy for sharing', () => {
  let study, full;
  beforeAll(async () => {
    const cohort = (ids) => [
      'participant,task,audio,visit,exclude,name,site',
      ...ids.map(
        (id) => `${id},naming,,2031-07-0${id.at(-1)},${id === 'PATIENT7' ? 'REASON' : ''},SURNAME${id.at(-1)},north`,
      ),
    ];
    const scores = [...IDS.slice(1), 'stranger9'].map((id) => `${id},2031-07-0${id.at(-1)},1,1,0`);
    study = makeStudy({
      transcripts: Object.fromEntries(
        IDS.map((id, place) => [id, `SURNAME: SPOKEN ${place % 2 ? 'kettle' : 'violin'} ${place}`]),
      ),
      study: { scorers: { model: (await literalScorer()).scorer() } },
      files: {
        'protocols/naming.yaml': { ...NAMING, restricted: true },
        'cohort.csv': cohort(IDS).join('\n'),
        'references.yaml': { sources: [{ ...WORKBOOK.sources[0], file: 'PATIENT1 and others.csv', visit: 'Date' }] },
        'PATIENT1 and others.csv': ['ID,Date,Item 1,Item 2,Item 3', ...scores].join('\n'),
      },
    });
    await runGrid(study);
    study.write('cohort.csv', cohort(IDS.slice(0, -1)).join('\n'));
    study.write('prompts/default.md', `Take care.\n${study.read('prompts/default.md')}`);
    const item = { participant: 'PATIENT2', visit: '2031-07-02', item: 1, said: 'SPOKEN', note: 'REASON' };
    const draw = { stratum: 'agreed', sizes: { disagreed: 0, agreed: 3 }, filters: '--where name=SURNAME2, Jr' };
    await rule(study, [
      { ...item, score: 'correct', reviewer: 'REVIEWER A', mode: 'blind', draw },
      { ...item, score: 'incorrect', reviewer: 'REVIEWER B' },
    ]);
    full = await runGrid(study);
  });

  test('has none of the speech, ids, dates, notes and restricted items that the full report has', async () => {
    const whole = Object.values(await textsIn(study.path('reports'))).join();
    for (const secret of SECRETS) expect(whole).toContain(secret);
    const calls = study.records('call').map(({ id }) => id.slice(0, 12));
    const hashes = IDS.map((id) => sha256(id).slice(0, 12));
    for (const filters of [{}, { participant: ['PATIENT2', 'PATIENT3'] }, { where: ['name=SURNAME2'] }]) {
      const { files, ...result } = await evaluate({ study: study.dir, share: true, ...filters });
      expect(files.page).toBe(study.path('reports/share/report.html'));
      const texts = { ...(await textsIn(study.path('reports/share'))), json: JSON.stringify(result) };
      for (const [name, text] of Object.entries(texts)) {
        for (const secret of [...SECRETS, ...hashes, ...calls])
          expect(text.includes(secret), `${secret} in ${name}`).toBe(false);
      }
    }
  });

  test('keeps every figure but those of subgroups small enough to name someone, and counts what it leaves out', async () => {
    await evaluate({ study: study.dir, share: true });
    expect(study.table('figures', 'reports/share')).toEqual(
      full.figures.filter(({ subgroup }) => !subgroup.startsWith('name=')),
    );
    const page = pageOf(study.read('reports/share/report.html'));
    expect(page.text('#scope')).toContain('6 subgroups with fewer than 5 participants');
    expect(page.text('#scope')).toContain('Excluded in the cohort: 1 recording');
  });
});

test('new names follow from results, so that they give away neither ids nor their order', async () => {
  const study = await twoSystemStudy();
  const shared = async () => {
    await runGrid(study);
    await evaluate({ study: study.dir, share: true });
    return study.read('reports/share/items.csv');
  };
  const first = await shared();
  expect(new Set(first.match(/anon-[A-Z]+/g)).size).toBe(12);
  expect(study.read('reports/share/report.html')).toContain('1: kettle');
  const [header, ...rows] = study.read('cohort.csv').trim().split('\n');
  study.write('cohort.csv', [header, ...rows.reverse()].join('\n'));
  expect(await shared()).toBe(first);
});

test('a field that is added to the report stays out of the copy until it is listed', async () => {
  const report = await madeUpReport({ participants: 2 });
  report.figures = structuredClone(report.figures);
  const [task] = report.tasks;
  const [recording] = task.outcomes.recordings;
  const [result] = recording.results;
  const parts = [
    [report, report.study, report.figures[0], report.contrasts[0], report.usage[0], report.promptVersions[0]],
    [report.audit, report.audit.checks[0], report.errorRates, report.errorRates.cells[0], report.review.tasks[0]],
    [task, task.raters, task.outcomes, task.protocol.forms[0], task.cells[0], task.cells[0].scores[0].totals[0]],
    [recording, recording.recording, recording.items[0], result, result.calls[0], result.items[0]],
  ];
  for (const part of parts.flat()) part.addedLater = 'SECRET';
  const copy = inspect(sharedCopy(report), { depth: null, maxArrayLength: null });
  expect(copy).toContain('anon-AA');
  expect(copy).not.toMatch(/SECRET|P1001/);
});
