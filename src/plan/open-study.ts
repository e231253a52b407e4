import { resolve } from 'node:path';
import { memoize } from 'es-toolkit/function/memoize';
import { collectProblems, hasErrors, InputError, type Problem } from '../errors.js';
import { Store } from '../metadata/store.js';
import { finishWithdrawals } from '../metadata/withdrawal.js';
import type { Form } from '../protocol/form.js';
import { packagePath } from '../runtime/package.js';
import type { AsrSystem } from '../stage1-acquire/provider.js';
import { SourceFiles } from '../stage1-acquire/sources.js';
import { parseTemplate } from '../stage2-score/prompt/template.js';
import { type ConditionPrompt, Questions } from '../stage2-score/question.js';
import type { Scorer } from '../stage2-score/scorer.js';
import type { Cell } from '../study/cell.js';
import { developmentSetProblems, selects } from '../study/filters.js';
import { DEFAULT_PROMPT, readStudy, type Study } from '../study/study.js';
import type { ProviderSettings } from '../study/study-file.js';
import { withStoredAlgorithms } from './baseline-versions.js';
import { defineAsr, defineScorer, studySchema } from './providers.js';
import { StudyLock } from './study-lock.js';
import { useProblems } from './use-problems.js';

/** An ASR system or a scorer, with what the study calls it. */
export type Named<System> = System & { name: string; provider: string; label?: string };

/** A study's files, read and checked, with its providers defined. Nothing has been started or called. */
export interface OpenStudy {
  study: Study;
  store: Store;
  sources: SourceFiles;
  asr: Map<string, Named<AsrSystem>>;
  scorers: Map<string, Named<Scorer>>;
  /** By condition. */
  prompts: Map<string, ConditionPrompt>;
  questionsOn: (form: Form) => Questions;
  lock: StudyLock;
  /** After `openStudy`, only warnings. */
  problems: Problem[];
  /** Says what opening the study erased, to finish a withdrawal. It is among the `problems` too. */
  erasures: Problem[];
}

export interface StudyOptions {
  /** The study folder. By default, the current one. */
  study?: string;
}

export async function openStudy(options: StudyOptions): Promise<OpenStudy> {
  const opened = await inspectStudy(options);
  if (!hasErrors(opened.problems)) return opened;
  throw new InputError([...opened.problems.filter(({ severity }) => severity === 'error'), ...opened.erasures]);
}

/**
 * As much of a study as can be read, with every problem. It throws only where study.yaml itself is wrong. It finishes
 * every withdrawal but that of `withdrawing`, which is the caller's to finish.
 */
export async function inspectStudy(options: StudyOptions, withdrawing?: string): Promise<OpenStudy> {
  const problems: Problem[] = [];
  const study = await readStudy(
    resolve(options.study ?? '.'),
    { schema: studySchema, shippedPrompt: packagePath('templates', DEFAULT_PROMPT) },
    problems,
  );
  const store = new Store(study.dir);
  store.files.checkFormat();
  const erasures = await finishWithdrawals(store.files, withdrawing);
  const asr = defineAll(study.file.asr, defineAsr);
  const scorers = defineAll(withStoredAlgorithms(study, store.files), defineScorer);
  const prompts = new Map<string, ConditionPrompt>();
  for (const [file, text] of study.prompts) {
    const template = await collectProblems(problems, () => parseTemplate(text, file));
    for (const { name, view, omit, itemsPerCall, promptFile } of study.conditions) {
      if (template && promptFile === file) prompts.set(name, { template, view, omit, itemsPerCall });
    }
  }
  const questionsOn = memoize((form: Form) => new Questions(form));
  problems.push(...viewProblems(study, asr), ...useProblems(study, scorers, questionsOn));
  problems.push(...developmentSetProblems(study), ...erasures);
  const parts = { study, store, asr, scorers, questionsOn };
  return { ...parts, sources: new SourceFiles(study.dir), prompts, lock: new StudyLock(parts), problems, erasures };
}

/** The ASR systems or scorers that a filter leaves, in declared order. */
export function selected<System>(systems: ReadonlyMap<string, Named<System>>, filter?: string[]): Named<System>[] {
  return [...systems.values()].filter(({ name }) => selects(filter, name));
}

/** The scorer and the prompt of a cell that the study has. */
export function scorerAndPrompt(
  { scorers, prompts }: OpenStudy,
  cell: Cell,
): { scorer: Named<Scorer>; prompt: ConditionPrompt } {
  const [scorer, prompt] = [scorers.get(cell.scorer), prompts.get(cell.condition)];
  if (!scorer || !prompt) throw new Error('The study has no such cell.');
  return { scorer, prompt };
}

function defineAll<System>(
  declared: Record<string, ProviderSettings>,
  define: (settings: ProviderSettings) => System,
): Map<string, Named<System>> {
  // A provider never sees the label, so that it can enter no identity.
  return new Map(
    Object.entries(declared).map(([name, { label, ...settings }]) => [
      name,
      { ...define(settings), name, provider: settings.provider, label },
    ]),
  );
}

function viewProblems(study: Study, systems: Map<string, AsrSystem>): Problem[] {
  return study.conditions.flatMap(({ name, view, asr }) =>
    [...systems]
      .filter(([system, { views }]) => selects(asr, system) && !views.includes(view))
      .map(([system, { views }]) => ({
        severity: 'error' as const,
        code: 'view-unavailable',
        ...study.locate('conditions', name),
        message: `The ASR system "${system}" cannot give the ${view} view; it gives ${views.join(' and ')}.`,
        cure: 'List the ASR systems that this condition applies to under its asr key.',
      })),
  );
}
