import { uniq } from 'es-toolkit/array/uniq';
import type { Cell } from '../../study/cell.js';
import type { Contrast } from '../evaluation.js';
import { transcribedNote } from '../outcomes/transcribed.js';
import type { EvaluatedCell } from './cell-evaluation.js';
import { type CellComparison, CONTRAST_OUTCOMES, pairsOf, testFamily } from './contrasts.js';
import type { Group } from './group.js';
import { tallyCell } from './item-figures.js';

/**
 * Each human transcript that only some recordings have against each other ASR system, on those recordings alone, on
 * both sides. It is averaged over the scorers and conditions that both have.
 */
export function humanContrasts(whole: Group, cells: readonly EvaluatedCell[]): Contrast[] {
  const systems = uniq(cells.map(({ cell }) => cell.asr));
  const has = (asr: string, { scorer, condition }: Cell): boolean =>
    cells.some(({ cell }) => cell.asr === asr && cell.scorer === scorer && cell.condition === condition);
  const comparisons = pairsOf(systems).flatMap(([first, second]): CellComparison[] => {
    const group = whole.transcribedBy(first).transcribedBy(second);
    const paired = cells.filter(
      ({ cell }) => [first, second].includes(cell.asr) && has(first, cell) && has(second, cell),
    );
    if (group === whole || group.members.length === 0 || paired.length === 0) return [];
    const terms = paired.map(({ cell, evaluation }) => {
      return { ...tallyCell(group, cell), evaluation, sign: cell.asr === first ? 1 : -1 };
    });
    const transcribed = { recordings: group.members.length, of: whole.members.length };
    const notes = [transcribedNote(transcribed)];
    return [{ name: `${first}-${second}`, group, terms, averaged: terms.length / 2, notes }];
  });
  return CONTRAST_OUTCOMES.flatMap((outcome) => testFamily(outcome, 'human', comparisons));
}
