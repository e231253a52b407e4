import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from 'es-toolkit/array/groupBy';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { sha256OfFile } from '../artifacts/hash.js';
import { hasErrors, InputError, type Problem, type ProblemInput } from '../errors.js';
import { headerKey } from '../formats/sheet.js';
import { parseYaml, readYaml } from '../formats/yaml.js';
import { type FreezePlan, type PlannedTask, wholeBatteries } from '../plan/plan.js';
import { completeBattery, exceptOfAbsence } from './batteries.js';
import { checkMapping, isTotalsOnly } from './check-mapping.js';
import { Coding } from './coding.js';
import { chosenRaters } from './copies.js';
import { Gathered, Gatherer } from './gather.js';
import { targetKey } from './item-numbers.js';
import type { Reading } from './layouts/layout.js';
import { layoutOf } from './layouts/layouts.js';
import { checkChoice, isAgreed, type RaterRule } from './raters.js';
import type { References } from './references.js';
import { readRoster, type Roster } from './roster.js';
import { type DeclaredCoding, REFERENCES_FILE, referencesSchema, type ReferenceSource } from './schema.js';
import { Workbooks } from './sources.js';
import { assembleTask } from './task-references.js';

export type * from './references.js';

const MOST_ALIKE = 50;

/** Reads the clinicians' workbooks for a plan. It throws an InputError with every problem, each with its cell. */
export async function readReferences(plan: FreezePlan, { allowDrafts = false } = {}): Promise<References> {
  const path = join(plan.dir, REFERENCES_FILE);
  const isPresent = existsSync(path);
  const yaml = isPresent
    ? await readYaml(path, referencesSchema, REFERENCES_FILE)
    : parseYaml('sources: []', referencesSchema, REFERENCES_FILE);
  const mapping = yaml.value;
  const problems: Problem[] = [];
  const noteAt =
    (...keys: PropertyKey[]) =>
    (problem: ProblemInput): void => {
      const place = keys.length > 0 && !problem.file ? { place: yaml.placeOf(keys) } : {};
      problems.push({ severity: 'error', file: REFERENCES_FILE, ...place, ...problem });
    };

  const sources = mapping.sources.map((source) => layoutOf(source).complete?.(source) ?? source);
  const roster = await readRoster(plan);
  const batteries = wholeBatteries(plan);
  const planned = [...plan.tasks, ...batteries];
  const checked = checkMapping(yaml, sources, planned, roster);
  checked.problems.forEach(noteAt());
  const workbooks = new Workbooks(plan.dir, roster, problems, chosenRaters(mapping));
  const gathered = new Map(planned.map((task) => [task.name, new Gathered(task)]));
  for (const [index, source] of sources.entries()) {
    const isFilteredOut = source.task !== undefined && roster.tasks.includes(source.task) && !gathered.has(source.task);
    if (source.draft && !isFilteredOut) {
      const message = `The mapping of ${source.file} is a draft that nobody has confirmed.`;
      const cure = 'Check what each value means, then remove "draft: true".';
      const severity = allowDrafts ? 'warning' : 'error';
      noteAt('sources', index, 'draft')({ severity, code: 'reference-draft', message, cure });
    }
    if (checked.broken.has(source) || isFilteredOut) continue;
    const unused = new Set(Object.keys(source.columns ?? {}));
    const lines = await workbooks.linesOf({ ...readingOf(source, planned, roster, unused), warn: noteAt() });
    new Gatherer(source, roster, gathered, noteAt('sources', index)).gather(lines);
    for (const name of lines.length > 0 ? unused : []) {
      const message = `"${name}" is none of the columns that this source reads.`;
      const cure = 'Write its header, or its pattern as it stands in the mapping.';
      noteAt('sources', index, 'columns', name)({ code: 'reference-mapping', message, cure });
    }
  }

  const raters = new Map([...gathered.values()].flatMap((task) => [...task.raters]));
  const shared: RaterRule = { primary: mapping.primary, second: mapping.second, raters, columns: plan.columns };
  const canJudgeRaters = !hasErrors(problems);
  const tasks: References['tasks'] = new Map();
  const settings = new Map(Object.entries(mapping.tasks));
  for (const [name, ofTask] of gathered) {
    const declared = settings.get(name) ?? {};
    const isFiltered = Boolean(plan.filters.task?.length);
    const isJudged = canJudgeRaters && (!isFiltered || ofTask.raters.size > 0);
    for (const key of isJudged ? (['primary', 'second'] as const) : []) {
      const note = declared[key] === undefined ? noteAt(key) : noteAt('tasks', name, key);
      // A second rater may have scored only the tasks that were left out.
      const lesser = isFiltered && key === 'second' ? ({ severity: 'warning' } as const) : {};
      for (const problem of checkChoice(declared[key] ?? mapping[key], shared)) note({ ...problem, ...lesser });
    }
    const rule = { ...shared, primary: declared.primary ?? shared.primary, second: declared.second ?? shared.second };
    if (isAgreed(rule.primary) && (declared.second ?? (declared.primary ? undefined : mapping.second))) {
      const note = declared.second === undefined ? noteAt('second') : noteAt('tasks', name, 'second');
      const message = '"second" is not used beside "agreed", whose first two raters are compared with each other.';
      note({ severity: 'warning', code: 'reference-rater', message, cure: 'Remove it.' });
    }
    const battery = batteries.find((one) => one.name === name);
    const typed = assembleTask(ofTask, declared, rule, battery ? exceptOfAbsence(noteAt()) : noteAt());
    tasks.set(name, battery ? completeBattery(battery, typed, tasks, noteAt()) : typed);
  }
  const distinct = uniqBy(problems, (problem) => JSON.stringify(problem));
  // What is left unmatched by a faulty mapping says nothing of the workbook.
  const errors = distinct.filter(({ severity }) => severity === 'error');
  // A file that was passed over may be why a rater is missing.
  const copies = distinct.filter(({ code }) => code === 'reference-copy');
  if (errors.length > 0) throw new InputError([...abridge(errors), ...copies]);

  const files = [...workbooks.hashes].map(([file, sha256]) => ({ file, sha256 }));
  if (isPresent) files.unshift({ file: REFERENCES_FILE, sha256: await sha256OfFile(path) });
  return { tasks, workbooks: files, warnings: distinct };
}

