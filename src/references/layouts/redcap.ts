import type { ProblemInput } from '../../errors.js';
import { listSome } from '../../formats/nearest.js';
import { numberOf } from '../../formats/numbers.js';
import { headerKey, type SheetCell, type SheetRow } from '../../formats/sheet.js';
import { Coding } from '../coding.js';
import type { Header } from './header.js';
import { type Grid, holdsPoints, type MappedColumn, type Reading, type ScoreCell, sourceOf } from './layout.js';

/** REDCap's own codes for missing data. Its OTH is left out, since `oth` is as often an ordinary choice. */
export const MISSING_DATA_CODES = new Map([
  ['ni', 'no information'],
  ['inv', 'invalid'],
  ['unk', 'unknown'],
  ['nask', 'not asked'],
  ['asku', 'asked but unknown'],
  ['nav', 'temporarily unavailable'],
  ['navu', 'not available'],
  ['msk', 'masked'],
  ['na', 'not applicable'],
  ['np', 'not present'],
]);

const FORM_STATUS = /_complete$|^complete\?$/i;
const INCOMPLETE = /^incomplete$/i;
const UNTICKED = /^(unchecked|false)$/i;
const NONE_OF_THESE = /^(0$|none|nothing)/i;

const DOUBTS = {
  unfinished: {
    code: 'reference-form-incomplete',
    message: 'Forms that were never completed in REDCap are read like any other',
    cure: 'One that nobody opened exports its checkboxes as zeros. Complete them, or leave them out with "where".',
  },
  unfinishedLeftOut: {
    code: 'reference-form-incomplete',
    message: 'Forms that were never completed in REDCap are left out by "where"',
    cure: 'If they were scored, mark them complete and export again.',
  },
  otherBox: {
    code: 'reference-checkbox',
    message: 'Only a checkbox that is no item is ticked, so the items are read as not ticked',
    cure: 'If that box means that the question was not asked, list its code under "missing".',
  },
  tickedAndMissing: {
    code: 'reference-checkbox',
    message: 'Items are ticked beside a checkbox for missing data, and are read as missing',
    cure: 'Clear one or the other.',
  },
};

/** One choice of a checkbox field, which an export gives a column of its own. */
interface Checkbox {
  field: string;
  choice: string;
}

interface CheckboxField {
  items: number[];
  /** The columns of its other choices. Those with a reason stand for missing data. */
  others: { column: number; choice: string; reason?: string }[];
}

/** What a REDCap export says beside its scores: which questions were not asked, and which forms are unfinished. */
export class RedcapForm {
  /** An export puts each form's status after its fields. */
  readonly statusColumn: number | undefined;
  private readonly checkboxes: CheckboxField[];
  private readonly doubts = new Map<keyof typeof DOUBTS, string[]>();

  constructor(
    private readonly grid: Grid,
    header: Header,
    fields: MappedColumn[],
    reading: Reading,
  ) {
    const scored = fields.filter(({ field }) => holdsPoints(field));
    const first = scored[0]?.column ?? Infinity;
    const statuses = header.columns.filter(({ names }) => FORM_STATUS.test(names[0] ?? ''));
    const status = statuses.length === 1 ? statuses[0] : statuses.find(({ column }) => column > first);
    this.statusColumn = status?.column;
    this.checkboxes = findCheckboxFields(header, scored, reading);
  }

  /** A row's cells, where a ticked box for missing data makes each item of its field missing. */
  read(row: SheetRow, cells: ScoreCell[], isInCohort: () => boolean): ScoreCell[] {
    const doubt = (kind: keyof typeof DOUBTS): void => (isInCohort() ? this.noteDoubt(kind, row) : undefined);
    if (this.isUnfinished(row, cells)) doubt('unfinished');
    let read = cells;
    for (const { items, others } of this.checkboxes) {
      const ticked = others.filter(({ column }) => isTicked(row.cells[column]));
      const hasTickedItem = items.some((column) => isTicked(row.cells[column]));
      const reason = ticked.find((box) => box.reason)?.reason;
      if (reason && hasTickedItem) doubt('tickedAndMissing');
      if (!reason && !hasTickedItem && ticked.some(({ choice }) => !NONE_OF_THESE.test(choice))) doubt('otherBox');
      // A pattern such as `recall___{n}` also fits the box of the code 99.
      read = read.filter(({ column }) => !others.some((box) => box.reason && box.column === column));
      if (reason) read = read.map((cell) => (items.includes(cell.column) ? asMissing(cell, reason) : cell));
    }
    return read;
  }

