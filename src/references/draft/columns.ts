import { headerKey } from '../../formats/sheet.js';
import type { Protocol } from '../../protocol/protocol.js';
import type { ReferenceSource } from '../schema.js';
import type { SurveyedColumn, Survey } from './survey.js';

const HEADERS = {
  rater: /^(rater|scorer|coder|clinician|examiner|assessor)( ?(id|name|initials))?$/,
  visit: /^(visit|viscode2?|time ?point|wave|(redcap )?event( name)?)( ?(id|number|no\.?))?$/,
  task: /^(task|test)( name)?$/,
  item: /^(item|trial|question|target|stimulus|picture|word|no\.?|#)( ?(no\.?|nr|number|id|#))?$/,
  score: /score|correct|points|mark|result|accuracy|^key$|^value$/,
  total: /total|\bsum\b|\bscore\b|\bcount\b/,
  response: /resp|answer|said|transcript/,
  note: /note|comment|remark/,
};

const PLAIN_SCORE = /^(item )?(score|correct|points)$/;
/** Headers that name a task or hold "total", and are still not its main score. */
const NOT_MAIN = /\b(complete|date|time|notes?|comments?|err\w*|repet\w*|intrus\w*|persever\w*|incorrect)\b/;

/** The keys of a source that say where things are, and the columns whose coding has to be declared. */
export interface Found {
  keys: Partial<ReferenceSource>;
  scored: SurveyedColumn[];
}

export function columnLike({ columns }: Survey, kind: keyof typeof HEADERS): SurveyedColumn | undefined {
  return columns.find((column) => HEADERS[kind].test(keyOf(column)));
}

/** An item column and a score column. */
export function findLong(survey: Survey): Found | undefined {
  const item = columnLike(survey, 'item');
  const others = survey.columns.filter((it) => it !== item && it !== survey.id && looksScored(it));
  const score =
    [PLAIN_SCORE, HEADERS.score].flatMap((pattern) => others.filter((it) => pattern.test(keyOf(it))))[0] ??
    others.at(-1);
  const isOnePerRow = survey.id !== undefined && survey.id.values.length === survey.id.cells.length;
  if (!item || !score || isOnePerRow) return undefined;
  const [response, note] = (['response', 'note'] as const).map((kind) => columnLike(survey, kind));
  const patterns = new Set(item.values.map((value) => value.replace(/\d+/, '{n}')));
  const [pattern = '{n}'] = patterns.size === 1 && item.values.length > 1 ? patterns : [];
  const keys = {
    item: item.names[0],
    items: pattern === '{n}' ? undefined : pattern,
    score: score.names[0],
    response: response === score ? undefined : response?.names[0],
    note: note?.names[0],
  };
  return { keys, scored: [score] };
}

/** A column for each item, named by a number, by the target or by both. */
export function findWide(survey: Survey, protocol: Protocol | undefined): Found | undefined {
  const columns = survey.columns.filter((column) => column !== survey.id);
  const families = new Map<string, SurveyedColumn[]>();
  for (const column of columns) {
    const patterns = column.names.flatMap((name) =>
      [...name.matchAll(/\d+/g)].map(
        ({ 0: digits, index }) => `${name.slice(0, index)}{n}${name.slice(index + digits.length)}`,
      ),
    );
    for (const pattern of new Set(patterns)) families.set(pattern, [...(families.get(pattern) ?? []), column]);
  }
  const targets = new Set(protocol?.forms.flatMap(({ items }) => items.map(({ target }) => headerKey(target))));
  const byTarget = columns.filter(({ names }) => names.some((name) => targets.has(headerKey(name))));
  const count = protocol?.forms[0]?.items.length;
  const candidates = [...families, ['{target}', byTarget] as const, ...numberedTargets(columns)].filter(
    ([, members]) => members.length > 1,
  );
  const misfit = (members: SurveyedColumn[]): number => (count ? Math.abs(members.length - count) : -members.length);
  const [best] = candidates
    .filter(([pattern, members]) => members.every(looksScored) && !/resp|note|comment/i.test(pattern))
    .sort((a, b) => misfit(a[1]) - misfit(b[1]));
  if (!best || count === 0) return undefined;
  const remark = (kind: 'response' | 'note'): string | undefined =>
    candidates.find(
      ([pattern, { length }]) => length === best[1].length && HEADERS[kind].test(pattern.toLowerCase()),
    )?.[0];
  const total = columns.find(
    ({ names }) =>
      !best[1].some((it) => it.names === names) && /total|\bsum\b/i.test(names[0]!) && mayBeMain(names[0]!, protocol),
  );
  // REDCap exports the checkboxes of a form that nobody opened as zeros.
  const status = columns.slice(columns.indexOf(best[1][0]!)).find(({ names }) => names[0]!.endsWith('_complete'));
  const where = status && best[0].endsWith('___{n}') ? { [status.names[0]!]: ['1', '2'] } : undefined;
  return {
    keys: { items: best[0], response: remark('response'), note: remark('note'), totals: total?.names[0], where },
    scored: best[1],
  };
}

/** Families of headers such as "1. kettle", in which no number and no word comes twice. */
function numberedTargets(columns: SurveyedColumn[]): [pattern: string, members: SurveyedColumn[]][] {
  const families = new Map<string, { column: SurveyedColumn; parts: string[] }[]>();
  for (const column of columns) {
    const [, before, number, between, word] = /^(\D*)(\d+)([\s._):-]+)(\p{L}.*)$/u.exec(column.names[0]!) ?? [];
    if (!number || !word) continue;
    const pattern = `${before}{n}${between}{target}`;
    families.set(pattern, [...(families.get(pattern) ?? []), { column, parts: [number, headerKey(word)] }]);
  }
  return [...families]
    .filter(([, all]) => all.length > 2 && new Set(all.flatMap(({ parts }) => parts)).size === 2 * all.length)
    .map(([pattern, all]) => [pattern, all.map(({ column }) => column)]);
}

