import { beforeAll, describe, expect, test } from 'vitest';
import { cases, evaluate, isolateCase, replayCases, review, score, verify, withdraw } from '../../../src/index.js';
import { completion } from '../../support/chat-server.js';
import { NAMING } from '../../support/study.js';
import { careful, idOf, namedStudy, PICTURES, replyOf, sheetOf, truthOf } from '../audit/named-study.js';

const flip = (heard, place) => heard.with(place, 1 - heard[place]);
/** Gets item 1 wrong for everyone, and is sure of it for the first participant. */
const stubborn = ({ heard, row }) =>
  replyOf(flip(heard, 0), (place) => ({
    heard: heard[place] ? PICTURES[place] : null,
    confidence: row === 0 ? 0.95 : 0.6,
  }));
const right = ({ heard }) => replyOf(heard);

const DOMAIN = {
  study: {
    validInput: {
      description: 'Recorded in a clinic.',
      where: { room: ['clinic'] },
      adversarial: { participant: ['Pt04'] },
      reviewThreshold: 0.8,
    },
  },
  files: {
    'cohort.csv': `participant,task,audio,room\n${['clinic', 'clinic', 'street', 'clinic'].map((room, row) => `${idOf(row)},naming,,${room}\n`).join('')}`,
  },
};

describe('the log', () => {
  let study, listed;
  beforeAll(async () => {
    study = await namedStudy({ participants: 4, scorers: { stubborn }, ...DOMAIN });
    listed = await cases(study.at);
  });

  test('keeps each wrong decision on its call record, and says why its input is valid', () => {
    expect(listed.cases.map(({ tag }) => tag)).toEqual(['valid', 'valid', 'out-of-domain', 'adversarial']);
    const [first] = listed.cases;
    const record = study.records('call').find(({ id }) => id === first.call);
    expect(first).toMatchObject({
      ...{ item: 1, target: 'kettle', reference: study.truth[0][0], points: 1 - study.truth[0][0], confidence: 0.95 },
      ...{ file: record.file, latencyMs: record.latencyMs, runtime: record.runtime, modelVersion: 'model-2026-01' },
      inputHash: { artifact: record.identity.artifact, messages: record.identity.messages },
    });
    expect(first.why[1]).toBe('In the domain: Recorded in a clinic. Here room is clinic.');
  });

  test('gives the rate on valid input alone, the confident errors apart', () => {
    const [rates] = listed.rates.cells;
    expect(rates).toMatchObject({
      items: 20,
      coverage: 1,
      wrong: 2,
      wrongRate: 0.1,
      confident: 1,
      confidentRate: 0.05,
      outOfDomain: 1,
      adversarial: 1,
    });
  });

  test('keeps a case once, and filters by tag and by cohort column', async () => {
    const files = study.list('cases');
    expect(await cases({ ...study.at, tag: 'valid' })).toMatchObject({ kept: 4, selected: 2, added: 0 });
    expect(await cases({ ...study.at, where: ['room=street'] })).toMatchObject({
      selected: 1,
      rates: { cells: [{ items: 0, wrongRate: null }] },
    });
    expect(study.list('cases')).toEqual(files);
    await expect(cases({ ...study.at, scorer: ['nobody'] })).rejects.toMatchObject({ code: 'bad-filter' });
    await expect(cases({ ...study.at, id: 'zzz' })).rejects.toMatchObject({ code: 'unknown-case' });
  });

  test('draws a seeded sample, each with its input, raw reply and verdict', async () => {
    const draw = async (sample, seed) => (await cases({ ...study.at, sample, seed })).cases;
    const [two, all] = [await draw(2, 7), await draw(9, 7)];
    expect(all.slice(0, 2)).toEqual(two);
    expect((await draw(9, 8)).map(({ id }) => id)).not.toEqual(all.map(({ id }) => id));
    expect(two[0]).toMatchObject({
      reply: expect.stringContaining('{"items"'),
      verdict: expect.stringContaining('the reference is'),
    });
    expect(two[0].input[0].content).toContain('Session');
  });

  test('outlives a corrected workbook, a new prompt, and the loss of its row, its scorer and its task', async () => {
    const standings = async (filters = {}) =>
      (await cases({ ...study.at, sample: 9, ...filters })).cases
        .map(({ standing }) => standing)
        .sort()
        .join();
    study.write('naming.csv', sheetOf(study.truth.with(0, flip(study.truth[0], 0))));
    expect(await standings()).toBe('current,current,current,resolved');
    study.write('cohort.csv', study.read('cohort.csv').replace(/Pt02.*\n/, ''));
    expect(await standings({ participant: ['Pt02'] })).toBe('historic');
    study.write('prompts/default.md', `Be brief.\n${study.read('prompts/default.md')}`);
    study.set({ scorers: {} });
    expect(await standings({ scorer: ['stubborn'] })).toBe('historic,historic,historic,historic');
    expect(await isolateCase({ ...study.at, id: listed.cases[0].id })).toMatchObject({
      notRun: expect.stringContaining('its scorer'),
      confidence: { verdict: 'passes-review' },
    });
    study.set({ tasks: { other: 'protocols/naming.yaml' } });
    const after = await cases(study.at);
    expect(after.cases).toEqual(listed.cases.map((one) => ({ ...one, standing: 'unknown' })));
    expect(after.warnings[0].code).toBe('cases-not-updated');
  });
});

