import { counted, percent } from '../../wording/figures.js';
import { agrees } from '../outcomes/outcomes.js';
import { SIGNIFICANT } from '../statistics/significance.js';
import { type CellSheet, examplesWhere, misses, type TaskSheets } from './cell-items.js';
import { chanceOfAtLeast } from './chance.js';
import { type AuditFinding, finding } from './findings.js';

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

/** Looks for a reference that fits the scorers better when it is shifted by one or inverted. */
export function alignmentFindings(sheets: TaskSheets): AuditFinding[] {
  const readings = readingsOf(sheets);
  const fits = sheets.cells.flatMap((cell) => {
    const better = readings.flatMap((reading) => {
      const rise = riseUnder(sheets, cell, reading);
      return rise && (reading.code === 'shifted' || runsAgainst(sheets, cell, reading, rise.from))
        ? [{ cell, reading, ...rise }]
        : [];
    });
    return better.sort((a, b) => b.gained - b.lost - (a.gained - a.lost)).slice(0, 1);
  });
  return readings.flatMap((reading) => {
    const some = fits.filter((fit) => fit.reading === reading);
    if (some.length === 0) return [];
    const { cell, both, gained, lost, items, from } = some[0]!;
    const stretch = reading.backwards ? `up to about place ${reading.steps - from}` : `from about place ${from + 1} on`;
    const message =
      `Agreement rises in ${some.length} of ${counted(sheets.cells.length, 'cell')} when ${reading.how}` +
      `${from > 0 ? `, ${stretch}` : ''}. In ${cell.title} it goes from ` +
      `${percent((both + lost) / items)} to ${percent((both + gained) / items)} of ${counted(items, 'decision')}.`;
    const cured = (at: number): boolean =>
      reading.stepOf(at) >= from &&
      misses(sheets, cell, at) &&
      agrees(sheets.task, cell.points[at]!, reading.reference[at]!);
    const about = { task: sheets.task.task, cells: some.map((fit) => fit.cell.cell) };
    return finding(reading.code, message, { ...about, examples: examplesWhere(sheets, cell, cured) });
  });
}

function readingsOf({ task, width, reference }: TaskSheets): Reading[] {
  const rows = [...task.recordings.keys()];
  const collator = new Intl.Collator('en', { numeric: true });
  const ids = task.recordings.map(({ recording }) => recording.participant);
  const byId = rows.toSorted((a, b) => collator.compare(ids[a]!, ids[b]!));
  const orders = new Map([["the cohort's order", rows]]);
  if (byId.some((row, place) => row !== place)) orders.set('the order of their ids', byId);
  const shifts = ([1, -1] as const).flatMap((by): Reading[] => {
    const neighbour = by > 0 ? 'next' : 'previous';
    const participants = [...orders].map(([name, order]): Reading => {
      const places = new Int32Array(order.length);
      order.forEach((row, place) => (places[row] = place));
      const stepOf = (at: number): number => places[Math.floor(at / width)]!;
      return {
        code: 'shifted',
        how: `each participant is compared with the ${neighbour} participant's reference, in ${name}`,
        reference: reference.map((_, at) => reference[order[stepOf(at) + by]! * width + (at % width)] ?? NaN),
        stepOf,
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
  const inverted = reference.map((points) => task.scale.max - points);
  const inversion = {
    code: 'inverted',
    how: "the reference's coding is inverted",
    reference: inverted,
    steps: rows.length,
  } as const;
  const rowOf = (at: number): number => Math.floor(at / width);
  return [
    ...shifts,
    { ...inversion, stepOf: rowOf },
    { ...inversion, stepOf: (at) => rows.length - 1 - rowOf(at), backwards: true },
  ];
}

/** The stretch up to the end over which the reading gains most, where a sign test shows the gain. */
function riseUnder(
  sheets: TaskSheets,
  { points }: CellSheet,
  reading: Reading,
): (Trial & { from: number }) | undefined {
  const { task, reference } = sheets;
  const steps = Array.from({ length: reading.steps }, (): Trial => ({ both: 0, gained: 0, lost: 0, items: 0 }));
  for (let at = 0; at < points.length; at++) {
    if (Number.isNaN(points[at]! + reference[at]! + reading.reference[at]!)) continue;
    const before = agrees(task, points[at]!, reference[at]!);
    const after = agrees(task, points[at]!, reading.reference[at]!);
    const step = steps[reading.stepOf(at)]!;
    step.items++;
    if (before && after) step.both++;
    else if (before) step.lost++;
    else if (after) step.gained++;
  }
  const whole = { both: 0, gained: 0, lost: 0, items: 0, from: 0 };
  let best = { ...whole };
  for (let from = steps.length - 1; from >= 0; from--) {
    for (const key of ['both', 'gained', 'lost', 'items'] as const) whole[key] += steps[from]![key];
    if (whole.gained - whole.lost > best.gained - best.lost) best = { ...whole, from };
  }
  const shown = ({ both, gained, lost, items }: Trial, tests: number): boolean =>
    gained - lost >= LEAST_CURED * (items - both - lost) &&
    chanceOfAtLeast(gained, gained + lost, 0.5) * tests * sheets.cells.length <= SIGNIFICANT;
  // A start is named only where the steps before it clearly fit as they are.
  const lostBefore = whole.lost - best.lost;
  const beginsLate = chanceOfAtLeast(lostBefore, lostBefore + whole.gained - best.gained, 0.5) <= SIGNIFICANT;
  if (beginsLate && shown(best, steps.length)) return best;
  return shown(whole, 1) ? whole : undefined;
}

/** A scorer that gives nearly everyone 0 also gains from an inversion, but its scores do not run against the reference. */
function runsAgainst({ reference }: TaskSheets, { points }: CellSheet, { stepOf }: Reading, from: number): boolean {
  const pairs = [...points.keys()].filter((at) => stepOf(at) >= from && !Number.isNaN(points[at]! + reference[at]!));
  const mean = (value: (at: number) => number): number => pairs.reduce((sum, at) => sum + value(at), 0) / pairs.length;
  const covariance = (a: Float64Array, b: Float64Array): number =>
    mean((at) => a[at]! * b[at]!) - mean((at) => a[at]!) * mean((at) => b[at]!);
  const spread = Math.sqrt(covariance(points, points) * covariance(reference, reference));
  return (
    spread > 1e-9 && (-covariance(points, reference) / spread) * Math.sqrt(pairs.length) >= LEAST_NEGATIVE_CORRELATION
  );
}
