import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { init, lock, review, score, scores, verify, withdraw } from '../../src/index.js';
import { parseXlsx } from '../../src/formats/xlsx/read.js';
import { runStages } from '../review/reviewed-study.js';
import { chatServer, completion, transcriptOf } from '../support/chat-server.js';
import { pilotStudy } from '../support/locked-study.js';
import { makeStudy, NAMING, studyAt, temporaryFolder, VERBATIM } from '../support/study.js';
import { BY_VISIT, queuedIn, ruleOn, sheetOf, usedStudy } from '../support/used-study.js';

const LIST = {
  format: 1,
  name: 'A list',
  shape: 'list',
  labels: { correct: { points: 1, meaning: 'Right.' }, intrusion: { points: 0, meaning: 'Wrong.' } },
  scores: {
    total: { sum: {} },
    intrusions: { count: { where: { label: 'intrusion' } } },
    band: {
      bands: {
        of: 'total',
        from: [
          [0, 0],
          [3, 1],
        ],
      },
    },
  },
};

/** A study of a list. Each word of a transcript is an entry, such as `correct@0.9`, or `correct@0.9@2` for a target. */
async function listStudy(transcripts, protocol, study = {}, files = {}) {
  const server = await chatServer((request) => {
    const said = [...transcriptOf(request).matchAll(/(correct|intrusion)@([\d.]+)(?:@(\d))?/g)];
    const entries = said.map(([heard, decision, confidence, target]) => ({
      ...{ heard, reason: null, decision, confidence: Number(confidence) },
      ...(protocol.items && { target: target ? Number(target) : null }),
    }));
    return completion(JSON.stringify({ entries, outcome: 'listed' }));
  });
  const use = { asr: 'verbatim', scorer: 'model', reviewBelow: 0.8 };
  const made = makeStudy({
    transcripts,
    study: { scorers: { model: server.scorer() }, use, spotCheck: { share: 0 }, ...study },
    files: { 'protocols/naming.yaml': protocol, ...files },
  });
  await runStages(made);
  return made;
}

const scoresOf = (sheet, id) => ['total', 'intrusions', 'band'].map((name) => sheet.score(id, `naming_${name}`));

test('a count is ruled as a total, which the scores that are built from it follow', async () => {
  const study = await listStudy(
    { SURE: 'correct@1 intrusion@1', LOW: 'correct@1 correct@0.5', SLIP: 'correct@0.5' },
    LIST,
    { batteries: { screen: { scores: { sum: { linear: { of: { 'naming.total': 2, 'naming.band': 1 } } } } } } },
  );
  expect(await queuedIn(study)).toEqual(['LOW/total', 'SLIP/total']);
  expect(scoresOf(await sheetOf(study), 'LOW')).toEqual(['0..', '0..', '0..1']);
  // A total is checked when it is given, so only an edit of the points can make one impossible.
  const halves = { ...LIST.labels, correct: { ...LIST.labels.correct, points: 0.5 } };
  study.write('protocols/naming.yaml', { ...LIST, labels: halves });
  await ruleOn(study, 'Ada', { 'LOW/total': 4, 'SLIP/total': 1.5 });
  study.write('protocols/naming.yaml', LIST);
  const sheet = await sheetOf(study);
  expect(scoresOf(sheet, 'SURE')).toEqual([1, 1, 0]);
  expect([...scoresOf(sheet, 'LOW'), sheet.score('LOW', 'screen_sum')]).toEqual([4, '0..', 1, 9]);
  expect([sheet.items('LOW'), sheet.score('SLIP')]).toEqual([['4 Ada'], '0..']);
  expect(sheet.codes).toEqual(['ruling-unusable', 'beyond-rulings']);
});

test("a recall list keeps its count of intrusions only while the rulings bear out the system's list", async () => {
  const said = 'correct@1@1 intrusion@1 correct@0.5@2';
  const study = await listStudy({ UPHELD: said, OVERTURNED: said }, { ...LIST, items: NAMING.items });
  expect(scoresOf(await sheetOf(study), 'UPHELD')).toEqual(['1..3', '0..', '0..1']);
  await ruleOn(study, 'Ada', { 'UPHELD/2': 'correct', 'UPHELD/3': 'not_said' });
  await ruleOn(study, 'Ada', { 'OVERTURNED/2': 'correct', 'OVERTURNED/3': 'correct' });
  const sheet = await sheetOf(study);
  expect([scoresOf(sheet, 'UPHELD'), scoresOf(sheet, 'OVERTURNED')]).toEqual([
    [2, 1, 0],
    [3, '0..', 1],
  ]);
});

