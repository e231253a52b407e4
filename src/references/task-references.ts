import type { ProblemInput } from '../errors.js';
import { listSome } from '../formats/nearest.js';
import type { PlannedRecording, PlannedTask } from '../plan/plan.js';
import { type Form, scoredItems } from '../protocol/form.js';
import { scoresOfMarks } from '../protocol/scores.js';
import { sessionKeyOf } from '../study/recording.js';
import type { Gathered } from './gather.js';
import { chooseRaters, type RaterRule } from './raters.js';
import type { Rating, RatedSession, TaskReferences, TotalMismatch } from './references.js';
import type { Mapping } from './schema.js';

/** Chooses each session's raters, and lists what does not add up. */
export function assembleTask(
  gathered: Gathered,
  declared: Mapping['tasks'][string],
  rule: RaterRule,
  note: (problem: ProblemInput) => void,
): TaskReferences {
  const { task } = gathered;
  const { cutoff = {}, margin, tolerance = 0 } = declared;
  const cutoffs = new Map(
    typeof cutoff === 'number' ? [[task.protocol.scoreNames[0]!, cutoff]] : Object.entries(cutoff),
  );
  const references: TaskReferences = {
    holds: gathered.holds,
    settings: { cutoffs, margin, tolerance },
    sessions: new Map(),
    onlyInCohort: [],
    onlyInReferences: [...gathered.unmatched.values()],
    totalMismatches: [],
  };
  const allBlank: RatedSession[] = [];
  let undecided: ProblemInput | undefined;
  for (const planned of task.recordings) {
    const session = { participant: planned.recording.participant, visit: planned.recording.visit };
    const byRater = [...(gathered.cells.get(planned) ?? [])];
    const ratings = new Map(byRater.map(([key, cells]) => [key, cells.finish()]));
    if ([...ratings.values()].some(({ isAllDeclaredBlanks }) => isAllDeclaredBlanks)) allBlank.push(session);
    const chosen = chooseRaters(planned.recording, ratings, rule);
    if ('code' in chosen) undecided ??= chosen;
    else if (chosen.primary ?? chosen.second) {
      references.sessions.set(sessionKeyOf(planned.recording), { ...session, ...chosen });
    }
    const scored = [...ratings.values()].filter(({ isScored }) => isScored).map(({ rating }) => rating);
    if (!('code' in chosen) && !scored.some((rating) => rating === chosen.primary))
      references.onlyInCohort.push(session);
    for (const rating of scored) references.totalMismatches.push(...findMismatches(session, rating, planned.form));
  }
  references.holds = heldBy(references) ?? gathered.holds;
  const fault = mixedRaters(gathered) ?? undecided;
  if (fault) note(fault);
  for (const warning of warningsOf(task, references, allBlank)) note({ severity: 'warning', ...warning });
  return references;
}

/** Another rater's items are nothing to compare a scorer's with, where the primary rater gave only totals. */
function heldBy({ sessions }: TaskReferences): TaskReferences['holds'] | undefined {
  const ratings = [...sessions.values()].flatMap(({ primary }) => primary ?? []);
  if (ratings.some((rating) => scoredIn(rating) > 0)) return 'items';
  const totals = ratings.flatMap((rating) => [...rating.totals.values()]);
  return totals.some(({ points }) => points !== null) ? 'totals' : undefined;
}

function mixedRaters({ task: { name }, raters, unnamed }: Gathered): ProblemInput | undefined {
  if (raters.size === 0 || unnamed.size === 0) return undefined;
  return {
    code: 'reference-rater',
    message: `In ${name}, some scores are by ${listSome([...raters.values()])}, and some in ${listSome([...unnamed])} name no rater.`,
    cure: 'Give that source a "rater" too.',
  };
}

