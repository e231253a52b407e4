import { maxBy } from 'es-toolkit/array/maxBy';
import { meanBy } from 'es-toolkit/math/meanBy';
import { counted, percent } from '../../wording/figures.js';
import { agrees } from '../outcomes/outcomes.js';
import { SIGNIFICANT } from '../statistics/significance.js';
import { chanceOfAtLeast } from './chance.js';
import { type AuditFinding, finding } from './findings.js';
import { examplesWhere, isDecided, judgedPairs, misses, type ScorePair, type TaskMatrix } from './score-matrix.js';

/** Another reading of the reference must cure at least this share of the disagreements. */
const LEAST_CURED = 0.25;
/** In standard errors. A scorer that ignores the transcript has no correlation with the reference, of either sign. */
const LEAST_NEGATIVE_CORRELATION = 2;

/** Another way to read the reference. */
interface Reading {
  code: 'shifted' | 'inverted';
  how: string;
  reference: Float64Array;
  /** A slip can begin part of the way along. This gives each item's step on that way, of `steps`. */
  stepOf: (at: number) => number;
  steps: number;
  /** The steps run from the last participant to the first, so the slip ends part of the way along. */
  backwards?: true;
}

/** The items that have a score under both readings, by which readings agree with it. */
interface Trial {
  both: number;
  gained: number;
  lost: number;
  items: number;
}

type Rise = Trial & { from: number };

/** Looks for a reference that fits the scorers better when it is shifted by one or inverted. */
export function alignmentFindings(matrix: TaskMatrix): AuditFinding[] {
  const readings = readingsOf(matrix);
  const fits = matrix.cells.flatMap((cell) => {
    const decided = judgedPairs(matrix, cell).filter(isDecided);
    const better = readings.flatMap((reading) => {
      const rise = riseUnder(matrix, decided, reading);
      if (!rise || (reading.code === 'inverted' && !runsAgainst(decided, reading, rise.from))) return [];
      return { cell, reading, ...rise };
    });
    return maxBy(better, ({ gained, lost }) => gained - lost) ?? [];
  });
  return readings.flatMap((reading) => {
    const some = fits.filter((fit) => fit.reading === reading);
    const [first] = some;
    if (!first) return [];
    const { cell, both, gained, lost, items, from } = first;
    const stretch = reading.backwards ? `up to about place ${reading.steps - from}` : `from about place ${from + 1} on`;
    const message =
      `Agreement rises in ${some.length} of ${counted(matrix.cells.length, 'cell')} when ${reading.how}` +
      `${from > 0 ? `, ${stretch}` : ''}. In ${cell.title} it goes from ` +
      `${percent((both + lost) / items)} to ${percent((both + gained) / items)} of ${counted(items, 'decision')}.`;
    const cured = (pair: ScorePair): boolean =>
      reading.stepOf(pair.at) >= from &&
      misses(matrix.task, pair) &&
      agrees(matrix.task, pair.points, reading.reference[pair.at]!);
    const about = { task: matrix.task.task, cells: some.map((fit) => fit.cell.cell) };
    return finding(reading.code, message, { ...about, examples: examplesWhere(matrix, cell, cured) });
  });
}

