import type { ProblemInput } from '../errors.js';
import { placeholdersOf } from '../formats/name-pattern.js';
import { listSome, nearest } from '../formats/nearest.js';
import { columnName, headerKey, placeIn } from '../formats/sheet.js';
import type { PlannedRecording } from '../plan/plan.js';
import type { Form, Item } from '../protocol/form.js';
import { looseId, mangledId } from '../study/cohort/ids.js';
import { findItem, isNumberingInDoubt } from './item-numbers.js';
import { type Grid, type ItemName, type Line, type ScoreCell, sourceOf } from './layouts/layout.js';
import { totalNames } from './layouts/names.js';
import { raterKey } from './raters.js';
import type { TaskReferences } from './references.js';
import type { Listed, Roster } from './roster.js';
import type { ReferenceSource } from './schema.js';
import { ScoreSheet } from './score-sheet.js';

/** All that the workbooks hold for one task, before a primary rater is chosen. */
export interface Gathered {
  holds: TaskReferences['holds'];
  /** Its protocol has items. */
  hasItems: boolean;
  /** Each recording's sheets, by the rater's key. */
  sheets: Map<PlannedRecording, Map<string, ScoreSheet>>;
  /** Each rater's name by its key, those who scored nobody in the plan included. */
  raters: Map<string, string>;
  /** The files with scores that name no rater, but for REDCap's merged records. */
  unnamed: Set<string>;
  /** The visits that were taken for the only one of a cohort that names none, by `looseId`. */
  visits: Map<string, string>;
  strangers: Map<string, TaskReferences['onlyInReferences'][number]>;
}

/** Files the lines of one source under the plan's recordings. */
export class Gatherer {
  private readonly items = new Map<Form, Map<ItemName, Item | string>>();
  private readonly said = new Set<string>();
  private readonly respelt = new Map<string, string>();
  private readonly withNewVisit = new Set<Gathered>();
  private readonly usedFiles = new Set<string>();
  private readonly unknownTasks = new Set<string>();
  /** In a table with a row per participant, the first row of each recording and rater, and those that repeat one. */
  private readonly rows = new Map<PlannedRecording, Map<string, Line>>();
  private readonly repeated: string[] = [];
  private readonly hidden = new Set<string>();
  private readonly taskNames: Map<string, string>;
  private readonly visitNames: Map<string, string>;
  /** In REDCap's double entry, the record that reconciles `7--1` and `7--2` is plain `7`. */
  private readonly hasMergedRecords: boolean;

  constructor(
    private readonly source: ReferenceSource,
    private readonly roster: Roster,
    private readonly tasks: Map<string, Gathered>,
    /** A problem with no file lies in the source's own lines of the mapping. */
    private readonly note: (problem: ProblemInput) => void,
  ) {
    const renamed = [...roster.tasks.map((name) => [name, name] as const), ...Object.entries(source.tasks ?? {})];
    this.taskNames = new Map(renamed.map(([from, to]) => [headerKey(from), to]));
    this.visitNames = new Map(Object.entries(source.visits ?? {}).map(([from, to]) => [looseId(from), to]));
    this.hasMergedRecords = placeholdersOf(source.ids ?? '').includes('rater');
  }

  gather(lines: readonly Line[]): void {
    const lastWithId = new Map(lines.filter((line) => line.participant.cell).map((line) => [line.grid, line.row]));
    for (const line of lines) {
      if (line.fault) this.note(line.fault);
      else if (line.participant.cell) this.addLine(line, line.participant.cell.text);
      else if (hasScores(line) && !line.isSummary())
        this.addNameless(line, line.row > (lastWithId.get(line.grid) ?? Infinity));
    }
    this.reportSource(lines);
    if (!lines.some(({ fault }) => fault)) this.reportUnused(lines);
  }

  private addLine(line: Line, id: string): void {
    const { tasks: names } = this.roster;
    const named = line.task ?? (this.source.task === undefined && names.length === 1 ? names[0]! : '');
    const name = names.includes(named) ? named : (this.taskNames.get(headerKey(named)) ?? named);
    const task = this.tasks.get(name);
    const isAccounted = this.roster.has(id) ? names.includes(name) : this.roster.isWithdrawn(id);
    if (isAccounted) this.usedFiles.add(line.grid.file);
    if (!task) {
      if (names.includes(name) || !hasScores(line) || !this.roster.has(id)) return;
      if (name === '') this.noteAt(line, 'reference-blank', 'The row has scores and no task.', 'Fill it in.');
      else this.unknownTasks.add(name);
      return;
    }
    const visit = line.visit === undefined ? undefined : (this.visitNames.get(looseId(line.visit)) ?? line.visit);
    const listed = this.findSession(line, name, id, visit);
    const planned = listed?.planned;
    for (const mark of line.marks) {
      const rater = mark.field.rater ?? line.rater ?? '';
      if (rater !== '' && !task.raters.has(raterKey(rater))) task.raters.set(raterKey(rater), rater);
      if (mark.field.role === 'total' && task.holds === 'none') task.holds = 'totals';
      if (mark.field.role === 'score' && task.hasItems) task.holds = 'items';
      if (!planned) continue;
      this.addMark(task, planned, line, mark, rater);
      if (line.grid.sheet.hiddenColumns?.has(mark.column!)) this.hidden.add(columnPlace(line.grid, mark.column!));
    }
    if (planned && planned.recording.participant !== id) this.respelt.set(id, planned.recording.participant);
    if (planned) this.noteRow(planned, line);
    if (planned && line.hidden) this.hidden.add(sourceOf(line.grid, { row: line.row }).place);
    if (listed === undefined && hasScores(line)) this.addStranger(task, line, id, visit);
  }

