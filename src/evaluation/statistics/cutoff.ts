import type { ScoreRange } from '../../protocol/scores.js';
import type { Estimate } from '../evaluation.js';
import { allNotAvailable, countEstimate, prefixed, ratio, withNote, type Estimates } from './estimate.js';
import { clopperPearson } from './intervals.js';
import type { TotalPair } from './total-figures.js';

const CLASSES = ['impaired', 'unimpaired', 'indeterminate'] as const;
const SHARES = ['coverage', 'agreementAll', 'agreementAnswered', 'sensitivity', 'specificity'];

interface Classed {
  participant: number;
  reference: (typeof CLASSES)[number];
  scorer: (typeof CLASSES)[number];
}

export function cutoffFigures(pairs: readonly TotalPair[], cutoff: number | undefined): Estimates {
  if (cutoff === undefined) return prefixed('cutoff', allNotAvailable(SHARES, 'no cut-off is declared'));
  const all = pairs.map(({ participant, reference, scorer }) => ({
    participant,
    reference: classOf(reference, cutoff),
    scorer: classOf(scorer, cutoff),
  }));
  const table: Estimates = {};
  for (const reference of CLASSES) {
    for (const scorer of CLASSES) {
      const alike = all.filter((pair) => pair.reference === reference && pair.scorer === scorer);
      table[`table.${reference}.${scorer}`] = countEstimate(alike.length, all.length);
    }
  }
  const determinate = ({ scorer }: Classed): boolean => scorer !== 'indeterminate';
  const known = all.filter(({ reference }) => reference !== 'indeterminate');
  const answered = known.filter(determinate);
  const detection = (wanted: Classed['reference']): Estimate =>
    matching(
      answered.filter(({ reference }) => reference === wanted),
      `no total that is determinate on both sides is ${wanted} in the reference`,
    );
  return prefixed('cutoff', {
    ...table,
    coverage: ratio(all.filter(determinate).length, all.length, 'no recording is planned'),
    agreementAll: matching(known, 'no reference total is determinate'),
    agreementAnswered: matching(answered, 'no total is determinate on both sides'),
    sensitivity: detection('impaired'),
    specificity: detection('unimpaired'),
  });
}

function classOf(range: ScoreRange | null, cutoff: number): Classed['reference'] {
  if (range === null) return 'indeterminate';
  if (range.upper <= cutoff) return 'impaired';
  return range.lower > cutoff ? 'unimpaired' : 'indeterminate';
}

/** A participant's visits are not independent, so the interval counts participants. */
function matching(pairs: Classed[], whyNone: string): Estimate {
  const estimate = ratio(pairs.filter(({ reference, scorer }) => reference === scorer).length, pairs.length, whyNone);
  if (estimate.value === null) return estimate;
  const participants = new Set(pairs.map(({ participant }) => participant)).size;
  const note = participants < pairs.length ? `the interval counts ${participants} participants, not their visits` : '';
  return withNote({ ...estimate, ...clopperPearson(estimate.value, participants) }, note);
}
