import type { ProblemInput } from '../errors.js';
import { type SheetCell, headerKey } from '../formats/sheet.js';
import type { Form } from '../protocol/form.js';
import { type DecodedScore, decodeMeaning } from './coding.js';
import { type Grid, type ScoreCell, sourceOf } from './layouts/layout.js';
import type { ItemReference, Rating, ReferenceValue, SourceCell } from './references.js';
import type { ReferenceSource } from './schema.js';
import { BLANK, settleRating } from './settle.js';
import { doubtOfCode } from './total-checks.js';

const TELL_APART = 'Remove one, or map the "rater" or "visit" that tells them apart.';

interface Attempt {
  grid: Grid;
  row: number;
  value: ItemReference;
  cell: SheetCell;
}

interface FacetValue {
  number: number;
  name: string;
  value: string | null;
  isBlank: boolean;
  source: SourceCell;
}

/** Gathers one rater's cells for one session, from however many rows and files they lie in. */
export class RaterCells {
  private readonly items: (ItemReference | undefined)[];
  private readonly totals = new Map<string, ReferenceValue>();
  /** What each blank item stands for, if the session turns out to have been scored. */
  private readonly blanks = new Map<ItemReference, DecodedScore>();
  private readonly remarks: [item: number | undefined, remark: Pick<ItemReference, 'response' | 'note'>][] = [];
  private readonly facets = new Map<string, FacetValue>();
  /** By item, the cell that counts so far in the row being read. It meets other rows' values only once its row is done. */
  private readonly attempts = new Map<number, Attempt>();
  private isTouched = false;

  constructor(
    private readonly rater: string,
    private readonly form: Form,
    private readonly note: (problem: ProblemInput) => void,
  ) {
    this.items = form.items.map(() => undefined);
  }

  /** `number` is the item's, which a score and a facet always have. A remark with none is of the whole session. */
  add(grid: Grid, scoreCell: ScoreCell, number: number | undefined, { emptyRows, attempts }: ReferenceSource): void {
    const { cell, field } = scoreCell;
    if (emptyRows === 'scored') this.isTouched = true;
    if (field.role === 'total') this.addTotal(grid, scoreCell);
    else if (field.role === 'score') this.addItem(number!, grid, scoreCell, attempts);
    else if (field.role === 'facet') this.addFacet(number!, grid, scoreCell);
    else if (cell) this.remarks.push([number, { [field.role]: cell.text }]);
  }

  /** `isScored` is false where it holds only missing values. `isAllDeclaredBlanks`: only blanks that have a meaning. */
  finish(): { rating: Rating; isScored: boolean; isAllDeclaredBlanks: boolean } {
    for (const number of this.attempts.keys()) this.settleItem(number);
    const { rater, items, totals, blanks, form, isTouched, note } = this;
    const isScored = settleRating({ items, totals, blanks, form, isTouched, note });
    const rating: Rating = { rater, items, totals };
    for (const [number, text] of this.remarks) {
      Object.assign((number === undefined ? rating : items[number - 1]) ?? {}, text);
    }
    for (const { number, name, value, isBlank } of this.facets.values()) {
      const item = items[number - 1];
      if (item && (!isBlank || item.points !== null)) item.facets = { ...item.facets, [name]: value };
    }
    return { rating, isScored, isAllDeclaredBlanks: !isScored && blanks.size > 0 };
  }

  private addItem(number: number, grid: Grid, scoreCell: ScoreCell, attempts: ReferenceSource['attempts']): void {
    const { cell, field } = scoreCell;
    if (!cell && (this.items[number - 1] ?? this.attempts.has(number))) return;
    const source = sourceOf(grid, scoreCell);
    if (!cell) {
      const value = (this.items[number - 1] = { points: null, missing: BLANK, source });
      const { blank } = field.coding.declared;
      const meaning = blank === undefined ? undefined : decodeMeaning(blank, this.form);
      if (meaning) this.blanks.set(value, meaning);
      else if (blank !== undefined) this.noteBlank(source, blank, `a label or points of "${this.form.test}"`);
      return;
    }
    const decoded = field.coding.item(cell, this.form);
    if ('code' in decoded) {
      this.note({ ...source, ...decoded });
      return;
    }
    this.isTouched ||= decoded.points !== null;
    const next = { grid, row: scoreCell.row, value: { ...decoded, source }, cell };
    const last = this.attempts.get(number);
    if (last?.grid !== grid || last.row !== scoreCell.row) this.settleItem(number);
    else if (attempts === undefined) {
      const cure = 'If they are an answer and its cues, set "attempts" to first or last.';
      this.merge(last.value, next.value, `Item ${number}`, cell, cure);
      return;
    } else if (last.value.points !== null && (attempts === 'first' || decoded.points === null)) return;
    this.attempts.set(number, next);
  }

