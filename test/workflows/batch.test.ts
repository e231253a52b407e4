import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../src/artifacts/hash.js';
import { check, evaluate, exportBatch, freeze, importBatch, plan, score } from '../../src/index.js';
import { seal, show, status, verify, withdraw } from '../../src/index.js';
import { splitIntoFiles } from '../../src/stage2-score/batch/split.js';
import { workbookOf } from '../evaluation/run-grid.js';
import { chatServer, completion, decisions } from '../support/chat-server.js';
import { makeStudy, manyTranscripts, studyAt, temporaryFolder } from '../support/study.js';

const FILED = { provider: 'openai', model: 'model', batch: true, enforce: 'json_schema', params: { temperature: 0 } };

async function frozenStudy({ study = {}, transcripts = manyTranscripts(3), files = {} } = {}) {
  const made = makeStudy({ study: { scorers: { filed: FILED }, ...study }, transcripts, files });
  await freeze({ study: made.dir });
  return withBatches(made);
}

function withBatches(study) {
  let count = 0;
  const linesOf = (file) => readFileSync(file, 'utf8').trimEnd().split('\n').map(JSON.parse);
  return {
    ...study,
    async export(options = {}) {
      const result = await exportBatch({ study: study.dir, file: study.path(`out-${++count}.jsonl`), ...options });
      return { ...result, requests: result.files.flatMap(({ file }) => linesOf(file)) };
    },
    /** Each entry is a line, as an object or as its text. */
    import(lines, options = {}) {
      const text = lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n');
      study.write('results.jsonl', text);
      return importBatch({ study: study.dir, files: [study.path('results.jsonl')], ...options });
    },
  };
}

/** A line of OpenAI's output file. */
const answer = ({ custom_id }, content = decisions(), options = {}) => ({
  id: `batch_req_${custom_id}`,
  custom_id,
  response: { status_code: 200, request_id: 'req_1', body: completion(content, options) },
  error: null,
});
const promptOf = ({ body }) => body.messages[0].content;
const about = (requests, words) => requests.find((request) => promptOf(request).includes(words));
const refusals = ({ refused }) => refused.map(({ reason, lines }) => [reason, lines]);

describe('a scorer that is asked through files', () => {
  test('gets the very requests of a live one, and its shuffled results reach the report', async () => {
    const chat = await chatServer();
    const price = { input: 2, output: 20, batch: { input: 1, output: 10 } };
    const study = await frozenStudy({
      study: { scorers: { filed: { ...FILED, price }, live: chat.scorer({ ...FILED, batch: false }) } },
      files: workbookOf('P001,1,1,1', 'P002,0,0,0', 'P003,1,1,1'),
    });
    const options = { study: study.dir };
    expect(await check(options)).toMatchObject({ ok: true, hosts: [{ name: 'live' }] });
    expect((await plan(options)).batchFiles).toMatchObject([{ name: 'filed', calls: 3 }]);
    expect(await score(options)).toMatchObject({ done: 3, batch: [{ scorer: 'filed', toExport: 3, out: [] }] });

    const { requests } = await study.export();
    expect(requests.map(({ body }) => body)).toEqual(expect.arrayContaining(chat.requests.map(({ json }) => json)));
    expect(requests).toHaveLength(3);
    expect(requests[0]).toMatchObject({ method: 'POST', url: '/v1/chat/completions' });
    expect((await status(options)).batch).toMatchObject([{ toExport: 0, out: [{ file: 'out-1.jsonl', calls: 3 }] }]);
    const [shown] = (await show({ ...options, participant: ['P001'], scorer: ['filed'] })).recordings;
    expect(shown.calls[0].message).toContain('out-1.jsonl');

    const wrong = decisions(['incorrect', 'incorrect', 'incorrect']);
    const results = requests.map((one) => answer(one, promptOf(one).includes('number 1?') ? wrong : decisions()));
    const imported = await study.import(results.toReversed());
    expect(imported).toMatchObject({ recorded: 3, refused: [], batch: [{ toExport: 0, out: [] }] });
    expect(imported.cost).toBeCloseTo((3 * (1000 * 1 + 100 * 10)) / 1e6, 9);
    const records = study.records('call').filter(({ identity }) => identity.cell.scorer === 'filed');
    expect(records.map(({ latencyMs, batch }) => [latencyMs, Boolean(batch)])).toEqual(Array(3).fill([null, true]));

    await evaluate(options);
    const items = study.table('items').filter(({ scorer }) => scorer === 'filed');
    expect(items.map(({ points, reference }) => points === reference)).toEqual(Array(9).fill(true));
    expect(study.read('reports/report.html')).toContain('The calls to filed were exported as batch files');
    await seal(options);
    expect(await verify(options)).toMatchObject({ ok: true, problems: [], calls: 6, sameEvidenceGroups: 3 });
    rmSync(study.path('metadata/v1/batches'), { recursive: true });
    expect((await verify(options)).problems).toMatchObject([{ code: 'missing-record' }]);
  });

  test('has a line for each part and repeat, and for each of two people who said the same', async () => {
    const study = await frozenStudy({
      study: { repeats: 2, conditions: { parts: { view: 'text', itemsPerCall: 2 } } },
      transcripts: { P1: 'A kettle.', P2: 'A kettle.' },
    });
    const { requests } = await study.export();
    expect(new Set(requests.map(({ custom_id }) => custom_id)).size).toBe(8);
    const { items } = JSON.parse(decisions());
    const partOf = (request) => (promptOf(request).includes('from 3 to 3') ? items.slice(2) : items.slice(0, 2));
    await study.import(requests.map((request) => answer(request, JSON.stringify({ items: partOf(request) }))));
    expect((await status({ study: study.dir })).cells).toMatchObject([{ planned: 8, valid: 8 }]);
  });

  test('keeps its calls, and takes its results, once it is asked live', async () => {
    const study = await frozenStudy();
    const { requests } = await study.export();
    const chat = await chatServer();
    study.set({ scorers: { filed: chat.scorer({ ...FILED, batch: false }) } });
    await study.import(requests.slice(1).map((request) => answer(request)));
    expect(await score({ study: study.dir })).toMatchObject({ done: 1, alreadyDone: 2, outOfDate: [] });
  });
});

