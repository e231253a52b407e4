import { InputError, type Problem } from '../errors.js';
import { type Case, readCase, type ReadCase } from '../evaluation/cases/case.js';
import { type ErrorRates, errorRatesOf } from '../evaluation/cases/error-rates.js';
import { shuffled } from '../evaluation/rulings/draw.js';
import { inspectStudy } from '../plan/open-study.js';
import { selectRecordings, selects } from '../study/filters.js';
import {
  type CaseFilters,
  type CaseLog,
  caseDescriber,
  filtersOver,
  findCase,
  openLog,
  selectCases,
} from './steps/case-log.js';
import type { StudyOptions } from './steps/options.js';

export type { Case, ReadCase };

export interface CasesOptions extends StudyOptions, CaseFilters {
  /** Only this case, with its input and raw reply. */
  id?: string;
  /** Only so many, drawn at random, each with its input and raw reply. */
  sample?: number;
  /** By default 1. */
  seed?: number;
}

export interface CasesResult {
  cases: (Case | ReadCase)[];
  /** How many the log holds, how many of them the filters leave, and how many this run added to it. */
  kept: number;
  selected: number;
  added: number;
  /** Of today's grid. Absent where the study cannot be evaluated as it stands. */
  rates?: ErrorRates;
  warnings: Problem[];
}

/** Adds today's wrong decisions to the study's log, and lists the log. It calls no model. */
export async function cases(options: CasesOptions = {}): Promise<CasesResult> {
  const { id, sample, seed = 1 } = options;
  if (!Number.isInteger(sample ?? 1) || (sample ?? 1) < 1) {
    throw new InputError({ code: 'bad-sample', message: '--sample expects a whole number from 1.' });
  }
  const log = await openLog(await inspectStudy(options));
  const selected = id === undefined ? selectCases(log, options) : [findCase(log, id)];
  const shown = sample ? shuffled(selected, (one) => `${seed} ${one.id}`).slice(0, sample) : selected;
  const described = shown.map(caseDescriber(log));
  return {
    cases: sample || id !== undefined ? described.map((one) => readCase(log.opened.store, one)) : described,
    kept: log.cases.length,
    selected: selected.length,
    added: log.added,
    rates: ratesOf(log, options),
    warnings: log.warnings,
  };
}

function ratesOf(log: CaseLog, options: CaseFilters): ErrorRates | undefined {
  if (!log.outcomes) return undefined;
  const filters = filtersOver(log, options);
  const rows = new Set(selectRecordings(log.opened.study.recordings, filters));
  const tasks = log.outcomes.tasks
    .filter(({ task }) => selects(filters.task, task))
    .map((task) => ({ ...task, recordings: task.recordings.filter(({ recording }) => rows.has(recording)) }));
  const rates = errorRatesOf({ ...log.outcomes, tasks });
  const cells = rates.cells.filter((cell) =>
    (['asr', 'scorer', 'condition'] as const).every((key) => selects(filters[key], cell[key])),
  );
  return { ...rates, cells };
}
