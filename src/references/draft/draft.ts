import { posix } from 'node:path';
import { maxBy } from 'es-toolkit/array/maxBy';
import { uniq } from 'es-toolkit/array/uniq';
import { InputError } from '../../errors.js';
import { headerKey, type Sheet } from '../../formats/sheet.js';
import type { Protocol } from '../../protocol/protocol.js';
import { looseId } from '../../study/cohort/ids.js';
import { compileName } from '../layouts/header.js';
import { transpose } from '../layouts/transposed.js';
import { FILL_IN, type ReferenceSource } from '../schema.js';
import { columnLike, findItemColumn, findLong, findTotals, findWide } from './columns.js';
import { holdsTargets, scoreLikeness } from './likeness.js';
import { forEachRater } from './rater-columns.js';
import { type Found, type SurveyedColumn, type Survey, isIdHeader, surveySheet } from './survey.js';
import { draftCoding } from './values.js';

interface KnownStudy {
  protocols: Map<string, Protocol>;
  participants: string[];
  visits: string[];
}

/** A proposed source, and the headers of its sheet that it leaves unread. */
interface Draft {
  source: ReferenceSource;
  unread: string[];
}

const RATERS_SHEET = /\b(?:rater|scorer|coder|clinician)[ _-]*(\S.*)|\b(consensus)\b/i;

/** Proposes a source for each table of scores in a workbook. Each is marked as a draft, for a person to confirm. */
export function draftSources(
  file: string,
  sheets: Sheet[],
  study: KnownStudy,
): { sources: ReferenceSource[]; unread: string[] } {
  const ids = new Set(study.participants.map(looseId));
  const filled = sheets.filter(({ rows, hidden }) => rows.length > 1 && !hidden);
  const personal = filled.filter(({ name }) => ids.has(looseId(name ?? '')));
  const drafts =
    personal.length > filled.length / 2 || personal.length > 1
      ? draftPersonal(file, personal, study)
      : filled.flatMap((sheet) => draftSheet(file, sheet, filled.length > 1, ids, study));
  const sources = withSheetsAsRaters(drafts.map(({ source }) => source));
  if (sources.length > 0) return { sources, unread: uniq(drafts.flatMap(({ unread }) => unread)) };
  throw new InputError({
    code: 'reference-draft',
    file,
    message: 'No table with a column of ids and columns of scores was recognised.',
    cure: 'Write its source in references.yaml by hand; docs/references.md has an example of each layout.',
  });
}

/** Sheets that hold one task, and are named as raters' sheets are, would otherwise be read as one person scoring twice. */
function withSheetsAsRaters(sources: ReferenceSource[]): ReferenceSource[] {
  return sources.map((source) => {
    const { sheet, task, rater } = source;
    const hasTwin = sources.some((other) => other.task === task && other.sheet !== sheet);
    if (rater !== undefined || !hasTwin || typeof sheet !== 'string') return source;
    const name = RATERS_SHEET.exec(sheet);
    return name ? { ...source, rater: name[1] ?? name[2] } : source;
  });
}

function draftSheet(file: string, sheet: Sheet, isOneOfMany: boolean, ids: Set<string>, study: KnownStudy): Draft[] {
  const upright = surveySheet(sheet, ids);
  const turned = sheet.rows.length <= 500 ? surveySheet(transpose(sheet), ids) : undefined;
  const task = guessTask(`${sheet.name ?? ''}\n${file}`, upright, study);
  const protocol = study.protocols.get(task ?? '');
  const isTurned =
    turned?.id !== undefined && findWide(turned, protocol) && (!upright.id || turned.id.knownIds > upright.id.knownIds);
  const survey = isTurned ? turned : upright;
  const own = isTurned || isOneOfMany ? [] : draftOwnFile(file, survey, task, ids, protocol);
  if (own.length > 0) return own;
  const long = isTurned ? undefined : findLong(survey, protocol);
  const battery = long ? [] : findBattery(survey, study);
  const found = long ?? findWide(survey, protocol) ?? findTotals(survey, task, protocol);
  const ofOneRater = battery.length > 1 ? battery : found ? [{ task, found }] : [];
  const parts = ofOneRater.flatMap((part) => forEachRater(part.found, survey).map((found) => ({ ...part, found })));
  const id = survey.id ?? (found?.keys.items ? survey.columns[0] : undefined);
  if (!id) return [];
  const visit = columnLike(survey, 'visit');
  const unknownVisits = visit?.values.filter((it) => !study.visits.some((known) => looseId(known) === looseId(it)));
  const sources = parts.map(({ task, found }): ReferenceSource => ({
    file,
    // Not first: that line holds the entry's dash, and this one is to be removed.
    draft: true,
    sheet: isOneOfMany ? sheet.name : undefined,
    layout: isTurned ? 'transposed' : long ? 'long' : 'wide',
    participant: id.header,
    task: columnLike(survey, 'task')?.header ?? task ?? FILL_IN,
    visit: visit?.header,
    visits:
      study.visits.length > 0 && unknownVisits?.length
        ? Object.fromEntries(unknownVisits.map((it) => [it, FILL_IN]))
        : undefined,
    rater: columnLike(survey, 'rater')?.header,
    ...found.keys,
    ...draftCoding(found, survey, study.protocols.get(task ?? '')),
  }));
  const scored = parts.flatMap((part) => part.found.scored);
  const unread = unreadIn(survey, sources, scored);
  return sources.map((source) => ({ source, unread }));
}

