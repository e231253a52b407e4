import { rmSync } from 'node:fs';
import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { review } from '../../src/workflows/review.js';
import { withdraw } from '../../src/workflows/withdraw.js';
import { chatServer, decisions } from '../support/chat-server.js';
import { taggedWav } from '../support/recognisers.js';
import { captions, nameOf, openReview, recordedAudio, RIGHT, scoredStudy, template } from './reviewed-study.js';

const MISHEARD = { misheard: { P1: ['A cattle.', 'A ladder.', 'A violin.'] } };

describe('the queue', () => {
  test('has one row for each participant and item, unanimous and other disagreements first, and each filter narrows it', async () => {
    const chat = await chatServer(({ raw }) =>
      raw.includes('A cattle')
        ? decisions(['incorrect', 'uncertain', 'correct'], { confidence: 0.9 })
        : raw.includes('Quiet')
          ? 'prose'
          : decisions(),
    );
    const misheard = { ...MISHEARD.misheard, P3: [...RIGHT, 'Quiet.'] };
    const scorers = { wordmatch: { provider: 'lexical' }, chat: chat.scorer() };
    const study = await scoredStudy(['P1,1,1,1', 'P2,1,1,0', 'P3,1,1,1'], { misheard, study: { scorers } });
    const me = (await openReview(study)).as('A');
    expect(await me.names()).toEqual(['P2/3', 'P1/1', 'P1/2', 'P3/1', 'P3/2', 'P3/3']);
    await me.rule(await me.idOf('P2/3'), 'correct');
    for (const [filter, names] of [
      [{ direction: 'harsh' }, ['P1/1']],
      [{ direction: 'lenient' }, ['P2/3']],
      [{ direction: 'uncertain' }, ['P1/2']],
      [{ direction: 'invalid', item: '2' }, ['P3/2']],
      [{ participant: 'P1', task: 'naming' }, ['P1/1', 'P1/2']],
      [{ task: 'fluency' }, []],
      [{ cell: 'typist|chat|text' }, ['P2/3']],
      [{ suggestion: 'recogniser' }, ['P1/1']],
      [{ confidence: 'high' }, ['P1/1', 'P1/2']],
      [{ confidence: 'high', cell: 'eagleear|wordmatch|text' }, []],
      [{ state: 'done' }, ['P2/3']],
    ]) {
      expect(await me.names(filter), JSON.stringify(filter)).toEqual(names);
    }
    expect((await me.queue()).resume).toBe(await me.idOf('P1/1'));
    expect((await me.exchange(await me.idOf('P3/1'), 1)).reply).toContain('prose');
  });

  test('shows two reviewers who differ as differing, even from two servers', async () => {
    const study = await scoredStudy(['P1,0,0,1']);
    const [a, b] = [(await openReview(study)).as('A'), (await openReview(study)).as('B')];
    const id = await a.idOf('P1/1');
    await a.rule(id, 'correct');
    expect((await b.rule(id, 'incorrect')).rulings).toMatchObject({
      differ: true,
      others: [{ reviewer: 'A', score: 'correct' }],
    });
    expect(await b.names({ state: 'differing' })).toEqual(['P1/1']);
  });
});