  private noteRow(planned: PlannedRecording, line: Line): void {
    if (this.source.item !== undefined || !hasScores(line)) return;
    const byRater = this.rows.get(planned) ?? this.rows.set(planned, new Map()).get(planned)!;
    const first = byRater.get(raterKey(line.rater ?? ''));
    if (first?.grid !== line.grid) byRater.set(raterKey(line.rater ?? ''), line);
    else this.repeated.push([first, line].map(({ row }) => sourceOf(line.grid, { row }).place).join(' and '));
  }

  /** Null where the line could be of any of several visits, which has been reported. */
  private findSession(line: Line, task: string, id: string, visit?: string): Listed | undefined | null {
    const sessions = this.roster.sessionsOf(task, id);
    const [first] = sessions;
    const exact =
      visit === undefined ? undefined : sessions.find((it) => looseId(it.recording.visit) === looseId(visit));
    if (!first || exact) return exact;
    if (visit && sessions.length === 1 && first.recording.visit === '' && !this.source.visits) {
      const gathered = this.tasks.get(task)!;
      if (hasScores(line) && !gathered.visits.has(looseId(visit))) {
        gathered.visits.set(looseId(visit), visit);
        this.withNewVisit.add(gathered);
      }
      return first;
    }
    if (visit) return undefined;
    if (sessions.length === 1 && (visit === undefined || !hasScores(line))) return first;
    if (!hasScores(line) || !sessions.some(({ planned }) => planned)) return null;
    const message = `The row does not say which visit of ${first.recording.participant} it is.`;
    this.noteAt(line, 'reference-visit', message, 'Fill it in, or map "visit" to a column or to one visit.');
    return null;
  }

  private addMark(task: Gathered, planned: PlannedRecording, line: Line, mark: ScoreCell, rater: string): void {
    const { form } = planned;
    const { role, item: name } = mark.field;
    const item = name && form.items.length > 0 ? this.itemOf(name, form) : undefined;
    if (typeof item === 'string' && mark.cell && role === 'score' && !this.isNotApplicable(mark, form)) {
      const cure = 'Correct it, or name the items under "items". In a long table, "ignore" lists rows to pass over.';
      this.once(item, { code: 'reference-item', ...sourceOf(line.grid, mark), message: item, cure });
    }
    if (typeof item === 'string' || (name && !item)) return;
    if (rater === '' && line.rater !== undefined) {
      if (mark.cell) this.noteAt(line, 'reference-blank', 'The row has scores and no rater.', 'Fill it in.');
      return;
    }
    if (rater === '' && /score|total/.test(role) && !this.hasMergedRecords) task.unnamed.add(this.source.file);
    const sheets = task.sheets.get(planned) ?? task.sheets.set(planned, new Map()).get(planned)!;
    const key = raterKey(rater);
    const sheet = sheets.get(key) ?? sheets.set(key, new ScoreSheet(rater, form, this.note)).get(key)!;
    if (this.source.emptyRows === 'scored') sheet.markAsScored();
    if (role === 'total') sheet.addTotal(line.grid, mark);
    else if (role === 'score') sheet.addItem(item!.number, line.grid, mark, this.source.attempts);
    else if (role === 'facet') sheet.addFacet(item!.number, line.grid, mark);
    else sheet.addRemark(item?.number, mark);
  }

  /** One sheet can hold the items of several forms, with a missing code under those that were not given. */
  private isNotApplicable({ cell, field }: ScoreCell, form: Form): boolean {
    return 'missing' in field.coding.item(cell!, form);
  }

  private itemOf(name: ItemName, form: Form): Item | string {
    const known = this.items.get(form) ?? this.items.set(form, new Map()).get(form)!;
    return known.get(name) ?? known.set(name, findItem(name, form, this.source.numbering)).get(name)!;
  }

  private addStranger(task: Gathered, line: Line, id: string, visit?: string): void {
    const { roster } = this;
    if (!roster.has(id) && (line.isSummary() || !hasKnownScores(line))) return;
    const mangled = mangledId(line.participant.cell!);
    if (mangled) return this.note({ ...sourceOf(line.grid, line.participant), ...mangled });
    if (roster.isWithdrawn(id)) return;
    const key = JSON.stringify([looseId(id), visit]);
    const source = sourceOf(line.grid, line.participant);
    if (!task.strangers.has(key)) task.strangers.set(key, { participant: id, visit: visit ?? '', source });
  }

