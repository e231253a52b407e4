import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { publish } from '../artifacts/publish.js';
import { collectProblems, InputError, type Problem } from '../errors.js';
import { compareEvaluations, type Comparison } from '../evaluation/compare/compare.js';
import { openEvaluation } from '../evaluation/compare/saved-evaluation.js';
import { noteOf } from '../report/correction-note.js';
import type { StudyOptions } from './steps/options.js';

export { accountOf } from '../report/correction-note.js';

export interface CompareOptions extends StudyOptions {
  /** The folders that two runs of `evaluate` wrote. One that is not found from here is looked for in the study. */
  old: string;
  new: string;
  /** Write a correction note to this file. True chooses a dated name in the study's `corrections` folder. */
  note?: string | boolean;
  /** Why the correction was made, for the note. */
  reason?: string;
}

export interface CompareResult extends Comparison {
  /** The note that was written. */
  note?: string;
}

/** Says what moved between two evaluations, and why. It reads only their folders. */
export async function compare(options: CompareOptions): Promise<CompareResult> {
  const study = resolve(options.study ?? '.');
  const problems: Problem[] = [];
  const locate = (path: string): string =>
    !existsSync(path) && existsSync(join(study, path)) ? join(study, path) : path;
  const old = await collectProblems(problems, () => openEvaluation(locate(options.old)));
  const now = await collectProblems(problems, () => openEvaluation(locate(options.new)));
  if (!old || !now) throw new InputError(problems);
  const comparison = await compareEvaluations(old, now);
  if (!options.note) return comparison;
  const today = new Date();
  const date = new Date(today.getTime() - today.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const text = Buffer.from(noteOf(comparison, date, options.reason));
  if (options.note !== true) {
    if (await publish(resolve(options.note), text)) return { ...comparison, note: resolve(options.note) };
    const message = 'It exists already, and a correction note replaces nothing.';
    throw new InputError({ code: 'file-exists', file: options.note, message, cure: 'Give --note another name.' });
  }
  for (let number = 1; ; number++) {
    const note = join(study, 'corrections', `${date}${number > 1 ? `-${number}` : ''}.md`);
    if (await publish(note, text)) return { ...comparison, note };
  }
}