/** A sheet that holds several tasks side by side, each under headers that have its name in them. */
function findBattery(survey: Survey, { protocols }: KnownStudy): { task: string | undefined; found: Found }[] {
  return [...protocols].flatMap(([task, protocol]) => {
    const isNamed = (name: string, column: SurveyedColumn): boolean =>
      column.names.some((it) => headerKey(it).includes(headerKey(name)));
    const longer = [...protocols.keys()].filter(
      (other) => other !== task && headerKey(other).includes(headerKey(task)),
    );
    const columns = survey.columns.filter((it) => isNamed(task, it) && !longer.some((other) => isNamed(other, it)));
    const found = findWide({ ...survey, columns }, protocol) ?? findTotals({ ...survey, columns }, task, protocol);
    return found ? { task, found } : [];
  });
}

function unreadIn({ columns }: Survey, sources: ReferenceSource[], scored: SurveyedColumn[]): string[] {
  const patterns = sources.flatMap(({ participant, task, visit, rater, item, response, note, totals, where = {} }) =>
    [participant, task, visit, rater, item, response, note, totals, ...Object.keys(where)].filter(
      (name) => typeof name === 'string',
    ),
  );
  const isNamed = (name: string): boolean =>
    patterns.some((it) => it === name || (it.includes('{') && compileName(it)(name)));
  return columns.filter((it) => !scored.includes(it) && !it.names.some(isNamed)).map(({ header }) => header);
}

function draftPersonal(file: string, sheets: Sheet[], study: KnownStudy): Draft[] {
  const surveys = sheets.map((sheet) => ({ ...surveySheet(sheet, new Set()), id: undefined }));
  const [first] = surveys;
  if (!first) return [];
  const task = guessTask(file, first, study);
  const protocol = study.protocols.get(task ?? '');
  const all = surveys.flatMap((survey) => {
    const found = findLong(survey, protocol) ?? findWide(survey, protocol);
    return found ? [forEachRater(found, survey)] : [];
  });
  const scored = all.flat().flatMap((found) => found.scored);
  const sources = (all[0] ?? []).map(({ keys }): ReferenceSource => ({
    file,
    draft: true,
    layout: 'sheet-per-participant',
    task: task ?? FILL_IN,
    ...keys,
    ...draftCoding({ keys, scored }, first, protocol),
  }));
  return sources.map((source) => ({ source, unread: unreadIn(first, sources, scored) }));
}

/** A table with a row for each item and no column of ids is one participant's own file. */
function draftOwnFile(
  file: string,
  survey: Survey,
  task: string | undefined,
  ids: Set<string>,
  protocol: Protocol | undefined,
): Draft[] {
  const item = findItemColumn(survey, protocol);
  if (!item || item.values.length < item.cells.length) return [];
  // Where the cohort's ids are 1, 2, 3, so are the numbers of the items.
  const isIdByChance = survey.id && !isIdHeader(survey.id.header) && survey.id.values.every((it) => /^\d+$/.test(it));
  if (survey.id && !(isIdByChance && holdsTargets(item, protocol))) return [];
  const long = findLong({ ...survey, id: undefined }, protocol);
  if (!long || scoreLikeness(String(long.keys.score), long.scored, protocol) === 0) return [];
  if (findWide(survey, protocol) && !holdsTargets(item, protocol)) return [];
  const parts = forEachRater(long, survey);
  const sources = parts.map((found): ReferenceSource => ({
    file: patternOfFiles(file, ids),
    draft: true,
    layout: 'file-per-participant',
    task: task ?? FILL_IN,
    rater: columnLike(survey, 'rater')?.header,
    ...found.keys,
    ...draftCoding(found, survey, protocol),
  }));
  const scored = parts.flatMap((found) => found.scored);
  return sources.map((source) => ({ source, unread: unreadIn(survey, sources, scored) }));
}

/** The path with a placeholder for the longest run of words in it that is an id, or else for its whole name. */
function patternOfFiles(file: string, ids: Set<string>): string {
  const words = [...file.matchAll(/[\p{L}\p{N}]+/gu)];
  const runs = words.flatMap((first, at) =>
    words.slice(at).map((last) => file.slice(first.index, last.index + last[0].length)),
  );
  const id = maxBy(
    runs.filter((run) => ids.has(looseId(run))),
    ({ length }) => length,
  );
  if (id !== undefined) return file.replaceAll(id, '{participant}');
  const { dir, ext } = posix.parse(file);
  return `${dir || 'references'}/{participant}${ext}`;
}

/** The study's one task, the one that the sheet or file is named after, or the only one that its columns fit. */
function guessTask(names: string, survey: Survey, { protocols }: KnownStudy): string | undefined {
  const tasks = [...protocols.keys()];
  const named = names.split('\n').flatMap((name) => tasks.filter((task) => headerKey(name).includes(headerKey(task))));
  const fitting = [...protocols].flatMap(([task, protocol]) =>
    findWide(survey, protocol)?.scored.length === protocol.forms[0].items.length ? task : [],
  );
  return tasks.length === 1 ? tasks[0] : (named[0] ?? (fitting.length === 1 ? fitting[0] : undefined));
}