  /** A row of target words or of unlabelled sums has no id, and is nobody's. */
  private addNameless(line: Line, isAtFoot: boolean): void {
    if (!hasKnownScores(line)) return;
    const isOnePerRow = this.source.item === undefined;
    this.note({
      severity: isAtFoot && isOnePerRow ? 'warning' : 'error',
      code: 'reference-blank',
      ...sourceOf(line.grid, line.participant),
      message: `These scores have no participant${isAtFoot && isOnePerRow ? ', and are not read' : ''}.`,
      cure: 'Fill it in. Where an id is typed only on the first of its rows, set "fillDown: true".',
    });
  }

  private reportSource(lines: readonly Line[]): void {
    const warn = (code: string, message: string, cure?: string): void =>
      this.note({ severity: 'warning', code, file: this.source.file, message, cure });
    if (this.respelt.size > 0) {
      const pairs = [...this.respelt].map(([typed, id]) => `${typed} as ${id}`);
      warn('reference-id-spelling', `Ids that differ in case, spaces or leading zeros are read: ${listSome(pairs)}.`);
    }
    if (this.repeated.length > 0) {
      const cure = 'If they are two sittings or two raters, map the "visit" or "rater" that tells them apart.';
      warn(
        'reference-repeated-row',
        `One participant's scores in two rows are read as one session: ${listSome(this.repeated)}.`,
        cure,
      );
    }
    if (this.hidden.size > 0) {
      warn('reference-hidden', `Hidden rows and columns are read like any other: ${listSome([...this.hidden])}.`);
    }
    for (const { visits } of [...this.withNewVisit].filter((task) => task.visits.size > 1)) {
      const message = `The workbooks have scores from the visits ${listSome([...visits.values()])}, and the cohort names none.`;
      const cure = 'Keep to one, by "where" or by removing a source, or give the cohort a visit column.';
      this.note({ code: 'reference-visit', message, cure });
    }
    this.reportTasks(lines);
    for (const [form, known] of this.source.numbering ? [] : this.items) {
      const numbers = [...known.keys()].flatMap(({ number, target, either }) =>
        target && !either ? [] : (number ?? []),
      );
      if (numbers.length === 0 || !isNumberingInDoubt(form, Math.max(...numbers))) continue;
      const message = `"${form.test}" has practice items, and the workbook's numbers may or may not count them.`;
      this.once(message, { code: 'reference-numbering', message, cure: 'Set "numbering" to scored or all.' });
    }
  }

  private reportUnused(lines: readonly Line[]): void {
    for (const { name, pattern } of lines.length > 0 ? totalNames(this.source) : []) {
      if (lines.some(({ marks }) => marks.some(({ field }) => field.role === 'total' && field.name === name))) continue;
      const message = `No row or column of ${this.source.file} is named "${pattern}".`;
      this.note({ code: 'reference-column', message, cure: 'Correct it under "totals".' });
    }
    const files = new Set(/[{*]/.test(this.source.file) ? lines.map(({ grid }) => grid.file) : []);
    const unused = [...files].filter((file) => !this.usedFiles.has(file));
    if (unused.length === 0) return;
    const message = `These files fit the pattern, and name no participant and task of the study: ${listSome(unused)}.`;
    this.note({ severity: 'warning', code: 'reference-file-unused', file: this.source.file, message });
  }

  private reportTasks(lines: readonly Line[]): void {
    const names = this.roster.tasks;
    const isNeverKnown = lines.every(({ task }) => task === undefined || this.unknownTasks.has(task));
    for (const name of this.unknownTasks) {
      const near = nearest(name, names);
      this.note({
        severity: isNeverKnown ? 'error' : 'warning',
        code: 'reference-task',
        message: `The study has no task "${name}", so its scores are not read.`,
        cure: near ? `Did you mean "${near}"?` : `Its tasks are ${listSome(names)}; "tasks" renames a workbook's.`,
      });
    }
  }

  private noteAt(line: Line, code: string, message: string, cure: string): void {
    const where = sourceOf(line.grid, { row: line.row });
    this.once(`${where.file}${where.place}${message}`, { code, ...where, message, cure });
  }

  private once(key: string, problem: ProblemInput): void {
    if (this.said.size < this.said.add(key).size) this.note(problem);
  }
}

function columnPlace({ sheet, flipped }: Grid, column: number): string {
  return flipped ? placeIn(sheet, column + 1) : `${placeIn(sheet)}, column ${columnName(column)}`;
}

function hasScores({ marks }: Line): boolean {
  return marks.some(({ cell, field }) => cell && cell.merged !== 'across' && /score|total/.test(field.role));
}

function hasKnownScores({ marks }: Line): boolean {
  return marks.some(({ cell, field }) => cell && /score|total/.test(field.role) && field.coding.knows(cell));
}
