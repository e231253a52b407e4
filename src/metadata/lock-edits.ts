import { uniqBy } from 'es-toolkit/array/uniqBy';
import { z } from 'zod';
import { canonicalJson, type JsonObject } from '../artifacts/hash.js';
import type { Cell } from '../study/cell.js';
import { listed } from '../wording/figures.js';
import type { Lock, LockContent } from './lock.js';
import { cellSchema } from './records.js';
import type { PinnedVersions } from './versions.js';

/** The lock in force, and how the study differs from it. */
export interface LockStanding {
  lock: Lock;
  edits: LockEdit[];
}

export interface LockEdit {
  part: keyof LockContent;
  name: string;
  kind: 'added' | 'removed' | 'changed' | 'model-version';
  /** The settings that changed, without their values, which may hold a restricted item or a rater's name. */
  keys: string[];
}

const SUBJECTS: Record<LockEdit['part'], (name: string) => string> = {
  protocols: (name) => `the protocol of "${name}"`,
  conditions: (name) => `the condition "${name}"`,
  asr: (name) => `the ASR system "${name}"`,
  scorers: (name) => `the scorer "${name}"`,
  batteries: (name) => `the battery "${name}"`,
  use: (name) => `use for "${name}"`,
  analysis: (name) => `the analysis in ${name}`,
};

const usedCellsSchema = z.object({ cell: cellSchema, checkWith: cellSchema.optional() });

/** How one part of a study differs from what was locked. */
export function editsOfPart(
  part: LockEdit['part'],
  locked: Record<string, JsonObject>,
  current: Record<string, JsonObject>,
): LockEdit[] {
  const [before, now] = [new Map(Object.entries(locked)), new Map(Object.entries(current))];
  return [...new Set([...before.keys(), ...now.keys()])].flatMap((name): LockEdit | [] => {
    const [old, settings] = [before.get(name), now.get(name)];
    if (!old || !settings) return { part, name, kind: old ? 'removed' : 'added', keys: [] };
    const keys = Object.keys({ ...old, ...settings }).filter(
      (key) => canonicalJson(old[key]) !== canonicalJson(settings[key]),
    );
    return keys.length > 0 ? { part, name, kind: 'changed', keys } : [];
  });
}

/** The systems for which another model version was accepted. One that had not answered yet is held to its first. */
export function versionEdits(locked: readonly PinnedVersions[], current: readonly PinnedVersions[]): LockEdit[] {
  const changed = current.filter(({ scope, versions }) => {
    const known = locked.find((pinned) => pinned.scope === scope)?.versions ?? versions.slice(0, 1);
    return versions.some((version) => !known.includes(version));
  });
  const systems = uniqBy(changed, ({ part, system }) => `${part} ${system}`);
  return systems.map(({ part, system }) => ({ part, name: system, kind: 'model-version', keys: [] }));
}

/** Whether a cell's calls on a task are the ones that the lock asks for. */
export function isAsLocked({ edits }: LockStanding, task: string, cell: Cell): boolean {
  return !edits.some((edit) => bearsOnCell(edit, task, cell));
}

export function isUnedited({ edits }: LockStanding, part: LockEdit['part'], name: string): boolean {
  return !edits.some((edit) => edit.part === part && edit.name === name);
}

/** The edits that would change a score sheet. A system that is not used, and the analysis, would not. */
export function editsToUse({ lock, edits }: LockStanding): LockEdit[] {
  const used = Object.entries(lock.content.use).flatMap(([task, system]) => {
    const { cell, checkWith = cell } = usedCellsSchema.parse(system);
    return [cell, checkWith].map((own) => ({ task, cell: own }));
  });
  return edits.filter(
    (edit) =>
      edit.part === 'use' ||
      (edit.part === 'batteries' && edit.kind === 'changed') ||
      used.some(({ task, cell }) => bearsOnCell(edit, task, cell)),
  );
}

/** A clause such as `the condition "native" changed (prompt)`. */
export function describeEdit({ part, name, kind, keys }: LockEdit): string {
  const subject = SUBJECTS[part](name);
  if (kind === 'model-version') return `another model version answers for ${subject}`;
  return kind === 'changed' ? `${subject} changed (${keys.join(', ')})` : `${subject} was ${kind}`;
}

export function describeEdits(edits: readonly LockEdit[]): string {
  return listed(edits.map(describeEdit));
}

function bearsOnCell({ part, name }: LockEdit, task: string, { asr, scorer, condition }: Cell): boolean {
  const names: Partial<Record<LockEdit['part'], string>> = {
    protocols: task,
    asr,
    scorers: scorer,
    conditions: condition,
  };
  return names[part] === name;
}
