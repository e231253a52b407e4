/** A hidden Markov chain that begins in state 0, and is in one state at each word. */
export interface Chain {
  steps: number;
  links: Link[];
  /** For each state, the weight of ending in it. */
  ending: Float64Array;
  /** The weight of each kind of move just before a word. */
  movesAt: (step: number) => number[];
  /** For each state, how well a word fits it. It is 0 for the states that lie between words. */
  fitAt: (step: number) => Float64Array;
}

export interface Link {
  from: number;
  to: number;
  /** Its position in `movesAt`. */
  move: number;
  /** `from` is the state of the word before. Otherwise it is one between words. */
  afterWord: boolean;
}

/** For each word, the chance of each state given all the words: the forward-backward algorithm. */
export function stateChancesOf({ steps, links, ending, movesAt, fitAt }: Chain): Float64Array[] {
  const chances: Float64Array[] = [];
  let before: Float64Array = new Float64Array(ending.length).fill(1, 0, 1);
  for (let step = 0; step < steps; step++) {
    const [moves, now] = [movesAt(step), new Float64Array(ending.length)];
    for (const { from, to, move, afterWord } of links) add(now, to, (afterWord ? before : now)[from], moves[move]);
    chances.push((before = weigh(now, fitAt(step))));
  }
  const backwards = links.toReversed();
  let after: Float64Array = ending.slice();
  for (const [step, forward] of [...chances.entries()].reverse()) {
    weigh(forward, after);
    const [moves, now, earlier] = [movesAt(step), weigh(after, fitAt(step)), new Float64Array(ending.length)];
    for (const { from, to, move, afterWord } of backwards) add(afterWord ? earlier : now, from, now[to], moves[move]);
    after = earlier;
  }
  return chances;
}

function add(values: Float64Array, state: number, value = 0, weight = 0): void {
  values[state] = (values[state] ?? 0) + value * weight;
}

/** Multiplies in place, and scales the result to a sum of 1. */
function weigh(values: Float64Array, weights: Float64Array): Float64Array {
  let sum = 0;
  for (let state = 0; state < values.length; state++)
    sum += values[state] = (values[state] ?? 0) * (weights[state] ?? 0);
  for (let state = 0; sum > 0 && state < values.length; state++) values[state] = (values[state] ?? 0) / sum;
  return values;
}
