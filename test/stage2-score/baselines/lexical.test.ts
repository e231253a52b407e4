import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { briefOf } from '../../../src/protocol/brief.js';
import { lexicalScorer } from '../../../src/stage2-score/scorers/lexical.js';
import { renderView } from '../../../src/views/render.js';
import { makeForm, readyProtocol } from '../../protocol/make.js';
import { ask, context } from './ask.js';

const scorer = lexicalScorer.define({ provider: 'lexical' });
const session = await scorer.open(context);
const ready = (name) => readyProtocol(name).forms[0];
const naming = (item, keys = {}) => makeForm({ items: [typeof item === 'string' ? { target: item } : item], ...keys });
const signsOf = async (form, transcript) => (await ask(session, form, transcript)).signs;
const timedWords = (text) => text.split(' ').map((word, start) => ({ text: word, start, end: start + 1 }));

describe('naming', () => {
  test.each([
    ['kettle', 'A KETTLE!', '+'],
    ['kettle', 'two kettles', '+'],
    ['pony', 'ponies', '+'],
    ['rat', 'the rates', '-'],
    ['kettle', 'a kettledrum', '-'],
    ['kettle', 'a tettle', '-'],
    ['lighthouse', 'a light house', '+'],
    ['lighthouse', 'a light. House?', '-'],
    ['egg timer', 'an egg-timer', '+'],
    [{ target: 'rabbit', accept: ['bunny'] }, 'a bunny', '+'],
    [{ target: 'horse', reject: ['sea horse'] }, 'a sea horse', '-'],
    [{ target: 'key', stimulus: 'Say key' }, 'Say key. No.', '-'],
    [{ target: 'key', stimulus: 'Say key' }, 'Say key. Key.', '+'],
    ['bird', 'Well (bird chirping) no', '-'],
    ['échelle', "C'est l'Échelle".normalize('NFD'), '+'],
    ['año', 'ano', '-'],
    ['café', 'two cafés', '+'],
    ['чайник', 'Это Чайник.', '+'],
    ['سلم', 'هذا سلم', '+'],
    ['सीढ़ी', 'यह सीढ़ी है', '+'],
    ['梯子', '这是一个梯子吧', '+'],
    ['はしご', 'これはハシゴです', '+'],
    ['บันได', 'นี่คือบันไดครับ', '+'],
    ['kettle', '', '?'],
    ['kettle', ' [BLANK_AUDIO] ...', '?'],
  ])('%j in %j is %s', async (item, transcript, sign) => {
    expect(await signsOf(naming(item), transcript)).toBe(sign);
  });

  test('a protocol can set the endings that count, or none', async () => {
    expect(await signsOf(naming('Leiter', { baseline: { endings: ['n'] } }), 'zwei Leitern')).toBe('+');
    expect(await signsOf(naming('kettle', { baseline: { endings: [] } }), 'kettles')).toBe('-');
  });

  test.each([
    ['león', 'dos leones', '+'],
    ['joven', 'los jóvenes', '+'],
    ['inglés', 'ingleses'.normalize('NFD'), '+'],
    ['león', 'leon', '-'],
    ['año', 'anos', '-'],
  ])('an ending may move the accent of %j, and nothing else may: %j is %s', async (target, transcript, sign) => {
    expect(await signsOf(naming(target, { baseline: { endings: ['s', 'es'] } }), transcript)).toBe(sign);
  });

  test('answers that run together with no spaces are each found', async () => {
    const form = makeForm({ items: [{ target: '牛' }, { target: '马' }, { target: '羊' }] });
    expect(await signsOf(form, '牛马，羊毛')).toBe('++-');
  });

  test('a phrase is found across the passages of a words view', async () => {
    expect((await ask(session, naming('lighthouse'), timedWords('a light house'))).said).toEqual([
      'light house:correct',
    ]);
  });

  test('no speaker is taken for the examiner', async () => {
    for (const speaker of ['INV', 'PAR', 0])
      expect(await signsOf(naming('kettle'), [{ text: 'It is a kettle.', speaker }])).toBe('+');
  });

  test('two items with one target are uncertain, and so is a gist unit', async () => {
    const items = [{ target: 'cup' }, { target: 'Cup' }, { target: 'hat' }, { target: 'She left', group: 'idea' }];
    expect(await signsOf(makeForm({ items, baseline: { gist: ['idea'] } }), 'a cup, a hat')).toBe('??+?');
  });

  test("the reply is in the protocol's own labels, with its facets left open", async () => {
    const form = makeForm({
      labels: { richtig: { points: 1 }, falsch: { points: 0 } },
      facets: { fehler: { values: ['laut'] } },
    });
    expect((await ask(session, form, 'kettle')).said).toEqual(['kettle:richtig', 'null:falsch']);
  });
});

