import type { Cell } from '../../study/cell.js';
import type { Estimate } from '../evaluation.js';
import { firstResult } from '../outcomes/lookup.js';
import {
  ATTRIBUTIONS,
  STATUSES,
  agrees,
  type Attribution,
  type CallOutcome,
  type Status,
} from '../outcomes/outcomes.js';
import { bounds, countEstimate, notAvailable, ratio, type Estimates } from './estimate.js';
import { forEachOutcome, type Group } from './group.js';
import { proportion } from './intervals.js';
import { answeredFigures, detectionFigures, tallyPairs, type Pairs } from './pairs.js';
import type { ParticipantValues } from './resampling.js';

export const NOTHING_PLANNED = 'no item is planned';
export const NO_REFERENCE = 'no item has a reference';
const NOTHING_ANSWERED = 'no item with a reference was decided';

/** One cell's items, counted for each participant. */
export interface CellTally {
  cell: Cell;
  pairs: Pairs;
  counts: Record<Status, number>;
  attributions: Record<Attribution, number>;
  decided: ParticipantValues;
  decidedAtOnce: ParticipantValues;
  valid: ParticipantValues;
  wrong: ParticipantValues;
  decidedOnEmpty: number;
  /** The disagreements that reviewers ruled on, and those where they gave the scorer's points. */
  ruled: { items: number; forScorer: number };
}

export function tallyCell(group: Group, cell: Cell): CellTally {
  const { sample } = group;
  const [counts, attributions] = [zeroCounts(STATUSES), zeroCounts(ATTRIBUTIONS)];
  const [decided, decidedAtOnce, valid] = [sample.zeros(), sample.zeros(), sample.zeros()];
  let decidedOnEmpty = 0;
  const ruled = { items: 0, forScorer: 0 };
  forEachOutcome(
    group,
    cell,
    (participant, { planned, status, points, attribution, call }, { calls, emptyTranscript }) => {
      counts[status]++;
      if (attribution) attributions[attribution]++;
      if (attribution && planned.ruling !== undefined && points !== null) {
        ruled.items++;
        ruled.forScorer += Number(agrees(group.task, points, planned.ruling));
      }
      if (status === 'decided' || status === 'uncertain') valid[participant]!++;
      if (status !== 'decided') return;
      decided[participant]!++;
      if (planned.item === null ? !calls.some(wasRetried) : call.summary?.attempts === 1) decidedAtOnce[participant]!++;
      if (emptyTranscript) decidedOnEmpty++;
    },
  );
  const pairs = tallyPairs(group, cell);
  return {
    cell,
    pairs,
    counts,
    attributions,
    decided: sample.column(decided),
    decidedAtOnce: sample.column(decidedAtOnce),
    valid: sample.column(valid),
    wrong: pairs.where((reference, score) => score !== null && !agrees(group.task, score, reference)),
    decidedOnEmpty,
    ruled,
  };
}

function wasRetried({ summary }: CallOutcome): boolean {
  return summary !== undefined && summary.attempts !== 1;
}

export function itemFigures(group: Group, tally: CellTally): Estimates {
  const { sample, planned, referenced, task } = group;
  const { cell, pairs, counts } = tally;
  const [N, A, G] = [planned.total, pairs.answered.total, pairs.agreeing.total];
  const higher = pairs.where(
    (reference, score) => score !== null && score > reference && !agrees(task, score, reference),
  );
  return {
    ...Object.fromEntries(STATUSES.map((status) => [`count.${status}`, countEstimate(counts[status], N)])),
    A: countEstimate(A),
    G: countEstimate(G),
    coverage: proportion(sample, tally.decided, planned, NOTHING_PLANNED),
    coverageFirstAttempt: proportion(sample, tally.decidedAtOnce, planned, NOTHING_PLANNED),
    validity: proportion(sample, tally.valid, planned, NOTHING_PLANNED),
    agreementAll: proportion(sample, pairs.agreeing, referenced, NO_REFERENCE),
    agreementPlannedBounds: N === 0 ? notAvailable(NOTHING_PLANNED) : bounds(G / N, (G + counts.decided - A) / N),
    wrong: proportion(sample, tally.wrong, referenced, NO_REFERENCE),
    'wrong.lenient': ratio(higher.total, referenced.total, NO_REFERENCE),
    'wrong.harsh': ratio(A - G - higher.total, referenced.total, NO_REFERENCE),
    ...answeredFigures(group, pairs, NOTHING_ANSWERED),
    ...detectionFigures(group, pairs, 'all'),
    decidedOnEmpty: countEstimate(tally.decidedOnEmpty, counts.decided),
    quotationAbsent: absentQuotations(group, cell),
    ...Object.fromEntries(task.facets.map((facet) => [`facet.${facet}`, facetAgreement(group, cell, facet)])),
    ...Object.fromEntries(
      ATTRIBUTIONS.map((label) => [`attribution.${label}`, countEstimate(tally.attributions[label], A - G)]),
    ),
    ...(tally.ruled.items > 0 && { ruledForScorer: countEstimate(tally.ruled.forScorer, tally.ruled.items) }),
  };
}

/** Out of all quotations. A list's quotations are those of its entries. */
function absentQuotations({ members }: Group, cell: Cell): Estimate {
  const quotations = members.flatMap(({ recording }) => {
    const { entries, items } = firstResult(recording, cell);
    const quoting = entries ?? items.filter(({ planned }) => !planned.leftOut);
    return quoting.filter(({ heard }) => heard !== null).map(({ quotationAbsent }) => quotationAbsent);
  });
  return countEstimate(quotations.filter(Boolean).length, quotations.length);
}

function facetAgreement(group: Group, cell: Cell, facet: string): Estimate {
  const { sample } = group;
  const [same, compared] = [sample.zeros(), sample.zeros()];
  forEachOutcome(group, cell, (participant, { planned, decision, facets }) => {
    const wanted = planned.referenceFacets?.[facet] ?? null;
    if (wanted === null || decision !== planned.referenceLabel) return;
    compared[participant]!++;
    if (facets?.[facet] === wanted) same[participant]!++;
  });
  const why = 'no item has the same label on both sides and this facet in the reference';
  return proportion(sample, sample.column(same), sample.column(compared), why);
}

function zeroCounts<Key extends string>(keys: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
}
