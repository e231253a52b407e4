import { describe, expect, test } from 'vitest';
import { attributeDisagreements } from '../../../src/evaluation/attribution/attribute.js';
import { buildProtocol } from '../../../src/protocol/protocol.js';
import { protocolSchema } from '../../../src/protocol/schema.js';
import { NAMING } from '../../support/study.js';
import { evaluateGrid, evaluateTable, taskOf, totalsTaskOf } from '../statistics/grid.js';

describe('by the scores alone, on an item whose reference is 1, where v is a human transcript', () => {
  function labelOf(points, { second = null, baselines = [] } = {}) {
    const cells = Object.fromEntries(Object.entries(points).map(([name, given]) => [`${name}|c`, [[given]]]));
    const grid = { reference: [[1]], second: [[second]], cells, human: ['v'] };
    return evaluateGrid(grid, { intervals: false, baselines }).outcomes.tasks[0].recordings[0].results[0].items[0]
      .attribution;
  }

  test.each([
    ['the second rater sides with it', { 'a|s': 0, 'v|s': 1 }, 'referenceSuspect.raters', { second: 0 }],
    ['every scorer errs on the human transcript', { 'v|s': 0, 'v|t': 0 }, 'scorer'],
    ['one scorer errs on both transcripts', { 'a|s': 0, 'v|s': 0 }, 'scorer'],
    ['one scorer is right on the human transcript', { 'a|s': 0, 'v|s': 1 }, 'recogniser'],
    ['it abstained on the human transcript', { 'a|s': 0, 'v|s': 'uncertain' }, 'undetermined.insufficient'],
    ['most other scorers are right', { 'a|s': 0, 'a|t': 1, 'a|u': 1, 'a|w': 0 }, 'scorer'],
    [
      'two baselines are right and a model is not',
      { 'a|s': 0, 'a|t': 1, 'a|u': 1, 'a|w': 0 },
      'undetermined.insufficient',
      { baselines: ['t', 'u'] },
    ],
    ['no other cell is right', { 'a|s': 0, 'a|t': 0, 'b|s': 0 }, 'undetermined.neither'],
    ['either change would mend it', { 'a|s': 0, 'a|t': 0, 'a|u': 1, 'b|s': 1 }, 'undetermined.either'],
  ])('where %s, %j is %s', (_, points, label, options = undefined) => {
    expect(labelOf(points, options)).toBe(label);
  });

  test('a second rater whose total is within the tolerance of both sides makes no reference suspect', () => {
    const task = totalsTaskOf({ reference: [10, 10], scorer: [12, 12], tolerance: 1 });
    [task.recordings[0].total.second, task.recordings[1].total.second] = [11, 12];
    expect(evaluateTable(task).value('attribution.referenceSuspect.raters')).toBe(1);
  });
});

