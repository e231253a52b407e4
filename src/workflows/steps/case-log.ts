import { collectProblems, EarwitnessError, hasErrors, InputError, type Problem } from '../../errors.js';
import { type Case, caseOf, type CaseStanding } from '../../evaluation/cases/case.js';
import {
  addCase,
  isUnkept,
  keepCases,
  type KeptCase,
  readKeptCases,
  settledByCall,
  wrongDecisions,
} from '../../evaluation/cases/case-log.js';
import { type Tag, TAGS } from '../../evaluation/cases/valid-input.js';
import type { Outcomes } from '../../evaluation/outcomes/outcomes.js';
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

/** A study's kept cases, today's wrong decisions among them. */
export interface CaseLog {
  opened: OpenStudy;
  /** Absent where the study cannot be evaluated as it stands. */
  outcomes?: Outcomes;
  /** By recording, item and cell. */
  flags: (KeptCase & Pick<Case, 'standing' | 'tagToday'>)[];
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
  const wrong = new Map((outcomes ? wrongDecisions(outcomes) : []).map((flag) => [flag.id, flag]));
  const unkept = [...wrong.values()].filter((flag) => isUnkept(kept, flag));
  const added = unkept.filter(({ id }) => !kept.has(id)).length;
  const keptAt = new Date().toISOString();
  const saved = await collectProblems(problems, () => keepCases(files, unkept, keptAt).then(() => added));
  for (const flag of unkept) addCase(kept, flag, keptAt);
  const settled = outcomes && settledByCall(outcomes);
  const standingOf = ({ id, call, item }: KeptCase): CaseStanding =>
    !settled ? 'unknown' : wrong.has(id) ? 'current' : settled.get(call)?.includes(item) ? 'resolved' : 'historic';
  const collator = new Intl.Collator('en', { numeric: true });
  const flags = [...kept.values()]
    .map((flag) => ({
      flag,
      key: `${flag.recording.task} ${describeRecording(flag.recording)} ${flag.item} ${describeCell(flag.cell)} ${flag.id}`,
    }))
    .sort((a, b) => collator.compare(a.key, b.key))
    .map(({ flag }) => {
      const today = wrong.get(flag.id)?.tag ?? flag.tag;
      return { ...flag, standing: standingOf(flag), ...(today !== flag.tag && { tagToday: today }) };
    });
  const warnings = problems.map((problem): Problem => ({ ...problem, severity: 'warning' }));
  return { opened, outcomes, flags, added: saved ?? 0, warnings };
}

/** A filter may name what the study no longer has, if a kept case has it. */
export function filtersOver({ opened: { study }, flags }: CaseLog, options: CaseFilters): Filters {
  if (options.tag !== undefined && !TAGS.includes(options.tag)) {
    throw new InputError({
      code: 'bad-filter',
      message: `--tag expects one of ${TAGS.join(', ')}, and got "${options.tag}".`,
    });
  }
  const filters: Filters = filtersOf(study, { where: options.where, limit: options.limit });
  for (const key of ['task', 'participant', 'asr', 'scorer', 'condition'] as const) {
    const logged = new Set(flags.map(({ recording, cell }) => ({ ...recording, ...cell })[key]));
    const given = [options[key] ?? []].flat();
    const others = filtersOf(study, { [key]: given.filter((name) => !logged.has(name)) })[key] ?? [];
    if (given.length > 0) filters[key] = [...given.filter((name) => logged.has(name)), ...others];
  }
  return filters;
}

export function selectFlags(log: CaseLog, options: CaseFilters): CaseLog['flags'] {
  const filters = filtersOver(log, options);
  const rows =
    filters.where || filters.limit
      ? new Set(selectRecordings(log.opened.study.recordings, filters).map(sessionKeyOf))
      : undefined;
  return log.flags.filter(
    ({ recording, cell, tag, tagToday }) =>
      [tag, tagToday].includes(options.tag ?? tag) &&
      (rows?.has(sessionKeyOf(recording)) ?? true) &&
      (['task', 'participant'] as const).every((key) => selects(filters[key], recording[key])) &&
      (['asr', 'scorer', 'condition'] as const).every((key) => selects(filters[key], cell[key])),
  );
}

/** The start of an id is enough, where only one has it. */
export function findFlag({ flags }: CaseLog, id: string): CaseLog['flags'][number] {
  const found = flags.filter((flag) => flag.id.startsWith(id.trim().toLowerCase()));
  if (found.length === 1) return found[0]!;
  const message =
    found.length === 0 ? `No case has the id "${id}".` : `${found.length} cases have ids that start with "${id}".`;
  throw new InputError({ code: 'unknown-case', message, cure: '`earwitness cases` lists them.' });
}

/** Adds the facts from each flag's record, and the rulings on its item. */
export function describeFlags({ opened: { store } }: CaseLog, flags: CaseLog['flags']): Case[] {
  const ledger = readLedger(store.dir);
  const records = new Map<string, CallRecord>();
  return flags.map((flag, place) => {
    if (flags[place - 1]?.recording.participant !== flag.recording.participant) records.clear();
    if (!records.has(flag.call)) records.set(flag.call, store.readCall(flag.recording, flag.call));
    const rulings = ledger
      .current(itemKeyOf(flag))
      .map(({ reviewer, score, note, causes }) => ({ reviewer, score, note, causes }));
    return caseOf(flag, records.get(flag.call)!, { standing: flag.standing, rulings });
  });
}