describe('span', () => {
  const span = (keys = {}) =>
    makeForm({ items: ['4 9 2', '7 0 6', '5 1 8 3'].map((target) => ({ stimulus: target, target })), ...keys });

  test.each([
    ['Four, nine, two. Four, um, nine, two. Seven zero six. Seven oh six. 5-1-8-3. 5183.', '+++'],
    ['four nine two four nine two seven zero six seven zero six five one eight three five one eight three', '+++'],
    ['492492706706 51:83 fifty-one eighty-three', '+++'],
    ['492. Four hundred and ninety-two. 706. ٧٠٦. 五一八三。５１８３', '+++'],
    ['4 9 2. 4 2 9. 7 0 6. 7 0 6 1. 5 1 8 3. 9, 5, 1, 8, 3.', '---'],
    ['4 9 2. 4 2, no, 4 9 2. 7 0 6. 7 6.', '+-?'],
    ['4 9 2. Good. 7 0 6. 7 0 6. Thank you.', '?+?'],
    ['4 9 2. 4 9 2. 7 8 6. 7 6 8. 5 1 8 3. 5 1 8 3.', '+?+'],
    ['4 9 2. 7 8 6. 7 8 6. 5 1 8 3. 5 1 8 3.', '??+'],
    ['4 9 2 4 9 2 7 8 6 5 1 8 3 5 1 8', '??-'],
  ])('%j is %s', async (transcript, signs) => {
    expect(await signsOf(span(), transcript)).toBe(signs);
  });

  test('an item that was never read does not take the place of those after it', async () => {
    const form = makeForm({ items: ['1 8', '4 9 2', '5 1 8 3'].map((target) => ({ stimulus: target, target })) });
    expect(await signsOf(form, '4 9 2. 4 9 2. 5 1 8 3. 5 1 8 3.')).toBe('?++');
  });

  test('a quotation shows where it leaves out words between the digits', async () => {
    const form = makeForm({ items: [{ stimulus: '4 9 2', target: '4 9 2' }] });
    const { said } = await ask(session, form, timedWords('four nine two four nein two'));
    expect(said).toEqual(['four ... two:incorrect']);
  });

  test('an answer backward that shares a digit with its stimulus is uncertain, unless the voice changes there', async () => {
    const form = makeForm({ items: [{ stimulus: '6 2 9', target: '9 2 6' }] });
    expect(await signsOf(form, '6, 2, 9, 2, 6.')).toBe('?');
    expect(await signsOf(form, '6, 2, 9. 9, 2, 6.')).toBe('+');
    expect(await signsOf(form, '6, 2, 9, 6, 2.')).toBe('-');
    const twoVoices = [
      { text: '6, 2, 9.', speaker: 0 },
      { text: '2, 6.', speaker: 1 },
    ];
    expect(await signsOf(form, twoVoices)).toBe('-');
  });

  test('with no stimulus, one occurrence is the answer', async () => {
    expect(
      await signsOf(makeForm({ items: [{ target: '4-9-2' }, { target: 736 }] }), 'four nine two\nseven six three'),
    ).toBe('+-');
  });

  test('a protocol can name the digits of its language', async () => {
    const digits = ['cero', 'uno|un', 'dos', 'tres', 'cuatro', 'cinco', 'seis', 'siete', 'ocho', 'nueve'];
    expect(await signsOf(span({ baseline: { digits } }), '4 9 2. Cuatro, nueve, dos. 706. Siete, seis.')).toBe('+-?');
  });
});