describe('rulings', () => {
  test('only add files under rulings/, with who and when, and an undo is one more', async () => {
    const study = await scoredStudy(['P1,0,1,1']);
    const snapshot = () => Object.fromEntries(study.list().map((file) => [file, study.read(file)]));
    const me = (await openReview(study)).as('Dr Ångström');
    const id = await me.idOf('P1/1');
    const start = snapshot();
    await me.rule(id, 'correct', { note: 'Clear.' });
    const ruled = snapshot();
    expect((await me.undo()).rulings.own).toBeUndefined();
    expect(ruled).toMatchObject(start);
    expect(snapshot()).toMatchObject(ruled);
    const added = study.list().filter((file) => !(file in start));
    expect(added).toEqual([expect.stringMatching(/^rulings\//), expect.stringMatching(/^rulings\//)]);
    const records = added.map((file) => JSON.parse(study.read(file)));
    expect(records).toContainEqual(
      expect.objectContaining({ reviewer: 'Dr Ångström', at: expect.any(String), note: 'Clear.' }),
    );
    await expect(me.undo()).rejects.toThrow('nothing to undo');
  });

  test('must fit the item', async () => {
    const me = (await openReview(await scoredStudy(['P1,0,1,1']))).as('A');
    const id = await me.idOf('P1/1');
    await expect(me.rule(id, 'splendid')).rejects.toThrow('400 The protocol has no such label');
    await expect(me.rule(id, 1)).rejects.toThrow('400');
    await expect(me.rule(id, 'correct', { causes: [{ asr: 'nobody', cause: 'misheard' }] })).rejects.toThrow('400');
    await expect(me.rule(id, 'correct', { note: 'x'.repeat(2001) })).rejects.toThrow('verdict.note');
    await expect(me.rule(`${id}9`, 'correct')).rejects.toThrow('404');
  });

  test('a list is reviewed by its total, with what was counted and when', async () => {
    const heard = captions('Dog, cat.', 'Dog.');
    const study = await scoredStudy(['P1'], {
      files: {
        'protocols/naming.yaml': template('category-fluency.yaml'),
        'protocols/animals.txt': 'dog\ncat\n',
        'eagle/P1.vtt': heard,
        'typed/P1.vtt': heard,
        'naming.csv': 'ID,Total\nP1,3\n',
        'references.yaml': { sources: [{ file: 'naming.csv', task: 'naming', participant: 'ID', totals: 'Total' }] },
      },
    });
    const me = (await openReview(study)).as('A');
    const id = await me.idOf('P1/total');
    const { answers } = (await me.item(id)).item;
    expect(answers.reference.points).toBe(3);
    expect(answers.decisions[0]).toMatchObject({ total: '2', direction: 'harsh' });
    expect(answers.decisions[0].entries.map(({ counts }) => counts)).toEqual([true, true, false]);
    await expect(me.rule(id, 'correct')).rejects.toThrow('must be a number');
    expect((await me.rule(id, 2)).rulings.own.score).toBe(2);
  });

  test('a participant who withdraws during a review leaves it, and nothing more is kept of them', async () => {
    const study = await scoredStudy(['P1,0,1,1', 'P2,0,1,1']);
    const app = await openReview(study);
    const me = app.as('A');
    const id = await me.idOf('P1/1');
    await me.rule(id, 'correct');
    await withdraw({ study: study.dir, participant: 'P1', yes: true });
    await expect(me.rule(id, 'incorrect')).rejects.toThrow('410');
    expect((await app.get(`sound/${id.split('-')[0]}`)).status).toBe(410);
    expect(await me.names()).toEqual(['P2/1']);
    expect(study.list('rulings').map(study.read).join()).not.toContain('"P1"');
  });
});

describe('a blind review', () => {
  const everything = async (app, reviewer) => {
    const me = app.as(reviewer);
    const queue = await me.queue();
    const filters = [
      { direction: 'harsh' },
      { suggestion: 'recogniser' },
      { cell: 'eagleear|wordmatch|text' },
      { confidence: 'high' },
      { state: 'differing' },
      { state: 'done' },
    ];
    return JSON.stringify([
      { ...(await app.post('overview')), reviewers: [] },
      queue,
      await Promise.all(filters.map((filter) => me.queue(filter))),
      await Promise.all(queue.rows.map(({ id }) => me.item(id))),
      await Promise.all(queue.rows.map(({ id }) => me.exchange(id).catch((error) => error.message))),
      await me.participant('P1'),
    ]);
  };

  test('sends the same bytes whatever the reference, the decisions and the other reviewers say', async () => {
    const harsh = await chatServer(() =>
      decisions(['incorrect', 'uncertain', 'correct'], { confidence: 0.9, reason: 'SECRET', heard: 'A ladder' }),
    );
    const kind = await chatServer();
    const one = await scoredStudy(['P1,1,1,1', 'P2,1,1,1'], { study: { scorers: { one: kind.scorer() } } });
    const other = await scoredStudy(['P1,0,1,0', 'P2,1,0,1'], { study: { scorers: { wordmatch: harsh.scorer() } } });
    const [first, second] = [await openReview(one, { blind: true }), await openReview(other, { blind: true })];
    const id = await second.as('B').idOf('P1/1');
    await second.as('B').rule(id, 'correct');
    await second.as('C').rule(id, 'incorrect');
    const sent = await everything(second, 'A');
    expect(sent).toBe(await everything(first, 'A'));
    expect(sent).toContain('A kettle.');
    expect(sent).not.toMatch(/eagleear|typist|wordmatch|SECRET|PAR|stratum|naming\.csv/);
  });

  test('shows an item once it is scored, and the replies once its whole recording is', async () => {
    const app = await openReview(await scoredStudy(['P1,1,1,1'], MISHEARD), { blind: true });
    const me = app.as('A');
    const [first, second, third] = await Promise.all(['P1/1', 'P1/2', 'P1/3'].map(me.idOf));
    await expect(app.post('item', { reviewer: 'A', filter: {}, id: first, blind: false })).rejects.toThrow('400');
    expect((await me.item(first)).item.place.by).toBe('turn');
    const { item, rulings } = await me.rule(first, 'correct');
    expect(item.answers.decisions.map(({ label }) => label)).toEqual(['incorrect', 'correct']);
    expect(rulings.own.blind).toBe(true);
    const [review] = (await me.participant('P1')).sheets;
    expect([review.answers, ...review.items.map(({ answers }) => answers?.reference.points)]).toEqual([
      undefined,
      1,
      undefined,
      undefined,
    ]);
    await expect(me.exchange(first)).rejects.toThrow('403');
    for (const id of [second, third]) await me.rule(id, 'correct');
    expect((await me.exchange(first)).messages[0].content).toContain('A cattle.');
  });

  test('draws the same agreements for the same seed, and serves no item outside its sample', async () => {
    const study = await scoredStudy(['P1,0,1,1', 'P2,1,1,1', 'P3,1,1,1', 'P4,1,1,1', 'P5,1,1,1']);
    const draw = async (options) => (await openReview(study, { blind: true, agreements: 2, ...options })).as('A');
    const me = await draw({});
    const names = await me.names();
    expect(names).toHaveLength(3);
    expect(names).toContain('P1/1');
    expect(await (await draw({})).names()).toEqual(names);
    expect(await (await draw({ seed: 2 })).names()).not.toEqual(names);
    const { rows } = await (await draw({ agreements: 99 })).queue();
    for (const row of rows.filter((it) => !names.includes(nameOf(it))))
      await expect(me.item(row.id)).rejects.toThrow('404');
    await expect(review({ study: study.dir, seed: 2 })).rejects.toThrow('Add --blind');
  });
});

describe('the server', () => {
  test('listens on loopback, and answers only its own link, host and origin', async () => {
    const app = await openReview(await scoredStudy(['P1,0,1,1']));
    const status = (url, headers, method = 'POST') =>
      new Promise((resolve) =>
        request(url, { method, headers }, (response) => resolve(response.resume().statusCode)).end(),
      );
    const overview = `${app.origin}/api/overview`;
    expect(app.origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(await status(overview, { ...app.headers, origin: app.origin })).toBe(200);
    expect(await status(overview, {})).toBe(401);
    expect(await status(overview, { authorization: 'Bearer wrong' })).toBe(401);
    expect(await status(overview, { ...app.headers, host: 'elsewhere.example' })).toBe(403);
    expect(await status(overview, { ...app.headers, origin: 'http://elsewhere.example' })).toBe(403);
    expect(await status(overview, { ...app.headers, origin: 'null' })).toBe(403);
    expect(await status(`${app.origin}/`, {}, 'GET')).toBe(401);
    expect((await fetch(app.url)).headers.get('content-security-policy')).toContain("default-src 'none'");
    for (const key of ['cohort.csv', '..%2Fcohort.csv', '__proto__'])
      expect((await app.get(`sound/${key}`)).status).toBe(404);
    await expect(app.post('queue', { reviewer: ' ', filter: {}, offset: 0 })).rejects.toThrow('reviewer');
  });

  test('says so where the port that was asked for is taken', async () => {
    const study = await scoredStudy(['P1,0,1,1']);
    const port = Number(new URL((await openReview(study)).url).port);
    await expect(review({ study: study.dir, port })).rejects.toMatchObject({ code: 'port-unusable' });
  });

  test('says when audio has changed since it was frozen, or is gone, and the item can still be read', async () => {
    const { asr, files } = recordedAudio();
    const study = await scoredStudy(['P1,0,1,1'], { study: { asr }, files });
    const clip = async () => {
      const app = await openReview(study);
      const { sheet: review } = await app.as('A').item(await app.as('A').idOf('P1/1'));
      expect(review.transcripts[0].passages[0].text).toContain('kettle');
      return (await app.get(`clip/${review.key}`)).json();
    };
    expect((await clip()).seconds).toBe(2);
    study.write('a.wav', taggedWav({ seconds: 3, hertz: 300 }));
    expect((await clip()).absent).toMatch(/changed since it was transcribed/);
    study.write('a.wav', taggedWav({ seconds: 4 }));
    expect((await clip()).absent).toMatch(/changed since it was transcribed/);
    rmSync(study.path('a.wav'));
    expect((await clip()).absent).toMatch(/no longer where/);
  });
});