  private addTotal(grid: Grid, scoreCell: ScoreCell): void {
    const { cell, field } = scoreCell;
    const score = field.name ?? this.form.scores[0]!.name;
    const held = this.totals.get(score);
    const source = sourceOf(grid, scoreCell);
    const { blank } = field.coding.declared;
    if (!cell) {
      const value: ReferenceValue = { points: null, missing: BLANK, source };
      if (!held) this.totals.set(score, value);
      if (!held && typeof blank === 'number') this.blanks.set(value, { points: blank });
      if (typeof blank === 'string') this.noteBlank(source, blank, 'a number');
      return;
    }
    const decoded = field.coding.total(cell);
    const problem = 'code' in decoded ? decoded : doubtOfCode(this.form, score, decoded, cell);
    if (problem) this.note({ ...source, ...problem });
    if ('points' in decoded)
      this.totals.set(score, this.merge(held, { ...decoded, source }, `The score "${score}"`, cell));
  }

  private addFacet(number: number, grid: Grid, scoreCell: ScoreCell): void {
    const { cell, field } = scoreCell;
    const { blank } = field.coding.declared;
    if (!cell && blank === undefined) return;
    const name = field.name!;
    const source = sourceOf(grid, scoreCell);
    const choices = this.form.facets.find((it) => it.name === name)?.values.map((it) => it.name) ?? [];
    const value = cell
      ? field.coding.facet(cell, choices)
      : choices.find((it) => headerKey(it) === headerKey(String(blank)));
    const held = this.facets.get(`${number} ${name}`);
    if (value === undefined) this.noteBlank(source, String(blank), `a value of the facet "${name}"`);
    else if (typeof value === 'object' && value !== null) this.note({ ...source, ...value });
    else if (!held || held.isBlank)
      this.facets.set(`${number} ${name}`, { number, name, value, isBlank: !cell, source });
    else if (cell && held.value !== value) this.noteConflict(`The "${name}" of item ${number}`, held.source, source);
  }

  private settleItem(number: number): void {
    const attempt = this.attempts.get(number);
    if (!attempt) return;
    this.items[number - 1] = this.merge(this.items[number - 1], attempt.value, `Item ${number}`, attempt.cell);
    this.attempts.delete(number);
  }

  private merge(
    held: ItemReference | undefined,
    next: ItemReference,
    what: string,
    cell: SheetCell,
    cure?: string,
  ): ItemReference {
    if (cell.struck) {
      const message = 'The value is struck through, and is read like any other.';
      const cure = 'Clear it if it is void.';
      this.note({ severity: 'warning', code: 'reference-struck', ...next.source, message, cure });
    }
    if (!held || held.missing === BLANK) return next;
    if (held.points !== next.points || (held.label && next.label && held.label !== next.label)) {
      this.noteConflict(what, held.source, next.source, cure);
    }
    return held;
  }

  private noteConflict(what: string, held: SourceCell, source: SourceCell, cure = TELL_APART): void {
    const where = held.file === source.file ? held.place : `${held.file}, ${held.place}`;
    this.note({ code: 'reference-conflict', ...source, message: `${what} has another value in ${where}.`, cure });
  }

  private noteBlank(source: SourceCell, blank: string | number, expected: string): void {
    const message = `A blank here is declared to be "${blank}", which is not ${expected}.`;
    this.note({ code: 'reference-mapping', ...source, message, cure: 'Correct "blank".' });
  }
}
