import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WindowCutter } from '../../../src/stage1-acquire/local/windows.js';

const RATE = 16_000;

/** Noise that is loud but for the pauses, which are pairs of times. */
function speech(seconds, pauses = [], { floor = 30, offset = 0 } = {}) {
  const levels = new Float32Array(Math.round(seconds * RATE)).fill(5000);
  for (const [from, to] of pauses) levels.fill(floor, from * RATE, to * RATE);
  const samples = new Int16Array(levels.length);
  for (let at = 0, seed = 1; at < samples.length; at++) {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) | 0;
    samples[at] = offset + (seed / 2 ** 31) * levels[at];
  }
  return samples;
}

function cut(samples, { chunk = samples.length, longest = 30 } = {}) {
  const [cutter, windows] = [new WindowCutter(longest), []];
  for (let at = 0; at < samples.length; at += chunk) windows.push(...cutter.push(samples.subarray(at, at + chunk)));
  return [...windows, ...cutter.finish()];
}

const cutsOf = (windows) => windows.slice(1).map(({ offset }) => offset / RATE);
const seconds = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((hundredths) => hundredths / 100);

test('every sample is in exactly one window, however the stream arrives', () => {
  const pauses = fc.array(fc.tuple(seconds(0, 40), seconds(0, 3)).map(([from, length]) => [from, from + length]));
  const property = fc.property(
    seconds(0, 40),
    pauses,
    fc.integer({ min: 500, max: 600_000 }),
    fc.integer({ min: 5, max: 30 }),
    (length, gaps, chunk, longest) => {
      const samples = speech(length, gaps);
      const windows = cut(samples, { chunk, longest });
      const joined = Buffer.concat(windows.map((window) => Buffer.from(window.samples.buffer)));
      expect(joined.equals(Buffer.from(samples.buffer))).toBe(true);
      expect(cutsOf(windows)).toEqual(cutsOf(cut(samples, { longest })));
      for (const [index, window] of windows.entries()) {
        const next = windows[index + 1];
        expect(window.offset + window.samples.length).toBe(next?.offset ?? samples.length);
        expect(window.samples.length).toBeLessThanOrEqual(longest * RATE);
        expect(window.samples.length).toBeGreaterThanOrEqual(next ? 0.6 * longest * RATE : 1);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('wherever there is a pause to cut in, the cut is in it, in silence or noise or with an offset', () => {
  const room = fc.record({ floor: fc.constantFrom(0, 30, 1500), offset: fc.constantFrom(0, 4000) });
  const property = fc.property(seconds(18, 29), seconds(0.6, 3), room, (from, length, options) => {
    const [at] = cutsOf(cut(speech(31, [[from, from + length]], options)));
    expect(at).toBeGreaterThan(from + 0.1);
    expect(at).toBeLessThan(from + length - 0.1);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('the last pause between turns is preferred to a later one between words', () => {
  const pauses = [
    [19, 22],
    [24, 25.5],
    [28, 28.6],
  ];
  expect(cutsOf(cut(speech(40, pauses)))[0]).toBeCloseTo(25, 1);
});

test('thirty seconds are one window, and silence fills its windows', () => {
  expect(cut(speech(30))).toHaveLength(1);
  expect(cutsOf(cut(new Int16Array(70 * RATE)))).toEqual([29.52, 59.04]);
});
