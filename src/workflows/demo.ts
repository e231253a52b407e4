import { run, type RunResult } from './run.js';
import { addLanguageModel, languageModelOf, type LanguageModelOptions } from './steps/demo-model.js';
import type { RunOptions } from './steps/options.js';
import { provideShippedStudy } from './steps/shipped-study.js';

export interface DemoOptions extends Omit<RunOptions, 'shard'>, LanguageModelOptions {
  /** The folder to lay the demo out in, or one that holds it already. By default, `earwitness-demo`. */
  study?: string;
}

export interface DemoResult extends RunResult {
  /** The demo's study folder, absolute. */
  dir: string;
}

/** Lays out the shipped study, unless it is there already, and runs it. What the user changed in it stays changed. */
export async function demo(options: DemoOptions = {}): Promise<DemoResult> {
  const model = languageModelOf(options);
  const { dir, isNew } = await provideShippedStudy('demo', options.study);
  if (isNew) options.onNotice?.(`Laid out the demo study in ${dir}. Its speech, transcripts and scores are synthetic.`);
  if (model) await addLanguageModel(dir, model, options);
  return { dir, ...(await run({ ...options, study: dir })) };
}
