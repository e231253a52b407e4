import { expect, test } from 'vitest';
import { evaluateGrid } from './grid.js';

/** The label of the first cell's score, on one item whose reference is 1. `v` is a human transcript. */
function labelOf(points) {
  const cells = Object.fromEntries(Object.entries(points).map(([name, given]) => [`${name}|c`, [[given]]]));
  const { outcomes } = evaluateGrid({ reference: [[1]], cells, human: ['v'] }, { intervals: false });
  return outcomes.tasks[0].recordings[0].results[0].items[0].attribution;
}

test.each([
  ['two scorers agree on the human transcript', { 'v|s': 0, 'v|t': 0 }, 'referenceSuspect.unanimous'],
  ['one scorer alone read the human transcript', { 'a|s': 0, 'a|t': 0, 'v|s': 0 }, 'undetermined.neither'],
  ['two other scorers mend it', { 'a|s': 0, 'a|t': 1, 'a|u': 1 }, 'scorer'],
  ['one other scorer mends it, and no other transcript was read', { 'a|s': 0, 'a|t': 1 }, 'undetermined.insufficient'],
  ['it errs on the human transcript, whatever it did on others', { 'v|s': 0, 'v|t': 1, 'a|s': 1 }, 'scorer'],
])('where %s, %j is %s', (_, points, label) => {
  expect(labelOf(points)).toBe(label);
});
