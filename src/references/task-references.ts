import type { ProblemInput } from '../errors.js';
import { listSome } from '../formats/nearest.js';
import type { PlannedRecording, PlannedTask } from '../plan/plan.js';
import { type Form, scoredItems } from '../protocol/form.js';
import { scoresOfMarks } from '../protocol/scores.js';
import { sessionKeyOf } from '../study/recording.js';
import { agreedReference } from './agreed.js';
import { disputeWarnings } from './disputes.js';
import type { Gathered } from './gather.js';
import { agreedNamesOf, chooseRaters, isAgreed, type RaterRule } from './raters.js';
import { isRated, marksOfRating, scoredIn } from './rating-scores.js';
import type { Rating, RatedSession, TaskReferences, TotalMismatch } from './references.js';
import type { Mapping } from './schema.js';
import { findSparse, type RatedBy } from './sparse.js';
import { fitsTyped } from './total-checks.js';

const AGREED_CURE =
  'One rater never fills the gaps of another. For a consensus that holds only the disputes, write "primary: { agreed: [A, B], else: Consensus }" with your raters\' names.';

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
    // A task whose scores name no rater has one rating, whatever the study's rule.
    agreedBy: gathered.raters.size > 0 ? agreedNamesOf(rule) : undefined,
    sessions: new Map(),
    onlyInCohort: [],
    onlyInReferences: [...gathered.unmatched.values()],
    totalMismatches: [],
  };
  const allBlank: RatedSession[] = [];
  const ratedBy: RatedBy[] = [];
  const primary = isAgreed(rule.primary) && !references.agreedBy ? undefined : rule.primary;
  let undecided: ProblemInput | undefined;
  for (const planned of task.recordings) {
    const session = { participant: planned.recording.participant, visit: planned.recording.visit };
    const byRater = [...(gathered.cells.get(planned) ?? [])];
    const ratings = new Map(byRater.map(([key, cells]) => [key, cells.finish()]));
    if ([...ratings.values()].some(({ isAllDeclaredBlanks }) => isAllDeclaredBlanks)) allBlank.push(session);
    const scored = [...ratings.values()].filter(({ isScored }) => isScored).map(({ rating }) => rating);
    for (const rating of scored) references.totalMismatches.push(...findMismatches(session, rating, planned.form));
    const choice = chooseRaters(planned.recording, ratings, { ...rule, primary });
    if ('code' in choice) {
      undecided ??= choice;
      continue;
    }
    const chosen = 'deciders' in choice ? agreedReference(planned.form, choice) : choice;
    if (chosen.primary ?? chosen.second)
      references.sessions.set(sessionKeyOf(planned.recording), { ...session, ...chosen });
    const hasReference = 'deciders' in choice ? isRated(chosen.primary) : scored.some((it) => it === chosen.primary);
    if (!hasReference) references.onlyInCohort.push(session);
    const others = scored.filter((rating) => rating !== chosen.primary);
    ratedBy.push({ ...session, primary: hasReference ? chosen.primary : undefined, second: chosen.second, others });
  }
  references.holds = heldBy(references) ?? gathered.holds;
  const sparse = findSparse(references.holds, references.agreedBy ? [] : ratedBy);
  references.isSparse = sparse.isSparse;
  const fault = mixedRaters(gathered) ?? undecided;
  if (fault) note(fault);
  for (const warning of warningsOf(task, references, allBlank, sparse.sessions))
    note({ severity: 'warning', ...warning });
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
  const { rater, totals } = rating;
  if (totals.size === 0 || scoredIn(rating) === 0) return [];
  const ranges = scoresOfMarks(form, marksOfRating(rating));
  return [...totals].flatMap(([score, { points: typed, source }]) => {
    const range = ranges.get(score);
    if (typed === null || !range || fitsTyped(range, typed)) return [];
    return [{ ...session, rater, score, typed, lower: range.lower, upper: range.upper, source }];
  });
}

function warningsOf(
  task: PlannedTask,
  references: TaskReferences,
  allBlank: RatedSession[],
  sparse: RatedSession[],
): ProblemInput[] {
  const { holds, onlyInCohort, onlyInReferences, totalMismatches } = references;
  const warnings: ProblemInput[] = [];
  const list = (code: string, sessions: RatedSession[], what: string, cure?: string): void => {
    const names = sessions.map(({ participant, visit }) => (visit ? `${participant} (visit ${visit})` : participant));
    if (names.length > 0) warnings.push({ code, message: `In ${task.name}, ${what}: ${listSome(names)}.`, cure });
  };
  if (holds === 'none' && task.recordings.length > 0) {
    const message = `No workbook has scores for the recordings of ${task.name}, so its agreement is N/A.`;
    warnings.push({ code: 'reference-none', message });
  } else
    list(
      'reference-only-in-cohort',
      onlyInCohort,
      references.agreedBy ? 'no score is agreed or settled for' : 'the primary rater has no scores for',
    );
  const respell =
    onlyInCohort.length > 0 ? 'If they are only written otherwise, map them with "ids" or "visits".' : undefined;
  const unmatched = 'the workbooks have scores and the cohort no recording for';
  list('reference-only-in-workbook', onlyInReferences, unmatched, respell);
  const cure = 'If they were scored, set "emptyRows: scored".';
  list('reference-all-blank', allBlank, 'every cell is blank, and is read as missing, for', cure);

  const fewer =
    holds === 'totals'
      ? 'the primary rater has totals only where two others differ, for'
      : 'the primary rater scored at most half as many items as the second for';
  list('reference-sparse-primary', sparse, fewer, AGREED_CURE);
  warnings.push(...disputeWarnings(task.name, references));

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
