import { type FreezePlan, wholeBatteries } from '../plan/plan.js';
import { filledByRules } from '../protocol/scores.js';
import { sessionKeyOf } from '../study/recording.js';
import { type AgreementCounts, countAgreement } from './disputes.js';
import { marksOfRating, scoredIn } from './rating-scores.js';
import type { RatedSession, Rating, References, SourceCell, TaskReferences } from './references.js';

/** What a mapping found for one task. It holds no scores, so it can be looked at before a run. */
export interface ReferenceCounts {
  task: string;
  holds: TaskReferences['holds'];
  /** The plan's recordings, those that the primary rater scored, and those that a second rater scored too. */
  recordings: number;
  scored: number;
  doubleRated: number;
  primaryRaters: string[];
  secondRaters: string[];
  /** Present where the reference is what several raters agreed on. `primaryRaters` then names them. */
  agreement?: AgreementCounts & { deciders: string[] };
  /** The primary rater's cells. */
  items: { read: number; missing: number };
  totals: { read: number; missing: number };
  onlyInCohort: RatedSession[];
  onlyInReferences: RatedSession[];
  totalMismatches: SourceCell[];
  /** The blanks among the primary rater's scored items that no basal or stop rule explains. */
  blanks: SourceCell[];
}

export function countReferences(plan: FreezePlan, references: References): ReferenceCounts[] {
  return [...plan.tasks, ...wholeBatteries(plan)].map(({ name, recordings }) => {
    const { holds, agreedBy, sessions, onlyInCohort, onlyInReferences, totalMismatches } = references.tasks.get(name)!;
    const primary = [...sessions.values()].flatMap((session) => session.primary ?? []);
    const second = [...sessions.values()].flatMap((session) => (session.primary && session.second) ?? []);
    const agreement = countAgreement({ sessions, agreedBy });
    return {
      task: name,
      holds,
      recordings: recordings.length,
      scored: recordings.length - onlyInCohort.length,
      doubleRated: second.length,
      primaryRaters: agreedBy?.raters ?? namesOf(primary),
      secondRaters: namesOf(second),
      ...(agreement && agreedBy && { agreement: { ...agreement, deciders: agreedBy.deciders } }),
      items: tally(primary.flatMap(({ items }) => items.flatMap((item) => item ?? []))),
      totals: tally(primary.flatMap(({ totals }) => [...totals.values()])),
      onlyInCohort,
      onlyInReferences: onlyInReferences.map(({ participant, visit }) => ({ participant, visit })),
      totalMismatches: totalMismatches.map(({ source }) => source),
      blanks: holds === 'items' ? blanksOf(plan, name, sessions) : [],
    };
  });
}

function blanksOf(plan: FreezePlan, task: string, sessions: TaskReferences['sessions']): SourceCell[] {
  const recordings = plan.tasks.find(({ name }) => name === task)?.recordings ?? [];
  return recordings.flatMap(({ recording, form }) => {
    const rating = sessions.get(sessionKeyOf(recording))?.primary;
    if (!rating || scoredIn(rating) === 0) return [];
    const filled = filledByRules(form, marksOfRating(rating));
    const given = form.items.filter(({ number, practice }) => !practice && !filled.has(number));
    return given.flatMap(({ number }) => {
      const cell = rating.items[number - 1];
      return cell?.missing === 'blank' ? [cell.source] : [];
    });
  });
}

function namesOf(ratings: Rating[]): string[] {
  return [...new Set(ratings.map(({ rater }) => rater))].filter(Boolean).sort();
}

function tally(values: { points: number | null }[]): { read: number; missing: number } {
  const missing = values.filter(({ points }) => points === null).length;
  return { read: values.length - missing, missing };
}
