import { memoize } from 'es-toolkit/function/memoize';
import { type BasalRule, type Form, type FormParts, type Item, type RunRule, scoredItems } from './form.js';
import { labelsNamed, namesOf } from './labels.js';
import type { Complain, ProtocolFile } from './schema.js';

export function buildRules(
  { basal, stop }: ProtocolFile,
  parts: FormParts,
  complain: Complain,
): Pick<Form, 'basal' | 'stop'> {
  const points = parts.labels.map((label) => label.points);
  const scored = parts.items.filter((item) => !item.practice);
  const build = (key: string, written: NonNullable<ProtocolFile['stop']>, worth: number): RunRule => {
    const { after, over = 'items' } = written;
    if (parts.shape === 'list')
      complain([key], `A list cannot have a ${key} rule.`, 'Remove it, or use shape "items".');
    const groups = scored.filter((item, index) => !shareUnit(item, scored[index + 1], over)).map((item) => item.group);
    if (over === 'groups' && (groups.includes(undefined) || new Set(groups).size < groups.length)) {
      const message = 'A rule over groups needs each item in a group, and each group in one piece.';
      complain([key, 'over'], message, "Check the items' groups.");
    }
    const byPoints = namesOf(parts.labels.filter((label) => label.points === worth));
    return { after, over, labels: labelsNamed(written.labels, parts.labels, [key, 'labels'], complain) ?? byPoints };
  };
  if (basal && basal.start > parts.items.length) {
    complain(['basal', 'start'], `There is no item ${basal.start}.`, `The form has ${parts.items.length} items.`);
  }
  return {
    basal: basal && { ...build('basal', basal, Math.max(...points)), start: basal.start },
    stop: stop && build('stop', stop, Math.min(...points)),
  };
}

/** A rule counts units: single items, or whole groups. */
function shareUnit(item: Item, neighbour: Item | undefined, over: RunRule['over']): boolean {
  return over === 'groups' && neighbour !== undefined && neighbour.group === item.group;
}

/** What the rules make of one item: it counts as judged, is credited by the basal, or lies past the stop. */
export type RuleOutcome = 'judged' | 'credited' | 'stopped';

/** One way to go on from a state. States are numbers, and 0 is the first. */
interface Move {
  to: number;
  outcome: RuleOutcome;
}

/** A scored item, with the moves that it allows from a state, given its label. */
export interface RuledItem {
  item: Item;
  movesFrom: (state: number) => (label: string | undefined) => Move[];
}

interface State {
  /**
   * The basal is the last run of passes that begins at or before the starting item, so it is not known until later
   * items are. The machine tries each place for it, and a wrong try has no move sooner or later. `none` tries
   * that there is no basal.
   */
  phase: 'first' | 'below' | 'run' | 'above' | 'none';
  passes: Streak;
  failures: Streak;
}

/** How many whole units in a row have counted, and whether the open one still can. */
type Streak = [units: number, open: boolean];

const FRESH: Streak = [0, true];

/** The basal and stop rules as a machine over the scored items. Each full set of labels has exactly one path to the end. */
export function ruledItemsOf(form: Form): RuledItem[] {
  const { basal, stop } = form;
  const items = scoredItems(form);
  const runs = basal ? possibleBasalRuns(items, basal) : [];
  const states: State[] = [];
  const numberOf = memoize((state: State) => states.push(state) - 1, { getCacheKey: JSON.stringify });
  numberOf({ phase: basal ? 'first' : 'above', passes: FRESH, failures: FRESH });

  return items.map((item, index) => {
    const extend = ([units, open]: Streak, rule: RunRule, label?: string): Streak => {
      const counts = open && hasLabel(rule, label);
      return shareUnit(item, items[index + 1], rule.over) ? [units, counts] : [counts ? units + 1 : 0, true];
    };

    const judge = ({ phase, passes, failures }: State, label?: string): Move[] => {
      const stopped = failures[0] === stop?.after;
      // With no basal, items before the start may never have been given, and must not end a test that began after them.
      const isEarly = phase === 'none' && basal && item.number < basal.start;
      if (stop && !stopped) failures = extend(failures, stop, isEarly ? undefined : label);
      if (basal && runs.some(({ last }) => index <= last)) {
        passes = extend(passes, basal, label);
        const whole = passes[0] >= basal.after && runs.some(({ last }) => index === last);
        if (phase === 'run' ? !hasLabel(basal, label) : whole) return [];
        if (whole) phase = 'above';
      } else passes = FRESH;
      return [{ to: numberOf({ phase, passes, failures }), outcome: stopped ? 'stopped' : 'judged' }];
    };

    const movesOf = (state: State, label?: string): Move[] => {
      if (state.phase !== 'first' && state.phase !== 'below') return judge(state, label);
      const moves = state.phase === 'first' ? judge({ ...state, phase: 'none' }, label) : [];
      if (runs.some(({ first }) => index === first)) moves.push(...judge({ ...state, phase: 'run' }, label));
      if (!runs.some(({ first }) => index < first)) return moves;
      // A group with a credited item has not failed.
      const failures = stop ? extend(FRESH, stop) : FRESH;
      return [...moves, { to: numberOf({ ...state, phase: 'below', failures }), outcome: 'credited' }];
    };

    return { item, movesFrom: memoize((state: number) => memoize((label?: string) => movesOf(states[state]!, label))) };
  });
}

/** The indexes of the first and last items of each run that could be the basal. */
function possibleBasalRuns(items: Item[], { start, after, over }: BasalRule): { first: number; last: number }[] {
  const units = [...items.entries()].filter(([index, item]) => !shareUnit(item, items[index - 1], over));
  return units.flatMap(([first, item], unit) => {
    const [next = items.length] = units[unit + after] ?? [];
    return item.number <= start && unit + after <= units.length ? { first, last: next - 1 } : [];
  });
}

function hasLabel({ labels }: RunRule, label?: string): boolean {
  return label !== undefined && labels.includes(label);
}
