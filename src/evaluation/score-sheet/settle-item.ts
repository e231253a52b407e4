import { type Form, UNCERTAIN } from '../../protocol/form.js';
import { type Mark, scoresOfMarks } from '../../protocol/scores.js';
import type { FlaggedOutcome } from '../flags/flags.js';
import { markOf } from '../outcomes/batteries.js';
import { mainScoreOf } from '../outcomes/outcomes.js';
import type { Ruling } from '../rulings/entries.js';
import { differ } from '../rulings/ledger.js';
import { pointsOfRuling } from '../rulings/summary.js';

/** Why nobody has settled an item. `unusable`: the ruling is a label or a total that the protocol cannot give. */
export type Unsettled = 'flagged' | 'cannot-tell' | 'differing' | 'unusable';

/** Who decided an item, and how. A total has points and no mark. */
export type Settlement =
  | { by: 'system'; points: number; mark?: Mark }
  | { by: 'reviewers'; reviewers: string[]; points: number; mark?: Mark }
  | { by: 'nobody'; why: Unsettled; points?: undefined; mark?: undefined };

/** A person's ruling stands before the system's decision, and of a flagged decision nothing is kept. */
export function settleItem(form: Form, { outcome, flag }: FlaggedOutcome, rulings: readonly Ruling[]): Settlement {
  if (differ(rulings)) return { by: 'nobody', why: 'differing' };
  const scored = rulings.filter(({ score }) => score !== UNCERTAIN);
  const [ruling] = scored;
  if (!ruling) {
    if (!flag && outcome.points !== null) return { by: 'system', points: outcome.points, mark: markOf(outcome) };
    return { by: 'nobody', why: rulings.length > 0 ? 'cannot-tell' : 'flagged' };
  }
  const { score } = ruling;
  const points = pointsOfRuling(form, ruling);
  if (points === null || (typeof score === 'number' && !isPossibleTotal(form, score))) {
    return { by: 'nobody', why: 'unusable' };
  }
  const reviewers = scored.map(({ reviewer }) => reviewer);
  if (typeof score === 'number') return { by: 'reviewers', reviewers, points };
  // A ruling has no facets, so confirming an unflagged decision must not lose the system's.
  const mark = !flag && score === outcome.decision ? markOf(outcome) : { label: score };
  return { by: 'reviewers', reviewers, points, mark };
}

function isPossibleTotal(form: Form, total: number): boolean {
  const widest = mainScoreOf(scoresOfMarks(form, []));
  const isTally = ['sum', 'count'].some((op) => op === form.scores[0]?.formula.op);
  if (isTally && !Number.isInteger(total * form.pointScale)) return false;
  return widest !== null && widest.lower <= total && total <= widest.upper;
}
