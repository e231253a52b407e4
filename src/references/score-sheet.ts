import type { ProblemInput } from '../errors.js';
import { type SheetCell, headerKey } from '../formats/sheet.js';
import type { Form } from '../protocol/form.js';
import { scoresOfMarks } from '../protocol/scores.js';
import { type DecodedScore, decodeMeaning } from './coding.js';
import { type Grid, type ScoreCell, sourceOf } from './layouts/layout.js';
import type { ItemReference, Rating, ReferenceValue, SourceCell } from './references.js';
import type { ReferenceSource } from './schema.js';
import { doubtOfCode, faultOfTotal, isInRange } from './total-checks.js';

const BLANK = 'blank';
const TELL_APART = 'Remove one, or map the "rater" or "visit" that tells them apart.';

interface Attempt {
  grid: Grid;
  row?: number;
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
export class ScoreSheet {
  private readonly items: (ItemReference | undefined)[];
  private readonly totals = new Map<string, ReferenceValue>();
  /** What each blank item stands for, if the sheet turns out to have been scored. */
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

  /** Once it is finished: its only cells are blanks that have a declared meaning. */
  get isAllDeclaredBlanks(): boolean {
    return !this.isTouched && this.blanks.size > 0;
  }

  markAsScored(): void {
    this.isTouched = true;
  }

  addItem(number: number, grid: Grid, mark: ScoreCell, attempts?: ReferenceSource['attempts']): void {
    const { cell, field } = mark;
    if (!cell && (this.items[number - 1] ?? this.attempts.has(number))) return;
    const source = sourceOf(grid, mark);
    if (!cell) {
      const value = (this.items[number - 1] = { points: null, missing: BLANK, source });
      const { blank } = field.coding.declared;
      const meaning = blank === undefined ? undefined : decodeMeaning(blank, this.form);
      if (meaning) this.blanks.set(value, meaning);
      else if (blank !== undefined) this.noteBlank(source, blank, `a label or points of "${this.form.test}"`);
      return;
    }
    const decoded = field.coding.item(cell, this.form);
    if ('code' in decoded) return this.note({ ...source, ...decoded });
    this.isTouched ||= decoded.points !== null;
    const next = { grid, row: mark.row, value: { ...decoded, source }, cell };
    const last = this.attempts.get(number);
    if (last?.grid !== grid || last.row !== mark.row) this.settleItem(number);
    else if (attempts === undefined) {
      const cure = 'If they are an answer and its cues, set "attempts" to first or last.';
      return void this.merge(last.value, next.value, `Item ${number}`, cell, cure);
    } else if (last.value.points !== null && (attempts === 'first' || decoded.points === null)) return;
    this.attempts.set(number, next);
  }

  addTotal(grid: Grid, mark: ScoreCell): void {
    const { cell, field } = mark;
    const score = field.name ?? this.form.scores[0]!.name;
    const held = this.totals.get(score);
    const source = sourceOf(grid, mark);
    const { blank } = field.coding.declared;
    if (!cell) {
      const value: ReferenceValue = { points: null, missing: BLANK, source };
      if (!held) this.totals.set(score, value);
      if (!held && typeof blank === 'number') this.blanks.set(value, { points: blank });
      if (typeof blank === 'string') this.noteBlank(source, blank, 'a number');
      return;
    }
    const decoded = field.coding.total(cell);
    if ('code' in decoded) return this.note({ ...source, ...decoded });
    const doubt = doubtOfCode(this.form, score, decoded, cell);
    if (doubt) this.note({ ...source, ...doubt });
    this.totals.set(score, this.merge(held, { ...decoded, source }, `The score "${score}"`, cell));
  }

  /** With no item's number, it is of the whole session. */
  addRemark(number: number | undefined, { cell, field }: ScoreCell): void {
    if (cell) this.remarks.push([number, { [field.role]: cell.text }]);
  }

  addFacet(number: number, grid: Grid, mark: ScoreCell): void {
    const { cell, field } = mark;
    const { blank } = field.coding.declared;
    if (!cell && blank === undefined) return;
    const name = field.name!;
    const source = sourceOf(grid, mark);
    const choices = this.form.facets.find((it) => it.name === name)?.values.map((it) => it.name) ?? [];
    const value = cell
      ? field.coding.facet(cell, choices)
      : choices.find((it) => headerKey(it) === headerKey(`${blank}`));
    if (value === undefined) return this.noteBlank(source, blank!, `a value of the facet "${name}"`);
    if (typeof value === 'object' && value !== null) return this.note({ ...source, ...value });
    const held = this.facets.get(`${number} ${name}`);
    if (!held || held.isBlank) this.facets.set(`${number} ${name}`, { number, name, value, isBlank: !cell, source });
    else if (cell && held.value !== value) this.noteConflict(`The "${name}" of item ${number}`, held.source, source);
  }