test('an unsure entry that no ruling covers leaves the counts a range, and the total a number', async () => {
  const said = {
    SURE: 'correct@1@1 intrusion@0.8',
    LOW: 'correct@1@1 intrusion@0.1',
    AGAIN: 'correct@1@1 intrusion@0.1@1',
  };
  const study = await listStudy(said, { ...LIST, items: NAMING.items });
  const unsaid = Object.keys(said).flatMap((id) => [2, 3].map((item) => [`${id}/${item}`, 'not_said']));
  await ruleOn(study, 'Ada', Object.fromEntries(unsaid));
  const sheet = await sheetOf(study);
  expect(Object.keys(said).map((id) => scoresOf(sheet, id))).toEqual([
    [1, 1, 0],
    [1, '0..', 0],
    [1, '0..', 0],
  ]);
  expect(sheet.codes).toEqual(['no-confidence', 'beyond-rulings']);
});

test.each([
  ['recall', { ...LIST, items: NAMING.items }],
  ['fluency', LIST],
])('a count in a %s list is a range where the checking system lists other entries', async (_, protocol) => {
  const [one, none] = ['correct@1@1 intrusion@1', 'correct@1@1'];
  const study = await listStudy(
    { BOTH: one, OWN: one, CHECK: none },
    protocol,
    {
      asr: { verbatim: VERBATIM, second: { ...VERBATIM, files: 'second/{participant}.txt' } },
      use: { asr: 'verbatim', scorer: 'model', checkWith: { asr: 'second', scorer: 'model' } },
    },
    { 'second/BOTH.txt': one, 'second/OWN.txt': none, 'second/CHECK.txt': one },
  );
  const sheet = await sheetOf(study);
  expect(['BOTH', 'OWN', 'CHECK'].map((id) => scoresOf(sheet, id))).toEqual([
    [1, 1, 0],
    [1, '0..', 0],
    [1, '0..', 0],
  ]);
});

test('an unheard decision that loses the basal is put to a reviewer, however sure the system is', async () => {
  const study = await usedStudy(
    { KEPT: '0@1 0@1 1@1 1@1 1@1', LOST: '0@1 0@1 0@1 1@1 1@1' },
    { protocol: { basal: { start: 3, after: 2 } } },
  );
  const before = await sheetOf(study);
  expect([before.score('KEPT'), before.score('LOST'), before.codes]).toEqual([5, 2, ['basal-in-doubt']]);
  expect(await queuedIn(study)).toEqual(['LOST/3']);
  await ruleOn(study, 'Ada', { 'LOST/3': 'correct' });
  const after = await sheetOf(study);
  expect([after.score('LOST'), after.codes]).toEqual([5, []]);
  const again = await review({ study: study.dir, port: 0 });
  await again.close();
  expect(again).toMatchObject({ items: 1, ruled: 1 });
});

test('a spot check that draws nothing is warned of, and a small one bounds the errors that are left', async () => {
  const marks = { P1: Array(20).fill('1@1').join(' ') };
  expect((await sheetOf(await usedStudy(marks, { study: { spotCheck: { share: 1e-6 } } }))).codes).toEqual([
    'spot-check-empty',
  ]);
  const study = await usedStudy(marks, { study: { spotCheck: { share: 0.3 } } });
  const drawn = await queuedIn(study);
  await ruleOn(study, 'Ada', Object.fromEntries(drawn.map((name) => [name, 'correct'])));
  const { unheard } = (await sheetOf(study)).result.tasks[0];
  expect([unheard.items, unheard.wrong]).toEqual([20 - drawn.length, 0]);
  // Clopper and Pearson's upper limit for none of n.
  expect(unheard.wrongAtMost).toBeCloseTo((1 - 0.025 ** (1 / drawn.length)) * unheard.items, 9);
});

test('there is a row for each visit, with its batteries, and a task that was not given has no score', async () => {
  const rows = ['007,naming,1,10', '007,recall,1,10', '007,naming,2,10', '=1+1,recall,1,'];
  const study = await usedStudy(
    { '007': '1@1 1@1 ?' },
    {
      study: {
        asr: BY_VISIT,
        tasks: { naming: 'protocols/naming.yaml', recall: 'protocols/naming.yaml' },
        batteries: {
          screen: {
            scores: { sum: { linear: { of: { 'naming.total': 1, 'recall.total': 1, 'cohort.drawing': 1 } } } },
          },
        },
      },
      files: {
        'cohort.csv': ['participant,task,visit,drawing,audio', ...rows.map((row) => `${row},`)].join('\n'),
        'transcripts/007-naming-1.txt': '1@1 1@1 ?',
        'transcripts/007-naming-2.txt': '1@1 ? 1@1',
        'transcripts/007-recall-1.txt': '1@1 0@1 0@1',
        'transcripts/=1+1-recall-1.txt': '0@1 0@1 0@1',
      },
    },
  );
  const { result } = await sheetOf(study);
  expect(study.read('reports/scores.csv').split('\n')).toEqual([
    'participant,visit,naming_total,naming_total_min,naming_total_max,recall_total,recall_total_min,recall_total_max,screen_sum,screen_sum_min,screen_sum_max',
    "'=1+1,1,,,,0,0,0,,,",
    '007,1,,2,3,1,1,1,,13,14',
    '007,2,,2,3,,,,,12,16',
    '',
  ]);
  const [sheet, about] = await parseXlsx(readFileSync(result.files.workbook), 'scores.xlsx');
  expect(sheet.rows.slice(1, 3).map(({ cells }) => [cells[0], cells[5].number])).toEqual([
    [{ text: '=1+1' }, 0],
    [{ text: '007' }, 1],
  ]);
  expect(about.rows[1].cells[1].text).toMatch(/^This is research output/);
});