  /** For a row that `where` leaves out by its form's status alone. */
  leaveOut(row: SheetRow, cells: ScoreCell[]): void {
    if (this.isUnfinished(row, cells)) this.noteDoubt('unfinishedLeftOut', row);
  }

  warnings(): ProblemInput[] {
    return [...this.doubts].map(([kind, places]) => ({
      ...DOUBTS[kind],
      severity: 'warning',
      file: this.grid.file,
      message: `${DOUBTS[kind].message}: ${listSome([...new Set(places)])}.`,
    }));
  }

  private isUnfinished(row: SheetRow, cells: ScoreCell[]): boolean {
    const status = row.cells[this.statusColumn ?? -1];
    const isIncomplete = status !== undefined && (numberOf(status) === 0 || INCOMPLETE.test(status.text));
    return isIncomplete && cells.some(({ cell, field }) => cell && holdsPoints(field));
  }

  private noteDoubt(kind: keyof typeof DOUBTS, row: SheetRow): void {
    const places = this.doubts.get(kind) ?? [];
    places.push(sourceOf(this.grid, { row: row.number }).place);
    this.doubts.set(kind, places);
  }
}

/** Reads `recall___2`, or in an export of labels `Words recalled (choice=ladder)`. A code's minus sign is written `_`. */
export function checkboxOf(header: string): Checkbox | undefined {
  const [, field, choice] = /^(\w+?)___(\w+)$/.exec(header) ?? /^(.*?)\s*\(choice=(.+)\)$/s.exec(header) ?? [];
  return field === undefined || choice === undefined ? undefined : { field, choice: choice.replace(/^_(?=\d)/, '-') };
}

/** Patterns take any run of underscores alike, and `recall____1` is not item 1. */
export function isNegativeCode(header: string): boolean {
  return Number(checkboxOf(header)?.choice) < 0;
}

function findCheckboxFields(header: Header, scored: MappedColumn[], reading: Reading): CheckboxField[] {
  const fitting = header.columns.flatMap(({ column, names }) => {
    const box = checkboxOf(names[0] ?? '') ?? renamedBoxOf(names[0] ?? '');
    return box
      ? { ...box, column, isRenamed: !checkboxOf(names[0] ?? ''), mapped: scored.find((it) => it.column === column) }
      : [];
  });
  // A name such as `item_1` is a checkbox only beside one for missing data.
  const coded = new Set(
    fitting.filter(({ choice }) => MISSING_DATA_CODES.has(choice.toLowerCase())).map(({ field }) => field),
  );
  const boxes = fitting.filter(({ field, isRenamed }) => !isRenamed || coded.has(field));
  const codings = new Map(
    boxes.flatMap(({ field, mapped }) => (mapped ? [[field, mapped.field.coding] as const] : [])),
  );
  return [...codings].map(([name, coding]) => {
    const own = boxes.filter(({ field }) => field === name);
    const choices = own.map((box) => {
      // In a long test, 98 is an item's number as well as a code.
      const isItem = box.mapped && !(Number(box.choice) > own.length);
      const isTarget = reading.isTarget(box.choice);
      return { ...box, reason: isItem || isTarget ? undefined : missingReason(box.choice, coding) };
    });
    return {
      items: choices.filter(({ mapped, reason }) => mapped && !reason).map(({ column }) => column),
      others: choices.filter(({ mapped, reason }) => !mapped || reason),
    };
  });
}

/** Tools that tidy headers, such as R's janitor, turn `recall___nask` into `recall_nask`. */
function renamedBoxOf(header: string): Checkbox | undefined {
  const [, field, choice] = /^(.+?)[\s_.]+(\d+|nask|unk|asku|navu|msk)$/i.exec(header) ?? [];
  return field === undefined || choice === undefined ? undefined : { field, choice };
}

function missingReason(choice: string, coding: Coding): string | undefined {
  const key = headerKey(choice);
  const standard = [...MISSING_DATA_CODES].find(([code, label]) => [code, label, `${label} (${code})`].includes(key));
  return coding.missingReason({ text: choice }) ?? standard?.[1];
}

function isTicked(cell: SheetCell | undefined): boolean {
  return cell !== undefined && numberOf(cell) !== 0 && !UNTICKED.test(cell.text);
}

function asMissing(scoreCell: ScoreCell, reason: string): ScoreCell {
  const coding = new Coding({ missing: [reason] });
  return { ...scoreCell, cell: { text: reason }, field: { ...scoreCell.field, coding } };
}
