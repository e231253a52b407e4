import { isDeepStrictEqual } from 'node:util';
import { difference } from 'es-toolkit/array/difference';
import { differenceBy } from 'es-toolkit/array/differenceBy';
import { describeCell } from '../../study/cell.js';
import { counted, listed } from '../../wording/figures.js';
import type { Manifest, ManifestTask } from './manifest.js';

/**
 * Why something moved. `points` covers a protocol's labels and scoring rules; `settings` a tolerance, margin or
 * cut-off; `calls` other replies; `plan` other participants, cells or subgroups.
 */
export const CHANGE_KINDS = [
  'reference',
  'points',
  'settings',
  'rulings',
  'calls',
  'plan',
  'software',
  'unexplained',
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** One difference in what the two evaluations were made from. It names no participant, and no file that could. */
export interface Change {
  cause: ChangeKind;
  task?: string;
  /** For a change of the whole study: the only tasks that it touched, where that is known. */
  touches?: string[];
  message: string;
}

export function changesBetween(old: Manifest, now: Manifest): Change[] {
  const changes: Change[] = [];
  const note = (cause: ChangeKind, differs: boolean, message: string, task?: string): unknown =>
    differs && changes.push({ cause, task, message });
  const lacking = (a: Manifest, b: Manifest): number =>
    differenceBy(a.workbooks, b.workbooks, ({ sha256 }) => sha256).length;
  const files = Math.max(lacking(old, now), lacking(now, old));
  note('software', old.software !== now.software, `Earwitness went from version ${old.software} to ${now.software}.`);
  if (files > 0) changes.push(referenceChange(old, now, files));
  note('rulings', old.rulings !== now.rulings, "The reviewers' rulings changed.");
  note('plan', !isDeepStrictEqual(old.filters, now.filters), 'The two were made with different filters.');
  for (const { task } of old.tasks)
    note('plan', !now.tasks.some((one) => one.task === task), 'The task left the plan.', task);
  for (const after of now.tasks) {
    const before = old.tasks.find(({ task }) => task === after.task);
    note('plan', !before, 'The task is new.', after.task);
    for (const [cause, differs, message] of before ? taskChanges(before, after) : [])
      note(cause, differs, message, after.task);
  }
  return changes;
}

function referenceChange(old: Manifest, now: Manifest, files: number): Change {
  const message = `${counted(files, 'reference file')} changed`;
  if ([...old.tasks, ...now.tasks].some(({ digests }) => !digests))
    return { cause: 'reference', message: `${message}.` };
  const before = new Map(old.tasks.map(({ task, digests }) => [task, digests?.reference]));
  const touches = now.tasks
    .filter(({ task, digests }) => before.has(task) && before.get(task) !== digests?.reference)
    .map(({ task }) => task);
  const effect = touches.length > 0 ? `the scores of ${listed(touches)} differ` : 'no score differs';
  return { cause: 'reference', touches, message: `${message}, and ${effect}.` };
}

function taskChanges(old: ManifestTask, now: ManifestTask): [ChangeKind, boolean, string][] {
  const labels = now.points.flatMap(({ label, points }) => {
    const before = old.points.find((one) => one.label === label)?.points;
    return before === points ? [] : `${label} from ${before ?? 'none'} to ${points}`;
  });
  const cutoffs = ({ cutoffs }: ManifestTask): string =>
    listed(cutoffs.map(({ score, cutoff }) => `${score} ${cutoff}`)) || 'none';
  const oldCells = new Map(old.cells.map((cell) => [describeCell(cell), cell]));
  const differing = (aspect: (cell: ManifestTask['cells'][number]) => unknown): string[] =>
    now.cells.flatMap((cell) => {
      const before = oldCells.get(describeCell(cell));
      return before && !isDeepStrictEqual(aspect(before), aspect(cell)) ? describeCell(cell) : [];
    });
  const [oldNames, newNames] = [[...oldCells.keys()], now.cells.map(describeCell)];
  const [left, joined] = [difference(oldNames, newNames), difference(newNames, oldNames)];
  // A cell with no call has no version, which is not another version.
  const oneSided = differing(({ promptVersions }) => promptVersions.length === 0);
  const prompts = differing(({ promptVersions }) => promptVersions).filter((name) => !oneSided.includes(name));
  const models = differing(({ modelVersions }) => modelVersions).filter((name) => !oneSided.includes(name));
  const parts = differing(({ itemsPerCall }) => itemsPerCall);
  const cohorts = new Set([old, now].flatMap(({ digests }) => digests?.cohort ?? []));
  return [
    ['points', labels.length > 0, `Points changed: ${listed(labels)}.`],
    ['points', old.rules !== now.rules, "The protocol's scoring rules changed."],
    ['reference', old.basis !== now.basis, `The reference is now compared by ${now.basis}, not by ${old.basis}.`],
    ['settings', old.tolerance !== now.tolerance, `The tolerance went from ${old.tolerance} to ${now.tolerance}.`],
    ['settings', old.margin !== now.margin, `The margin went from ${old.margin ?? 'none'} to ${now.margin ?? 'none'}.`],
    ['settings', cutoffs(old) !== cutoffs(now), `The cut-offs went from ${cutoffs(old)} to ${cutoffs(now)}.`],
    ['plan', cohorts.size > 1, 'Its recordings, or their subgroups, changed.'],
    ['plan', left.length > 0, `Cells left the plan: ${listed(left)}.`],
    ['plan', joined.length > 0, `Cells joined the plan: ${listed(joined)}.`],
    ['calls', oneSided.length > 0, `Only one of the two has calls in ${listed(oneSided)}.`],
    ['calls', parts.length > 0, `itemsPerCall changed in ${listed(parts)}.`],
    ['calls', prompts.length > 0, `The prompt version changed in ${listed(prompts)}.`],
    ['calls', models.length > 0, `The model version changed in ${listed(models)}.`],
  ];
}

/** What is left to say of a move that no input explains. */
export function lastResort(changes: readonly Change[]): ChangeKind {
  return changes.some(({ cause }) => cause === 'software') ? 'software' : 'unexplained';
}

export function hasChange(changes: readonly Change[], wanted: ChangeKind, task: string): boolean {
  return changes.some(
    ({ cause, touches, ...change }) => cause === wanted && (touches?.includes(task) ?? (change.task ?? task) === task),
  );
}
