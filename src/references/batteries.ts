import type { ProblemInput } from '../errors.js';
import type { PlannedBattery, PlannedVisit } from '../plan/plan.js';
import { batteryScores, type TaskFacts } from '../protocol/battery-scores.js';
import { knownOfMarks, type ScoreRange, type Scores } from '../protocol/scores.js';
import { sessionKeyOf } from '../study/recording.js';
import { isRated, marksOfRating, scoresOfRating } from './rating-scores.js';
import type { Rating, References, SessionReference, TaskReferences, TotalMismatch } from './references.js';
import { fitsTyped } from './total-checks.js';

type Note = (problem: ProblemInput) => void;

const RATERS = {
  primary: (session?: SessionReference) => session?.primary,
  first: (session?: SessionReference) => (session?.agreement ? session.agreement.first : session?.primary),
  second: (session?: SessionReference) => session?.second,
};

/** One rater's side of one visit. */
interface Side {
  scores: Scores;
  /** The rater scored the battery or one of its tasks. */
  isRated: boolean;
  mismatches: TotalMismatch[];
}

/** Adds to a battery's typed totals those that its tasks' references give. A typed one stands where the two differ. */
export function completeBattery(
  planned: PlannedBattery,
  typed: TaskReferences,
  tasks: References['tasks'],
  note: Note,
): TaskReferences {
  const members = [...planned.battery.members.keys()].flatMap((task) => tasks.get(task) ?? []);
  const isAgreed = [typed, ...members].some(({ agreedBy }) => agreedBy);
  const visits = planned.recordings.map((visit) => {
    const sideOf = (rater: keyof typeof RATERS): Side => readSide(planned, visit, typed, tasks, RATERS[rater]);
    const [primary, second] = [sideOf('primary'), sideOf('second')];
    return { visit, primary, second, first: isAgreed ? sideOf('first') : undefined };
  });
  const totalMismatches = visits.flatMap(({ primary, first = primary, second }) => [
    ...first.mismatches,
    ...second.mismatches,
  ]);
  for (const { participant, score, source } of totalMismatches) {
    const message = `The typed "${score}" of ${participant} is not what the tasks of ${planned.name} give.`;
    note({
      severity: 'warning',
      code: 'reference-total',
      ...source,
      message,
      cure: 'The typed one is used: check both.',
    });
  }
  return {
    ...typed,
    isSparse: typed.isSparse || (typed.holds === 'none' && members.some(({ isSparse }) => isSparse)),
    onlyInCohort: visits.flatMap(({ visit: { recording }, primary }) =>
      primary.isRated ? [] : { participant: recording.participant, visit: recording.visit },
    ),
    totalMismatches,
    visitScores: new Map(
      visits.map(({ visit, primary, first, second }) => [
        sessionKeyOf(visit.recording),
        {
          referenceScores: primary.scores,
          firstScores: first?.scores,
          secondScores: second.isRated ? second.scores : undefined,
        },
      ]),
    ),
  };
}

/** A battery needs no workbook of its own, so the lack of one deserves no warning. */
export function exceptOfAbsence(note: Note): Note {
  return (problem) => {
    if (!['reference-none', 'reference-only-in-cohort'].includes(problem.code)) note(problem);
  };
}

function readSide(
  { battery }: PlannedBattery,
  { recording, forms, numbers }: PlannedVisit,
  typed: TaskReferences,
  tasks: References['tasks'],
  ratingIn: (session?: SessionReference) => Rating | undefined,
): Side {
  const members = [...forms].map(([task, form]) => {
    const rating = ratingIn(tasks.get(task)?.sessions.get(sessionKeyOf({ ...recording, task })));
    const facts: TaskFacts = { form, scores: scoresOfRating(form, rating), known: knownOfMarks(marksOfRating(rating)) };
    return { task, rating, facts };
  });
  const derived = batteryScores(battery, { tasks: new Map(members.map(({ task, facts }) => [task, facts])), numbers });
  const own = ratingIn(typed.sessions.get(sessionKeyOf(recording)));
  const scores = new Map(derived);
  const mismatches: TotalMismatch[] = [];
  for (const [score, { points, source }] of own?.totals ?? []) {
    if (points === null) continue;
    const range: ScoreRange | null = derived.get(score) ?? null;
    const fits = range !== null && fitsTyped(range, points);
    // A ratio is typed to a few decimals, and the tasks give all of them.
    if (!fits || !range.exact) scores.set(score, { lower: points, upper: points, exact: true });
    if (fits || !range) continue;
    const { participant, visit } = recording;
    const { lower, upper } = range;
    mismatches.push({ participant, visit, rater: own?.rater ?? '', score, typed: points, lower, upper, source });
  }
  return { scores, isRated: [own, ...members.map(({ rating }) => rating)].some(isRated), mismatches };
}
