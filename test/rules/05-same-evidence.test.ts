import { describe, expect, test } from 'vitest';
import { encodeChecked } from '../../src/artifacts/checked-json.js';
import { freeze, score, verify } from '../../src/index.js';
import { callIdOf, callPath, hashMessages } from '../../src/metadata/layout.js';
import { chatServer } from '../support/chat-server.js';
import { makeStudy } from '../support/study.js';

async function scoredStudy() {
  const server = await chatServer();
  const ways = ['none', 'json_schema', 'json_object', 'tool'];
  const scorers = {
    ...Object.fromEntries(ways.map((enforce) => [enforce, server.scorer({ enforce, model: `model-${enforce}` })])),
    lexical: { provider: 'lexical' },
    program: { provider: 'command', command: [process.execPath, '-e', 'process.stdin.pipe(process.stdout)'] },
  };
  const study = makeStudy({ study: { scorers }, transcripts: { P1: 'A kéttle.\r\n  {{items}} $& \u2028' } });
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

  test.each([
    ['that its identity does not name', false],
    ['that the other scorers did not get', true],
  ])('verify finds a well-formed record with messages %s', async (_, consistent) => {
    const { study } = await scoredStudy();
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