describe('keeping without being asked', () => {
  const reword = (study) => study.write('prompts/default.md', `Be brief.\n${study.read('prompts/default.md')}`);
  const looks = {
    evaluate: (study) => evaluate(study.at),
    review: async (study) => (await review({ ...study.at, port: 0 })).close(),
  };

  test.each(Object.keys(looks))('what %s showed outlives an edit made before any `cases`', async (command) => {
    const study = await namedStudy({ participants: 3, scorers: { stubborn } });
    await looks[command](study);
    const files = study.list('cases');
    await looks[command](study);
    expect(study.list('cases')).toEqual(files);
    reword(study);
    const found = await cases(study.at);
    expect(found.added).toBe(0);
    expect(found.cases.map(({ item, standing }) => `${item} ${standing}`)).toEqual(Array(3).fill('1 historic'));
  });

  test('part of the grid adds its own cases, and leaves the attributions that the whole gave', async () => {
    const study = await namedStudy({ participants: 2, scorers: { stubborn, right } });
    await evaluate({ ...study.at, participant: ['Pt01'] });
    const files = study.list('cases');
    expect(files).toHaveLength(1);
    await evaluate({ ...study.at, participant: ['Pt01'], scorer: ['stubborn'] });
    expect(study.list('cases')).toEqual(files);
  });

  test('a damaged log costs neither the report nor the cases of the others', async () => {
    const study = await namedStudy({ participants: 2, scorers: { stubborn } });
    await evaluate({ ...study.at, participant: ['Pt01'] });
    study.write(study.list('cases')[0], '{}');
    const { warnings, tasks } = await evaluate(study.at);
    expect(warnings).toMatchObject([{ code: 'cases-not-kept', cure: expect.stringContaining('verify') }]);
    expect(tasks[0].cells[0].wrongDecisions).toBe(2);
    expect(study.list('cases')).toHaveLength(2);
    expect((await verify(study.at)).ok).toBe(false);
  });

  test("a later declaration leaves a case its first tag, and shows today's beside it", async () => {
    const study = await namedStudy({ participants: 4, scorers: { stubborn }, files: DOMAIN.files });
    await evaluate(study.at);
    study.set(DOMAIN.study);
    const tags = async (tag) => (await cases({ ...study.at, tag })).cases.map((one) => [one.tag, one.tagToday]);
    expect(await tags('out-of-domain')).toEqual([['valid', 'out-of-domain']]);
    expect(await tags('valid')).toHaveLength(4);
    expect((await study.cli(['cases'])).stdout).toContain('valid, now adversarial');
  });
});

test('says so where the study declares no valid input', async () => {
  const { rates, cases: found } = await cases((await namedStudy({ participants: 1 })).at);
  expect(rates).toMatchObject({
    declared: false,
    threshold: { declared: false },
    cells: [{ wrong: 1, withoutConfidence: 1, confidentRate: null }],
  });
  expect(found[0].why[1]).toContain('declares no validInput');
});

test('says whether valid input was declared before scoring began, and a change of it costs no call', async () => {
  const study = await namedStudy({ participants: 4, scorers: { stubborn }, ...DOMAIN });
  const timing = async () => (await cases(study.at)).rates.timing;
  expect(await timing()).toBe('before-scoring');
  study.set({ validInput: { ...DOMAIN.study.validInput, adversarial: { participant: ['Pt01'] } } });
  expect(await score(study.at)).toMatchObject({ done: 0, alreadyDone: 4 });
  await replayCases({ ...study.at, scorer: 'stubborn' });
  await evaluate(study.at);
  expect(study.read('reports/report.html')).toContain('after scoring began');
  study.set(DOMAIN.study);
  expect(await timing()).toBe('before-scoring');
  study.set({ validInput: { description: 'Any room.' }, repeats: 2 });
  await score(study.at);
  expect(await timing()).toBe('after-scoring');
});

