import { beforeAll, describe, expect, test } from 'vitest';
import { audit, freeze, score } from '../../../src/index.js';
import { completion } from '../../support/chat-server.js';
import { makeStudy, VERBATIM } from '../../support/study.js';
import { careful, namedStudy, PICTURES, replyOf, sheetOf } from './named-study.js';

const codesOf = ({ findings }) => [...new Set(findings.map(({ code }) => code))];

describe('a clean study', () => {
  let study;
  beforeAll(async () => void (study = await namedStudy({ participants: 16 })));
  const withSheet = async (rows) => (study.write('naming.csv', sheetOf(rows)), audit(study.at));

  test('trips no check, and is audited with no call and no write', async () => {
    const [files, requests] = [study.list(), study.server.requests.length];
    const result = await audit(study.at);
    expect(result).toMatchObject({ verdict: 'pass', findings: [] });
    expect(result.checks.filter(({ status }) => status !== 'passed')).toMatchObject([
      { code: 'edited-after-lock', status: 'skipped' },
      { code: 'locked-again', status: 'skipped' },
      { code: 'test-set-touched', status: 'skipped' },
      { code: 'identical-raters', status: 'skipped' },
    ]);
    expect([study.list(), study.server.requests.length]).toEqual([files, requests]);
  });

  test.each([
    ['items moved right', (rows) => rows.map((row) => [1, ...row.slice(0, -1)]), /the next item's/],
    ['items moved left', (rows) => rows.map((row) => [...row.slice(1), 1]), /the previous item's/],
    ['rows moved up', (rows) => [...rows.slice(1), rows[0]], /the previous participant's/],
    [
      'one row dropped half way',
      (rows) => [...rows.toSpliced(8, 1), rows[0]],
      /previous participant's.*from about place (9|10) on/,
    ],
  ])('is shifted once its workbook has %s', async (_, slip, how) => {
    const result = await withSheet(slip(study.truth));
    expect(result.findings[0]).toMatchObject({ code: 'shifted', message: expect.stringMatching(how) });
    expect(codesOf(result)).not.toContain('inverted');
  });

  test.each([
    [(row) => row >= 8, 'from about place 9 on'],
    [(row) => row < 8, 'up to about place 8'],
  ])('is inverted where one rater of two marked errors with 1 (%#)', async (inverts, stretch) => {
    const result = await withSheet(
      study.truth.map((row, place) => row.map((points) => (inverts(place) ? 1 - points : points))),
    );
    expect(result.findings[0]).toMatchObject({ code: 'inverted', message: expect.stringContaining(stretch) });
  });

  test('does not claim a check that a pilot is too small for', async () => {
    const { checks } = await audit({ ...study.at, limit: 1 });
    expect(checks.find(({ code }) => code === 'perfect').status).toBe('skipped');
  });

  test('is inverted once its workbook marks errors with 1', async () => {
    const result = await withSheet(study.truth.map((row) => row.map((points) => 1 - points)));
    expect(result.findings[0]).toMatchObject({
      code: 'inverted',
      message: expect.stringMatching(/from 5.0% to 95.0%/),
    });
    expect(codesOf(result)).not.toContain('shifted');
  });

  test('exits 0 on a warning, and 4 with --strict', async () => {
    const strict = await study.cli(['audit', '--strict', '--json']);
    expect([strict.status, strict.json.findings[0].code]).toEqual([4, 'inverted']);
    const plain = await study.cli(['audit', '--replies']);
    expect(plain).toMatchObject({ status: 0, stdout: expect.stringContaining('{"items":[') });
  });

  test('is out of date after an edit of its prompt', async () => {
    const prompt = study.read('prompts/default.md');
    study.write('prompts/default.md', `Be brief.\n${prompt}`);
    expect(codesOf(await withSheet(study.truth))).toEqual(['out-of-date', 'incomplete']);
    study.write('prompts/default.md', prompt);
  });

  test('fails, with findings and status 1, once a record and an artifact are damaged', async () => {
    const [call] = study.records('call');
    study.write(call.file, study.read(call.file).replace('correct', 'corrupt'));
    study.write(study.list('artifacts')[0], 'A kettle.');
    const { status, json } = await study.cli(['audit', '--json']);
    expect([status, json.verdict, codesOf(json)]).toEqual([1, 'fail', ['integrity']]);
    expect(json.findings.flatMap(({ examples }) => examples.map(({ file }) => file))).toContain(call.file);
  });
});

describe('a faulty scorer', () => {
  const slip =
    (give) =>
    ({ heard, row }) =>
      replyOf(
        heard.map((points, place) => give(points, (row + place) % 4, place)),
        () => ({ heard: null }),
      );
  const scorers = {
    careful,
    oracle: ({ heard }) => replyOf(heard),
    yes: slip(() => 1),
    shrug: slip(() => null),
    coin: slip((_, turn) => turn % 2),
    blindSpot: slip((points, _, place) => (place === 3 ? 1 - points : points)),
    kind: slip((points, turn) => (turn < 2 ? 1 : points)),
    stern: slip((points, turn) => (turn === 0 ? 0 : points)),
    inventor: (asked) => careful(asked).replaceAll(/"heard":"/g, '"heard":"certainly a '),
    cutOff: (asked) => (asked.row === 1 ? completion('{"items": [', { finish: 'length' }) : careful(asked)),
    fibber: (asked) =>
      asked.row % 4 === 1 ? careful(asked).replace('"heard":"', '"heard":"surely a ') : careful(asked),
    chatty: (asked) => (asked.row % 4 === 1 ? `Here: ${careful(asked)}` : careful(asked)),
    fenced: (asked) => `\`\`\`json\n${careful(asked)}\n\`\`\``,
  };
  let findings;
  beforeAll(async () => {
    const study = await namedStudy({ participants: 14, scorers });
    ({ findings } = await audit({ ...study.at, replies: true }));
  });

  test.each([
    ['careful', []],
    ['oracle', ['perfect']],
    ['yes', ['constant']],
    ['shrug', ['constant']],
    ['coin', ['no-better-than-baseline']],
    ['blindSpot', ['collapse']],
    ['kind', ['lenient']],
    ['stern', ['harsh']],
    ['inventor', ['quotation-absent']],
    ['cutOff', ['truncated']],
    ['fibber', ['quotation-absent']],
    ['chatty', ['contract-broken']],
    ['fenced', ['not-scorable']],
  ])('%s trips %j, with raw replies to read', (scorer, codes) => {
    const own = findings.filter(({ cells }) => cells.some((cell) => cell.scorer === scorer));
    expect(own.map(({ code }) => code)).toEqual(codes);
    for (const { examples } of own) expect(examples[0].reply).toContain('{"items"');
  });

  test('is described with no id and no word of an item, and never with agreement and no coverage', () => {
    for (const { message } of findings) {
      expect(message).not.toMatch(new RegExp(`Pt\\d|${PICTURES.join('|')}`));
      if (/agree/i.test(message)) expect(message).toContain('coverage');
    }
  });
});

test('a scorer collapses on the one ASR system, and the one task, whose transcripts it cannot read', async () => {
  const deaf = (asked) =>
    asked.text.includes('Crackle') ? replyOf(asked.heard.map((_, place) => (place + asked.row) % 2)) : careful(asked);
  const study = await namedStudy({ scorers: { deaf } });
  const ids = study.list('transcripts').map((file) => /Pt\d+/.exec(file)[0]);
  for (const id of ids) {
    const crackling = `Crackle. ${study.read(`transcripts/${id}-naming.txt`)}`;
    for (const file of [`phone/${id}-naming.txt`, `transcripts/${id}-again.txt`]) study.write(file, crackling);
  }
  const collapses = async () => {
    await freeze(study.at);
    await score(study.at);
    return (await audit(study.at)).findings.filter(({ code }) => code === 'collapse');
  };
  study.set({ asr: { verbatim: VERBATIM, phone: { ...VERBATIM, files: 'phone/{participant}-{task}.txt' } } });
  expect(await collapses()).toMatchObject([{ message: expect.stringContaining('on the transcripts of phone') }]);

  study.set({
    asr: { verbatim: VERBATIM },
    tasks: { naming: 'protocols/naming.yaml', again: 'protocols/naming.yaml' },
  });
  study.write('cohort.csv', study.read('cohort.csv') + ids.map((id) => `${id},again,\n`).join(''));
  const source = { file: 'naming.csv', participant: 'ID', items: 'Item {n}' };
  study.write('references.yaml', { sources: ['naming', 'again'].map((task) => ({ ...source, task })) });
  expect(await collapses()).toMatchObject([{ task: 'again', message: expect.stringContaining('its other tasks') }]);
});

test('a changed model version trips while its replies are held, and after they are accepted', async () => {
  const drifting = (asked) => completion(careful(asked), { model: asked.row < 2 ? 'january' : 'june' });
  const study = await namedStudy({ participants: 4, scorers: { drifting }, settings: { concurrency: 1 } });
  const message = async () =>
    (await audit(study.at)).findings.find(({ code }) => code === 'model-version-changed').message;
  expect(await message()).toContain('held aside');
  await score({ ...study.at, acceptModelVersion: true });
  expect(await message()).toContain('january and june');
});

test('credit for an empty transcript trips', async () => {
  const study = await namedStudy({
    participants: 1,
    transcripts: { Pt01: '' },
    scorers: { eager: () => replyOf(PICTURES.map(() => 1)) },
  });
  expect(codesOf(await audit(study.at))).toContain('credit-on-empty');
});

test("a recogniser's loops and its words for silence trip, and a patient's own repetitions do not", async () => {
  const segment = (start, text, more = {}) => ({ start, end: start + 2, text, ...more });
  const answers = [0, 3, 6, 9].map((start) => segment(start, ' A kettle, I think.'));
  const stutter = [segment(0, ' no'.repeat(25))];
  const heard = {
    clean: [answers, answers],
    perseverates: [stutter, stutter],
    noted: [[], [segment(0, ' [BLANK_AUDIO]')]],
    loops: [answers, [segment(0, ' It is a kettle.'.repeat(9))]],
    thanks: [answers, [segment(0, ` A kettle.${' Okay.'.repeat(8)}`)]],
    mute: [[], [segment(0, ' A kettle.')]],
    credits: [answers, [...answers, segment(11, ' Thanks for watching!')]],
    doubted: [answers, [...answers, segment(11, ' So.', { no_speech_prob: 0.97 })]],
    pause: [answers, [...answers, segment(40, ' A violin.')]],
    rambles: [
      answers,
      [...answers, ...['See you.', 'Good day.', 'Goodbye all.'].map((text, n) => segment(40 + 9 * n, text))],
    ],
    otherClock: [answers, answers.slice(1).map((one) => ({ ...one, start: one.start + 60, end: one.end + 60 }))],
  };
  const system = (folder) => ({ provider: 'import', format: 'whisper', files: `${folder}/{participant}.json` });
  const files = Object.entries(heard).flatMap(([id, sides]) =>
    sides.map((segments, side) => [
      `${side ? 'asr' : 'person'}/${id}.json`,
      JSON.stringify({ text: segments.map(({ text }) => text).join(''), segments }),
    ]),
  );
  const study = makeStudy({
    transcripts: Object.fromEntries(Object.keys(heard).map((id) => [id, ''])),
    study: { asr: { person: { ...system('person'), human: true }, whisper: system('asr') } },
    files: Object.fromEntries(files),
  });
  await freeze({ study: study.dir });
  const tripped = {};
  for (const id of Object.keys(heard)) {
    const codes = codesOf(await audit({ study: study.dir, participant: ['clean', id] }));
    tripped[id] = codes.filter((code) => code !== 'incomplete' && code !== 'no-reference').join();
  }
  const silence = 'speech-in-silence';
  expect(tripped).toEqual({
    clean: '',
    perseverates: '',
    noted: '',
    loops: 'asr-loop',
    thanks: 'asr-loop',
    mute: silence,
    credits: silence,
    doubted: silence,
    pause: silence,
    rambles: silence,
    otherClock: '',
  });
});
