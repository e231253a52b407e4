import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readYaml } from '../formats/yaml.js';
import { editsOfPart, type LockStanding } from '../metadata/lock-edits.js';
import { type Mapping, REFERENCES_FILE, referencesSchema } from './schema.js';

/** Whose scores are the reference, and each task's cut-off, margin and tolerance. */
export type AnalysisSettings = Pick<Mapping, 'primary' | 'second' | 'tasks'>;

/** It opens no workbook, and none need exist. */
export async function readAnalysisSettings(dir: string): Promise<AnalysisSettings> {
  const path = join(dir, REFERENCES_FILE);
  if (!existsSync(path)) return { tasks: {} };
  const { primary, second, tasks } = (await readYaml(path, referencesSchema, REFERENCES_FILE)).value;
  return { primary, second, tasks };
}

/** A plan's standing with its lock, and any edit of those settings too. */
export async function withAnalysisEdits(dir: string, { lock, edits }: LockStanding): Promise<LockStanding> {
  const locked = { [REFERENCES_FILE]: lock.content.analysis[REFERENCES_FILE] ?? {} };
  const current = { [REFERENCES_FILE]: await readAnalysisSettings(dir) };
  return { lock, edits: [...edits, ...editsOfPart('analysis', locked, current)] };
}
