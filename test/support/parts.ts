import { range } from 'es-toolkit/math/range';
import { makeStudy, NAMING } from './study.js';

/** The numbers of the items that some messages ask for, read from their words as a model would. */
export function itemsAskedIn(messages) {
  const [, first, last] = /one object for each item from (\d+) to (\d+)/.exec(messages[0].content);
  return range(Number(first), Number(last) + 1);
}

export function itemsAsked(request) {
  return itemsAskedIn(request.json.messages);
}

/** The content of a reply on these items. */
export function replyOn(numbers, decide = (_item) => 'correct') {
  const items = numbers.map((item) => ({ item, heard: null, reason: null, decision: decide(item), confidence: null }));
  return JSON.stringify({ items });
}

export const SEVEN = ['kettle', 'ladder', 'violin', 'anchor', 'pillow', 'rocket', 'candle'];

/** A seven-item naming test under the condition `parts`, which asks for items 1 to 3, 4 to 6, and 7. */
export function studyInParts({ protocol = {}, study = {}, files = {}, transcripts = undefined } = {}) {
  return makeStudy({
    study: { conditions: { parts: { view: 'text', itemsPerCall: 3 } }, ...study },
    files: {
      'protocols/naming.yaml': { ...NAMING, items: SEVEN.map((target) => ({ target })), ...protocol },
      ...files,
    },
    transcripts: transcripts ?? { P1: SEVEN.map((word) => `A ${word}.`).join('\n') },
  });
}

/** A workbook for that test. Each row is an id and seven points. */
export function sevenScores(...rows) {
  return {
    'references.yaml': { sources: [{ file: 'naming.csv', task: 'naming', participant: 'ID', items: 'Item {n}' }] },
    'naming.csv': [`ID,${SEVEN.map((_, index) => `Item ${index + 1}`).join()}`, ...rows, ''].join('\n'),
  };
}

export function totalsOnly(...rows) {
  return {
    'references.yaml': { sources: [{ file: 'totals.csv', task: 'naming', participant: 'ID', totals: 'Total' }] },
    'totals.csv': ['ID,Total', ...rows, ''].join('\n'),
  };
}