/** `unused` loses each key of `columns` as a column is found for it. */
function readingOf(
  source: ReferenceSource,
  planned: PlannedTask[],
  roster: Roster,
  unused: Set<string>,
): Omit<Reading, 'warn'> {
  const own = planned.filter(({ name }) => name === source.task);
  const forms = (own.length > 0 ? own : planned).flatMap(({ protocol }) => protocol.forms);
  const targets = new Set(forms.flatMap(({ items }) => items.map(({ target }) => targetKey(target))));
  const columns = new Map(
    Object.entries(source.columns ?? {}).map(([name, coding]) => [headerKey(name), { name, coding }]),
  );
  const { values, missing, blank } = source;
  const taskNames = new Set([...roster.tasks, ...Object.keys(source.tasks ?? {})].map(headerKey));
  const ofTotals = isTotalsOnly(source, forms) ? { missing, blank } : { missing };
  return {
    source,
    known: { participant: (id) => roster.has(id), task: (name) => taskNames.has(headerKey(name)) },
    isTask: (name) => planned.some((task) => task.name === name),
    isTarget: (word) => targets.has(targetKey(word)),
    codingOf(role, names) {
      const own = names.flatMap((name) => columns.get(headerKey(name)) ?? []);
      const ownNames = own.map(({ name }) => name);
      for (const name of ownNames) unused.delete(name);
      const base: DeclaredCoding =
        role === 'score' ? { values, missing, blank } : role === 'total' ? ofTotals : { missing };
      const declared = own.reduceRight((merged, { coding }) => ({ ...merged, ...coding }), base);
      return new Coding(declared, ownNames);
    },
  };
}

/** One undeclared code can stand in thousands of cells, and would bury every other error. */
function abridge(errors: Problem[]): Problem[] {
  const groups = Object.values(groupBy(errors, ({ file = '', message }) => `${file}\n${message}`));
  const unlisted = new Set(groups.flatMap((alike) => alike.slice(MOST_ALIKE)));
  const counts = groups.flatMap(({ 0: first, length }) =>
    first && length > MOST_ALIKE ? { ...first, place: `${length - MOST_ALIKE} more places` } : [],
  );
  return [...errors.filter((error) => !unlisted.has(error)), ...counts];
}
