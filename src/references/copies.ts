import { posix } from 'node:path';
import type { ProblemInput } from '../errors.js';
import type { FileCopy } from '../formats/copy-names.js';
import { headerKey } from '../formats/sheet.js';
import { looseId } from '../study/cohort/ids.js';
import { hasScores, type Line } from './layouts/layout.js';

interface RaterChoices {
  primary?: unknown;
  second?: unknown;
}

/** The `headerKey` of every name under `primary` and `second`, of the study or of a task. */
export function chosenRaters(mapping: RaterChoices & { tasks: Record<string, RaterChoices> }): Set<string> {
  const choices = [mapping, ...Object.values(mapping.tasks)].map(({ primary, second }) => [primary, second]);
  return new Set(namesIn(choices).map(headerKey));
}

/** Whether a file scores a session that the same rater has scored in other files. */
export function repeatsRatings(lines: readonly Line[], others: readonly Line[]): boolean {
  const rated = new Set(others.flatMap(ratingsIn));
  return lines.flatMap(ratingsIn).some((rating) => rated.has(rating));
}

export function copyWarning(file: string, original: FileCopy): ProblemInput {
  const isSibling = posix.dirname(file) === posix.dirname(original.name);
  return {
    severity: 'warning',
    code: 'reference-copy',
    file,
    message: `It is named like a copy of ${isSibling ? posix.basename(original.name) : original.name}, and is not read.`,
    cure: 'Move any newer scores into the original and delete the copy. If it is no copy, rename it.',
  };
}

function namesIn(choice: unknown): string[] {
  if (typeof choice === 'string') return [choice];
  return choice && typeof choice === 'object' ? Object.values(choice).flatMap(namesIn) : [];
}

function ratingsIn(line: Line): string[] {
  const { participant, visit, task, rater } = line;
  if (!participant.cell || !hasScores(line) || line.isSummary()) return [];
  return [JSON.stringify([looseId(participant.cell.text), visit, task, rater])];
}