test('a sentence must come again after its reading, word for word', async () => {
  const form = makeForm({
    items: ['The soup is hot.', 'He walked home.', '今日は雨です。'].map((target) => ({ stimulus: target, target })),
  });
  expect(
    await signsOf(
      form,
      'The soup is hot. The, uh, soup is hot. He walked home. He walks home. 今日は雨です。今日は 雨 です',
    ),
  ).toBe('+-+');
});

describe('lists', () => {
  const fluency = ready('category-fluency');

  test.each([
    [
      'Name some animals. Go.\nDog, um, dogs, table, hippo and a hippopotamus.',
      'Dog:correct dogs:repetition table:intrusion hippo:correct hippopotamus:repetition',
    ],
    [
      'polar bear polarbear spider monkey cat fish',
      'polar bear:correct polarbear:repetition spider monkey:correct cat:correct fish:correct',
    ],
    ['spider, monkey\npanda\nbear', 'spider:correct monkey:correct panda:correct bear:correct'],
    [timedWords('I saw a guinea pig'), 'guinea pig:correct'],
  ])('%j is listed', async (transcript, said) => {
    expect((await ask(session, fluency, transcript)).said.join(' ')).toBe(said);
  });

  test('words with no answer among them are nothing said, and no words cannot be told', async () => {
    expect((await ask(session, fluency, "I can't think of any.")).reply).toMatchObject({
      outcome: 'nothing',
      entries: [],
    });
    expect((await ask(session, fluency, '')).reply).toMatchObject({ outcome: 'uncertain', entries: [] });
  });

  test('a recall entry names its target, and what has no label is left out', async () => {
    const form = makeForm({ shape: 'list', labels: { recalled: { points: 1 } } });
    const { reply } = await ask(session, form, 'ladder, hat, ladder, kettles');
    expect(reply.entries.map(({ target, decision }) => [target, decision])).toEqual([
      [2, 'recalled'],
      [1, 'recalled'],
    ]);
  });

  test('a list with no spaces is split into its words', async () => {
    const form = makeForm({ shape: 'list', items: undefined, baseline: { words: ['老虎', '熊猫', '猫', '大象'] } });
    expect((await ask(session, form, '老虎熊猫还有大象')).said).toEqual([
      '老虎:correct',
      '熊猫:correct',
      '大象:correct',
    ]);
  });
});

describe('pauses', () => {
  const form = ready('category-fluency');
  const timed = (rows) => rows.map(([start, end, text]) => ({ start, end, text }));
  const wordsView = (rows, omit = [], view = 'words') => {
    const words = rows.map(([start, end, word]) => ({ start, end, word }));
    const reply = { results: { channels: [{ alternatives: [{ words }] }] } };
    return renderView('deepgram', Buffer.from(JSON.stringify(reply)), { view, omit });
  };
  const apart = ['otter', 'spider', 'monkey', 'teapot', 'heron'].map((word, n) => [9 * n, 9 * n + 1, word]);
  const slowly = ['I', 'saw', 'a', 'spider', 'monkey'].map((word, n) => [n, n + 0.4, word]);
  const FIVE = 'otter:correct spider:correct monkey:correct teapot:intrusion heron:correct';
  const [ONE, TWO] = ['spider monkey:correct', 'spider:correct monkey:correct'];
  const twoCues = (first, start) =>
    timed([
      [0, 2, first],
      [start, start + 1, 'monkey'],
    ]);

  test.each([
    ['one word a cue', timed(apart), FIVE],
    [
      'one word a segment, each stretched over the silence',
      timed(apart.map(([at, , word]) => [at, at + 9, word])),
      FIVE,
    ],
    ['words long apart', wordsView(apart), FIVE],
    ['words said slowly', wordsView(slowly), ONE],
    ['words with no times', wordsView(slowly, ['times']), ONE],
    ['words in a native view', wordsView(slowly, [], 'native'), ONE],
    ['a name that the next cue goes on with', twoCues('a spider', 2), ONE],
    ['a pause between two cues', twoCues('a spider', 2.6), TWO],
    ['a comma at the end of a cue', twoCues('a spider,', 2), TWO],
    ['a line that wraps in a cue', timed([[0, 2, 'a spider\nmonkey']]), 'spider\nmonkey:correct'],
  ])('%s', async (_, transcript, said) => {
    expect((await ask(session, form, transcript)).said.join(' ')).toBe(said);
  });

  test('algorithm 1 keeps its reply', async () => {
    const first = await lexicalScorer.define({ provider: 'lexical', algorithm: 1 }).open(context);
    expect((await ask(first, form, timed(apart))).said).toEqual(['otter:correct', ONE, 'heron:correct']);
  });
});

