import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { publish } from '../../artifacts/publish.js';
import { InputError } from '../../errors.js';
import { packagePath } from '../../runtime/package.js';
import { STUDY_FILE } from '../../study/study.js';
import { copyProtocol, layOutStudy } from './lay-out.js';

/** Each is named for the command that lays it out. */
type ShippedStudy = 'demo' | 'example';

/** The folders of `demo/` that each is copied from. A later one's file takes the place of an earlier one's. */
const SOURCES: Record<ShippedStudy, string[]> = { demo: ['study'], example: ['study', 'example'] };
const PROTOCOLS = ['naming', 'category-fluency', 'digit-span-forward'];
/** What a file manager leaves in a folder that looks empty. */
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i;

/** Lays out a shipped study, unless it is there already. What the user changed in it stays changed. */
export async function provideShippedStudy(
  name: ShippedStudy,
  folder = `earwitness-${name}`,
): Promise<{ dir: string; isNew: boolean }> {
  const dir = resolve(folder);
  const mark = join(dir, `.earwitness-${name}`);
  if (!existsSync(mark)) requireEmpty(name, folder);
  if (existsSync(join(dir, STUDY_FILE))) return { dir, isNew: false };
  // The mark comes first and study.yaml last, so that the next run finishes a layout that was interrupted.
  await publish(mark, `\`earwitness ${name}\` laid out this study, and knows it by this file.\n`);
  await layOutStudy(dir);
  for (const protocol of PROTOCOLS) await copyProtocol(dir, protocol);
  const files = [...new Map(SOURCES[name].flatMap(filesOf))];
  const studyFileLast = files.sort(([a], [b]) => Number(a === STUDY_FILE) - Number(b === STUDY_FILE));
  for (const [file, source] of studyFileLast) await publish(join(dir, file), readFileSync(source));
  return { dir, isNew: true };
}

/** Whether a path is free, or is a folder that looks empty. */
export function isVacant(path: string): boolean {
  return !existsSync(path) || (statSync(path).isDirectory() && readdirSync(path).every((entry) => LITTER.test(entry)));
}

function requireEmpty(name: ShippedStudy, folder: string): void {
  if (isVacant(folder)) return;
  const isFolder = statSync(folder).isDirectory();
  throw new InputError({
    code: 'not-a-demo',
    file: folder,
    message: isFolder ? `This folder is not empty, and does not hold the ${name}.` : 'This is a file, not a folder.',
    cure: `Name a new or empty folder, as in \`earwitness ${name} my-${name}\`. A study of your own runs with \`earwitness run\`.`,
  });
}

export function filesOf(source: string): [inStudy: string, inPackage: string][] {
  const root = packagePath('demo', source);
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => join(entry.parentPath, entry.name)).map((path) => [relative(root, path), path]);
}
