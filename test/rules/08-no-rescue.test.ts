import { beforeAll, describe, expect, test } from 'vitest';
import { run } from '../../src/index.js';
import { chatServer, completion, decisions, transcriptOf } from '../support/chat-server.js';
import { itemsAsked, replyOn, studyInParts } from '../support/parts.js';
import { makeStudy } from '../support/study.js';

const GOOD = decisions();
const swap = (from, to) => GOOD.replace(from, to);
const withItems = (change) => JSON.stringify({ items: change(JSON.parse(GOOD).items) });
const toolCall = (text) => ({ id: 'a', type: 'function', function: { name: 'scores', arguments: text } });

const ALMOST_RIGHT = [
  ['a refusal', completion(null, { message: { refusal: 'I cannot help with that.' } }), 'refusal'],
  ['a filtered reply', completion(null, { finish: 'content_filter' }), 'refusal'],
  ['empty content', completion(''), 'empty-content'],
  ['null content', completion(null), 'empty-content'],
  ['the answer in the reasoning alone', completion('', { message: { reasoning_content: GOOD } }), 'empty-content'],
  ['a truncated reply', completion(GOOD.slice(0, -20), { finish: 'length' }), 'truncated'],
  ['whole JSON that hit the token limit', completion(GOOD, { finish: 'length' }), 'truncated'],
  ['a code fence', `\`\`\`json\n${GOOD}\n\`\`\``, 'code-fence'],
  ['prose before', `Here are the scores: ${GOOD}`, 'text-around-json'],
  ['prose after', `${GOOD}\nI hope this helps.`, 'text-around-json'],
  ['thinking before', `<think>Hm.</think>${GOOD}`, 'text-around-json'],
  ['two tool calls', completion(null, { message: { tool_calls: [toolCall(GOOD), toolCall(GOOD)] } }), 'not-json'],
  ['a trailing comma', swap(']}', ',]}'), 'not-json'],
  ['single quotes', GOOD.replaceAll('"', "'"), 'not-json'],
  ["Python's None", swap('null', 'None'), 'not-json'],
  ['a duplicate key', swap('"decision":"correct"', '"decision":"incorrect","decision":"correct"'), 'duplicate-key'],
  ['a missing item', withItems((items) => items.slice(0, 2)), 'missing-item'],
  ['a doubled item', withItems((items) => [...items, items[0]]), 'doubled-item'],
  ['an unknown item', withItems((items) => [...items, { ...items[0], item: 4 }]), 'unknown-item'],
  ['items from 0', withItems((items) => items.map((item) => ({ ...item, item: item.item - 1 }))), 'unknown-item'],
  ['an item number as text', swap('"item":1', '"item":"1"'), 'wrong-type'],
  ['a bare array', JSON.stringify(JSON.parse(GOOD).items), 'wrong-type'],
  ['JSON inside a string', JSON.stringify(GOOD), 'wrong-type'],
  ['points for a label', swap('"correct"', '1'), 'wrong-type'],
  ['a label in capitals', swap('"correct"', '"Correct"'), 'unknown-label'],
  ['a label with a space', swap('"correct"', '"correct "'), 'unknown-label'],
  ['a confidence in percent', swap('"confidence":null', '"confidence":95'), 'confidence-out-of-range'],
  ['a confidence as text', swap('"confidence":null', '"confidence":"0.9"'), 'wrong-type'],
  ['a key left out', swap('"reason":null,', ''), 'missing-key'],
  ['an extra key in an item', swap('"item":1', '"item":1,"points":1'), 'unknown-key'],
  ['a total', swap('{"items"', '{"total":3,"items"'), 'unknown-key'],
].map(([name, reply, reason], index) => ({
  name,
  reason,
  id: `P${index}`,
  body: JSON.stringify(typeof reply === 'string' ? completion(reply) : reply, null, 1),
}));

describe('rule 8: no rescue', () => {
  let study, server, second;
  beforeAll(async () => {
    const bodies = new Map([
      ...ALMOST_RIGHT.map(({ id, body }) => [id, body]),
      ['good', JSON.stringify(completion(GOOD))],
    ]);
    server = await chatServer((request) => ({ status: 200, body: bodies.get(transcriptOf(request)) }));
    study = makeStudy({
      study: { scorers: { a: server.scorer() } },
      transcripts: Object.fromEntries([...bodies.keys()].map((id) => [id, id])),
    });
    await run({ study: study.dir });
    second = await study.cli(['score', '--json']);
  });

  test.each(ALMOST_RIGHT)('$name is invalid ($reason), is asked once and is kept whole', ({ id, body, reason }) => {
    const rows = study.table('items').filter(({ participant }) => participant === id);
    expect(rows).toMatchObject(
      Array(3).fill({ status: 'invalid', decision: '', points: '', note: expect.stringContaining(reason) }),
    );
    expect(server.requests.filter((request) => transcriptOf(request) === id)).toHaveLength(1);
    expect(study.records('call').find(({ identity }) => identity.recording.participant === id).outcome.body).toBe(body);
  });

  test('the reply that they all nearly are is valid, and invalid replies leave nothing to run', () => {
    expect(
      study
        .table('items')
        .filter(({ status }) => status === 'decided')
        .map(({ participant }) => participant),
    ).toEqual(Array(3).fill('good'));
    expect(second).toMatchObject({ status: 0, json: { done: 0, alreadyDone: ALMOST_RIGHT.length + 1 } });
  });
});

describe('rule 8: no rescue, in parts', () => {
  const FOR_4_TO_6 = [
    ['renumbered', [1, 2, 3], 'item-outside-part'],
    ['whole', [1, 2, 3, 4, 5, 6, 7], 'item-outside-part'],
    ['overrun', [4, 5, 6, 7], 'item-outside-part'],
    ['skipped', [4, 6], 'missing-item'],
    ['doubled', [4, 5, 5, 6], 'doubled-item'],
    ['invented', [4, 5, 6, 8], 'unknown-item'],
  ];
  let study, server;
  beforeAll(async () => {
    server = await chatServer((request) => {
      const [, items] = FOR_4_TO_6.find(([id]) => id === transcriptOf(request));
      return itemsAsked(request).includes(4) ? replyOn(items, () => 'incorrect') : replyOn(itemsAsked(request));
    });
    const transcripts = Object.fromEntries(FOR_4_TO_6.map(([id]) => [id, id]));
    study = studyInParts({ study: { scorers: { a: server.scorer() } }, transcripts });
    await run({ study: study.dir });
    await run({ study: study.dir });
  });

  test.each(FOR_4_TO_6)('a %s reply voids its part, touches no other, and is asked once', (id, _, reason) => {
    const decided = { status: 'decided', decision: 'correct' };
    const invalid = { status: 'invalid', decision: '', note: `scorer: ${reason}` };
    const rows = study.table('items').filter(({ participant }) => participant === id);
    expect(rows).toMatchObject([decided, decided, decided, invalid, invalid, invalid, decided]);
    expect(server.requests.filter((request) => transcriptOf(request) === id)).toHaveLength(3);
  });
});
