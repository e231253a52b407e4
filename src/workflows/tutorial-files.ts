import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { publish } from '../artifacts/publish.js';
import { InputError } from '../errors.js';
import { filesOf, isVacant } from './steps/shipped-study.js';

/** The last of the demo's participants stand for a later cohort. */
const NEW_COHORT = ['P11.opus', 'P12.opus'];

/** Lays out what the tutorial starts from: a clinic's recordings, transcripts and workbook, and no study. */
export async function layOutTutorial(folder: string): Promise<{ dir: string; files: number }> {
  if (!isVacant(folder)) {
    throw new InputError({
      code: 'folder-not-empty',
      file: folder,
      message: "The tutorial's files need a new or empty folder.",
      cure: 'Name one, as in `earwitness init clinic --tutorial`.',
    });
  }
  const dir = resolve(folder);
  const sessions = filesOf('study/audio').map(([name, source]): [string, string] => [
    join(NEW_COHORT.includes(name) ? 'new-sessions' : 'sessions', name),
    source,
  ]);
  const files = [...sessions, ...filesOf('tutorial')];
  for (const [file, source] of files) await publish(join(dir, file), readFileSync(source));
  return { dir, files: files.length };
}
