import { agrees, comparedOutcomes, type RecordingOutcomes, type Result } from '../outcomes/outcomes.js';
import { labelOf } from './label.js';
import { type AttributedTask, type AttributionEvidence, RecordingGrid } from './recording-grid.js';
import { wordErrorsByLabel, wordErrorsOfTotal } from './word-errors.js';

/**
 * Labels each decided item of repeat 1 that differs from the reference, and finds the words behind a list or a total,
 * in place. No figure but their own counts depends on either.
 */
export function attributeDisagreements(
  task: AttributedTask,
  row: RecordingOutcomes,
  evidence: AttributionEvidence = {},
): void {
  const grid = new RecordingGrid(task, row, evidence);
  for (const result of grid.results) {
    // A total is labelled by its words, and a target's word by its label.
    if (row.total) result.wordErrors = wordErrorsOfTotal(grid, result);
    labelItems(grid, result);
    if (!row.total && result.entries) result.wordErrors = wordErrorsByLabel(grid, result);
  }
}

function labelItems(grid: RecordingGrid, result: Result): void {
  comparedOutcomes(result).forEach((outcome, place) => {
    const { points, planned } = outcome;
    const { reference, leftOut } = planned;
    if (points === null || reference === null || leftOut || agrees(grid.task, points, reference)) return;
    outcome.attribution = labelOf({ grid, result, place, outcome, points, reference });
  });
}
