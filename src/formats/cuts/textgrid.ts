import type { Fail, TimedLabel } from './timed-label.js';

/** The long and the short form differ only in words that Praat itself skips: what counts is texts and numbers. */
const TOKEN = /"[^"]*"(?:"[^"]*")*|![^\n]*|[^\s"=]+/g;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const CHRONOLOGICAL = 'Praat chronological TextGrid text file';

interface Tier {
  name: string;
  hasIntervals: boolean;
}

export function isTextGrid(source: string): boolean {
  return ['ooTextFile', CHRONOLOGICAL].some((tag) => source.slice(0, 200).includes(tag));
}

export function parseTextGrid(source: string, fail: Fail): TimedLabel[] {
  const values = new Values(source, fail);
  return values.text() === CHRONOLOGICAL ? readInTimeOrder(values) : readTierByTier(values, fail);
}

function readTierByTier(values: Values, fail: Fail): TimedLabel[] {
  if (values.text() !== 'TextGrid') fail('This Praat file is not a TextGrid.');
  values.skipTimes();
  const labels: TimedLabel[] = [];
  for (let tiers = values.ended ? 0 : values.number(); tiers > 0; tiers--) {
    const tier = readTier(values);
    for (let entries = values.number(); entries > 0; entries--) labels.push(readLabel(values, tier));
  }
  if (!values.ended) fail('The TextGrid holds more intervals than it declares.');
  return labels;
}

/** The chronological form lists its tiers first, and then each label after the number of its tier. */
function readInTimeOrder(values: Values): TimedLabel[] {
  values.skipTimes();
  const tiers: Tier[] = [];
  for (let count = values.number(); count > 0; count--) tiers.push(readTier(values));
  const labels: TimedLabel[] = [];
  while (!values.ended) {
    const tier = values.next((token) => tiers[Number(token) - 1], 'the number of one of its tiers');
    labels.push(readLabel(values, tier));
  }
  return labels;
}

function readTier(values: Values): Tier {
  const hasIntervals = values.text() === 'IntervalTier';
  const name = values.text();
  values.skipTimes();
  return { name, hasIntervals };
}

function readLabel(values: Values, { name, hasIntervals }: Tier): TimedLabel {
  const start = values.number();
  return { tier: name, start, end: hasIntervals ? values.number() : start, text: values.text() };
}

/** A TextGrid's texts and numbers, one after another. */
class Values {
  private readonly tokens: RegExpExecArray[];
  private at = 0;

  constructor(
    private readonly source: string,
    private readonly fail: Fail,
  ) {
    this.tokens = [...source.matchAll(TOKEN)].filter(([token]) => /^(".|[-+.]?\d)/s.test(token));
  }

  get ended(): boolean {
    return this.at >= this.tokens.length;
  }

  next<T>(parse: (token: string) => T | undefined, expected: string): T {
    const token = this.tokens[this.at++];
    if (!token) return this.fail('The TextGrid ends too early.');
    const line = (): number => this.source.slice(0, token.index).split('\n').length;
    return parse(token[0]) ?? this.fail(`The TextGrid should have ${expected} here.`, line());
  }

  number(): number {
    return this.next((token) => (NUMBER.test(token) ? Number(token) : undefined), 'a number');
  }

  text(): string {
    const quoted = this.next((token) => (token.startsWith('"') ? token : undefined), 'text in double quotes');
    return quoted.slice(1, -1).replaceAll('""', '"');
  }

  skipTimes(): void {
    this.number();
    this.number();
  }
}
