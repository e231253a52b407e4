import type { ProblemInput } from '../errors.js';
import { placeholdersOf } from '../formats/name-pattern.js';
import { listSome } from '../formats/nearest.js';
import { headerKey, type SheetCell } from '../formats/sheet.js';
import type { PlannedRecording, PlannedTask } from '../plan/plan.js';
import { looseId, mangledId } from '../study/cohort/ids.js';
import { ItemFinder } from './item-numbers.js';
import { hasScores, holdsPoints, type Line, type ScoreCell, sourceOf } from './layouts/layout.js';
import { RaterCells } from './rater-cells.js';
import type { TaskReferences } from './references.js';
import type { Listed, Roster } from './roster.js';
import type { ReferenceSource } from './schema.js';
import { checkFiledLines, checkTaskNames, checkUnused, type FiledLine } from './source-checks.js';

/** All that the workbooks hold for one task, before a primary rater is chosen. */
export class Gathered {
  holds: TaskReferences['holds'] = 'none';
  /** Each recording's cells, by the `headerKey` of the rater's name. */
  readonly cells = new Map<PlannedRecording, Map<string, RaterCells>>();
  /** Each rater's name by its key, those who scored nobody in the plan included. */
  readonly raters = new Map<string, string>();
  /** The files with scores that name no rater, but for REDCap's merged records. */
  readonly unnamed = new Set<string>();
  /** The visits that were taken for the only one of a cohort that names none, by `looseId`. */
  readonly visits = new Map<string, string>();
  readonly unmatched = new Map<string, TaskReferences['onlyInReferences'][number]>();
  readonly hasItems: boolean;

  constructor(readonly task: PlannedTask) {
    this.hasItems = task.protocol.forms.some(({ items }) => items.length > 0);
  }
}

