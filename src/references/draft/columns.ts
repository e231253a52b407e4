import { groupBy } from 'es-toolkit/array/groupBy';
import { maxBy } from 'es-toolkit/array/maxBy';
import { sortBy } from 'es-toolkit/array/sortBy';
import { uniq } from 'es-toolkit/array/uniq';
import { headerKey } from '../../formats/sheet.js';
import type { Protocol } from '../../protocol/protocol.js';
import { checkboxOf } from '../layouts/redcap.js';
import { holdsTargets, holdsVerdicts, mayHoldNumbers, scoreLikeness } from './likeness.js';
import { namesARater, numbersRaters } from './rater-columns.js';
import type { Found, SurveyedColumn, Survey } from './survey.js';

const HEADERS = {
  rater: /^(rater|scorer|coder|clinician|examiner|assessor)( ?(id|name|initials))?$/,
  visit: /^(visit|viscode2?|time ?point|wave|(redcap )?event( name)?)( ?(id|number|no\.?))?$/,
  task: /^(task|test)( name)?$/,
  item: /^(item|trial|question|target|stimulus|picture|word|no\.?|#)( ?(no\.?|nr|number|id|#))?$/,
  total: /total|\bsum\b|\bscore\b|\bcount\b/,
  response: /resp|answer|said|transcript/,
  note: /note|comment|remark/,
};

/** Headers that name a task or hold "total", and are still not its main score. */
const NOT_MAIN = /\b(complete|date|time|notes?|comments?|err\w*|repet\w*|intrus\w*|persever\w*|incorrect)\b/;

/** Columns whose headers fit one pattern. */
interface Family {
  pattern: string;
  members: SurveyedColumn[];
}

export function columnLike({ columns }: Survey, kind: keyof typeof HEADERS): SurveyedColumn | undefined {
  return columns.find((column) => HEADERS[kind].test(headerKey(column.header)));
}

/** An item column and a score column. */
export function findLong(survey: Survey, protocol: Protocol | undefined): Found | undefined {
  const item = findItemColumn(survey, protocol);
  const taken = [item, survey.id, ...(['rater', 'visit', 'task'] as const).map((kind) => columnLike(survey, kind))];
  const others = survey.columns.filter((it) => !taken.includes(it) && looksScored(it));
  const likeness = (column: SurveyedColumn): number => {
    const own = scoreLikeness(column.header, [column], protocol);
    return own > 0 && namesARater(column.header) ? own + 1 : own;
  };
  // With nothing to go by, the last column is the likeliest.
  const score = others.some((it) => likeness(it) > 0) ? maxBy(others, likeness) : others.at(-1);
  const isOnePerRow = survey.id !== undefined && survey.id.values.length === survey.id.cells.length;
  if (!item || !score || isOnePerRow) return undefined;
  const [response, note] = (['response', 'note'] as const).map((kind) => columnLike(survey, kind));
  const patterns = new Set(item.values.map((value) => value.replace(/\d+/, '{n}')));
  const [pattern = '{n}'] = patterns.size === 1 && item.values.length > 1 ? patterns : [];
  const keys = {
    item: item.header,
    items: pattern === '{n}' ? undefined : pattern,
    score: score.header,
    response: response && response !== score && !holdsVerdicts(response) ? response.header : undefined,
    note: note?.header,
  };
  return { keys, scored: [score] };
}

/** Targets name the items more surely than a number, which may be the order in which they were given. */
export function findItemColumn({ columns }: Survey, protocol: Protocol | undefined): SurveyedColumn | undefined {
  const headed = columns.filter(({ header }) => HEADERS.item.test(headerKey(header)));
  const unheaded = columns.filter(({ header }) => !HEADERS.response.test(headerKey(header)));
  return (headed.length > 0 ? headed : unheaded).find((column) => holdsTargets(column, protocol)) ?? headed[0];
}

/** A column for each item, named by a number, by the target or by both. */
export function findWide(survey: Survey, protocol: Protocol | undefined): Found | undefined {
  const columns = survey.columns.filter((column) => column !== survey.id);
  const targets = new Set(protocol?.forms.flatMap(({ items }) => items.map(({ target }) => headerKey(target))));
  const byTarget = columns.filter(({ names }) => names.some((name) => targets.has(headerKey(name))));
  const families = [
    ...numbered(columns),
    { pattern: '{target}', members: byTarget },
    ...numberedTargets(columns),
    ...tickedTargets(columns, targets),
  ];
  const candidates = families.filter(({ pattern, members }) => members.length > 1 && !numbersRaters(pattern));
  const scorable = candidates.filter(
    ({ pattern, members }) =>
      members.every(looksScored) && (!/resp|note|comment/i.test(pattern) || members.every(holdsVerdicts)),
  );
  const count = protocol?.forms[0]?.items.length;
  const rated = scorable.map((it) => ({ ...it, likeness: scoreLikeness(it.pattern, it.members, protocol) }));
  const [best] = sortBy(rated, [
    ({ members }) => (count ? Math.abs(members.length - count) : -members.length),
    ({ likeness }) => -likeness,
  ]);
  if (!best || count === 0) return undefined;
  const { pattern: items, members: scored } = best;
  const alike = candidates.filter(({ members }) => members.length === scored.length).map(({ pattern }) => pattern);
  const [response, note] = [HEADERS.response, HEADERS.note].map((kind) =>
    alike.find((it) => it !== items && kind.test(it.toLowerCase())),
  );
  const total = columns.find(
    (it) =>
      !scored.includes(it) && /total|\bsum\b/i.test(it.header) && mayHoldNumbers(it) && mayBeMain(it.header, protocol),
  );
  // REDCap exports the checkboxes of a form that nobody opened as zeros.
  const firstScored = columns.findIndex((it) => scored.includes(it));
  const status = columns.slice(firstScored).find(({ header }) => /_complete$/i.test(header));
  const where = status && items.endsWith('___{n}') ? { [status.header]: ['1', '2'] } : undefined;
  return { keys: { items, response, note, totals: total?.header, where }, scored };
}

/** Families of headers that differ only in one number. */
function numbered(columns: SurveyedColumn[]): Family[] {
  const patternsOf = (name: string): string[] =>
    [...name.matchAll(/\d+/g)].map(
      ({ 0: digits, index }) => `${name.slice(0, index)}{n}${name.slice(index + digits.length)}`,
    );
  const fits = columns.flatMap((column) =>
    uniq(column.names.flatMap(patternsOf)).map((pattern) => ({ pattern, column })),
  );
  return familiesOf(fits);
}

function familiesOf(fits: { pattern: string; column: SurveyedColumn }[]): Family[] {
  const groups = Object.entries(groupBy(fits, ({ pattern }) => pattern));
  return groups.map(([pattern, all]) => ({ pattern, members: all.map(({ column }) => column) }));
}

/** Families of headers such as "1. kettle", in which no number and no word comes twice. */
function numberedTargets(columns: SurveyedColumn[]): Family[] {
  const fits = columns.flatMap((column) => {
    const [, before = '', number, between = '', word] = /^(\D*)(\d+)([\s._):-]+)(\p{L}.*)$/u.exec(column.header) ?? [];
    return number && word
      ? { pattern: `${before}{n}${between}{target}`, column, parts: [number, headerKey(word)] }
      : [];
  });
  return Object.entries(groupBy(fits, ({ pattern }) => pattern))
    .filter(([, all]) => all.length > 2 && new Set(all.flatMap(({ parts }) => parts)).size === 2 * all.length)
    .map(([pattern, all]) => ({ pattern, members: all.map(({ column }) => column) }));
}

