import { type Form, type Item, type Run } from './form.js';
import { labelsNamed } from './labels.js';
import type { Complain, ProtocolFile } from './schema.js';

type Parts = Pick<Form, 'shape' | 'labels' | 'items'>;

export function buildRules(
  { basal, stop }: ProtocolFile,
  parts: Parts,
  complain: Complain,
): Pick<Form, 'basal' | 'stop'> {
  const points = parts.labels.map((label) => label.points);
  const scored = parts.items.filter((item) => !item.practice);
  const build = (key: string, written: NonNullable<ProtocolFile['stop']>, worth: number): Run => {
    const { after, over = 'items' } = written;
    if (parts.shape === 'list')
      complain([key], `A list cannot have a ${key} rule.`, 'Remove it, or use shape "items".');
    const groups = scored.filter((_, index) => endsUnit(scored, index, over)).map((item) => item.group);
    if (over === 'groups' && (groups.includes(undefined) || new Set(groups).size < groups.length)) {
      complain(
        [key, 'over'],
        'A rule over groups needs each item in a group, and each group in one piece.',
        "Check the items' groups.",
      );
    }
    const byPoints = parts.labels.filter((label) => label.points === worth).map(({ name }) => name);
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

function endsUnit(items: Item[], index: number, over: Run['over']): boolean {
  return over === 'items' || index === items.length - 1 || items[index]!.group !== items[index + 1]!.group;
}

/** What the rules make of one item: it counts as judged, is credited by the basal, or lies past the stop. */
export type RuleOutcome = 'judged' | 'credited' | 'stopped';

/** One way to go on from a state. States are numbers, and 0 is the first. */
export interface Move {
  to: number;
  standing: RuleOutcome;
}

/** The moves that the scored item at an index allows, given its label. */
export type Machine = (state: number, index: number, label: string | undefined) => Move[];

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
export function machineOf({ basal, stop }: Form, items: Item[]): Machine {
  const states: State[] = [{ phase: basal ? 'first' : 'above', passes: FRESH, failures: FRESH }];
  const numbers = new Map([[JSON.stringify(states[0]), 0]]);
  const numberOf = (state: State): number => {
    const key = JSON.stringify(state);
    if (!numbers.has(key)) numbers.set(key, states.push(state) - 1);
    return numbers.get(key)!;
  };
  const starts = basal
    ? items.flatMap((_, index) => (index === 0 || endsUnit(items, index - 1, basal.over) ? [index] : []))
    : [];
  // The indexes at which a basal run may begin, and those at which one would end.
  const begins = starts.filter(
    (index, unit) => items[index]!.number <= basal!.start && unit + basal!.after <= starts.length,
  );
  const ends = begins.map((_, unit) => (starts[unit + basal!.after] ?? items.length) - 1);

  const extend = ([units, open]: Streak, run: Run, index: number, label: string | undefined): Streak => {
    const counts = open && run.labels.includes(label!);
    if (!endsUnit(items, index, run.over)) return [units, counts];
    return [counts ? units + 1 : 0, true];
  };

  const judge = (state: State, index: number, label: string | undefined): Move[] => {
    const stopped = state.failures[0] === stop?.after;
    // With no basal, items before the start may never have been given, and must not end a test that began after them.
    const isEarly = state.phase === 'none' && items[index]!.number < basal!.start;
    const failures =
      stop && !stopped ? extend(state.failures, stop, index, isEarly ? undefined : label) : state.failures;
    let { phase, passes } = state;
    if (basal && index <= ends.at(-1)!) {
      passes = extend(passes, basal, index, label);
      const whole = passes[0] >= basal.after && ends.includes(index);
      if (phase === 'run' ? !basal.labels.includes(label!) : whole) return [];
      if (whole) phase = 'above';
    } else passes = FRESH;
    return [{ to: numberOf({ phase, passes, failures }), standing: stopped ? 'stopped' : 'judged' }];
  };

  const moves = (state: State, index: number, label: string | undefined): Move[] => {
    if (state.phase !== 'first' && state.phase !== 'below') return judge(state, index, label);
    // A group with a credited item has not failed.
    const failures = stop ? extend(FRESH, stop, index, undefined) : FRESH;
    return [
      ...(state.phase === 'first' ? judge({ ...state, phase: 'none' }, index, label) : []),
      ...(begins.includes(index) ? judge({ ...state, phase: 'run' }, index, label) : []),
      ...(index < begins.at(-1)!
        ? [{ to: numberOf({ ...state, phase: 'below', failures }), standing: 'credited' as const }]
        : []),
    ];
  };

  const known = items.map(() => [] as Map<string | undefined, Move[]>[]);
  return (state, index, label) => {
    const byLabel = (known[index]![state] ??= new Map());
    if (!byLabel.has(label)) byLabel.set(label, moves(states[state]!, index, label));
    return byLabel.get(label)!;
  };
}