test("shows the label probabilities of the case's own item, though the reply is out of order", async () => {
  const backwards = (asked) => {
    const content = JSON.stringify({ items: JSON.parse(stubborn(asked)).items.reverse() });
    const tokens = content
      .split(/(?<="decision":")/)
      .map((token, place) => ({ token, logprob: Math.log(place / 20 || 1) }));
    return completion(content, { choice: { logprobs: { content: tokens } } });
  };
  const [found] = (
    await cases((await namedStudy({ participants: 1, scorers: { backwards }, settings: { logprobs: true } })).at)
  ).cases;
  expect(found.labelProbabilities[found.decision]).toBeCloseTo(0.5);
});

describe('isolate', () => {
  test('finds a stable, confident, systematic error with fresh calls, and moves no figure', async () => {
    const study = await namedStudy({ participants: 2, scorers: { stubborn } });
    await evaluate(study.at);
    const [figures, grid] = [study.read('reports/figures.csv'), study.server.requests.splice(0)];
    const result = await isolateCase({ ...study.at, word: ['session=visit'] });
    expect(result).toMatchObject({
      repeat: { verdict: 'stable' },
      input: { viewInMessages: true },
      confidence: { verdict: 'passes-review' },
      probes: { verdict: 'systematic' },
    });
    const identical = () => study.server.requests.filter(({ raw }) => grid.some((first) => first.raw === raw));
    expect(identical()).toHaveLength(3);
    const probes = study.records('call').filter(({ identity }) => identity.purpose === 'probe');
    expect(probes).toHaveLength(study.server.requests.length);
    for (const { derived } of probes) expect(derived.from).toBe(result.case.call);

    const sent = study.server.requests.length;
    await isolateCase({ ...study.at, id: result.case.id.slice(0, 6), repeats: 2 });
    expect([identical().length, study.server.requests.length]).toEqual([5, sent + 2]);
    await evaluate(study.at);
    expect(study.read('reports/figures.csv')).toBe(figures);
    expect((await verify(study.at)).ok).toBe(true);

    await withdraw({ ...study.at, participant: 'Pt01', yes: true });
    expect((await cases(study.at)).cases.map(({ recording }) => recording.participant)).toEqual(['Pt02']);
    for (const file of [...study.list('cases'), ...study.list('metadata')])
      expect(study.read(file)).not.toMatch(/Pt01|"probe"/);
  });

  test('finds a flipping, isolated error', async () => {
    const once = (asked) => (asked.request.number <= 2 ? stubborn({ ...asked, row: 1 }) : right(asked));
    const result = await isolateCase((await namedStudy({ participants: 1, scorers: { once } })).at);
    expect(result).toMatchObject({
      repeat: { verdict: 'flipping' },
      confidence: { verdict: 'goes-to-review' },
      probes: { verdict: 'isolated', stillWrong: 0 },
    });
  });

  test('does not call an error isolated because its probes broke the contract', async () => {
    const study = await namedStudy({ participants: 1, scorers: { stubborn } });
    study.scorers.stubborn = () => 'Sorry.';
    expect((await isolateCase(study.at)).probes).toMatchObject({ verdict: 'undetermined', answered: 0 });
  });

  test('does not call an error isolated because its probes were uncertain', async () => {
    const study = await namedStudy({ participants: 1, scorers: { stubborn } });
    study.scorers.stubborn = ({ heard }) => replyOf(heard.with(0, null));
    expect((await isolateCase(study.at)).probes).toMatchObject({ verdict: 'undetermined', stillWrong: 0 });
  });

  test('does not take a new model version for flipping', async () => {
    const study = await namedStudy({ participants: 1, scorers: { stubborn } });
    study.scorers.stubborn = (asked) => completion(right(asked), { model: 'june' });
    await isolateCase(study.at);
    const result = await isolateCase({ ...study.at, acceptModelVersion: true });
    expect(result.repeat.trials[0].result).toBe('fixed');
    expect(result).toMatchObject({
      otherVersions: ['june'],
      repeat: { verdict: 'undetermined' },
      probes: { verdict: 'undetermined' },
    });
  });

  test('still shows the view that entered the model after an edit of the prompt', async () => {
    const study = await namedStudy({ participants: 1, scorers: { stubborn } });
    const [{ id }] = (await cases(study.at)).cases;
    study.write('prompts/default.md', `Be brief.\n${study.read('prompts/default.md')}`);
    expect(await isolateCase({ ...study.at, id })).toMatchObject({
      notRun: expect.stringContaining('its prompt'),
      input: { viewInMessages: true, view: expect.stringContaining('Session 0') },
    });
  });

  test('draws no verdict from calls that fail, and refuses an edit that cannot be made before any call', async () => {
    const study = await namedStudy({ participants: 1, scorers: { stubborn }, settings: { retries: 0 } });
    for (const word of ['zebra=horse', 'kettle'])
      await expect(isolateCase({ ...study.at, word: [word] })).rejects.toMatchObject({ exitCode: 2 });
    expect(study.server.requests).toHaveLength(1);
    study.scorers.stubborn = () => ({ status: 500 });
    const { status, json } = await study.cli(['cases', 'isolate', '--json']);
    expect([status, json.repeat.verdict, json.probes.verdict]).toEqual([3, 'undetermined', 'undetermined']);
  });

  test('sends the same probes and replays whatever the reference is, and nothing of the cohort', async () => {
    const sentWith = async (reference) => {
      const labels = {
        ...NAMING.labels,
        cued: { points: 2, meaning: 'A third score.' },
        other: { points: 3, meaning: 'A fourth.' },
      };
      const files = {
        'protocols/naming.yaml': { ...NAMING, labels, items: PICTURES.map((target) => ({ target })) },
        'naming.csv': sheetOf([truthOf(1)[0].with(1, reference)]),
        'cohort.csv': 'participant,task,audio,site\nPt01,naming,,SECRET\n',
      };
      const study = await namedStudy({ participants: 1, scorers: { right }, files });
      await isolateCase(study.at);
      await replayCases({ ...study.at, scorer: 'right' });
      return study.server.requests.map(({ raw }) => raw).sort();
    };
    const sent = await sentWith(2);
    expect(sent.length).toBeGreaterThan(8);
    expect(await sentWith(3)).toEqual(sent);
    expect(sent.join()).not.toMatch(/SECRET|Pt01|verbatim/);
  });
});

test("an item that has moved in the protocol is replayed against its kept reference, and not another's column", async () => {
  const study = await namedStudy({ participants: 1, scorers: { stubborn } });
  const [kept] = (await cases(study.at)).cases;
  const other = study.truth[0].indexOf(kept.points);
  const items = PICTURES.with(0, PICTURES[other])
    .with(other, PICTURES[0])
    .map((target) => ({ target }));
  study.write('protocols/naming.yaml', { ...NAMING, items });
  study.scorers.stubborn = () => replyOf(PICTURES.map(() => kept.points));
  expect(await replayCases({ ...study.at, scorer: 'stubborn' })).toMatchObject({
    ok: false,
    cases: [{ result: 'still-wrong', reference: kept.reference }],
  });
});

describe('replay', () => {
  let study;
  beforeAll(async () => {
    study = await namedStudy({ participants: 4, scorers: { stubborn } });
    await cases(study.at);
    const answers = [right, stubborn, ({ heard }) => replyOf(heard.with(0, null)), () => 'Sorry.'];
    study.scorers.next = (asked) => answers[asked.row](asked);
    study.write('prompts/brief.md', `Be brief.\n${study.read('prompts/default.md')}`);
    study.set({
      scorers: study.declare(['next']),
      conditions: { text: { view: 'text' }, brief: { view: 'text', prompt: 'prompts/brief.md' } },
    });
  });

  test('reports fixed, still wrong and changed, and exits 4 until all are fixed', async () => {
    const { status, stdout } = await study.cli(['cases', 'replay', '--scorer', 'next']);
    expect([status, stdout]).toEqual([
      4,
      expect.stringContaining('4 cases on next: 1 fixed, 1 still wrong, 2 changed.'),
    ]);
    study.scorers.next = right;
    const again = await study.cli(['cases', 'replay', '--scorer', 'next', '--under', 'brief', '--json']);
    expect([again.status, again.json.counts.fixed]).toEqual([0, 4]);
    expect(study.server.requests.at(-1).json.messages[0].content).toMatch(/^Be brief/);
  });

  test('does not pass where there is no case to run', async () => {
    await expect(replayCases({ ...study.at, scorer: 'next', tag: 'adversarial' })).rejects.toMatchObject({
      code: 'no-cases',
    });
  });

  test('asks afresh each time, since what serves a name can change', async () => {
    study.scorers.next = careful;
    const before = study.server.requests.length;
    expect((await replayCases({ ...study.at, scorer: 'next' })).counts).toMatchObject({ fixed: 3, stillWrong: 1 });
    expect(study.server.requests.length - before).toBe(4);
  });

  test('sends nothing of an excluded recording or a corrected case, and does not pass on what it skipped', async () => {
    study.write(
      'cohort.csv',
      'participant,task,audio,exclude\nPt01,naming,,no consent\nPt02,naming,,\nPt03,naming,,\nPt04,naming,,\n',
    );
    study.write('naming.csv', sheetOf(study.truth.with(1, flip(study.truth[1], 0))));
    const before = study.server.requests.length;
    const result = await replayCases({ ...study.at, scorer: 'next' });
    expect([result.ok, ...result.cases.map((one) => one.result)]).toEqual([
      false,
      'skipped',
      'resolved',
      'fixed',
      'fixed',
    ]);
    expect(study.server.requests.length - before).toBe(2);
    await expect(replayCases({ ...study.at, scorer: 'nxet' })).rejects.toMatchObject({ exitCode: 2 });
  });
});
