import { uniq } from 'es-toolkit/array/uniq';
import { sha256 } from '../artifacts/hash.js';
import type { RatedSession } from '../references/references.js';
import type { ReportTask } from './report.js';

export type Pseudonyms = (session: RatedSession) => RatedSession;

/**
 * New names for a shared copy. People are lettered in an order drawn from their results, which the copy shows anyway, so
 * a name says nothing of an id or of a place in the cohort. Visits, which may be dates, are numbered for each person.
 */
export function pseudonymsOf(tasks: readonly ReportTask[]): Pseudonyms {
  const people = new Map<string, { results: string[]; visits: string[] }>();
  for (const { task, outcomes } of tasks) {
    for (const { recording, items, referenceScores, results } of outcomes.recordings) {
      const person = people.get(recording.participant) ?? { results: [], visits: [] };
      people.set(recording.participant, person);
      const decisions = results.map((result) => [
        [...result.scores.values()],
        result.items.map(({ status, points }) => points ?? status),
      ]);
      person.results.push(sha256(JSON.stringify([task, items, [...referenceScores.values()], decisions])));
      person.visits.push(recording.visit);
    }
  }
  const width = Math.max(2, Math.ceil(Math.log(people.size + 1) / Math.log(26)));
  const renamed = new Map(
    [...people]
      .map(([id, { results, visits }]) => ({ id, results: results.sort().join(), visits: uniq(visits) }))
      .sort((a, b) => Number(a.results > b.results) - Number(a.results < b.results))
      .map(({ id, visits }, place) => [id, { name: `anon-${letters(place, width)}`, visits }]),
  );
  return ({ participant, visit }) => {
    const { name, visits } = renamed.get(participant)!;
    return { participant: name, visit: visit && String(visits.indexOf(visit) + 1) };
  };
}

/** Letters, since a number could be mistaken for an id. */
function letters(place: number, width: number): string {
  const digits = place.toString(26).padStart(width, '0');
  return digits.replace(/./g, (digit) => String.fromCharCode(65 + parseInt(digit, 26)));
}
