import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { publish } from '../artifacts/publish.js';
import { InputError } from '../errors.js';
import { packagePath } from '../runtime/package.js';
import { STUDY_FILE } from '../study/study.js';
import { run, type RunResult } from './run.js';
import { addLanguageModel, languageModelOf, type LanguageModelOptions } from './steps/demo-model.js';
import { copyProtocol, layOutStudy } from './steps/lay-out.js';
import type { RunOptions } from './steps/options.js';

const DEFAULT_FOLDER = 'earwitness-demo';
const MARK = '.earwitness-demo';
const PROTOCOLS = ['naming', 'category-fluency', 'digit-span-forward'];
/** What a file manager leaves in a folder that looks empty. */
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i;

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
  const shownAs = options.study ?? DEFAULT_FOLDER;
  const dir = resolve(shownAs);
  const model = languageModelOf(options);
  requireOwnFolder(dir, shownAs);
  if (!existsSync(join(dir, STUDY_FILE))) {
    await layOutDemo(dir);
    options.onNotice?.(`Laid out the demo study in ${dir}. Its speech, transcripts and scores are synthetic.`);
  }
  if (model) await addLanguageModel(dir, model, options);
  return { dir, ...(await run({ ...options, study: dir })) };
}

function requireOwnFolder(dir: string, shownAs: string): void {
  if (!existsSync(dir) || existsSync(join(dir, MARK))) return;
  const isFolder = statSync(dir).isDirectory();
  if (isFolder && readdirSync(dir).every((name) => LITTER.test(name))) return;
  throw new InputError({
    code: 'not-a-demo',
    file: shownAs,
    message: isFolder ? 'This folder is not empty, and does not hold the demo.' : 'This is a file, not a folder.',
    cure: 'Name a new or empty folder, as in `earwitness demo my-demo`. A study of your own runs with `earwitness run`.',
  });
}

/** The mark comes first and study.yaml last, so that the next run finishes a layout that was interrupted. */
async function layOutDemo(dir: string): Promise<void> {
  await publish(join(dir, MARK), '`earwitness demo` laid out this study, and knows it by this file.\n');
  await layOutStudy(dir);
  for (const name of PROTOCOLS) await copyProtocol(dir, name);
  const source = packagePath('demo', 'study');
  const files = readdirSync(source, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(source, join(entry.parentPath, entry.name)));
  for (const file of [...files.filter((file) => file !== STUDY_FILE), STUDY_FILE]) {
    await publish(join(dir, file), readFileSync(join(source, file)));
  }
}