function readingsOf({ task, width, reference }: TaskMatrix): Reading[] {
  const rows = [...task.recordings.keys()];
  const rowOf = (at: number): number => Math.floor(at / width);
  const collator = new Intl.Collator('en', { numeric: true });
  const named = task.recordings.map(({ recording }, row) => ({ row, id: recording.participant }));
  const byId = named.sort((a, b) => collator.compare(a.id, b.id)).map(({ row }) => row);
  const orders = new Map([["the cohort's order", rows]]);
  if (byId.some((row, place) => row !== place)) orders.set('the order of their ids', byId);
  const shifts = ([1, -1] as const).flatMap((by): Reading[] => {
    const neighbour = by > 0 ? 'next' : 'previous';
    const participants = [...orders].map(([name, order]): Reading => {
      const places = new Int32Array(order.length);
      const shifted = new Float64Array(reference.length).fill(NaN);
      for (const [place, row] of order.entries()) {
        places[row] = place;
        const other = order[place + by];
        if (other !== undefined) shifted.set(reference.subarray(other * width, (other + 1) * width), row * width);
      }
      return {
        code: 'shifted',
        how: `each participant is compared with the ${neighbour} participant's reference, in ${name}`,
        reference: shifted,
        stepOf: (at) => places[rowOf(at)]!,
        steps: order.length,
      };
    });
    const items: Reading = {
      code: 'shifted',
      how: `each item is compared with the ${neighbour} item's reference`,
      reference: reference.map((_, at) => (at % width === (by > 0 ? width - 1 : 0) ? NaN : reference[at + by]!)),
      stepOf: (at) => at % width,
      steps: width,
    };
    return width > 1 ? [items, ...participants] : participants;
  });
  if (task.basis === 'totals') return shifts;
  const how = "the reference's coding is inverted";
  const inverted = reference.map((points) => task.scale.max - points);
  const inversion = { code: 'inverted', how, reference: inverted, steps: rows.length } as const;
  return [
    ...shifts,
    { ...inversion, stepOf: rowOf },
    { ...inversion, stepOf: (at) => rows.length - 1 - rowOf(at), backwards: true },
  ];
}

/** The stretch up to the end over which the reading gains most, where a sign test shows the gain. */
function riseUnder({ task, cells }: TaskMatrix, decided: ScorePair[], reading: Reading): Rise | undefined {
  const steps = Array.from({ length: reading.steps }, (): Trial => ({ both: 0, gained: 0, lost: 0, items: 0 }));
  for (const { at, points, reference } of decided) {
    const reread = reading.reference[at]!;
    if (Number.isNaN(reread)) continue;
    const [before, after] = [agrees(task, points, reference), agrees(task, points, reread)];
    const step = steps[reading.stepOf(at)]!;
    step.items++;
    if (before && after) step.both++;
    else if (before) step.lost++;
    else if (after) step.gained++;
  }
  const whole = { both: 0, gained: 0, lost: 0, items: 0, from: 0 };
  let best = { ...whole };
  for (const [from, step] of [...steps.entries()].reverse()) {
    for (const key of ['both', 'gained', 'lost', 'items'] as const) whole[key] += step[key];
    if (whole.gained - whole.lost > best.gained - best.lost) best = { ...whole, from };
  }
  const shown = ({ both, gained, lost, items }: Trial, tests: number): boolean =>
    gained - lost >= LEAST_CURED * (items - both - lost) &&
    chanceOfAtLeast(gained, gained + lost, 0.5) * tests * cells.length <= SIGNIFICANT;
  // A start is named only where the steps before it clearly fit as they are.
  const lostBefore = whole.lost - best.lost;
  const beginsLate = chanceOfAtLeast(lostBefore, lostBefore + whole.gained - best.gained, 0.5) <= SIGNIFICANT;
  if (beginsLate && shown(best, steps.length)) return best;
  return shown(whole, 1) ? whole : undefined;
}

/** A scorer that gives nearly everyone 0 also gains from an inversion, but its scores do not run against the reference. */
function runsAgainst(decided: ScorePair[], { stepOf }: Reading, from: number): boolean {
  const pairs = decided.filter(({ at }) => stepOf(at) >= from);
  const covariance = (a: keyof ScorePair, b: keyof ScorePair): number =>
    meanBy(pairs, (pair) => pair[a] * pair[b]) - meanBy(pairs, (pair) => pair[a]) * meanBy(pairs, (pair) => pair[b]);
  const spread = Math.sqrt(covariance('points', 'points') * covariance('reference', 'reference'));
  const correlation = covariance('points', 'reference') / spread;
  return spread > 1e-9 && -correlation * Math.sqrt(pairs.length) >= LEAST_NEGATIVE_CORRELATION;
}