/** Files the lines of one source under the plan's recordings. */
export class Gatherer {
  private readonly items: ItemFinder;
  private readonly itemFaults = new Set<string>();
  private readonly filed: FiledLine[] = [];
  private readonly withNewVisit = new Set<Gathered>();
  private readonly usedFiles = new Set<string>();
  private readonly unknownTasks = new Set<string>();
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
    this.items = new ItemFinder(source.numbering);
    const renamed = [...roster.tasks.map((name) => [name, name] as const), ...Object.entries(source.tasks ?? {})];
    this.taskNames = new Map(renamed.map(([from, to]) => [headerKey(from), to]));
    this.visitNames = new Map(Object.entries(source.visits ?? {}).map(([from, to]) => [looseId(from), to]));
    this.hasMergedRecords = placeholdersOf(source.ids ?? '').includes('rater');
  }

  gather(lines: readonly Line[]): void {
    const lastWithId = new Map(lines.filter((line) => line.participant.cell).map((line) => [line.grid, line.row]));
    for (const line of lines) {
      if (line.fault) this.note(line.fault);
      else if (line.participant.cell) this.addLine(line, line.participant.cell);
      else if (hasScores(line) && !line.isSummary())
        this.addNameless(line, line.row > (lastWithId.get(line.grid) ?? Infinity));
    }
    checkFiledLines(this.source, this.filed).forEach(this.note);
    for (const { visits } of [...this.withNewVisit].filter(({ visits }) => visits.size > 1)) {
      const message = `The workbooks have scores from the visits ${listSome([...visits.values()])}, and the cohort names none.`;
      const cure = 'Keep to one, by "where" or by removing a source, or give the cohort a visit column.';
      this.note({ code: 'reference-visit', message, cure });
    }
    checkTaskNames(this.unknownTasks, this.roster.tasks, lines).forEach(this.note);
    this.items.numberingDoubts().forEach(this.note);
    checkUnused(this.source, lines, this.usedFiles).forEach(this.note);
  }

  private addLine(line: Line, idCell: SheetCell): void {
    const id = idCell.text;
    const { tasks: names } = this.roster;
    const onlyTask = this.source.task === undefined ? this.roster.onlyTask : undefined;
    const named = line.task ?? onlyTask ?? '';
    const name = names.includes(named) ? named : (this.taskNames.get(headerKey(named)) ?? named);
    const gathered = this.tasks.get(name);
    const isAccounted = this.roster.has(id) ? names.includes(name) : this.roster.isWithdrawn(id);
    if (isAccounted) this.usedFiles.add(line.grid.file);
    if (!gathered) {
      if (names.includes(name) || !hasScores(line) || !this.roster.has(id)) return;
      if (name === '') this.noteAt(line, 'reference-blank', 'The row has scores and no task.', 'Fill it in.');
      else this.unknownTasks.add(name);
      return;
    }
    const visit = line.visit === undefined ? undefined : (this.visitNames.get(looseId(line.visit)) ?? line.visit);
    const listed = this.findSession(line, gathered, id, visit);
    const planned = listed?.planned;
    for (const scoreCell of line.cells) {
      const { role, rater = line.rater ?? '' } = scoreCell.field;
      if (rater !== '' && !gathered.raters.has(headerKey(rater))) gathered.raters.set(headerKey(rater), rater);
      if (role === 'total' && gathered.holds === 'none') gathered.holds = 'totals';
      if (role === 'score' && gathered.hasItems) gathered.holds = 'items';
      if (planned) this.addCell(gathered, planned, line, scoreCell);
    }
    if (planned) this.filed.push({ line, id, planned });
    if (listed === undefined && hasScores(line)) this.addUnmatched(gathered, line, idCell, visit);
  }

  /** Null where the line could be of any of several visits, which has been reported. */
  private findSession(line: Line, gathered: Gathered, id: string, visit?: string): Listed | undefined | null {
    const sessions = this.roster.sessionsOf(gathered.task.name, id);
    const [first] = sessions;
    const exact =
      visit === undefined ? undefined : sessions.find((it) => looseId(it.recording.visit) === looseId(visit));
    if (!first || exact) return exact;
    if (visit && sessions.length === 1 && first.recording.visit === '' && !this.source.visits) {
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

  private addCell(gathered: Gathered, planned: PlannedRecording, line: Line, scoreCell: ScoreCell): void {
    const { form } = planned;
    const { cell, field } = scoreCell;
    const rater = field.rater ?? line.rater ?? '';
    if (field.item && form.items.length === 0) return;
    const item = field.item && this.items.find(field.item, form);
    if (typeof item === 'string') {
      // One sheet can hold the items of several forms, with a missing code under those that were not given.
      const isScore = cell && field.role === 'score' && !('missing' in field.coding.item(cell, form));
      if (!isScore || this.itemFaults.has(item)) return;
      this.itemFaults.add(item);
      const cure = 'Correct it, or name the items under "items". In a long table, "ignore" lists rows to pass over.';
      this.note({ code: 'reference-item', ...sourceOf(line.grid, scoreCell), message: item, cure });
    } else if (rater === '' && line.rater !== undefined) {
      if (cell) this.noteAt(line, 'reference-blank', 'The row has scores and no rater.', 'Fill it in.');
    } else {
      if (rater === '' && holdsPoints(field) && !this.hasMergedRecords) gathered.unnamed.add(this.source.file);
      this.cellsOf(gathered, planned, rater).add(line.grid, scoreCell, item?.number, this.source);
    }
  }

  private cellsOf(gathered: Gathered, planned: PlannedRecording, rater: string): RaterCells {
    const key = headerKey(rater);
    const byRater = gathered.cells.get(planned) ?? new Map<string, RaterCells>();
    const cells = byRater.get(key) ?? new RaterCells(rater, planned.form, this.note);
    if (!byRater.has(key)) gathered.cells.set(planned, byRater.set(key, cells));
    return cells;
  }

  private addUnmatched({ unmatched }: Gathered, line: Line, idCell: SheetCell, visit?: string): void {
    const id = idCell.text;
    if (!this.roster.has(id) && (line.isSummary() || !hasKnownScores(line))) return;
    const source = sourceOf(line.grid, line.participant);
    const mangled = mangledId(idCell);
    const key = JSON.stringify([looseId(id), visit]);
    if (mangled) this.note({ ...source, ...mangled });
    else if (!this.roster.isWithdrawn(id) && !unmatched.has(key))
      unmatched.set(key, { participant: id, visit: visit ?? '', source });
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

  private noteAt(line: Line, code: string, message: string, cure: string): void {
    this.note({ code, ...sourceOf(line.grid, { row: line.row }), message, cure });
  }
}

function hasKnownScores({ cells }: Line): boolean {
  return cells.some(({ cell, field }) => cell && holdsPoints(field) && field.coding.knows(cell));
}
