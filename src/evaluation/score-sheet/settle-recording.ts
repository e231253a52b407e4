import type { TaskFacts } from '../../protocol/battery-scores.js';
import type { Form } from '../../protocol/form.js';
import { withMainScore } from '../../protocol/formulas.js';
import { filledByRules, knownOfMarks, type Mark, scoresOfMarks } from '../../protocol/scores.js';
import { cellsUsedBy, type UsedSystem } from '../../study/use.js';
import { hasDoubtfulEntries } from '../flags/doubtful-entries.js';
import { type FlaggedOutcome, flagOutcomes } from '../flags/flags.js';
import { knownOf } from '../outcomes/batteries.js';
import { firstResult } from '../outcomes/lookup.js';
import type { PlannedItem, RecordingOutcomes, Result } from '../outcomes/outcomes.js';
import type { Ruling } from '../rulings/entries.js';
import { itemKeyOf, type Ledger } from '../rulings/ledger.js';
import { type Settlement, settleItem } from './settle-item.js';

/** An item, or the total of a list with no targets. */
export interface SettledItem extends FlaggedOutcome, Pick<PlannedItem, 'item'> {
  /** Each reviewer's current ruling, in the order in which they first ruled. */
  rulings: Ruling[];
  /** It was ruled on before the recording's cut or form changed. No such ruling is among `rulings`. */
  hasOutdatedRuling: boolean;
  settlement: Settlement;
  /** It is for practice, or a rule fills it in however the unsettled items are ruled. */
  leftOut?: PlannedItem['leftOut'];
}

export interface SettledRecording {
  row: RecordingOutcomes;
  items: SettledItem[];
  facts: TaskFacts;
  /** The system has yet to be asked, so it is too early for a clinician. */
  awaitsCalls: boolean;
}

const FILLED = { credited: 'basal', stopped: 'stop' } as const;

/** One recording's scores, from the decisions that are not flagged and from the rulings. */
export function settleRecording(row: RecordingOutcomes, system: UsedSystem, ledger: Ledger): SettledRecording {
  const { form, recording } = row;
  const judged = flagOutcomes(row, system).map((flagged): SettledItem => {
    const { item } = flagged.outcome.planned;
    const key = itemKeyOf({ recording, item });
    const rulings = ledger.current(key);
    const hasOutdatedRuling = ledger.outdated(key).length > 0;
    return { ...flagged, item, rulings, hasOutdatedRuling, settlement: settleItem(form, flagged, rulings) };
  });
  const leftOut = leftOutBy(form, marksOf(judged));
  const items = judged.map((settled) => ({ ...settled, leftOut: leftOut(settled.item) }));
  const calls = cellsUsedBy(system).flatMap((cell) => firstResult(row, cell).calls);
  return {
    row,
    items,
    facts: factsOf(row, system, items),
    awaitsCalls: calls.some(({ status, fault }) => status === 'missing' && fault?.toRun),
  };
}

/** Says of each item why its own decision counts in no score, given these marks. */
export function leftOutBy(
  form: Form,
  marks: readonly (Mark | undefined)[],
): (item: number | null) => SettledItem['leftOut'] {
  const filled = filledByRules(form, marks);
  return (item) => {
    if (item === null) return undefined;
    const rule = filled.get(item);
    return form.items[item - 1]?.practice ? 'practice' : rule && FILLED[rule];
  };
}

export function isSettled({ scores }: TaskFacts): boolean {
  return [...scores.values()].every((range) => range === null || range.exact);
}

function factsOf(row: RecordingOutcomes, system: UsedSystem, items: SettledItem[]): TaskFacts {
  const { form } = row;
  const result = firstResult(row, system.cell);
  const isUpheld = form.shape === 'list' && items.every((item) => leavesEntries(form, result, item));
  if (isUpheld && !hasDoubtfulEntries(row, system)) {
    return { form, scores: result.scores, known: knownOf(result) };
  }
  const total = items.find(({ item }) => item === null);
  const marks = total ? [] : marksOf(items);
  const ruled = total?.settlement.points === undefined ? form : withMainScore(form, total.settlement.points);
  return { form: ruled, scores: scoresOfMarks(ruled, marks), known: knownOfMarks(marks) };
}

/**
 * Whether the system's list still holds after this item is settled. Counts such as intrusions are read from its
 * entries, of which a ruling says nothing.
 */
function leavesEntries(form: Form, result: Result, { item, flag, outcome, settlement }: SettledItem): boolean {
  if (item === null) return !flag && settlement.points === outcome.points;
  if (settlement.mark?.label !== outcome.decision) return false;
  const entries = result.entries?.filter(({ target }) => target === item).length ?? 0;
  return !flag || entries === 0 || (entries === 1 && form.facets.length === 0);
}

function marksOf(items: readonly SettledItem[]): (Mark | undefined)[] {
  return items.map(({ settlement }) => settlement.mark);
}
