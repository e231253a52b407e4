import { uniq } from 'es-toolkit/array/uniq';
import { InputError, type Problem, type ProblemInput } from '../errors.js';
import { withExamples } from './examples.js';
import type { Form, FormSet } from './form.js';
import { buildScores } from './formulas.js';
import { buildHints, doubtHints } from './hints.js';
import { buildItems, readItemTable } from './items.js';
import { buildFacets, buildLabels } from './labels.js';
import { buildRules } from './rules.js';
import type { Complain, ProtocolKeys, ProtocolFile } from './schema.js';
import { tangledScores } from './scores.js';

export { protocolSchema, type ProtocolFile } from './schema.js';

export interface Protocol extends FormSet {
  shape: 'items' | 'list';
  restricted: boolean;
  /** The cohort columns that its prompts hold. */
  context: string[];
  /** The first is the primary score. */
  scoreNames: string[];
  warnings: Problem[];
}

/** A file that a protocol names, by a path from the protocol's own folder. */
export interface NamedFile {
  path: string;
  /** A table of items, or plain text with a word on each line. */
  kind: 'items' | 'words';
}

/** The rows of each named file by its path as written, header and blank rows included. A word list has one cell a row. */
export type Tables = ReadonlyMap<string, readonly (readonly string[])[]>;

/** Says where in the protocol file a key is. */
type Locate = (path: ProtocolKeys) => Pick<Problem, 'file' | 'place'>;

export function filesNamedBy(parsed: ProtocolFile): NamedFile[] {
  const files = new Map<string, NamedFile>();
  const shared = { items: parsed.items, words: parsed.baseline?.words };
  for (const { items, words } of [shared, ...Object.values(parsed.forms ?? {})]) {
    if (typeof items === 'string') files.set(items, { path: items, kind: 'items' });
    if (typeof words === 'string') files.set(words, { path: words, kind: 'words' });
  }
  return [...files.values()];
}

/** Checks what a schema cannot, and throws every problem at once. */
export function buildProtocol(
  parsed: ProtocolFile,
  tables: Tables = new Map(),
  locate: Locate = (path) => ({ place: path.join('.') }),
): Protocol {
  const problems = new Map<string, ProblemInput>();
  // Each form checks the keys that all forms share, so one mistake can be found several times.
  const report = (problem: ProblemInput): void => void problems.set(JSON.stringify(problem), problem);
  const complain: Complain = (path, message, cure) => report({ code: 'bad-protocol', ...locate(path), message, cure });

  const formNames = Object.keys(parsed.forms ?? {});
  if (formNames.length > 0 && parsed.items !== undefined) {
    complain(['items'], 'The protocol has both items and forms.', 'Move the items into a form.');
  }
  const build = (name: string): Form =>
    withExamples(buildForm(parsed, name, { tables, report, complain }), parsed, complain);
  const [firstName = '', ...otherNames] = formNames;
  const first = build(firstName);
  const forms: Protocol['forms'] = [first, ...otherNames.map(build)];
  for (const name of problems.size === 0 ? forms.flatMap(tangledScores) : []) {
    const message = `The score "${name}" has too many combinations for an exact range.`;
    complain(['scores', name], message, 'Build it from fewer scores.');
  }
  if (problems.size > 0) throw new InputError([...problems.values()]);

  return {
    name: parsed.name,
    shape: parsed.shape,
    restricted: parsed.restricted ?? false,
    context: first.context,
    formNames,
    forms,
    scoreNames: first.scores.map(({ name }) => name),
    warnings: doubtHints(first).map((problem) => ({ ...locate(['labels']), ...problem })),
  };
}

interface Building {
  tables: Tables;
  report: (problem: ProblemInput) => void;
  complain: Complain;
}

function buildForm(parsed: ProtocolFile, name: string, { tables, report, complain }: Building): Form {
  const own = parsed.forms?.[name];
  const path = own ? ['forms', name, 'items'] : ['items'];
  const source = own ? own.items : parsed.items;
  if (source === undefined && parsed.shape === 'items') {
    complain(path, 'A protocol of shape "items" needs items.', 'List them, or name a CSV file of them.');
  }
  const items = buildItems(
    typeof source === 'string' ? readItemTable(source, tables.get(source) ?? [], report) : (source ?? []),
  );
  if (parsed.shape === 'list' && items.some((item) => item.practice)) {
    complain(path, 'A list cannot have practice items.', 'Remove them.');
  } else if (items.length > 0 && items.every((item) => item.practice)) {
    complain(path, 'Every item is a practice item.', 'Add the items that are scored.');
  }
  const labels = buildLabels(parsed, complain);
  const facets = buildFacets(parsed, complain);
  const parts = { shape: parsed.shape, labels, facets, items };
  const words = own?.words ?? parsed.baseline?.words ?? [];
  const lines = typeof words === 'string' ? (tables.get(words) ?? []).flat() : words;
  return {
    name,
    test: parsed.name,
    guidance: [parsed.guidance, own?.guidance].filter(Boolean).join('\n\n'),
    context: uniq(parsed.context ?? []),
    ...parts,
    ...buildRules(parsed, parts, complain),
    scores: buildScores(parsed.scores ?? {}, parts, complain),
    maxPoints: Math.max(...labels.map(({ points }) => points)),
    pointScale: [1, 2].find((scale) => labels.every(({ points }) => Number.isInteger(points * scale))) ?? 4,
    baseline: buildHints(parsed, parts, lines, complain),
  };
}