function findMismatches(session: RatedSession, rating: Rating, form: Form): TotalMismatch[] {
  const { rater, items, totals } = rating;
  if (totals.size === 0 || scoredIn(rating) === 0) return [];
  const marks = items.map((item) => {
    if (typeof item?.points !== 'number') return undefined;
    return { points: item.points, label: item.label, facets: item.facets as Record<string, string | null> | undefined };
  });
  const ranges = scoresOfMarks(form, marks);
  return [...totals].flatMap(([score, { points: typed, source }]) => {
    const range = ranges.get(score);
    if (typed === null || !range) return [];
    // A ratio or a mean is typed to a few decimals.
    const isRounded = !Number.isInteger(range.lower * 4);
    const slack = isRounded ? 0.5 * 10 ** -(String(typed).split('.')[1]?.length ?? 0) + 1e-9 : 1e-9;
    if (typed >= range.lower - slack && typed <= range.upper + slack) return [];
    return [{ ...session, rater, score, typed, lower: range.lower, upper: range.upper, source }];
  });
}

function warningsOf(task: PlannedTask, references: TaskReferences, allBlank: RatedSession[]): ProblemInput[] {
  const { holds, onlyInCohort, onlyInReferences, totalMismatches } = references;
  const warnings: ProblemInput[] = [];
  const list = (code: string, sessions: RatedSession[], what: string, cure?: string): void => {
    const names = sessions.map(({ participant, visit }) => (visit ? `${participant} (visit ${visit})` : participant));
    if (names.length > 0) warnings.push({ code, message: `In ${task.name}, ${what}: ${listSome(names)}.`, cure });
  };
  if (holds === 'none' && task.recordings.length > 0) {
    const message = `No workbook has scores for the recordings of ${task.name}, so its agreement is N/A.`;
    warnings.push({ code: 'reference-none', message });
  } else list('reference-only-in-cohort', onlyInCohort, 'the primary rater has no scores for');
  const respell =
    onlyInCohort.length > 0 ? 'If they are only written otherwise, map them with "ids" or "visits".' : undefined;
  const unmatched = 'the workbooks have scores and the cohort no recording for';
  list('reference-only-in-workbook', onlyInReferences, unmatched, respell);
  const cure = 'If they were scored, set "emptyRows: scored".';
  list('reference-all-blank', allBlank, 'every cell is blank, and is read as missing, for', cure);

  const sparse = [...references.sessions.values()].filter(
    ({ primary, second }) => primary && second && scoredIn(primary) > 0 && scoredIn(primary) <= scoredIn(second) / 2,
  );
  const whole =
    'One rater never fills the gaps of another, so a consensus must give every item, and not only the disputed ones.';
  const fewer = 'the primary rater scored at most half as many items as the second for';
  list('reference-sparse-primary', sparse, fewer, whole);

  const absent = holds === 'items' ? absentItems(task.recordings, references) : [];
  if (absent.length > 0) {
    const message = `In ${task.name}, the workbooks have no cell for these items: ${listSome(absent, 20)}.`;
    warnings.push({ code: 'reference-items-absent', message, cure: 'Check their headers against "items".' });
  }
  for (const { participant, score, source } of totalMismatches) {
    const message = `The typed "${score}" of ${participant} is not what its items give.`;
    warnings.push({ code: 'reference-total', ...source, message, cure: 'Neither is changed: check both.' });
  }
  return warnings;
}

function scoredIn({ items }: Rating): number {
  return items.filter((item) => typeof item?.points === 'number').length;
}

function absentItems(recordings: PlannedRecording[], { sessions }: TaskReferences): string[] {
  const absent = new Map<Form, number[]>();
  for (const { recording, form } of recordings) {
    const items = sessions.get(sessionKeyOf(recording))?.primary?.items;
    if (!items) continue;
    const absentSoFar = absent.get(form) ?? scoredItems(form).map(({ number }) => number);
    const stillAbsent = absentSoFar.filter((number) => !items[number - 1]);
    absent.set(form, stillAbsent);
  }
  return [...absent].flatMap(([{ name }, numbers]) => numbers.map((n) => (name ? `${n} of form ${name}` : String(n))));
}
