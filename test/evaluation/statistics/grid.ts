import { omit, pick } from 'es-toolkit';
import { attributeDisagreements } from '../../../src/evaluation/attribution/attribute.js';
import { evaluateOutcomes } from '../../../src/evaluation/statistics/evaluate-outcomes.js';
import { levelsOf } from '../../../src/study/cohort/levels.js';

export const CELL = 'a|s|c';
const CALL_KEYS = ['status', 'fault', 'summary'];

/** `value` once for each of `length` participants, or what `value(index)` gives. */
export function times(length, value) {
  return Array.from({ length }, (_, index) => (typeof value === 'function' ? value(index) : value));
}

/**
 * A table of item outcomes with one sum score. `reference`, `second` and each of `cells` are [recording][item]. An
 * outcome is its points, a status, or an object with either and more. `repeats` holds the cells of later repeats.
 */
export function taskOf({ reference, second, cells, repeats = [], recordings = [], max = 1, step = 1, ...settings }) {
  const scoresOf = (points) => {
    const lower = points.reduce((total, value) => total + (value ?? 0), 0);
    return new Map([['total', rangeOf([lower, lower + max * points.filter((value) => value === null).length])]]);
  };
  const resultOf = (row, planned) => {
    const { items: given, ...more } = Array.isArray(row) ? { items: row } : row;
    const items = given.map(outcomeOf);
    const { status } = items[0] ?? {};
    const faulty = ['invalid', 'failed', 'missing'].includes(status) && items.every((item) => item.status === status);
    const call = {
      status: faulty ? status : 'valid',
      fault: faulty ? { stage: 'scorer', reason: `${status}-reason`, message: '', toRun: false } : undefined,
      summary: { attempts: 1 },
      ...pick(more, CALL_KEYS),
    };
    return {
      calls: [call],
      items: items.map((item, i) => ({ ...item, planned: planned[i], call })),
      scores: scoresOf(items.map(({ points }) => points)),
      emptyTranscript: false,
      ...omit(more, CALL_KEYS),
    };
  };
  const cellOf = (name) => {
    const [asr, scorer, condition] = name.split('|');
    return { asr, scorer, condition };
  };
  return {
    task: 'naming',
    cells: Object.keys(cells).map(cellOf),
    human: [],
    repeats: 1 + repeats.length,
    basis: 'items',
    scale: { step, max },
    scores: ['total'],
    facets: [],
    cutoffs: new Map(),
    tolerance: 0,
    ...settings,
    recordings: reference.map((row, r) => {
      const items = row.map((item, i) => ({
        item: i + 1,
        second: second?.[r]?.[i] ?? null,
        ...(item !== null && typeof item === 'object' ? item : { reference: item }),
      }));
      return {
        recording: { participant: `P${String(r + 1).padStart(3, '0')}`, visit: '', columns: {}, ...recordings[r] },
        form: { shape: 'items', items: [], baseline: {} },
        items,
        referenceScores: scoresOf(items.map((item) => item.reference)),
        secondScores: second?.[r] && scoresOf(second[r]),
        results: Object.keys(cells).flatMap((name) =>
          [cells, ...repeats].map((grid, before) => ({
            cell: cellOf(name),
            repeat: before + 1,
            ...resultOf(grid[name][r], items),
          })),
        ),
      };
    }),
  };
}

/** A table with no items. Each total is a number, a range as [lower, upper], or null where it has no value. */
export function totalsTaskOf({ reference, scorer, ...settings }) {
  const exact = (total) => (typeof total === 'number' ? total : null);
  const cells = { [CELL]: scorer.map(() => []) };
  const task = taskOf({ reference: reference.map(() => []), cells, basis: 'totals', ...settings });
  const scoresOf = (total) => new Map([[task.scores[0], rangeOf(total)]]);
  for (const [r, recording] of task.recordings.entries()) {
    recording.total = { item: null, reference: exact(reference[r]), second: null };
    recording.referenceScores = scoresOf(reference[r]);
    const [result] = recording.results;
    result.total = { ...outcomeOf(exact(scorer[r]) ?? 'uncertain'), planned: recording.total, call: result.calls[0] };
    result.scores = scoresOf(scorer[r]);
  }
  return task;
}

/** The range of a number, of [lower, upper], or of null. */
export function rangeOf(total) {
  if (total === null) return null;
  const [lower, upper = lower] = [total].flat();
  return { lower, upper, exact: lower === upper };
}

/** Does to a table what evaluation does once it has read one. */
export function evaluateTable(task, { subgroups = [], isDeclared = undefined, baselines = [], ...options } = {}) {
  for (const row of task.recordings) attributeDisagreements(task, row, { baselines });
  const rowsOfCohort = task.recordings.map(({ recording }) => recording);
  const levelled = subgroups.map((column) => ({
    column,
    isDeclared,
    levels: levelsOf(rowsOfCohort, column).map(({ label }) => label),
  }));
  const evaluation = evaluateOutcomes({ plan: { subgroups: levelled }, tasks: [task] }, options);
  const rows = (name, { cell = CELL, subgroup = '', score } = {}) =>
    evaluation.figures.filter(
      (row) =>
        row.figure === name &&
        row.subgroup === subgroup &&
        (score === undefined || row.score === score) &&
        (row.asr === '' || `${row.asr}|${row.scorer}|${row.condition}` === cell),
    );
  return {
    ...evaluation,
    summary: evaluation.tasks[0],
    figure: (name, where) => rows(name, where)[0],
    value: (name, where) => rows(name, where)[0].value,
    contrast: (outcome, name) => evaluation.contrasts.find((row) => row.outcome === outcome && row.contrast === name),
  };
}

export function evaluateGrid(grid, options) {
  return evaluateTable(taskOf(grid), options);
}

function outcomeOf(outcome) {
  const given =
    typeof outcome === 'object' ? outcome : { [typeof outcome === 'number' ? 'points' : 'status']: outcome };
  return { status: 'decided', decision: null, points: null, heard: null, reason: null, confidence: null, ...given };
}