describe('an export', () => {
  test('is the same whoever the participants are, so another folder can import its results', async () => {
    const said = Object.values(manyTranscripts(3));
    const under = (...ids) => frozenStudy({ transcripts: Object.fromEntries(ids.map((id, n) => [id, said[n]])) });
    const [first, second] = [await under('A1', 'A2', 'A3'), await under('Z9', 'Z8', 'Z7')];
    const { requests } = await first.export();
    await second.export();
    expect(second.read('out-1.jsonl')).toBe(first.read('out-1.jsonl'));
    expect(await second.import(requests.map((request) => answer(request)))).toMatchObject({ recorded: 3 });
  });

  test('takes filters, splits by scorer and size, says what is out already, and replaces no file', async () => {
    const azure = { ...FILED, baseUrl: 'https://lab.openai.azure.com', apiVersion: '2024-10-21' };
    const study = await frozenStudy({ study: { scorers: { filed: FILED, azure } } });
    const pilot = await study.export({ limit: 1, scorer: ['filed'] });
    expect(pilot.files).toMatchObject([{ calls: 1, sha256: sha256(study.read('out-1.jsonl')) }]);
    const rest = await study.export({ new: true, maxCalls: 2 });
    expect(rest.files.map(({ file, calls }) => [file, calls])).toEqual([
      [study.path('out-2-filed.jsonl'), 2],
      [study.path('out-2-azure-1.jsonl'), 2],
      [study.path('out-2-azure-2.jsonl'), 1],
    ]);
    expect(rest.requests.at(-1).url).toBe('/chat/completions');
    expect(await study.export({ new: true })).toMatchObject({ files: [], alreadyOut: 6 });
    const again = await study.export({ scorer: ['filed'] });
    expect(again).toMatchObject({ files: [{ calls: 3 }], warnings: [{ code: 'already-out' }] });
    expect(again.requests).toContainEqual(pilot.requests[0]);
    const over = study.export({ file: study.path('out-1.jsonl'), scorer: ['filed'] });
    await expect(over).rejects.toMatchObject({ code: 'file-exists' });
    expect(study.records('batch')).toHaveLength(5);
  });

  test('fills each file up to its limit of bytes', () => {
    const files = splitIntoFiles(
      [4, 6, 1, 9, 3].map((bytes) => ({ bytes })),
      { lines: 9, bytes: 10 },
    );
    expect(files.map((lines) => lines.map(({ bytes }) => bytes))).toEqual([[4, 6], [1, 9], [3]]);
  });

  test('needs a scorer that is asked through files', async () => {
    const study = withBatches(makeStudy());
    await expect(study.export()).rejects.toMatchObject({ code: 'no-batch-scorer' });
    await expect(study.import([])).rejects.toMatchObject({ code: 'nothing-exported' });
  });
});

