import type { ProblemInput } from '../errors.js';
import { placeholdersOf } from '../formats/name-pattern.js';
import { suggest } from '../formats/nearest.js';
import type { YamlFile } from '../formats/yaml.js';
import type { PlannedTask } from '../plan/plan.js';
import type { Form } from '../protocol/form.js';
import { allowedPoints, decodeMeaning, looseCode } from './coding.js';
import { namesAnItem } from './layouts/names.js';
import type { Roster } from './roster.js';
import { type DeclaredCoding, FILL_IN, type Mapping, REFERENCES_FILE, type ReferenceSource } from './schema.js';

type Note = (path: PropertyKey[], message: string, cure?: string) => void;

/** What is wrong with the mapping before any workbook is opened. `broken` holds the sources that cannot be read. */
export function checkMapping(
  { value, placeOf }: YamlFile<Mapping>,
  sources: ReferenceSource[],
  planned: readonly PlannedTask[],
  { tasks: names, onlyTask }: Pick<Roster, 'tasks' | 'onlyTask'>,
): { problems: ProblemInput[]; broken: Set<ReferenceSource> } {
  const problems: ProblemInput[] = [];
  const broken = new Set<ReferenceSource>();
  const note: Note = (path, message, cure) =>
    problems.push({ code: 'reference-mapping', file: REFERENCES_FILE, place: placeOf(path), message, cure });
  const checkTask = (name: string, path: PropertyKey[]): void => {
    if (!names.includes(name)) note(path, `The study has no task "${name}".`, suggest(name, names, 'tasks'));
  };

  for (const [index, source] of sources.entries()) {
    const before = problems.length;
    const noteHere: Note = (path, ...rest) => note(['sources', index, ...path], ...rest);
    for (const path of placesToFill(source))
      noteHere(path, `"${String(path.at(-1))}" is still to be filled in.`, `Replace ${FILL_IN}.`);
    if (problems.length > before) {
      broken.add(source);
      continue;
    }
    checkKeys(source, onlyTask === undefined, noteHere);
    for (const [from, to] of Object.entries(source.tasks ?? {})) checkTask(to, ['sources', index, 'tasks', from]);
    const task = planned.find(({ name }) => name === (source.task ?? onlyTask));
    if (task) checkAgainstProtocol(source, task, noteHere);
    if (problems.length > before) broken.add(source);
  }
  for (const [name, { cutoff }] of Object.entries(value.tasks)) {
    checkTask(name, ['tasks', name]);
    const scores = planned.find((task) => task.name === name)?.protocol.scoreNames;
    if (scores && typeof cutoff === 'object') checkNames(['tasks', name, 'cutoff'], cutoff, scores, 'score', note);
  }
  return { problems, broken };
}

export function isTotalsOnly({ items, item }: ReferenceSource, forms: readonly Form[]): boolean {
  return items === undefined && (item === undefined || forms.every((form) => form.items.length === 0));
}

function placesToFill(value: unknown): string[][] {
  if (typeof value !== 'object' || value === null) return value === FILL_IN ? [[]] : [];
  return Object.entries(value).flatMap(([key, member]) => placesToFill(member).map((path) => [key, ...path]));
}