/** Columns named after the task or one of the protocol's scores, or simply "Total". */
export function findTotals(
  survey: Survey,
  task: string | undefined,
  protocol: Protocol | undefined,
): Found | undefined {
  const columns = survey.columns.filter((column) => column !== survey.id);
  const [main = 'total', ...others] = protocol?.scoreNames ?? [];
  const named = (word: string, among: SurveyedColumn[]): SurveyedColumn[] =>
    among.filter((it) => keyOf(it).includes(headerKey(word)));
  const lesser = new Map<SurveyedColumn, string>();
  for (const name of others) {
    const [column] = named(
      name,
      columns.filter((it) => !lesser.has(it)),
    );
    if (column) lesser.set(column, name);
  }
  const free = columns.filter((it) => !lesser.has(it) && mayBeMain(it.names[0]!, protocol, task));
  const ofTask = task ? named(task, free) : [];
  const totalsIn = (among: SurveyedColumn[]): SurveyedColumn[] => [
    ...named(main, among),
    ...among.filter((it) => HEADERS.total.test(keyOf(it))),
  ];
  const [first] = [...totalsIn(ofTask), ...ofTask, ...totalsIn(free)];
  if (!first) return undefined;
  const pairs = [[main, first] as const, ...[...lesser].map(([column, name]) => [name, column] as const)];
  const totals = Object.fromEntries(pairs.map(([name, { names }]) => [name, names[0]!]));
  return { keys: { totals: pairs.length > 1 ? totals : first.names[0] }, scored: pairs.map(([, column]) => column) };
}

/** A word that names the test itself, as in sentence repetition, does not speak against a header. */
function mayBeMain(header: string, protocol: Protocol | undefined, task = ''): boolean {
  const own = headerKey(`${task} ${protocol?.name ?? ''} ${protocol?.scoreNames[0] ?? ''}`).split(/[ -]/);
  const words = headerKey(header).split(' ');
  return !NOT_MAIN.test(words.filter((word) => !own.includes(word)).join(' '));
}

function keyOf({ names }: SurveyedColumn): string {
  return headerKey(names[0]!);
}

function looksScored({ values }: SurveyedColumn): boolean {
  return values.length <= 12 && values.every((value) => value.length <= 24);
}
