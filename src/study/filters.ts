import { uniq } from 'es-toolkit/array/uniq';
import { InputError, type Problem, type ProblemInput } from '../errors.js';
import { suggest } from '../formats/nearest.js';
import type { Cell } from './cell.js';
import { hasLevel, levelsOf } from './cohort/levels.js';
import { bandOf, type Recording } from './recording.js';
import type { Study } from './study.js';

/** What a command was narrowed to. An absent filter selects everything. */
export interface Filters {
  task?: string[];
  asr?: string[];
  scorer?: string[];
  condition?: string[];
  participant?: string[];
  /** Each is `COLUMN=VALUE`. Values of one column are alternatives; different columns must all hold. */
  where?: string[];
  /** The first so many participants that the other filters leave, in the cohort's order. */
  limit?: number;
}

const STANDARD_COLUMNS = ['participant', 'task', 'visit', 'take', 'language', 'form', 'channel'];

const NOUNS = { task: 'task', asr: 'ASR system', scorer: 'scorer', condition: 'condition', participant: 'participant' };
const ADD_COLUMN = 'Add it to the cohort, with a value in each row.';

/** Picks the filters out of a command's options, and refuses one that names what the study lacks. */
export function filtersOf(study: Study, options: Filters): Filters {
  const known = {
    task: [...Object.keys(study.file.tasks), ...Object.keys(study.file.batteries ?? {})],
    asr: Object.keys(study.file.asr),
    scorer: Object.keys(study.file.scorers),
    condition: Object.keys(study.file.conditions),
    participant: [...new Set(study.recordings.map(({ participant }) => participant))],
  };
  const filters: Filters = {};
  const problems: ProblemInput[] = [];
  const refuse = (message: string, cure?: string): number => problems.push({ code: 'bad-filter', message, cure });
  for (const key of ['task', 'asr', 'scorer', 'condition', 'participant'] as const) {
    const given = [options[key] ?? []].flat().map((value) => value.normalize());
    const values = given.flatMap((value) => (known[key].includes(value) ? value : value.split(/\s*,\s*/)));
    for (const value of values.filter((name) => !known[key].includes(name))) {
      refuse(`The study has no ${NOUNS[key]} "${value}".`, suggest(value, known[key], 'choices'));
    }
    if (values.length > 0) filters[key] = values;
  }
  if (filters.task) filters.task = withMembers(study, filters.task);
  const where = [options.where ?? []].flat();
  const columns = [...study.columns, ...STANDARD_COLUMNS];
  for (const clause of where) {
    const [column] = splitClause(clause);
    if (!clause.includes('=')) refuse(`--where expects COLUMN=VALUE, and got "${clause}".`);
    else if (!hasColumn(study, column)) {
      refuse(
        `--where names the column "${column}", which the cohort lacks.`,
        `${suggest(column, columns, 'columns')} You can add columns of your own to it.`,
      );
    }
  }
  if (where.length > 0) filters.where = where.flatMap((clause) => alternativesOf(study, clause));
  if (options.limit !== undefined) filters.limit = options.limit;
  if (!Number.isInteger(options.limit ?? 1) || (options.limit ?? 1) < 1)
    refuse('--limit expects a whole number from 1.');
  if (problems.length > 0) throw new InputError(problems);
  return filters;
}

/** The options with one more `--where`, unless they have their own on that column. */
export function withWhere<Options extends Filters>(options: Options, clause: string): Options {
  const given = [options.where ?? []].flat();
  const [column] = splitClause(clause);
  return given.some((own) => splitClause(own)[0] === column) ? options : { ...options, where: [...given, clause] };
}

export function developmentSetProblems(study: Study): Problem[] {
  const { developmentSet } = study.file;
  if (developmentSet === undefined || study.recordings.length === 0) return [];
  const [column] = splitClause(developmentSet);
  if (hasColumn(study, column)) return [];
  const message = `The cohort has no column "${column}".`;
  return [{ severity: 'error', code: 'bad-filter', ...study.locate('developmentSet'), message, cure: ADD_COLUMN }];
}

/** A value that no row has selects nothing, which is allowed, and is usually a slip. */
export function unmatchedValues(study: Study, filters: Filters): Problem[] {
  return (filters.where ?? []).map(splitClause).flatMap(([column, value]): Problem[] => {
    if (study.recordings.some((recording) => hasLevel(recording, column, [value]))) return [];
    const bands = uniq(study.recordings.flatMap((recording) => bandOf(recording, column) ?? []));
    const values = bands.length > 0 ? bands : levelsOf(study.recordings, column).map(({ label }) => label);
    const message = `No row of the cohort has "${value}" as its ${column}, so nothing is selected by it.`;
    return [{ severity: 'warning', code: 'nothing-selected', message, cure: suggest(value, values, 'values') }];
  });
}

export function selects(filter: readonly string[] | undefined, name: string): boolean {
  return filter === undefined || filter.includes(name);
}

export function selectsCell({ asr, scorer, condition }: Filters, cell: Cell): boolean {
  return selects(asr, cell.asr) && selects(scorer, cell.scorer) && selects(condition, cell.condition);
}

export function selectRecordings(recordings: Recording[], filters: Filters): Recording[] {
  const wanted = new Map<string, string[]>();
  for (const [column, value] of (filters.where ?? []).map(splitClause)) {
    wanted.set(column, [...(wanted.get(column) ?? []), value]);
  }
  const matching = recordings.filter(
    (recording) =>
      selects(filters.task, recording.task) &&
      selects(filters.participant, recording.participant) &&
      [...wanted].every(([column, values]) => hasLevel(recording, column, values)),
  );
  if (filters.limit === undefined) return matching;
  const first = new Set([...new Set(matching.map(({ participant }) => participant))].slice(0, filters.limit));
  return matching.filter(({ participant }) => first.has(participant));
}

/** A battery's name stands for its tasks. */
function withMembers({ batteries }: Study, names: string[]): string[] {
  const membersOf = (name: string): string[] => [
    ...(batteries.find((one) => one.name === name)?.members.keys() ?? [name]),
  ];
  return batteries.length > 0 ? [...new Set(names.flatMap(membersOf))] : names;
}

/** `site=Leeds,York` names two values, unless a row holds just that. */
function alternativesOf(study: Study, clause: string): string[] {
  const [column, value] = splitClause(clause);
  const isHeld = (wanted: string): boolean => study.recordings.some((row) => hasLevel(row, column, [wanted]));
  const parts = value.split(/\s*,\s*/);
  return !isHeld(value) && parts.every(isHeld) ? parts.map((part) => `${column}=${part}`) : [clause];
}

function hasColumn({ columns }: Study, column: string): boolean {
  return [...columns, ...STANDARD_COLUMNS].some((name) => name.toLowerCase() === column);
}

function splitClause(clause: string): [column: string, value: string] {
  const [column = '', ...value] = clause.normalize().split('=');
  return [column.trim().toLowerCase(), value.join('=').trim()];
}