describe('an import', () => {
  test('records each result once, repairs and replaces none, and says why it refuses the rest', async () => {
    const study = await frozenStudy();
    const [first, second, third] = (await study.export()).requests;
    const fenced = `\`\`\`json\n${decisions()}\n\`\`\``;
    const result = await study.import([
      answer(first, fenced),
      answer(first, fenced),
      answer(first),
      answer({ custom_id: 'task-0' }),
      '',
      second,
      answer(second),
      JSON.stringify(answer(third)).slice(0, -40),
    ]);
    expect(result).toMatchObject({ recorded: 2, invalid: [{ reason: 'code-fence', calls: 1 }] });
    expect(refusals(result)).toEqual([
      ['repeated', [2]],
      ['already-answered', [3]],
      ['foreign', [4]],
      ['request', [6]],
      ['unreadable', [8]],
    ]);
    const contents = study.records('call').map(({ outcome }) => outcome.content);
    expect(contents.sort()).toEqual([fenced, decisions()]);
    expect(result.batch).toMatchObject([{ out: [{ calls: 1 }] }]);
    expect((await study.export()).requests).toEqual([third]);
  });

  test("tells failures that can be exported again from refusals and from the model's own faults", async () => {
    const study = await frozenStudy({ transcripts: manyTranscripts(6) });
    const { requests } = await study.export();
    const tooLong = { message: "This model's maximum context length is 4096 tokens.", code: 400 };
    const lines = [
      { response: null, error: { code: 'batch_expired', message: 'It expired. A kettle.' } },
      { response: { status_code: 500, body: { error: { message: 'Sorry.' } } }, error: null },
      { response: { status_code: 400, body: null }, error: 'Request must not be sent in stream mode' },
      { response: { status_code: 400, body: null }, error: { error: tooLong } },
      { response: { status_code: 400, body: { error: { code: 'content_filter' } } }, error: null },
      { response: { status_code: 400, body: { error: { code: 'json_validate_failed' } } }, error: null },
    ].map((line, index) => ({ custom_id: requests[index].custom_id, ...line }));
    const result = await study.import(lines);
    expect(result.failures.map(({ reason, final }) => [reason, final])).toEqual([
      ['server-error', false],
      ['server-error', false],
      ['rejected', false],
      ['context-length', true],
      ['content-filter', true],
    ]);
    expect(result).toMatchObject({ recorded: 1, invalid: [{ calls: 1 }], batch: [{ toExport: 3, out: [] }] });
    expect(JSON.stringify(result)).not.toContain('kettle');

    const retry = await study.export({ new: true });
    expect(retry.requests).toEqual(requests.slice(0, 3));
    const twice = await study.import(lines);
    expect(refusals(twice)).toEqual([['repeated', [1, 2, 3, 4, 5, 6]]]);
    expect(twice.batch).toMatchObject([{ toExport: 0, out: [{ file: 'out-2.jsonl', calls: 3 }] }]);
    await study.import(retry.requests.map((request) => answer(request)));
    const attempts = study.records('call').map((record) => record.attempts.length);
    expect(attempts.sort()).toEqual([1, 1, 1, 2, 2, 2]);
  });

  test('refuses the results of an earlier prompt, and takes them once the edit is undone', async () => {
    const study = await frozenStudy();
    const results = (await study.export()).requests.map((request) => answer(request));
    const prompt = study.read('prompts/default.md');
    study.write('prompts/default.md', `Take care.\n${prompt}`);
    await study.export();
    expect(refusals(await study.import(results))).toEqual([['out-of-date', [1, 2, 3]]]);
    study.write('prompts/default.md', prompt);
    expect(await study.import(results)).toMatchObject({ recorded: 3 });
  });

  test('drops a late result for someone who withdrew, who was told of the file', async () => {
    const study = await frozenStudy();
    await study.export({ participant: ['P001'] });
    const { requests } = await study.export();
    const { unreachable } = await withdraw({ study: study.dir, participant: 'P002', yes: true });
    expect(unreachable.filter(({ kind }) => kind === 'batch')).toMatchObject([
      { what: expect.stringMatching(/^out-2/) },
    ]);
    const late = answer(about(requests, 'number 1?'), decisions(undefined, { heard: 'number 1' }));
    const result = await study.import([late, answer(about(requests, 'number 2?'))]);
    expect([result.recorded, refusals(result)]).toEqual([1, [['withdrawn', [1]]]]);
    expect(study.list('metadata').map(study.read).join()).not.toMatch(/P002|number 1/);
  });

  test('keeps the replies of another model version out until the user accepts it', async () => {
    const study = await frozenStudy();
    const { requests } = await study.export();
    const results = requests.map((request, index) => answer(request, decisions(), { model: index ? 'new' : 'old' }));
    expect(refusals(await study.import(results))).toEqual([['model-version-changed', [2, 3]]]);
    expect(study.records('call')).toHaveLength(1);
    expect(await study.import(results, { acceptModelVersion: true })).toMatchObject({ recorded: 2 });
  });

  test('reads a file as Windows saves it, and loses only the last line of one cut inside a character', async () => {
    const original = await frozenStudy();
    const content = decisions(undefined, { heard: 'théière' });
    const lines = (await original.export()).requests.map((request) => JSON.stringify(answer(request, content)));
    const [plain, windows] = [Buffer.from(lines.join('\n')), `\uFEFF${lines.join('\r\n')}\r\n`];
    const cut = plain.subarray(0, plain.lastIndexOf('è') + 1);
    for (const [bytes, count] of [
      [Buffer.from(windows), 3],
      [Buffer.from(windows, 'utf16le'), 3],
      [cut, 2],
    ]) {
      const study = studyAt(temporaryFolder());
      cpSync(original.dir, study.dir, { recursive: true });
      writeFileSync(study.path('results.jsonl'), bytes);
      await importBatch({ study: study.dir, files: [study.path('results.jsonl')] });
      expect(study.records('call').map(({ outcome }) => outcome.content)).toEqual(Array(count).fill(content));
    }
  });
});

