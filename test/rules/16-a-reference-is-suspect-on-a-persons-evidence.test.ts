import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runGrid, workbookOf } from '../evaluation/run-grid.js';
import { evaluateGrid } from '../evaluation/statistics/grid.js';
import { chatServer } from '../support/chat-server.js';
import { makeStudy, VERBATIM } from '../support/study.js';

describe('Rule 16: a reference is called suspect only on a person’s evidence', () => {
  test('three models that all credit a wrong word on a human transcript are blamed themselves', async () => {
    const chat = await chatServer();
    const study = makeStudy({
      study: {
        asr: { verbatim: { ...VERBATIM, human: true } },
        scorers: { a: chat.scorer(), b: chat.scorer(), c: chat.scorer() },
      },
      transcripts: { P1: 'A kettle. A ladder. A cello.' },
      files: workbookOf('P1,1,1,0'),
    });
    const { items, summary } = await runGrid(study);
    expect(items.map(({ attribution }) => attribution).filter(Boolean)).toEqual(['scorer', 'scorer', 'scorer']);
    expect(summary.tasks[0].cells.map(({ lost }) => lost.referenceSuspect)).toEqual([0, 0, 0]);
  });

  test('whatever the cells decide, it is suspect exactly where the second rater gave the scorer’s points', () => {
    const rows = (...values) => fc.array(fc.tuple(fc.constantFrom(...values)), { minLength: 12, maxLength: 12 });
    const names = ['a|s|c', 'a|t|c', 'h|s|c', 'h|t|c'];
    const cells = fc.record(Object.fromEntries(names.map((name) => [name, rows(0, 0, 0, 1, 2, 'uncertain')])));
    const property = fc.property(rows(0, 1, 2), rows(0, 1, 2, null, null), cells, (reference, second, decided) => {
      const { outcomes } = evaluateGrid(
        { reference, second, cells: decided, human: ['h'], max: 2 },
        { intervals: false },
      );
      const all = outcomes.tasks[0].recordings.flatMap(({ results }) => results.flatMap(({ items }) => items));
      for (const { attribution = '', points, planned } of all) {
        const isBacked = points !== null && points !== planned.reference && points === planned.second;
        expect(attribution.startsWith('referenceSuspect')).toBe(isBacked);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
