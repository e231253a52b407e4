import { resolve } from 'node:path';
import { collectProblems, hasErrors, InputError, type Problem } from '../errors.js';
import { Store } from '../metadata/store.js';
import { finishWithdrawals } from '../metadata/withdrawal.js';
import { packagePath } from '../runtime/package.js';
import type { AsrSystem } from '../stage1-acquire/provider.js';
import { SourceFiles } from '../stage1-acquire/sources.js';
import { parseTemplate } from '../stage2-score/prompt/template.js';
import type { Wording } from '../stage2-score/question.js';
import type { Scorer } from '../stage2-score/scorer.js';
import { selects } from '../study/filters.js';
import { DEFAULT_PROMPT, readStudy, type Study } from '../study/study.js';
import type { StudyOptions } from '../workflows/steps/options.js';
import { defineAsr, defineScorer, studySchema } from './providers.js';

/** A study's files, read and checked, with its providers defined. Nothing has been started or called. */
export interface OpenStudy {
  study: Study;
  store: Store;
  sources: SourceFiles;
  asr: Map<string, AsrSystem>;
  scorers: Map<string, Scorer>;
  /** By condition. */
  wordings: Map<string, Wording>;
  /** After `openStudy`, only warnings. */
  problems: Problem[];
}

export async function openStudy(options: StudyOptions): Promise<OpenStudy> {
  const opened = await inspectStudy(options);
  if (hasErrors(opened.problems)) throw new InputError(opened.problems.filter(({ severity }) => severity === 'error'));
  return opened;
}

/** As much of a study as can be read, with every problem. It throws only where study.yaml itself is wrong. */
export async function inspectStudy(options: StudyOptions): Promise<OpenStudy> {
  const problems: Problem[] = [];
  const study = await readStudy(
    resolve(options.study ?? '.'),
    { schema: studySchema, shippedPrompt: packagePath('templates', DEFAULT_PROMPT) },
    problems,
  );
  const store = new Store(study.dir);
  store.files.checkFormat();
  await finishWithdrawals(store.files);
  const asr = new Map(Object.entries(study.file.asr).map(([name, settings]) => [name, defineAsr(settings)]));
  const scorers = new Map(Object.entries(study.file.scorers).map(([name, settings]) => [name, defineScorer(settings)]));
  const wordings = new Map<string, Wording>();
  for (const [file, text] of study.prompts) {
    const template = await collectProblems(problems, () => parseTemplate(text, file));
    for (const { name, view, omit, promptFile } of study.conditions) {
      if (template && promptFile === file) wordings.set(name, { template, view, omit });
    }
  }
  problems.push(...viewProblems(study, asr));
  return { study, store, sources: new SourceFiles(study.dir), asr, scorers, wordings, problems };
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
