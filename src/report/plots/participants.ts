import { countBy } from 'es-toolkit/array/countBy';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import type { ItemOutcome } from '../../evaluation/outcomes/outcomes.js';
import type { Form, Item } from '../../protocol/form.js';
import { percent } from '../../wording/figures.js';
import { cellLabeller } from '../labels.js';
import { html, type HtmlContent } from '../page/html.js';
import type { ReportTask } from '../report.js';
import { describeShown, differingRecordings, differs, type ScoredRecordingRow, signed } from '../scored-recordings.js';
import { type Chart, type Layer, legend, MUTED, WIDTH } from './canvas.js';
import { LOSS_KEYS, LOSSES } from './causes.js';
import { itemHeading } from './item-labels.js';
import { type Box, boxAt, svgText } from './shapes.js';
import { marginFor, wrapLabels } from './text.js';

const [NARROWEST_COLUMN, WIDEST_COLUMN, TOTAL_COLUMN] = [16, 36, 66];
/** The last item's slanted heading leans into this. */
const GAP_BEFORE_TOTALS = 16;
const AGREED = { label: 'agreed', fill: '#eef2f6' };
const BY_RULE = { label: 'past the clinician’s basal or stop', fill: '#8fd0bd' };

const BY_ONE_ITEM =
  'One wrong item can lose the basal or move the stop, so a total can differ by more than its squares. ';

/** A column at the right, with its text in each row. */
type Total = [heading: string, textOf: (row: ScoredRecordingRow) => string];

/** Participants down and items across, so that a total can be followed to its items and errors that cancel are seen. */
export function participantChart(task: ReportTask, cell: CellEvaluation, mostRows: number): Chart | undefined {
  if (task.basis === 'totals') return undefined;
  const differing = differingRecordings(task, cell.cell);
  const rows = differing.slice(0, mostRows);
  if (rows.length === 0) return undefined;
  const { forms } = task.protocol;
  const blocks = forms.flatMap((form) => {
    const own = rows.filter(({ recording }) => recording.form.name === form.name);
    return own.length > 0 ? drawForm(form, own, forms.length > 1) : [];
  });
  const used = new Set(rows.flatMap(({ result }) => result.items.filter(differs).map(keyOf)));
  const keys = [AGREED, ...[...LOSSES.map((loss) => LOSS_KEYS[loss]), BY_RULE].filter((key) => used.has(key))];
  const caption =
    'A square gives the system’s points less the clinician’s: ? is uncertain, and × had no valid reply. A blank has no reference. ' +
    `A range is what undecided items leave open. The system’s coverage is ${percent(cell.coverage.value)}. ` +
    (forms.some(({ basal, stop }) => basal ?? stop) ? BY_ONE_ITEM : '') +
    describeShown(rows.length, differing.length);
  const title = `Each participant’s items: ${cellLabeller(task)(cell.cell)}`;
  return { name: 'participant-items', title, caption, layers: [legend(keys), ...blocks] };
}

