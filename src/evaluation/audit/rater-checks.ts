import { headerKey } from '../../formats/sheet.js';
import type { References } from '../../references/references.js';
import { idOf, type Recording, sessionKeyOf } from '../../study/recording.js';
import { counted } from '../../wording/figures.js';
import { comparedItems, firstRaterOf, type TaskOutcomes } from '../outcomes/outcomes.js';
import { type AuditFinding, finding, MOST_EXAMPLES } from './findings.js';

/** On fewer shared scores than this, two careful raters often agree throughout. */
const LEAST_SHARED = { items: 30, totals: 10 };
/** They do so too where nearly everyone has the same score. */
const LEAST_VARIETY = 5;

/** The scores of one task that the same two raters both gave. */
interface RaterOverlap {
  task: TaskOutcomes;
  scores: { recording: Recording; first: number; second: number }[];
}

/** Two raters who never differ may be one rater read twice, which would make the clinicians' agreement perfect. */
export function raterFindings(overlaps: RaterOverlap[]): AuditFinding[] {
  const identical = overlaps.filter(({ scores }) => scores.every(({ first, second }) => first === second));
  return identical.map(({ task, scores }) => {
    const recordings = [...new Set(scores.map(({ recording }) => recording))];
    const message =
      `Two raters never differ in the ${counted(scores.length, 'score')} that both gave, on ` +
      `${counted(recordings.length, 'recording')}. Clinician agreement and non-inferiority rest on them.`;
    const examples = recordings.slice(0, MOST_EXAMPLES).map((recording) => ({ recording: idOf(recording) }));
    return finding('identical-raters', message, { task: task.task, examples });
  });
}

/** One for each pair of raters who share enough scores to be judged. */
export function overlapsOf(task: TaskOutcomes, references: References): RaterOverlap[] {
  const sessions = references.tasks.get(task.task)?.sessions;
  const byPair = new Map<string, RaterOverlap['scores']>();
  for (const row of task.recordings) {
    const { recording } = row;
    const session = sessions?.get(sessionKeyOf(recording));
    const firstRating = session?.agreement ? session.agreement.first : session?.primary;
    if (!firstRating || !session?.second) continue;
    const pair = [firstRating.rater, session.second.rater].map(headerKey).sort().join('\n');
    const scores = byPair.get(pair) ?? [];
    byPair.set(pair, scores);
    for (const item of comparedItems(row)) {
      const [first, second] = [firstRaterOf(item), item.second];
      if (!item.leftOut && first !== null && second !== null) scores.push({ recording, first, second });
    }
  }
  const isEnough = (scores: RaterOverlap['scores']): boolean =>
    scores.length >= LEAST_SHARED[task.basis] && countOffCommonest(scores) >= LEAST_VARIETY;
  return [...byPair.values()].filter(isEnough).map((scores) => ({ task, scores }));
}

function countOffCommonest(scores: RaterOverlap['scores']): number {
  const counts = new Map<number, number>();
  for (const { first } of scores) counts.set(first, (counts.get(first) ?? 0) + 1);
  return scores.length - Math.max(...counts.values());
}
