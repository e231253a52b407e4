import type { Fail, TimedLabel } from './timed-label.js';

/** The long and the short form differ only in words that Praat itself skips: what counts is texts and numbers. */
const TOKEN = /"[^"]*"(?:"[^"]*")*|![^\n]*|[^\s"=]+/g;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export function parseTextGrid(source: string, fail: Fail): TimedLabel[] {
  const tokens = [...source.matchAll(TOKEN)].filter(([token]) => /^(".|[-+.]?\d)/s.test(token));
  let at = 0;
  const next = (fits: (token: string) => boolean, expected: string): string => {
    const token = tokens[at++];
    if (!token) return fail('The TextGrid ends too early.');
    if (fits(token[0])) return token[0];
    return fail(`The TextGrid should have ${expected} here.`, source.slice(0, token.index).split('\n').length);
  };
  const number = (): number => Number(next((token) => NUMBER.test(token), 'a number'));
  const text = (): string =>
    next((token) => token.startsWith('"'), 'text in double quotes')
      .slice(1, -1)
      .replaceAll('""', '"');
  const times = (): number[] => [number(), number()];

  text();
  if (text() !== 'TextGrid') fail('This Praat file is not a TextGrid.');
  times();
  const labels: TimedLabel[] = [];
  for (let tiers = at < tokens.length ? number() : 0; tiers > 0; tiers--) {
    const hasIntervals = text() === 'IntervalTier';
    const tier = text();
    times();
    for (let entries = number(); entries > 0; entries--) {
      const start = number();
      labels.push({ tier, start, end: hasIntervals ? number() : start, text: text() });
    }
  }
  if (at < tokens.length) fail('The TextGrid holds more intervals than it declares.');
  return labels;
}