function drawForm(form: Form, rows: readonly ScoredRecordingRow[], isNamed: boolean): Layer {
  const names = wrapLabels(
    rows.map(({ name }) => name),
    190,
  );
  const room = WIDTH - names.margin - GAP_BEFORE_TOTALS - 4 * TOTAL_COLUMN;
  const items = itemsShown(form, rows, Math.floor(room / NARROWEST_COLUMN));
  const width = Math.min(WIDEST_COLUMN, room / items.length);
  const height = names.height + 2;
  const headings = items.map(itemHeading);
  const top = (isNamed ? 18 : 0) + Math.max(32, 0.85 * marginFor(headings));
  const totals: Total[] = [
    ...(items.length < form.items.length ? [othersOf(items)] : []),
    ['Clinician', (row) => row.clinician],
    ['System', (row) => row.system],
    ['Difference', (row) => signed(row.difference)],
  ];
  const columnAt = (place: number): number => names.margin + place * width;
  const totalAt = (place: number): number =>
    columnAt(items.length) + GAP_BEFORE_TOTALS + (place + 1) * TOTAL_COLUMN - 2;
  const drawRow = (row: ScoredRecordingRow, place: number): HtmlContent => {
    const y = top + place * height;
    const middle = y + height / 2;
    const squares = items.map(({ number }, column) => {
      const outcome = row.result.items[number - 1];
      return outcome && drawSquare(outcome, { x: columnAt(column), y, width: width - 1, height: height - 1 });
    });
    return [
      svgText(names.margin - 6, middle, names.texts[place] ?? '', { anchor: 'end', size: 11 }),
      squares,
      totals.map(([, textOf], column) => svgText(totalAt(column), middle, textOf(row), { anchor: 'end', size: 11 })),
    ];
  };
  const drawn = [
    isNamed && svgText(0, 10, `Form ${form.name}`, { anchor: 'start', bold: true }),
    headings.map((text, place) =>
      svgText(columnAt(place + 0.5), top - 5, text, { anchor: 'start', size: 11, turn: -60 }),
    ),
    totals.map(([heading], place) =>
      svgText(totalAt(place), top - 9, heading, { anchor: 'end', size: 11, fill: MUTED }),
    ),
    rows.map(drawRow),
  ];
  return { markup: html`${drawn}`, height: Math.ceil(top + rows.length * height + 6) };
}

/** All of a short test, and of a long one the items on which these rows differ most. */
function itemsShown({ items }: Form, rows: readonly ScoredRecordingRow[], most: number): Item[] {
  if (items.length <= most) return items;
  const faults = countBy(
    rows.flatMap(({ result }) => result.items.filter(differs)),
    ({ planned }) => planned.item ?? 0,
  );
  const faultsOf = ({ number }: Item): number => faults[number] ?? 0;
  const worst = items.filter(faultsOf).sort((a, b) => faultsOf(b) - faultsOf(a));
  return worst.slice(0, most).sort((a, b) => a.number - b.number);
}

/** What the items with no column add, so that each row still adds up. */
function othersOf(shown: readonly Item[]): Total {
  const numbers = new Set<number | null>(shown.map(({ number }) => number));
  const textOf = ({ result }: ScoredRecordingRow): string => {
    const others = result.items.filter((outcome) => differs(outcome) && !numbers.has(outcome.planned.item));
    const pointsWhere = (sign: number): number =>
      sumBy(others, (one) => (Math.sign(errorOf(one)) === sign ? errorOf(one) : 0));
    const parts = [pointsWhere(1), pointsWhere(-1)].filter(Boolean).map(signed);
    return [...parts, ...(others.some(({ points }) => points === null) ? ['?'] : [])].join(' ');
  };
  return ['Other items', textOf];
}

function drawSquare(outcome: ItemOutcome, box: Box): HtmlContent {
  const { status, points, planned } = outcome;
  if (planned.reference === null || planned.leftOut === 'practice') return undefined;
  if (!differs(outcome)) return boxAt(box, AGREED.fill);
  const { label, fill } = keyOf(outcome);
  const mark = points === null ? (status === 'uncertain' ? '?' : '×') : signed(errorOf(outcome));
  const tip = `Item ${planned.item}: clinician ${planned.reference}, system ${points ?? status} (${label})`;
  const size = mark.length * 6 > box.width ? 7.5 : 10;
  return [boxAt(box, fill, { tip }), svgText(box.x + box.width / 2, box.y + box.height / 2 - 0.5, mark, { size })];
}

function keyOf({ points, attribution, planned }: ItemOutcome): typeof AGREED {
  if (planned.leftOut) return BY_RULE;
  if (points === null) return LOSS_KEYS.unanswered;
  return LOSS_KEYS[LOSSES.find((loss) => attribution?.startsWith(loss)) ?? 'undetermined'];
}

function errorOf({ points, planned: { reference } }: ItemOutcome): number {
  return points === null || reference === null ? 0 : points - reference;
}
