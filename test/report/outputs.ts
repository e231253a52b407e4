import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import JSZip from 'jszip';
import { parseHTML } from 'linkedom';
import { ReviewLog } from '../../src/evaluation/rulings/log.js';
import { workbookOf } from '../evaluation/run-grid.js';
import { chatServer, decisions, transcriptOf } from '../support/chat-server.js';
import { makeStudy, TARGETS, VERBATIM } from '../support/study.js';

export function pageOf(markup) {
  const { document } = parseHTML(markup);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  /** The words under an element, with a space wherever a tag is. */
  const words = (node) => (node.nodeType === 3 ? node.textContent : ` ${[...node.childNodes].map(words).join('')} `);
  const tidy = (node) => words(node).replace(/\s+/g, ' ').trim();
  return {
    all,
    tidy,
    text: (selector = 'body') => all(selector).map(tidy).join(' '),
    /** The rows of the table whose label matches, keyed by header. */
    table(label) {
      const found = all('.table').find((one) => label.test(one.getAttribute('aria-label')));
      if (!found) throw new Error(`No table's label matches ${label}.`);
      const [header, ...rows] = all('tr', found).map((row) => [...row.children].map(tidy));
      return rows.map((row) => Object.fromEntries(header.map((title, place) => [title, row[place]])));
    },
  };
}

/** The bytes of the file that the page saves under this extension. */
export function savedFrom(markup, extension) {
  const [, content] = new RegExp(`download="[^"]*\\.${extension}" href="data:[^,]*,([^"]*)"`).exec(markup);
  return Buffer.from(content, 'base64');
}

/** The text of every file in a report's folder or inside its page, with the workbook and the Word file unzipped. */
export async function textsIn(folder) {
  const texts = {};
  const names = readdirSync(folder).filter((entry) => entry !== 'share');
  const page = readFileSync(join(folder, 'report.html'), 'utf8');
  const files = [
    ...names.map((name) => [name, readFileSync(join(folder, name))]),
    ...['docx', 'tex'].map((extension) => [`for-paper.${extension}`, savedFrom(page, extension)]),
  ];
  for (const [name, bytes] of files) {
    const parts =
      /\.(xlsx|docx)$/.test(name) && Object.values((await JSZip.loadAsync(bytes, { checkCRC32: true })).files);
    texts[name] = parts ? (await Promise.all(parts.map((part) => part.async('string')))).join('\n') : bytes.toString();
  }
  return texts;
}

/** A scorer that credits each target in the transcript, abstains where it reads `unclear`, and quotes all of it. */
export function literalScorer() {
  return chatServer((request) => {
    const heard = transcriptOf(request);
    const labelOf = (target) =>
      heard.includes(target) ? 'correct' : heard.includes('unclear') ? 'uncertain' : 'incorrect';
    return decisions(TARGETS.map(labelOf), { heard, confidence: 0.8 });
  });
}

/**
 * Twelve people who named all three pictures. `clear` has every word. `noisy` loses the violin for the first eight and
 * is unclear about it for the next two: 26 of 36 agree, 34 are decided and 8 are wrong.
 */
export async function twoSystemStudy({ study = {}, files = {} } = {}) {
  const ids = Array.from({ length: 12 }, (_, place) => `P${place + 1}`);
  const noisy = (place) => `kettle ladder ${place < 8 ? 'violet' : place < 10 ? 'unclear' : 'violin'}`;
  const server = await literalScorer();
  return makeStudy({
    transcripts: Object.fromEntries(ids.map((id) => [id, 'kettle ladder violin'])),
    study: {
      asr: { noisy: { ...VERBATIM, files: 'noisy/{participant}.txt' }, clear: VERBATIM },
      scorers: { model: server.scorer() },
      ...study,
    },
    files: {
      ...Object.fromEntries(ids.map((id, place) => [`noisy/${id}.txt`, noisy(place)])),
      ...workbookOf(...ids.map((id) => `${id},1,1,1`)),
      ...files,
    },
  });
}

/** Stores rulings on the naming test, as the review app would. */
export async function rule(study, rulings) {
  const log = new ReviewLog(study.dir);
  for (const [place, { participant, visit = '', ...ruling }] of rulings.entries()) {
    await log.append({
      ...{ type: 'ruling', id: String(place).padStart(24, '0'), at: `2026-03-01T10:00:0${place}.000Z` },
      ...{ recording: { participant, task: 'naming', visit, take: 1 }, reviewer: 'A', mode: 'open' },
      ...{ said: '', note: '', causes: [], ...ruling },
    });
  }
}
