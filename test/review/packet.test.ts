import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/errors.js';
import { parseRulings } from '../../src/evaluation/rulings/import.js';
import { ReviewLog } from '../../src/evaluation/rulings/log.js';
import { folderNameOf, tombstonePath } from '../../src/metadata/layout.js';
import { exportPacket, importRulings } from '../../src/workflows/review.js';
import { withdraw } from '../../src/workflows/withdraw.js';
import { temporaryFolder } from '../support/study.js';
import { scoredStudy } from './reviewed-study.js';

async function exported(study, options = {}) {
  const packet = await exportPacket({ study: study.dir, file: join(temporaryFolder(), 'for-reviewer'), ...options });
  const html = readFileSync(packet.file, 'utf8');
  const data = [...html.matchAll(/<script type="application\/json" id="[^"]+">(.*?)<\/script>\n/g)].map(
    ([, json]) => json,
  );
  return { ...packet, html, data: data.join('\n') };
}

function rulingsOf({ id }, ...changes) {
  const entries = changes.map(({ participant = 'P1', ...change }, index) => ({
    type: 'ruling',
    id: String(index).padStart(24, '0'),
    recording: { participant, task: 'naming', visit: '', take: 1 },
    reviewer: 'Dr Ü',
    at: new Date(index).toISOString(),
    ...{ item: 1, mode: 'blind-packet', score: 'correct', said: '', note: '', causes: [] },
    ...change,
  }));
  return JSON.stringify({ earwitness: 'rulings', format: 1, packet: id, entries }, null, 1);
}

function merge(study, ...contents) {
  const files = contents.map((content) => {
    const file = join(temporaryFolder(), 'rulings.json');
    writeFileSync(file, content);
    return file;
  });
  return importRulings({ study: study.dir, files });
}

test('a blind packet is the same whatever the reference says, and names no system', async () => {
  const [one, other] = await Promise.all(
    [['P1,0,1,1'], ['P1,1,0,0']].map(async (rows) => exported(await scoredStudy(rows), { blind: true })),
  );
  expect(one.data.replace(one.id, '')).toBe(other.data.replace(other.id, ''));
  expect(one.data).toContain('A kettle.');
  expect(one.data).not.toMatch(/eagleear|typist|wordmatch|"answers"|stratum|naming\.csv/);
});

test("an open packet holds only the chosen items' participants, and their words stay text", async () => {
  const misheard = { P1: ['A kettle &lt;/script&gt;&lt;!-- $&amp;', 'A ladder.', 'A violin.'] };
  const study = await scoredStudy(['P1,0,1,1', 'P2,1,1,1', 'P3,0,1,1'], { misheard });
  const packet = await exported(study, { disagreements: 1 });
  expect(packet).toMatchObject({ items: 1, participants: 1, warnings: [{ code: 'packet-without-audio' }] });
  expect(packet.data).toContain('\\u003c/script>');
  expect(packet.data).not.toMatch(/"P2"|"P3"/);
  expect(packet.html).not.toContain(study.dir);
  await expect(exportPacket({ study: study.dir, file: packet.file })).rejects.toMatchObject({ code: 'packet-exists' });
});

test('rulings merge once, however the file was saved, and an open packet cannot return blind ones', async () => {
  const study = await scoredStudy(['P1,0,1,1']);
  const text = rulingsOf(await exported(study), {}, { item: 2 });
  expect(await merge(study, text)).toMatchObject({ added: 2, known: 0, reviewers: ['Dr Ü'] });
  const files = study.list();
  const resaved = [`\uFEFF${text.replaceAll('\n', '\r\n')}`, Buffer.from(`\uFEFF${text}`, 'utf16le')];
  expect(await merge(study, text, ...resaved)).toMatchObject({ added: 0, known: 6 });
  expect(study.list()).toEqual(files);
  expect(new ReviewLog(study.dir).readAll().map(({ mode }) => mode)).toEqual(['open', 'open']);
  await expect(merge(study, text.replace('"correct"', '"incorrect"'))).rejects.toThrow('edited since');
});

