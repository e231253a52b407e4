import { pick } from 'es-toolkit/object/pick';
import { EarwitnessError, hasErrors, InputError, type Problem } from '../../errors.js';
import { type Case, caseOf, type CaseStanding } from '../../evaluation/cases/case.js';
import { type KeptCase, readKeptCases } from '../../evaluation/cases/case-log.js';
import { updateLog } from '../../evaluation/cases/keep.js';
import { type Tag, TAGS } from '../../evaluation/cases/valid-input.js';
import { firstResults } from '../../evaluation/outcomes/lookup.js';
import { comparedOutcomes, type Outcomes } from '../../evaluation/outcomes/outcomes.js';
import { readOutcomes } from '../../evaluation/outcomes/read.js';
import { itemKeyOf } from '../../evaluation/rulings/ledger.js';
import { readLedger } from '../../evaluation/rulings/summary.js';
import type { CallRecord } from '../../metadata/records.js';
import { planFreezing } from '../../plan/freeze-plan.js';
import type { OpenStudy } from '../../plan/open-study.js';
import { planScoring } from '../../plan/score-plan.js';
import { readReferences } from '../../references/read.js';
import { describeCell } from '../../study/cell.js';
import { type Filters, filtersOf, selectRecordings, selects } from '../../study/filters.js';
import { describeRecording, sessionKeyOf } from '../../study/recording.js';

export interface CaseFilters extends Filters {
  tag?: Tag;
}

export type LoggedCase = KeptCase & Pick<Case, 'standing' | 'tagToday'>;

/** A study's kept cases, today's wrong decisions among them. */
export interface CaseLog {
  opened: OpenStudy;
  /** Absent where the study cannot be evaluated as it stands. */
  outcomes?: Outcomes;
  /** By recording, item and cell. */
  cases: LoggedCase[];
  added: number;
  warnings: Problem[];
}

/** Keeps the wrong decisions that are new, and reads the log. An edit that breaks the study does not hide what is kept. */
export async function openLog(opened: OpenStudy): Promise<CaseLog> {
  const { files } = opened.store;
  const kept = readKeptCases(files);
  const problems: Problem[] = [];
  let outcomes: Outcomes | undefined;
  try {
    if (hasErrors(opened.problems))
      throw new InputError(opened.problems.filter(({ severity }) => severity === 'error'));
    const plan = planScoring(opened, planFreezing(opened, {}));
    outcomes = await readOutcomes(plan, await readReferences(plan));
  } catch (error) {
    if (!(error instanceof EarwitnessError) || kept.size === 0) throw error;
    const message = 'The study cannot be evaluated as it stands, so only the cases kept earlier are shown.';
    problems.push({ severity: 'warning', code: 'cases-not-updated', message }, ...error.problems);
  }
  const keptBefore = kept.size;
  const tagsToday = new Map<string, Tag>();
  const unsaved = outcomes ? await updateLog(files, outcomes, { kept, tagsToday }) : [];
  const results = outcomes?.tasks.flatMap(({ recordings }) => recordings.flatMap(firstResults)) ?? [];
  const byCall = new Map(results.flatMap((result) => result.calls.map(({ id }) => [id, comparedOutcomes(result)])));
  const standingOf = ({ id, call, item }: KeptCase): CaseStanding => {
    if (!outcomes) return 'unknown';
    if (tagsToday.has(id)) return 'current';
    const today = byCall
      .get(call)
      ?.find((outcome) => outcome.call.id === call && outcome.planned.item === item)?.planned;
    return today && (today.reference !== null || today.leftOut) ? 'resolved' : 'historic';
  };
  const cases = inListOrder([...kept.values()]).map((one) => {
    const tagToday = tagsToday.get(one.id) ?? one.tag;
    return { ...one, standing: standingOf(one), ...(tagToday !== one.tag && { tagToday }) };
  });
  const warnings = [...opened.erasures, ...problems, ...unsaved].map((problem): Problem => ({
    ...problem,
    severity: 'warning',
  }));
  return { opened, outcomes, cases, added: unsaved.length > 0 ? 0 : kept.size - keptBefore, warnings };
}

function inListOrder(cases: KeptCase[]): KeptCase[] {
  const collator = new Intl.Collator('en', { numeric: true });
  const keyOf = ({ recording, item, cell, id }: KeptCase): string =>
    `${recording.task} ${describeRecording(recording)} ${item} ${describeCell(cell)} ${id}`;
  const keyed = cases.map((one) => ({ one, key: keyOf(one) }));
  return keyed.sort((a, b) => collator.compare(a.key, b.key)).map(({ one }) => one);
}

/** A filter may name what the study no longer has, if a kept case has it. */
export function filtersOver({ opened: { study }, cases }: CaseLog, options: CaseFilters): Filters {
  if (options.tag !== undefined && !TAGS.includes(options.tag)) {
    const message = `--tag expects one of ${TAGS.join(', ')}, and got "${options.tag}".`;
    throw new InputError({ code: 'bad-filter', message });
  }
  const filters: Filters = filtersOf(study, { where: options.where, limit: options.limit });
  for (const key of ['task', 'participant', 'asr', 'scorer', 'condition'] as const) {
    const logged = new Set(cases.map(({ recording, cell }) => ({ ...recording, ...cell })[key]));
    const given = [options[key] ?? []].flat();
    const others = filtersOf(study, { [key]: given.filter((name) => !logged.has(name)) })[key] ?? [];
    if (given.length > 0) filters[key] = [...given.filter((name) => logged.has(name)), ...others];
  }
  return filters;
}

export function selectCases(log: CaseLog, options: CaseFilters): LoggedCase[] {
  const filters = filtersOver(log, options);
  const byCohort = filters.where || filters.limit;
  const rows = byCohort ? new Set(selectRecordings(log.opened.study.recordings, filters).map(sessionKeyOf)) : undefined;
  return log.cases.filter(
    ({ recording, cell, tag, tagToday }) =>
      [tag, tagToday].includes(options.tag ?? tag) &&
      (rows?.has(sessionKeyOf(recording)) ?? true) &&
      (['task', 'participant'] as const).every((key) => selects(filters[key], recording[key])) &&
      (['asr', 'scorer', 'condition'] as const).every((key) => selects(filters[key], cell[key])),
  );
}

/** The start of an id is enough, where only one has it. */
export function findCase({ cases }: CaseLog, id: string): LoggedCase {
  const found = cases.filter((one) => one.id.startsWith(id.trim().toLowerCase()));
  const [only, another] = found;
  if (only && !another) return only;
  const message =
    found.length === 0 ? `No case has the id "${id}".` : `${found.length} cases have ids that start with "${id}".`;
  throw new InputError({ code: 'unknown-case', message, cure: '`earwitness cases` lists them.' });
}

/** Adds the facts from a case's record, and the rulings on its item. */
export function caseDescriber({ opened: { store }, outcomes }: CaseLog): (logged: LoggedCase) => Case {
  const ledger = readLedger(outcomes?.plan ?? { dir: store.dir, tasks: [] });
  // One call has many cases. Only one participant's records are held, since they have whole prompts.
  const records = new Map<string, CallRecord>();
  let participant: string | undefined;
  return (logged) => {
    if (logged.recording.participant !== participant) records.clear();
    participant = logged.recording.participant;
    const record = records.get(logged.call) ?? store.readCall(logged.recording, logged.call);
    records.set(logged.call, record);
    const rulings = ledger
      .current(itemKeyOf(logged))
      .map((ruling) => pick(ruling, ['reviewer', 'score', 'note', 'causes']));
    return caseOf(logged, record, { standing: logged.standing, rulings });
  };
}