test('a withdrawal erases the sheet, names a copy elsewhere, and leaves the next sheet alone', async () => {
  const study = await usedStudy({ P1: '1@1 1@1 1@1', P2: '1@1 ? 1@1' });
  const at = { study: study.dir };
  await ruleOn(study, 'Ada', { 'P2/2': 'correct' });
  await scores(at);
  await scores({ ...at, out: study.path('sent') });
  const { unreachable } = await withdraw({ ...at, participant: 'P2', yes: true });
  expect([study.list('reports'), unreachable]).toEqual([
    [],
    expect.arrayContaining([{ kind: 'report', what: 'sent' }]),
  ]);

  expect((await sheetOf(study)).rows.map(({ participant }) => participant)).toEqual(['P1']);
  expect((await verify(at)).problems).toEqual([]);
  await withdraw({ ...at, participant: 'P2', yes: true });
  expect(study.list('reports')).toHaveLength(4);
});

test("it refuses a study with no use, and a folder that holds the user's own scores.xlsx", async () => {
  await expect(scores({ study: makeStudy().dir })).rejects.toMatchObject({ code: 'no-use' });
  const study = await usedStudy({ P1: '1@1 1@1 1@1' }, { files: { 'mine/Scores.xlsx': 'mine' } });
  await expect(scores({ study: study.dir, out: study.path('mine') })).rejects.toMatchObject({
    code: 'not-a-score-sheet',
  });
  expect(study.list('mine')).toEqual(['mine/Scores.xlsx']);
});

test('the sheet names the locked system and its edits, and warns where the cohort is unlike the validation', async () => {
  // In the validation 2 of 6 items were flagged, and 1 of the other 4 was wrong.
  const source = await pilotStudy();
  await lock(source.at);
  await score(source.at);
  const study = studyAt(join(temporaryFolder(), 'new'));
  await init({ dir: study.dir, locked: source.dir });
  const ids = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H'];
  study.write('cohort.csv', `participant,task,audio\n${ids.map((id) => `${id},naming,\n`).join('')}`);
  for (const id of ids) study.write(`transcripts/${id}-naming.txt`, '1@0.9 1@0.9 1@0.9');
  study.write('study.yaml', `${study.read('study.yaml')}spotCheck: { share: 1 }\n`);
  await runStages(study);
  expect((await sheetOf(study)).codes).toEqual(['flags-out-of-line', 'spot-check-unfinished']);

  const heard = ids.slice(0, 6).flatMap((id) => [1, 2, 3].map((item) => [`${id}/${item}`, 'incorrect']));
  await ruleOn(study, 'Ada', Object.fromEntries(heard));
  const { result, codes } = await sheetOf(study);
  expect(result.tasks[0]).toMatchObject({
    wrongAmongUnflagged: { value: 1, denominator: 18 },
    unheard: { items: 6, wrong: 6 },
  });
  expect(codes).toEqual(['error-out-of-line', 'flags-out-of-line', 'spot-check-unfinished']);
  const about = () => study.read('reports/scores-about.txt');
  expect(about()).toContain(`Lock: ${result.lock.digest}`);
  expect(about()).toMatch(
    /research output[^]*scorer model \(openai.*answered as model-1.*under 0.8[^]*not been edited[^]*Warning: naming: The spot check found 100%/,
  );

  study.write('study.yaml', study.read('study.yaml').replace('0.8', '0.95'));
  const { status, output } = await study.cli(['scores']);
  expect([status, existsSync(study.path('reports/scores-redcap.csv'))], output).toEqual([0, false]);
  expect(output).toMatch(/share flagged is 100%.*higher than the validation's 33.3%/);
  expect(about()).toContain('EDITED since: use for "naming" changed (reviewBelow)');
});