test("a file that is another study's, cut short or edited is refused, and nothing is merged", async () => {
  const [study, other] = [await scoredStudy(['P1,0,1,1', 'P2,1,1,1']), await scoredStudy(['P1,0,1,1'])];
  const packet = await exported(study);
  const good = rulingsOf(packet, {});
  for (const [content, message] of [
    [rulingsOf(await exported(other), {}), /this study did not export/],
    [packet.html, /the packet itself/],
    [good.slice(0, -20), /cut short/],
    ['{}', /not a file that a packet saved/],
    [rulingsOf(packet, {}, { participant: 'P2' }), /entry 2: The packet did not hold/],
    [rulingsOf(packet, { score: 'splendid' }), /no such label/],
    [rulingsOf(packet, { id: '../elsewhere' }), /entry 1: The entry is not as/],
  ]) {
    await expect(merge(study, good, content)).rejects.toThrow(message);
  }
  expect(new ReviewLog(study.dir).readAll()).toEqual([]);
});

test("withdrawal erases a participant's rulings, lists the packets that held them, and refuses their rulings afterwards", async () => {
  const study = await scoredStudy(['P1,0,1,1', 'P2,0,1,1']);
  const packet = await exported(study);
  await exported(study, { participant: ['P2'], file: join(temporaryFolder(), 'other.html') });
  const text = rulingsOf(packet, { said: 'SECRET' }, { participant: 'P2' });
  await merge(study, text);

  const listed = JSON.stringify((await withdraw({ study: study.dir, participant: 'P1', yes: true })).unreachable);
  expect(listed).toContain('for-reviewer.html');
  expect(listed).not.toContain('other.html');
  expect(await merge(study, text)).toMatchObject({
    added: 0,
    known: 1,
    refused: 1,
    warnings: [{ code: 'rulings-withdrawn' }],
  });
  const kept = study.list('rulings').map(study.read).join();
  expect(kept).toContain('"P2"');
  expect(kept).not.toMatch(/"P1"|SECRET|earwitness-test-/);
});

test('a withdrawal during an export leaves no packet', async () => {
  const study = await scoredStudy(['P1,0,1,1']);
  const folder = temporaryFolder();
  const onProgress = () => study.write(tombstonePath(folderNameOf('P1')), '');
  await expect(exportPacket({ study: study.dir, file: join(folder, 'a.html'), onProgress })).rejects.toThrow(
    'withdrew',
  );
  expect(readdirSync(folder)).toEqual([]);
});

test('any text is read as rulings or refused with a message', () => {
  const good = rulingsOf({ id: 'a'.repeat(24) }, {});
  const damaged = fc
    .tuple(fc.nat(good.length), fc.nat(9), fc.string())
    .map(([at, cut, put]) => good.slice(0, at) + put + good.slice(at + cut));
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), damaged), (text) => {
      try {
        expect(parseRulings(text, 'rulings.json').earwitness).toBe('rulings');
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a failed import says that nothing was imported, and asks for no file to be deleted', async () => {
  const study = await scoredStudy(['P1,0,1,1', 'P2,0,1,1']);
  const good = rulingsOf(await exported(study), {}, { participant: 'P2' });
  await withdraw({ study: study.dir, participant: 'P1', yes: true });
  const { problems } = await merge(study, good, '{}').catch((error) => error);
  expect(problems.map(({ code }) => code)).toEqual(['rulings-unreadable', 'rulings-not-imported']);
  expect(JSON.stringify(problems)).not.toMatch(/delete/i);
});

test('withdrawal lists two packets of one name as two', async () => {
  const study = await scoredStudy(['P1,0,1,1']);
  const packets = [await exported(study), await exported(study)];
  const { unreachable } = await withdraw({ study: study.dir, participant: 'P1', yes: true });
  expect(unreachable.filter(({ kind }) => kind === 'packet').map(({ what }) => what)).toEqual(
    packets.map(({ id }) => expect.stringMatching(`^for-reviewer.html, .*${id.slice(0, 8)}`)),
  );
});