test('the commands say what comes next, and exit by what happened', async () => {
  const study = await frozenStudy();
  const scored = await study.cli(['score']);
  expect([scored.status, scored.stdout]).toEqual([0, expect.stringContaining('batch export FILE` writes its 3 open')]);
  expect((await study.cli(['batch', 'export', study.path('requests.jsonl')])).stdout).toContain('3 calls for filed');
  const [first, second] = study.read('requests.jsonl').trimEnd().split('\n').map(JSON.parse);
  study.write('results.jsonl', JSON.stringify(answer(first)));
  study.write('errors.jsonl', JSON.stringify({ custom_id: second.custom_id, error: { code: 'batch_expired' } }));
  const imported = await study.cli(['batch', 'import', study.path('results.jsonl'), study.path('errors.jsonl')]);
  expect(imported.status).toBe(3);
  expect(imported.stdout).toMatch(/1 reply recorded[^]*batch_expired[^]*1 call out in requests.jsonl[^]*--new/);
  expect((await study.cli(['batch', 'import', study.path('requests.jsonl')])).status).toBe(2);
});

test('a batch is planned at its own price, and output that its server could not parse is not exported again', async () => {
  const price = { input: 2, output: 20, batch: { input: 1, output: 10 } };
  const study = await frozenStudy({ study: { scorers: { filed: { ...FILED, price } } } });
  const [{ cost, promptTokens, replyTokens }] = (await plan({ study: study.dir })).scorers;
  expect(cost).toBeCloseTo((promptTokens + replyTokens * 10) / 1e6, 12);

  const [unparsed, aborted, answered] = (await study.export()).requests;
  const response = { status_code: 400, body: { error: { code: 'json_validate_failed' } } };
  const lines = [{ ...answer(unparsed), response }, answer(aborted, '{', { finish: 'abort' }), answer(answered)];
  expect((await study.import(lines)).invalid).toMatchObject([{ reason: 'unparsable', calls: 1 }]);
  expect((await study.export()).requests).toEqual([aborted]);
});
