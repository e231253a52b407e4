import { describe, expect, test } from 'vitest';
import { evaluate } from '../../src/workflows/evaluate.js';
import { lock } from '../../src/workflows/lock.js';
import { seal } from '../../src/workflows/seal.js';
import { runGrid, workbookOf } from '../evaluation/run-grid.js';
import { literalScorer, pageOf } from '../report/outputs.js';
import { pilotStudy } from '../support/locked-study.js';
import { decisions } from '../support/chat-server.js';
import { makeStudy, NAMING } from '../support/study.js';

async function modelStudy({ study = {}, files = {} } = {}) {
  return makeStudy({
    transcripts: { P1: 'kettle ladder', P2: 'violin' },
    study: { scorers: { model: (await literalScorer()).scorer() }, ...study },
    files: { ...workbookOf('P1,1,1,0', 'P2,0,0,1'), ...files },
  });
}

const pageIn = (study) => pageOf(study.read('reports/report.html'));

/** The state of one topic of the checklist, and its words. */
function checklistOn(study, topic) {
  const row = pageIn(study)
    .table(/checklist/)
    .find(({ Topic }) => Topic === topic);
  return `${row.State}: ${row['Where, or what is needed']}`;
}

const editPrompt = (study, line) => study.write('prompts/default.md', `${line}\n${study.read('prompts/default.md')}`);

describe('Rule 16: the report claims only what was checked', () => {
  test('outputs count as stored only where a seal lists every record behind the report', async () => {
    const study = await modelStudy();
    await runGrid(study, { participant: ['P1'] });
    await seal({ study: study.dir });
    await evaluate({ study: study.dir });
    expect(checklistOn(study, 'Stored outputs')).toMatch(/^author needed: Calls are still to run/);
    await runGrid(study);
    expect(checklistOn(study, 'Stored outputs')).toMatch(/^author needed: .* lists 2 of the 4 records/);
    await seal({ study: study.dir });
    await evaluate({ study: study.dir });
    expect(checklistOn(study, 'Stored outputs')).toMatch(/^filled/);
    expect(pageIn(study).text('#methods')).toContain('lists all 4 records');
  });

  const EXAMPLE = { transcript: 'Is it a kettle, or a ladder?', reply: JSON.parse(decisions()) };
  const BLIND = 'Models blind to the reference';
  const CLAIM = 'Scorers were blind to the reference';

  test('models count as blind under the shipped template, and not under one that could hold the scores', async () => {
    const study = await modelStudy();
    await runGrid(study);
    expect(checklistOn(study, BLIND)).toMatch(/^filled/);
    expect(pageIn(study).text('#methods')).toContain(CLAIM);
    editPrompt(study, 'The clinician gave "kettle ladder" two points.');
    await runGrid(study);
    expect(checklistOn(study, BLIND)).toMatch(/^author needed: .*prompts\/default\.md/);
    expect(pageIn(study).text()).not.toContain(CLAIM);
  });

  test.each([
    ['a cohort column reaches the prompt', { context: ['total'] }, /prompts hold the cohort’s total/],
    ['the protocol has worked examples', { examples: [EXAMPLE] }, /has worked examples/],
    ['the protocol names a participant', { guidance: 'P2 earned 1.' }, /protocol of naming names a participant/],
  ])('nor where %s', async (_, protocol, why) => {
    const cohort = 'participant,task,audio,total\nP1,naming,,2\nP2,naming,,1\n';
    const study = await modelStudy({
      files: { 'protocols/naming.yaml': { ...NAMING, ...protocol }, 'cohort.csv': cohort },
    });
    await runGrid(study);
    expect(checklistOn(study, BLIND)).toMatch(why);
    expect(pageIn(study).text()).not.toContain(CLAIM);
  });

  test('one edit of the prompt is one earlier version, however many tasks, forms and views it touched', async () => {
    const { items, ...rules } = NAMING;
    const cohort = ['P1,naming,,A', 'P2,naming,,B', 'P1,again,,A', 'P2,again,,B'];
    const study = await modelStudy({
      study: {
        tasks: { naming: 'protocols/naming.yaml', again: 'protocols/naming.yaml' },
        conditions: { text: { view: 'text' }, native: { view: 'native' } },
      },
      files: {
        'protocols/naming.yaml': { ...rules, forms: { A: { items }, B: { items: items.toReversed() } } },
        'cohort.csv': `participant,task,audio,form\n${cohort.join('\n')}\n`,
        'transcripts/P1-again.txt': 'kettle',
        'transcripts/P2-again.txt': 'ladder',
      },
    });
    await runGrid(study);
    expect(pageIn(study).text('#scope')).toContain('no earlier version');
    for (const [line, versions] of [
      ['Take care.', '1 earlier version'],
      ['Be brief.', '2 earlier versions'],
    ]) {
      editPrompt(study, line);
      await runGrid(study);
      for (const section of ['#methods', '#scope'])
        expect(pageIn(study).text(section)).toContain(`${versions} of the prompt`);
    }
  });

  test('a test set counts as untouched until the prompt is edited, and neither undoing that nor a new lock restores it', async () => {
    const study = await pilotStudy();
    const firstScreen = async () => {
      await runGrid(study);
      return pageIn(study).text('header');
    };
    const isClaimed = () => /untouched/.test(pageIn(study).text('header, #lock, #methods'));
    await lock(study.at);
    expect(await firstScreen()).toContain('2 of the 4 participants were first scored after the lock and under it');
    expect(isClaimed()).toBe(true);
    expect(pageIn(study).table(/naming: the test set/)[0]).toMatchObject({
      Agreement: '66.7% 4 of 6',
      Coverage: '83.3% 5 of 6',
      Workload: '33.3% 2 of 6',
    });

    study.editPrompt();
    expect(await firstScreen()).toContain('Edited after the lock: the condition "text" changed (prompt)');
    expect(pageIn(study).text('#audit')).toContain('The study was edited after its lock');
    expect([isClaimed(), study.table('figures').some(({ subgroup }) => subgroup === 'lock=test set')]).toEqual([
      false,
      false,
    ]);

    study.restorePrompt();
    expect(await firstScreen()).toContain('2 participants were also scored in a way that the lock does not hold');
    expect(isClaimed()).toBe(false);

    study.editPrompt();
    await lock(study.at);
    expect(await firstScreen()).toMatch(/locked 2 times.*there is no test set/);
    expect(isClaimed()).toBe(false);
  });
});
