import { sha256OfValue } from '../artifacts/hash.js';
import type { ValidInput } from '../study/study-file.js';
import { STUDY_FOLDERS } from './layout.js';
import type { RecordFiles } from './record-files.js';
import { RECORD_FORMAT } from './records.js';

/** Whether `validInput` has stood as it is since before the grid's first call. */
export type DeclarationTiming = 'before-scoring' | 'after-scoring';

/** Notes the `validInput` that grid calls are about to be made under, or that there is none. Only its hash is kept. */
export async function noteDeclaration(files: RecordFiles, declaration: ValidInput | undefined): Promise<void> {
  const file = `${STUDY_FOLDERS.declarations}/${digestOf(declaration)}.json`;
  if (!files.has(file)) await files.write(file, { format: RECORD_FORMAT, kind: 'declaration' });
}

/** Undefined until scoring has begun. */
export function timingOf(files: RecordFiles, declaration: ValidInput | undefined): DeclarationTiming | undefined {
  const noted = files
    .list(STUDY_FOLDERS.declarations)
    .flatMap((name) => /^([0-9a-f]{64})\.json$/.exec(name)?.[1] ?? []);
  if (noted.length === 0) return undefined;
  return noted.every((digest) => digest === digestOf(declaration)) ? 'before-scoring' : 'after-scoring';
}

function digestOf(declaration: ValidInput | undefined): string {
  return sha256OfValue(declaration ?? null);
}