/** The checkboxes of a REDCap export of labels, whose choices are the targets. */
function tickedTargets(columns: SurveyedColumn[], targets: Set<string>): Family[] {
  const fits = columns.flatMap((column) => {
    const box = checkboxOf(column.header);
    return box && targets.has(headerKey(box.choice))
      ? { pattern: column.header.replace(/(?<=___|\(choice=).+?(?=\)?$)/, '{target}'), column }
      : [];
  });
  return familiesOf(fits);
}

/** Columns named after the task or one of the protocol's scores, or simply "Total". */
export function findTotals(
  survey: Survey,
  task: string | undefined,
  protocol: Protocol | undefined,
): Found | undefined {
  const columns = survey.columns.filter((column) => column !== survey.id && mayHoldNumbers(column));
  const [main = 'total', ...others] = protocol?.scoreNames ?? [];
  const named = (word: string, among: SurveyedColumn[]): SurveyedColumn[] =>
    among.filter((it) => headerKey(it.header).includes(headerKey(word)));
  const lesser = new Map<SurveyedColumn, string>();
  for (const name of others) {
    const column = named(name, columns).find((it) => !lesser.has(it));
    if (column) lesser.set(column, name);
  }
  const free = columns.filter((it) => !lesser.has(it) && mayBeMain(it.header, protocol, task));
  const ofTask = task ? named(task, free) : [];
  const totalsIn = (among: SurveyedColumn[]): SurveyedColumn[] => [
    ...named(main, among),
    ...among.filter((it) => HEADERS.total.test(headerKey(it.header))),
  ];
  const [first] = [...totalsIn(ofTask), ...ofTask, ...totalsIn(free), ...free.filter((it) => namesARater(it.header))];
  if (!first) return undefined;
  const pairs = [[main, first] as const, ...[...lesser].map(([column, name]) => [name, column] as const)];
  const totals = Object.fromEntries(pairs.map(([name, { header }]) => [name, header]));
  return { keys: { totals: pairs.length > 1 ? totals : first.header }, scored: pairs.map(([, column]) => column) };
}

/** A word that names the test itself, as in sentence repetition, does not speak against a header. */
function mayBeMain(header: string, protocol: Protocol | undefined, task = ''): boolean {
  const own = headerKey(`${task} ${protocol?.name ?? ''} ${protocol?.scoreNames[0] ?? ''}`).split(/[ -]/);
  const words = headerKey(header).split(' ');
  return !NOT_MAIN.test(words.filter((word) => !own.includes(word)).join(' '));
}

function looksScored({ values }: SurveyedColumn): boolean {
  return values.length <= 12 && values.every((value) => value.length <= 24);
}
