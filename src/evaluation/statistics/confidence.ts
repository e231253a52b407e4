import { sumBy } from 'es-toolkit/math/sumBy';
import type { Cell } from '../../study/cell.js';
import type { CellEvaluation } from '../evaluation.js';
import { agrees } from '../outcomes/outcomes.js';
import { allNotAvailable, countEstimate, ratio, sum, withNote, type Estimates } from './estimate.js';
import { forEachOutcome, type Group } from './group.js';

const BINS = 10;
const MOST_CURVE_POINTS = 500;

/** The answered items that share one confidence. */
interface Tie {
  confidence: number | null;
  items: number;
  agreeing: number;
}

type Curve = CellEvaluation['riskCoverage'];

export function confidenceFigures(group: Group, cell: Cell): { figures: Estimates; curve: Curve } {
  const ties = tiesOf(group, cell);
  const stated = ties.flatMap(({ confidence, ...tie }) => (confidence === null ? [] : { confidence, ...tie }));
  const answered = sumBy(ties, ({ items }) => items);
  const withConfidence = sumBy(stated, ({ items }) => items);
  const withoutConfidence = countEstimate(answered - withConfidence, answered);
  if (withConfidence === 0) {
    const figures = allNotAvailable(['aurc', 'brier', 'ece'], 'no answered item has a confidence');
    return { figures: { ...figures, withoutConfidence }, curve: [] };
  }
  let [accepted, disagreeing, area] = [0, 0, 0];
  const curve = ties.map(({ confidence, items, agreeing }) => {
    accepted += items;
    disagreeing += items - agreeing;
    area += (items * disagreeing) / accepted;
    return { confidence, coverage: accepted / group.referenced.total, risk: disagreeing / accepted };
  });
  const gaps = new Float64Array(BINS);
  let squares = 0;
  for (const { confidence, items, agreeing } of stated) {
    squares += agreeing * (1 - confidence) ** 2 + (items - agreeing) * confidence ** 2;
    gaps[Math.min(BINS - 1, Math.floor(BINS * confidence))]! += agreeing - items * confidence;
  }
  const figures = {
    aurc: withNote(ratio(area, answered, ''), `${answered} of ${group.referenced.total} answered`),
    brier: ratio(squares, withConfidence, ''),
    ece: ratio(sum(gaps.map(Math.abs)), withConfidence, ''),
    withoutConfidence,
  };
  return { figures, curve: thin(curve) };
}

/** By falling confidence, with the items that have none last. */
function tiesOf(group: Group, cell: Cell): Tie[] {
  const ties = new Map<number | null, Tie>();
  forEachOutcome(group, cell, (_participant, { planned: { reference }, points, confidence }) => {
    if (reference === null || points === null) return;
    const tie = ties.get(confidence) ?? { confidence, items: 0, agreeing: 0 };
    ties.set(confidence, tie);
    tie.items++;
    if (agrees(group.task, points, reference)) tie.agreeing++;
  });
  return [...ties.values()].sort((a, b) => (b.confidence ?? -1) - (a.confidence ?? -1));
}

/** A scorer with continuous confidences has a point for each item, which no plot could show. Both ends stay. */
function thin(curve: Curve): Curve {
  const points = Math.min(curve.length, MOST_CURVE_POINTS);
  const stride = (curve.length - 1) / Math.max(1, points - 1);
  return Array.from({ length: points }, (_, index) => curve[Math.round(index * stride)]!);
}