describe('lists with no spaces', () => {
  const formOf = (words) => makeForm({ shape: 'list', items: undefined, baseline: { words } });
  const heard = async (form, transcript) =>
    (await ask(session, form, transcript)).reply.entries.map((one) => one.heard);

  test.each([
    '狗 猫 牛 马 羊 猪 鸡 鸭 老虎 长颈鹿 兔子 狮子',
    'いぬ ねこ うま うし さる きじ ライオン キリン 象',
    'หมา แมว ม้า ช้าง เสือ ลิง น้ำ',
  ])('each of %s is found, in any order', async (list) => {
    const words = list.split(' ');
    const form = formOf(words);
    const isFound = async (said) => void expect(await heard(form, said.join(''))).toEqual(said);
    await fc.assert(fc.asyncProperty(fc.shuffledSubarray(words), isFound), { seed: 5, numRuns: 100 });
  });

  test('a listed word is not found inside a longer word, listed or not', async () => {
    expect(await heard(formOf(['熊', '猫', '熊猫', '牛', '马']), '我马上说熊猫和牛奶')).toEqual(['熊猫']);
  });

  test('"and" hides no listed word', async () => {
    expect(await heard(formOf(['牛', '马']), '马和牛')).toEqual(['马', '牛']);
  });

  test('characters that a recogniser timed one by one make one name', async () => {
    expect(await heard(formOf(['熊', '猫', '熊猫']), timedWords('熊 猫'))).toEqual(['熊 猫']);
  });
});

const graded = (keys = {}) =>
  makeForm({ labels: { whole: { points: 2 }, part: { points: 1 }, none: { points: 0 } }, ...keys });

test('it judges graded items only where the protocol asks for matching, and cued naming always', () => {
  for (const form of [graded({ baseline: { match: 'words' } }), ready('naming-cued')])
    expect(scorer.cannotJudge(briefOf(form), form.labels)).toBeUndefined();
});

test.each([
  [graded(), /partial credit/],
  [graded({ shape: 'list' }), /partial credit/],
  [ready('serial-sevens'), /cannot be found by matching/],
  [ready('letter-fluency'), /needs a word list/],
  [makeForm({ context: ['date'] }), /session facts/],
  [makeForm({ items: [{ target: 'yes' }, { target: 'yes' }] }), /share their targets/],
  [naming({ target: 'She left', group: 'idea' }, { baseline: { gist: ['idea'] } }), /gist/],
])('it says why it cannot judge a test (%#)', (form, reason) => {
  expect(scorer.cannotJudge(briefOf(form), form.labels)).toMatch(reason);
});

test('its identity changes with its word list and its labels, and not with points', () => {
  const identity = (keys) =>
    scorer.identity(briefOf(makeForm({ shape: 'list', items: undefined, baseline: { words: ['cat'] }, ...keys })));
  expect(identity({ labels: { correct: { points: 3 }, incorrect: { points: 1 } } })).toEqual(identity({}));
  expect(identity({ baseline: { words: ['cat', 'dog'] } })).not.toEqual(identity({}));
  expect(identity({ baseline: { words: ['cat'], miss: 'incorrect' } })).not.toEqual(identity({}));
});

test('any transcript gets a valid reply that quotes only the transcript', async () => {
  const forms = ['naming', 'category-fluency', 'digit-span-backward', 'sentence-repetition', 'word-list-recall'].map(
    ready,
  );
  const piece = fc.oneof(
    fc.constantFrom('kettle', 'dog', 'lemon', '8 3', 'three', ' ', ', ', '\n', '(', ')', '梯子', "l'"),
    fc.string({ unit: 'grapheme', maxLength: 3 }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...forms),
      fc.array(piece, { maxLength: 20 }),
      async (form, pieces) => void (await ask(session, form, pieces.join(''))),
    ),
    { seed: 3, numRuns: 200 },
  );
});