describe('by the words, on the second of three items', () => {
  /** A transcript is its turns at that item, each as `speaker: words`, with `+seconds` for a wait before it. */
  function viewOf(turns) {
    let clock = 0;
    const passages = ['P: A kettle.', ...turns, 'P: A violin.'].map((turn) => {
      const [, wait = 1, speaker, text] = /^(?:\+(\d+) )?(\w): (.*)/.exec(turn);
      return { speaker, text, start: (clock += Number(wait)), end: ++clock };
    });
    return { text: '', passages };
  }

  /** Each of `readings` is one ASR system's turns, and the scorer's points and quotation on them. */
  function labelOf(reference, readings, { written = undefined, second = null, protocol = {} } = {}) {
    const outcomesOf = ([, points, heard = null]) => [
      { points: 1, heard: 'kettle' },
      { points, heard },
      { points: 1, heard: 'violin' },
    ];
    const cells = Object.fromEntries(
      Object.entries(readings).map(([asr, reading]) => [`${asr}|s|c`, [outcomesOf(reading)]]),
    );
    const task = taskOf({ reference: [[1, reference, 1]], second: [[null, second, null]], cells, human: ['v'] });
    const [row] = task.recordings;
    [row.form] = buildProtocol(protocolSchema.parse({ ...NAMING, ...protocol }), new Map()).forms;
    const views = new Map(Object.entries(readings).map(([asr, [turns]]) => [asr, viewOf(turns)]));
    attributeDisagreements(task, row, {
      viewOf: ({ asr }) => views.get(asr),
      writtenAt: (item) => (item === 2 ? written : undefined),
    });
    return row.results[0].items[1].attribution;
  }

  const NAMED = ['E: And this?', 'P: A ladder.'];
  const RIGHT = [NAMED, 1, 'a ladder'];
  const gist = {
    items: ['kettle', 'ladder', 'violin'].map((target) => ({ target, group: 'idea' })),
    baseline: { gist: ['idea'] },
  };

  test.each([
    ['the transcripts are the same', 1, { a: [NAMED, 0], v: RIGHT }, 'scorer'],
    ['only the prompt was misheard', 1, { a: [['E: In this?', 'P: The ladder.'], 0], v: RIGHT }, 'scorer'],
    ['the answer was misheard', 1, { a: [['E: And this?', 'P: A latter.'], 0], v: RIGHT }, 'recogniser'],
    ['the answer went to the other speaker', 1, { a: [['E: And this?', 'E: A ladder.'], 0], v: RIGHT }, 'recogniser'],
    ['the answer was timed late', 1, { a: [['E: And this?', '+25 P: A ladder.'], 0], v: RIGHT }, 'recogniser'],
    ['a cue was made up', 1, { a: [['E: And this? It starts with la.', 'P: A ladder.'], 0], v: RIGHT }, 'recogniser'],
    [
      'a cue was lost',
      0,
      { a: [['P: A ladder.'], 1], v: [['E: It starts with la.', 'P: A ladder.'], 0] },
      'recogniser',
    ],
    ['it errs on both, and the answer was lost', 1, { a: [[], 0], v: [NAMED, 0] }, 'recogniser'],
    ['it errs on both, and neither has the answer', 1, { a: [[], 0], v: [[], 0] }, 'scorer'],
    ['the answer is there in the plural', 1, { a: [['P: Ladders.'], 0] }, 'scorer'],
    ['the targets are read out', 1, { a: [['P: Ladder, ladder, kettle, violin.'], 0] }, 'undetermined.insufficient'],
    ['the answer is absent', 1, { a: [['P: A latter.'], 0] }, 'recogniser'],
    ['only the other speaker says it', 1, { a: [['E: A ladder.'], 0] }, 'recogniser'],
    ['the clinician wrote down another name for it', 1, { a: [['P: Some steps.'], 0] }, 'scorer', { written: 'steps' }],
    ['it credits an absent answer', 0, { a: [['P: A latter.'], 1] }, 'scorer'],
    ['it credits an echo', 0, { a: [['E: A ladder.', 'P: A ladder.'], 1] }, 'scorer'],
    ['another recogniser heard a near miss', 0, { a: [NAMED, 1], b: [['P: A latter.'], 0] }, 'recogniser'],
    ['the clinician wrote down a near miss', 0, { a: [NAMED, 1] }, 'recogniser', { written: 'latter [no cue]' }],
    ['the clinician wrote only a code', 0, { a: [NAMED, 1] }, 'undetermined.insufficient', { written: 'DK' }],
    ['two raters refuse a plain answer', 0, { a: [['P: A ladder.'], 1] }, 'recogniser', { second: 0 }],
    ['one rater refuses a plain answer', 0, { a: [['P: A ladder.'], 1] }, 'undetermined.insufficient'],
    [
      'two raters refuse it after what may be a cue',
      0,
      { a: [['E: Try la.', 'P: A ladder.'], 1] },
      'undetermined.insufficient',
      { second: 0 },
    ],
    ['the item is a gist unit', 1, { a: [['P: He climbed up.'], 0] }, 'undetermined.insufficient', { protocol: gist }],
  ])('where %s', (_, reference, readings, label, options = undefined) => {
    expect(labelOf(reference, readings, options)).toBe(label);
  });
});
