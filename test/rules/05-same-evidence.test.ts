import { describe, expect, test } from 'vitest';
import { encodeChecked } from '../../src/artifacts/checked-json.js';
import { freeze, score, verify } from '../../src/index.js';
import { callIdOf, callPath, hashMessages } from '../../src/metadata/layout.js';
import { chatServer } from '../support/chat-server.js';
import { itemsAsked, itemsAskedIn, replyOn } from '../support/parts.js';
import { makeStudy } from '../support/study.js';

async function scoredStudy(itemsPerCall = undefined) {
  const server = await chatServer((request) => replyOn(itemsAsked(request)));
  const ways = ['none', 'json_schema', 'json_object', 'tool'];
  const scorers = {
    ...Object.fromEntries(ways.map((enforce) => [enforce, server.scorer({ enforce, model: `model-${enforce}` })])),
    lexical: { provider: 'lexical' },
    program: { provider: 'command', command: [process.execPath, '-e', 'process.stdin.pipe(process.stdout)'] },
  };
  const study = makeStudy({
    study: { scorers, conditions: { text: { view: 'text', itemsPerCall } } },
    transcripts: { P1: 'A kéttle.\r\n  {{items}} $& \u2028' },
  });
  await freeze({ study: study.dir });
  await score({ study: study.dir, yes: true });
  return { study, server };
}

describe('rule 5: same evidence', () => {
  test('every kind of scorer gets the same messages, with the contract in them, and the records say so', async () => {
    const { study, server } = await scoredStudy();
    const records = study.records('call');
    const echoed = JSON.parse(records.find(({ identity }) => identity.cell.scorer === 'program').outcome.body).messages;
    const all = [
      ...server.requests.map(({ json }) => json.messages),
      echoed,
      ...records.map(({ request }) => request.messages),
    ];
    expect(all).toHaveLength(11);
    expect(new Set(all.map((messages) => JSON.stringify(messages))).size).toBe(1);
    expect(new Set(records.map(({ identity }) => identity.messages)).size).toBe(1);
    expect(echoed[0].content).toContain('"items" holds one object for each item from 1 to 3');
    expect((await study.cli(['show', 'P1', '--prompt'])).stdout).toBe(echoed[0].content);
    expect(await verify({ study: study.dir })).toMatchObject({ ok: true, calls: 6, sameEvidenceGroups: 1 });
  });

  test('every kind of scorer gets the same parts, and a server that enforces the contract gets each part’s own', async () => {
    const { study, server } = await scoredStudy(2);
    const records = study.records('call');
    const echoes = records.filter(({ identity }) => identity.cell.scorer === 'program');
    const all = [
      ...server.requests.map(({ json }) => json.messages),
      ...echoes.map(({ outcome }) => JSON.parse(outcome.body).messages),
      ...records.map(({ request }) => request.messages),
    ];
    expect(all.map((messages) => itemsAskedIn(messages).join()).sort()).toEqual([
      ...Array(11).fill('1,2'),
      ...Array(11).fill('3'),
    ]);
    expect(new Set(all.map((messages) => JSON.stringify(messages))).size).toBe(2);
    const enforced = server.requests.filter(({ json }) => json.model === 'model-json_schema');
    expect(enforced).toHaveLength(2);
    for (const request of enforced) {
      const asked = itemsAsked(request);
      expect(request.json.response_format.json_schema.schema.properties.items).toMatchObject({
        minItems: asked.length,
        maxItems: asked.length,
        items: { properties: { item: { minimum: asked[0], maximum: asked.at(-1) } } },
      });
    }
    expect(await verify({ study: study.dir })).toMatchObject({ ok: true, calls: 12, sameEvidenceGroups: 2 });
  });

  test.each([
    ['that its identity does not name', false, undefined],
    ['that the other scorers did not get', true, undefined],
    ['that the other scorers of its part did not get', true, 2],
  ])('verify finds a well-formed record with messages %s', async (_, consistent, itemsPerCall) => {
    const { study } = await scoredStudy(itemsPerCall);
    const { file, checksum, ...record } = study.records('call')[0];
    record.request.messages[0].content += ' The answer is kettle.';
    if (consistent) record.identity.messages = hashMessages(record.request.messages);
    record.id = callIdOf(record.identity);
    study.write(callPath('P1', record.id, 'grid'), encodeChecked(record));
    const result = await verify({ study: study.dir });
    expect(result.ok).toBe(false);
    expect(result.problems[0]).toMatchObject({
      code: 'different-evidence',
      message: expect.stringContaining('P1 naming'),
    });
  });
});
