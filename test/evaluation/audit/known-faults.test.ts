import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { audit, freeze, score } from '../../../src/index.js';
import { serverRecordSchema } from '../../../src/metadata/records.js';
import { uniqueName } from '../../../src/metadata/record-files.js';
import { Store } from '../../../src/metadata/store.js';
import { chatServer, completion, decisions, transcriptOf } from '../../support/chat-server.js';
import { makeStudy, NAMING } from '../../support/study.js';
import { evaluateStudy, runGrid, workbookOf } from '../run-grid.js';
import { careful, namedStudy } from './named-study.js';

test('a call that times out on a silent participant is not credited as a correct abstention', async () => {
  const server = await chatServer(() => undefined);
  const scorers = { slow: server.scorer({ timeoutSeconds: 0.2, retries: 0 }) };
  const { value } = await runGrid(
    makeStudy({ transcripts: { P1: '' }, study: { scorers }, files: workbookOf('P1,0,0,0') }),
  );
  const figures = ['count.failed', 'count.uncertain', 'coverage', 'validity', 'agreementAll', 'agreementAnswered'];
  expect(figures.map((name) => value(name))).toEqual([3, 0, 0, 0, 0, null]);
});

test('a sub-score whose items have no reference is N/A, and is not graded over the other items', async () => {
  const items = NAMING.items.map((item, place) => ({ ...item, group: place < 2 ? 'common' : 'rare' }));
  const scores = {
    total: { sum: {} },
    common: { sum: { where: { group: 'common' } } },
    rare: { sum: { where: { group: 'rare' } } },
  };
  const files = { 'protocols/naming.yaml': { ...NAMING, items, scores }, ...workbookOf('P1,1,1,') };
  const { value, figure } = await runGrid(makeStudy({ files }));
  expect(value('mae', { score: 'common' })).toBe(0);
  expect(value('completePairs', { score: 'rare' })).toBe(0);
  expect(figure('mae', { score: 'rare' })).toMatchObject({ value: '', note: expect.stringMatching(/\w/) });
});

test('no number is taken from a reply\'s words: only its decision counts, and "7! = 5040" is no decision', async () => {
  const replies = {
    one: decisions(['incorrect', 'incorrect', 'correct'], { reason: '1 point would be correct for 7, but 7! = 5040.' }),
    two: '1! = 1, so: correct, correct, correct.',
    three: decisions(['1', '1', '1']),
  };
  const server = await chatServer((request) => replies[transcriptOf(request)]);
  const transcripts = { P1: 'one', P2: 'two', P3: 'three' };
  const study = makeStudy({
    transcripts,
    study: { scorers: { chat: server.scorer() } },
    files: workbookOf('P1,0,0,1', 'P2,1,1,1', 'P3,1,1,1'),
  });
  const { items } = await runGrid(study);
  expect(items.map(({ points, status }) => points || status)).toEqual(['0', '0', '1', ...Array(6).fill('invalid')]);
});

test('a capable model with 1 of 8 replies in the right format is not scorable, and is not ranked as a bad judge', async () => {
  const fenced = (asked) => (asked.row === 1 ? careful(asked) : `\`\`\`json\n${careful(asked)}\n\`\`\``);
  const study = await namedStudy({ scorers: { fenced, careful } });
  const { summary, fraction } = await evaluateStudy(study);
  const [{ cells, conclusion }] = summary.tasks;
  expect(cells[0]).toMatchObject({
    coverage: 1 / 8,
    wrongDecisions: 0,
    unranked: { why: 'not-scorable', message: expect.stringContaining('code-fence') },
  });
  expect([conclusion.closest.scorer, conclusion.next]).toEqual(['careful', undefined]);
  expect(fraction('agreementAll', { scorer: 'fenced' })).toBe('10/80');
  const { findings } = await audit(study.at);
  expect(findings).toMatchObject([{ code: 'not-scorable', message: expect.stringContaining('12.5% coverage') }]);
});

const SERVER = `
const weights = Buffer.alloc(process.argv[3] * 2 ** 20, 1);
require('node:http').createServer((request, response) => request.resume().on('end', () => {
  response.setHeader('content-type', 'application/json');
  response.end(weights.length && require('node:fs').readFileSync('reply.json'));
})).listen(process.argv[2], '127.0.0.1');`;

test('three local models each report their own memory, and the audit trips where they report one figure', async () => {
  const served = (model, megabytes) => ({
    provider: 'openai',
    model,
    serve: [process.execPath, 'server.cjs', '{port}', megabytes],
  });
  const study = makeStudy({
    study: { scorers: { large: served('large', '160'), medium: served('medium', '80'), small: served('small', '1') } },
    files: { 'server.cjs': SERVER, 'reply.json': JSON.stringify(completion(decisions())), ...workbookOf('P1,1,1,1') },
  });
  const at = { study: study.dir, yes: true };
  await freeze(at);
  await score(at);
  const servers = study.records('server');
  const megabytes = (name) => servers.find(({ scorer }) => scorer === name).peakMemoryBytes / 2 ** 20;
  expect(megabytes('large') - megabytes('medium')).toBeGreaterThan(50);
  expect(megabytes('medium') - megabytes('small')).toBeGreaterThan(50);
  expect((await audit(at)).findings).toEqual([]);

  const { files } = new Store(study.dir);
  for (const { file } of servers) {
    const oneProcess = { ...files.read(file, serverRecordSchema), peakMemoryBytes: megabytes('large') * 2 ** 20 };
    await files.write(`${dirname(file)}/${uniqueName()}.json`, oneProcess);
  }
  expect((await audit(at)).findings).toMatchObject([
    { code: 'identical-resources', message: expect.stringContaining('large, medium and small') },
  ]);
});
