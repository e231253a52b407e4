import { uniq } from 'es-toolkit/array/uniq';
import { InputError } from '../../errors.js';
import { numberOf } from '../../formats/numbers.js';
import { headerKey, type Sheet } from '../../formats/sheet.js';
import type { Protocol } from '../../protocol/protocol.js';
import { looseId } from '../../study/cohort/ids.js';
import { allowedPoints } from '../coding.js';
import { compileName } from '../layouts/header.js';
import { namesAnItem } from '../layouts/names.js';
import { transpose } from '../layouts/transposed.js';
import { FILL_IN, type ReferenceSource } from '../schema.js';
import { columnLike, findLong, findTotals, findWide, type Found } from './columns.js';
import { type SurveyedColumn, type Survey, surveySheet } from './survey.js';

const USUAL_MISSING = /^(n\/?a|nd|nt|nan|null|missing|\.|-[1-9]|88|9[5-9]|99[5-9]|888|777)$/i;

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
  const sources = drafts.map(({ source }) => source);
  if (sources.length > 0) return { sources, unread: uniq(drafts.flatMap(({ unread }) => unread)) };
  throw new InputError({
    code: 'reference-draft',
    file,
    message: 'No table with a column of ids and columns of scores was recognised.',
    cure: 'Write its source in references.yaml by hand; docs/references.md has an example of each layout.',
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
  const long = isTurned ? undefined : findLong(survey);
  const battery = long ? [] : findBattery(survey, study);
  const found = long ?? findWide(survey, protocol) ?? findTotals(survey, task, protocol);
  const parts = battery.length > 1 ? battery : found ? [{ task, found }] : [];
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
    ...draftCoding(found, study.protocols.get(task ?? '')),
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
    patterns.some((it) => it === name || (namesAnItem(it) && compileName(it)(name)));
  return columns.filter((it) => !scored.includes(it) && !it.names.some(isNamed)).map(({ header }) => header);
}

function draftPersonal(file: string, sheets: Sheet[], study: KnownStudy): Draft[] {
  const surveys = sheets.map((sheet) => ({ ...surveySheet(sheet, new Set()), id: undefined }));
  const [first] = surveys;
  if (!first) return [];
  const task = guessTask(file, first, study);
  const protocol = study.protocols.get(task ?? '');
  const all = surveys.flatMap((survey) => findLong(survey) ?? findWide(survey, protocol) ?? []);
  if (!all[0]) return [];
  const found = { keys: all[0].keys, scored: all.flatMap(({ scored }) => scored) };
  const layout = 'sheet-per-participant';
  const coding = draftCoding(found, protocol);
  const source: ReferenceSource = { file, draft: true, layout, task: task ?? FILL_IN, ...found.keys, ...coding };
  return [{ source, unread: unreadIn(first, [source], found.scored) }];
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

/** Lists every value that the score cells hold. Only numbers that are all among the protocol's points are proposed as such. */
function draftCoding(
  { keys, scored }: Found,
  protocol: Protocol | undefined,
): Pick<ReferenceSource, 'values' | 'missing'> {
  const seen = uniq(scored.flatMap(({ cells }) => cells.filter(({ kind }) => !kind).map(({ text }) => text))).sort();
  const isTotals = keys.items === undefined && keys.item === undefined;
  const missing = seen.filter((value) => USUAL_MISSING.test(value));
  const codes = isTotals ? [] : seen.filter((value) => !missing.includes(value));
  const form = protocol?.forms[0];
  const numbers = new Map(codes.map((text) => [text, numberOf({ text })]));
  const arePoints = [...numbers.values()].every(
    (it) => typeof it !== 'number' || (form && allowedPoints(form).includes(it)),
  );
  const meaningOf = (code: string): string | number => {
    const number = numbers.get(code);
    if (typeof number === 'number' && arePoints) return number;
    return form?.labels.find(({ name }) => headerKey(name) === headerKey(code))?.name ?? FILL_IN;
  };
  return {
    values: codes.length > 0 ? Object.fromEntries(codes.map((code) => [code, meaningOf(code)])) : undefined,
    missing: missing.length > 0 ? missing : undefined,
  };
}
