import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { renderView, timeSpanOf, viewsOf } from '../../../src/views/render.js';
import { IMPORT_FORMATS } from '../../../src/views/view.js';
import { sessionIn } from './sessions.js';

const upTo = (max, min = 0) => fc.integer({ min, max });
const markersIn = (text) => (text.match(/mark[a-z]{2}/g) ?? []).sort();

/** Segments may overlap, abut or have no length. Each word is a marker of its own. */
const session = fc
  .array(fc.record({ step: upTo(4), length: upTo(5), count: upTo(3, 1) }), { minLength: 4, maxLength: 9 })
  .map((drawn) => {
    let start = 0;
    return drawn.map(({ step, length, count }, n) => {
      start += step;
      const words = Array.from('abc'.slice(0, count), (letter) => `mark${'abcdefghi'[n]}${letter}`);
      return { start, end: start + length, speaker: n % 2, words };
    });
  });
const cuts = fc.tuple(upTo(20), upTo(10, 1)).map(([start, length]) => ({ start, end: start + length }));
const touches = ({ start, end }, cut) => start < cut.end && (start === end ? start >= cut.start : end > cut.start);

describe.each(IMPORT_FORMATS)('%s', (format) => {
  const choices = viewsOf(format).flatMap((view) =>
    [[], ['times'], ['speaker']].map((omit) => ({ view, omit, speakers: 'labelled' })),
  );

  test('each view of a cut holds the segments that touch it, whole, and nothing else', () => {
    const holds = (segments, cut) => {
      const bytes = sessionIn(format, segments);
      const inside = segments.filter((one) => touches(one, cut)).flatMap(({ words }) => words);
      for (const choice of choices) {
        const { text, passages, redraw } = renderView(format, bytes, { ...choice, cut });
        const redrawn = redraw?.(passages.map((passage, source) => ({ ...passage, source }))) ?? text;
        for (const shown of [text, JSON.stringify(passages), redrawn]) {
          expect(markersIn(shown)).toEqual(inside);
          expect(shown).not.toMatch(/Secret|ANN/);
        }
        if (inside.length === 0) expect(passages).toEqual([]);
      }
    };
    fc.assert(fc.property(session, cuts, holds), { seed: 16, numRuns: format === 'docx' ? 10 : 40 });
  });

  const four = ['one', 'two', 'three', 'four'].map((word, n) => {
    return { start: 61 + n * 10, end: 65 + n * 10, speaker: n % 2, words: ['number', word] };
  });

  test('an edit outside the cut changes no byte of its view', () => {
    const edited = [{ ...four[0], speaker: 1, words: ['other'] }, ...four.slice(1), { ...four[0], start: 99, end: 99 }];
    for (const choice of choices) {
      const shown = (segments) =>
        renderView(format, sessionIn(format, segments), { ...choice, cut: { start: 70, end: 90 } }).text;
      expect(shown(edited)).toBe(shown(four));
    }
  });

  test('its span is in seconds, and is that of the whole file', () => {
    const choice = { view: 'text', omit: ['times'], speakers: 'labelled', cut: { start: 70, end: 72 } };
    expect(timeSpanOf(format, sessionIn(format, four), choice)).toEqual({ start: 61, end: 95 });
  });

  test.skipIf(format === 'chat')('a section is ignored beside times, and refused alone', () => {
    const shown = (cut) => renderView(format, sessionIn(format, four), { ...choices[0], cut }).text;
    expect(shown({ start: 80, section: 'naming' })).toBe(shown({ start: 80 }));
    expect(() => shown({ section: 'naming' })).toThrow(/only CHAT has sections/);
  });
});