function checkKeys(source: ReferenceSource, hasSeveralTasks: boolean, note: Note): void {
  const inNames = [source.file, source.sheet ?? [], source.ids ?? []].flat().flatMap(placeholdersOf);
  if (source.participant === undefined && !inNames.includes('participant')) {
    note([], 'The source does not say where the ids are.', 'Give "participant" the header of their column.');
  }
  if (source.task === undefined && !inNames.includes('task') && hasSeveralTasks) {
    note([], 'The source does not say which task it holds.', 'Give "task" its name, or the column that names it.');
  }
  if (source.layout === 'long' || source.item !== undefined || source.score !== undefined) {
    if (source.layout === 'wide' || source.layout === 'transposed') {
      note(['layout'], '"item" and "score" are columns of a long table.', 'Use "items" here, or "layout: long".');
    } else if (source.item === undefined || source.score === undefined) {
      note([], 'A long table needs "item" and "score".', "Give each its column's header.");
    }
    return;
  }
  if (source.items === undefined && source.totals === undefined) {
    note([], 'The source maps no scores.', 'Give it "items", such as "Item {n}", or "totals".');
  }
  const totals = typeof source.totals === 'object' ? Object.entries(source.totals) : [];
  for (const [name, column] of totals) {
    const [first = name] = totals.find(([, other]) => other === column) ?? [];
    if (first !== name)
      note(['totals', name], `"${column}" is mapped to both "${first}" and "${name}".`, 'Correct one.');
  }
  const recodes = Object.entries(source.values ?? {}).some(([code, meaning]) => codeOf(code) !== String(meaning));
  if (source.items === undefined && recodes) {
    note(['values'], '"values" is for items, and this source has none.', 'To recode a total, put it under "columns".');
  }
  if (typeof source.items === 'string' && !namesAnItem(source.items) && !source.items.startsWith('$')) {
    note(['items'], '"items" does not say which item a column is.', 'Put {n} or {target} in it, or list the headers.');
  }
  for (const [name, pattern] of Object.entries(source.facets ?? {})) {
    if (namesAnItem(pattern)) continue;
    note(['facets', name], `"${pattern}" does not say which item it is of.`, 'Put {n} or {target} in it.');
  }
}

function checkAgainstProtocol(source: ReferenceSource, { protocol }: PlannedTask, note: Note): void {
  const form = protocol.forms[0];
  if (form.items.length === 0 && source.items !== undefined) {
    note(['items'], `"${protocol.name}" has no items.`, 'Map its counts under "totals".');
  }
  const facets = form.facets.map(({ name }) => name);
  if (typeof source.totals === 'object') checkNames(['totals'], source.totals, protocol.scoreNames, 'score', note);
  checkNames(['facets'], source.facets ?? {}, facets, 'facet', note);

  const labels = form.labels.map(({ name }) => name);
  const others = [Object.values(source.facets ?? {}), source.totals ?? []].flatMap((it) =>
    typeof it === 'string' ? it : Object.values(it),
  );
  const checkMeaning = (meaning: string | number, path: string[]): void => {
    if (decodeMeaning(meaning, form)) return;
    if (typeof meaning === 'string')
      note(path, `The protocol has no label "${meaning}".`, suggest(meaning, labels, 'labels'));
    else note(path, `No label earns ${meaning}.`, `The points are ${allowedPoints(form).join(', ')}.`);
  };
  const checkCoding = ({ values = {}, missing = [], blank }: DeclaredCoding, base: string[]): void => {
    const codes = new Set((Array.isArray(missing) ? missing : Object.keys(missing)).map((it) => codeOf(String(it))));
    for (const [code, meaning] of Object.entries(values)) {
      const path = [...base, 'values', code];
      if (codes.has(codeOf(code))) note(path, `"${code}" is under both "values" and "missing".`, 'Keep one.');
      else checkMeaning(meaning, path);
    }
    if (blank !== undefined) checkMeaning(blank, [...base, 'blank']);
  };
  if (!isTotalsOnly(source, protocol.forms)) checkCoding(source, []);
  for (const [name, coding] of Object.entries(source.columns ?? {})) {
    if (!others.includes(name)) checkCoding(coding, ['columns', name]);
  }
}

function checkNames(path: string[], given: object, known: readonly string[], noun: string, note: Note): void {
  for (const name of Object.keys(given).filter((it) => !known.includes(it))) {
    note([...path, name], `The protocol has no ${noun} "${name}".`, suggest(name, known, `${noun}s`));
  }
}

function codeOf(text: string): string {
  return /\p{L}/u.test(text) ? text : looseCode({ text });
}