  /** `isScored` is false where it holds nothing but missing values. */
  finish(): { rating: Rating; isScored: boolean } {
    for (const number of this.attempts.keys()) this.settleItem(number);
    const hasItemPoints = this.items.some((item) => typeof item?.points === 'number');
    const isScored = this.settleTotals(hasItemPoints);
    const blanksStand = this.isTouched || (isScored && this.totalsFitBlanks());
    this.isTouched ||= isScored;
    for (const [value, meaning] of blanksStand ? this.blanks : []) {
      delete Object.assign(value, meaning).missing;
    }
    for (const [score, total] of this.totals) {
      // Beside its items, a wrong total is only a mismatch. Otherwise it is the reference itself.
      if (total.points === null || (hasItemPoints && this.itemsBeside(total).length > 0)) continue;
      const fault = faultOfTotal(this.form, score, total.points);
      if (fault) this.note({ ...total.source, ...fault });
    }
    const rating: Rating = { rater: this.rater, items: this.items, totals: this.totals };
    for (const [number, text] of this.remarks) {
      Object.assign((number === undefined ? rating : this.items[number - 1]) ?? {}, text);
    }
    for (const { number, name, value, isBlank } of this.facets.values()) {
      const item = this.items[number - 1];
      if (item && (!isBlank || item.points !== null)) item.facets = { ...item.facets, [name]: value };
    }
    return { rating, isScored: this.isTouched };
  }

  private settleItem(number: number): void {
    const attempt = this.attempts.get(number);
    if (!attempt) return;
    this.items[number - 1] = this.merge(this.items[number - 1], attempt.value, `Item ${number}`, attempt.cell);
    this.attempts.delete(number);
  }

  /** Where only a total was typed, the blanks beside it may be items that nobody ticked off, and no scores at all. */
  private totalsFitBlanks(): boolean {
    const marks = this.items.map((item) => {
      const meaning = item && this.blanks.get(item);
      return meaning && meaning.points !== null ? meaning : undefined;
    });
    const ranges = scoresOfMarks(this.form, marks);
    const misfit = [...this.totals].find(([score, { points }]) => {
      const range = ranges.get(score);
      return points !== null && range && (points < range.lower || points > range.upper);
    });
    if (!misfit || !marks.some(Boolean)) return true;
    const message = `The items beside "${misfit[0]}" are all blank, which does not give that total, so they are read as missing.`;
    this.note({
      severity: 'warning',
      code: 'reference-all-blank',
      ...misfit[1].source,
      message,
      cure: 'Fill them in.',
    });
    return false;
  }

  /** A formula adds up a row that nobody scored: blanks to 0, and missing codes to anything. True if a total is left. */
  private settleTotals(hasItemPoints: boolean): boolean {
    const typed = [...this.totals].filter(([, { points }]) => points !== null);
    if (hasItemPoints) return typed.length > 0;
    const isBesideCodes = (total: ReferenceValue): boolean =>
      this.itemsBeside(total).some(({ missing }) => missing !== BLANK);
    const isScore = (total: ReferenceValue): boolean =>
      !isBesideCodes(total) && (total.points !== 0 || this.itemsBeside(total).length === 0);
    const hasScore = typed.some(([, total]) => isScore(total));
    for (const [score, total] of typed) {
      if (!isBesideCodes(total) && (hasScore || this.isTouched)) continue;
      const { points, source } = total;
      this.totals.set(score, { points: null, missing: 'no item is scored', source });
      if (points === 0 || !isInRange(this.form, score, points!)) continue;
      const message = `"${score}" is read as missing, since its items hold missing codes and no score.`;
      this.note({
        severity: 'warning',
        code: 'reference-code',
        ...source,
        message,
        cure: 'If it is a score, clear those codes.',
      });
    }
    return hasScore;
  }

  private itemsBeside({ source }: ReferenceValue): ItemReference[] {
    return this.items.flatMap((item) => (item?.source.file === source.file ? item : []));
  }

  private merge<T extends ItemReference>(
    held: T | undefined,
    next: T,
    what: string,
    cell: SheetCell,
    cure?: string,
  ): T {
    if (cell.struck) {
      const message = 'The value is struck through, and is read like any other.';
      this.note({
        severity: 'warning',
        code: 'reference-struck',
        ...next.source,
        message,
        cure: 'Clear it if it is void.',
      });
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
