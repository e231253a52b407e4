import { firstResults, outcomesByItem } from '../outcomes/lookup.js';
import { agrees, comparedItems, type Attribution, type PlannedItem, type TaskOutcomes } from '../outcomes/outcomes.js';

type RaterPoints = Pick<PlannedItem, 'first' | 'second'> & { reference: number };

/** One cell's decided score for an item. */
interface Output {
  asr: string;
  scorer: string;
  human: boolean;
  points: number;
}

/**
 * Labels each decided item of repeat 1 that differs from the reference, in place. It looks at what the other cells
 * of the same condition decided. No figure but the labels' own counts depends on it.
 */
export function attributeDisagreements(task: TaskOutcomes): void {
  const conditions = new Set(task.cells.map(({ condition }) => condition));
  for (const recording of task.recordings) {
    for (const condition of conditions) {
      const peers = firstResults(recording).filter(({ cell }) => cell.condition === condition);
      for (const [item, outcomes] of outcomesByItem(comparedItems(recording), peers)) {
        const { reference, first, second, leftOut } = item;
        if (reference === null || leftOut) continue;
        const outputs = outcomes.flatMap(({ result: { cell }, outcome }) => {
          const { asr, scorer } = cell;
          const { points } = outcome;
          return points === null ? [] : { asr, scorer, human: task.human.includes(asr), points, outcome };
        });
        for (const output of outputs.filter(({ points }) => !agrees(task, points, reference))) {
          output.outcome.attribution = label(task, { reference, first, second }, output, outputs);
        }
      }
    }
  }
}

function label(
  task: TaskOutcomes,
  { reference, first = null, second }: RaterPoints,
  own: Output,
  outputs: Output[],
): Attribution {
  const raterGave = (points: number): boolean =>
    [first, second].some((given) => given !== null && agrees(task, given, points));
  if (raterGave(own.points)) return 'referenceSuspect.raters';

  const scorersOnVerbatim = new Set(outputs.filter(({ human }) => human).map(({ scorer }) => scorer));
  const unanimous = scorersOnVerbatim.size >= 2 && outputs.every(({ points }) => points === own.points);
  if (unanimous && !raterGave(reference)) return 'referenceSuspect.unanimous';

  const swap = (others: Output[]): { matches: number; fixes: boolean; fails: boolean } => {
    const matches = others.filter(({ points }) => agrees(task, points, reference)).length;
    return { matches, fixes: matches > others.length / 2, fails: others.length > 0 && matches === 0 };
  };
  const sameScorer = outputs.filter(({ scorer }) => scorer === own.scorer);
  const verbatim = own.human ? [own] : sameScorer.filter(({ human }) => human);
  const transcript = swap(verbatim.length > 0 ? verbatim : sameScorer.filter((output) => output !== own));
  const scorer = swap(outputs.filter((output) => output.asr === own.asr && output !== own));
  if (scorer.fixes && (scorer.matches >= 2 || transcript.fails)) return 'scorer';
  if (transcript.fixes && scorer.fails) return 'recogniser';
  if (transcript.fixes && scorer.fixes) return 'undetermined.either';
  return transcript.fails && scorer.fails ? 'undetermined.neither' : 'undetermined.insufficient';
}
