import { sumBy } from 'es-toolkit/math/sumBy';
import { pick } from 'es-toolkit/object/pick';
import type { TaskFacts } from '../../protocol/battery-scores.js';
import { withMainScore } from '../../protocol/formulas.js';
import { knownOfMarks, type Mark, type Scores, scoresOfMarks } from '../../protocol/scores.js';
import type { UsedSystem } from '../../study/use.js';
import { knownOf, markOf } from '../outcomes/batteries.js';
import { firstResult } from '../outcomes/lookup.js';
import { exactly, mainScoreOf, type PlannedItem, type RecordingOutcomes } from '../outcomes/outcomes.js';
import { cutoffFigures } from '../statistics/cutoff.js';
import { type Estimates, prefixed, ratio, withNote } from '../statistics/estimate.js';
import type { Group } from '../statistics/group.js';
import { totalFigures } from '../statistics/total-figures.js';
import { hasDoubtfulEntries } from './doubtful-entries.js';
import { type FlaggedOutcome, flagOutcomes } from './flags.js';

/** Who settled the flagged items. The reference cannot disagree with itself, so what it settles is a best case. */
export interface Settlers {
  secondRater: number;
  reference: number;
}

/** A recording's scores once a clinician has settled its flagged items. */
export interface AssistedRecording extends TaskFacts {
  settledBy: Settlers;
}

const KEPT = ['completePairs', 'biasBounds', 'maeBounds', 'bias', 'mae', 'limitsOfAgreement', 'icc'];

/** The flags on what item figures count: the items, or the total in their place. */
export function comparedFlags(recording: RecordingOutcomes, system: UsedSystem): FlaggedOutcome[] {
  const flagged = flagOutcomes(recording, system);
  const { total } = firstResult(recording, system.cell);
  if (!total || recording.items.length === 0) return flagged.filter(({ outcome }) => !outcome.planned.leftOut);
  // A total is flagged by the items that could change it, and so not by those past a stop rule.
  const first = flagged.find(({ flag }) => flag !== null);
  const marks = flagged.map(({ outcome, flag }) => (flag ? undefined : markOf(outcome)));
  const stands =
    total.points !== null && (!first || exactly(mainScoreOf(scoresOfMarks(recording.form, marks))) !== null);
  return [{ outcome: total, flag: stands ? null : (first?.flag ?? 'uncertain') }];
}

/** A flagged item takes the second rater's score, or else the reference's. With neither it stays unresolved. */
export function assistRecording(recording: RecordingOutcomes, system: UsedSystem): AssistedRecording {
  const { form, total } = recording;
  const flagged = total ? comparedFlags(recording, system) : flagOutcomes(recording, system);
  const handed = flagged.flatMap(({ outcome, flag }) => (flag ? outcome.planned : []));
  const settledBy = countSettlers(handed.filter(({ leftOut }) => !leftOut));
  if (handed.length === 0) return { ...unassistedFacts(recording, system), settledBy };
  if (total) {
    const scores = (total.second === null ? undefined : recording.secondScores) ?? recording.referenceScores;
    return { form, scores, known: knownOfMarks([]), settledBy };
  }
  const marks = flagged.map(({ outcome, flag }) => (flag ? clinicianMark(outcome.planned) : markOf(outcome)));
  return { form, scores: scoresOfMarks(form, marks), known: knownOfMarks(marks), settledBy };
}

/** What the score sheet would hold where nothing goes to a clinician. */
function unassistedFacts(recording: RecordingOutcomes, system: UsedSystem): TaskFacts {
  const result = firstResult(recording, system.cell);
  if (!hasDoubtfulEntries(recording, system))
    return { form: recording.form, scores: result.scores, known: knownOf(result) };
  const points = result.total?.points ?? null;
  const form = points === null ? recording.form : withMainScore(recording.form, points);
  const marks = flagOutcomes(recording, system).map(({ outcome, flag }) => (flag ? undefined : markOf(outcome)));
  return { form, scores: scoresOfMarks(form, marks), known: knownOfMarks(marks) };
}

/** The figures about one score, with each of the group's recordings assisted. */
export function assistedFigures(
  { task, sample, members }: Group,
  score: string,
  assisted: readonly { scores: Scores; settledBy: Settlers }[],
): Estimates {
  const pairs = members.map(({ participant, recording }, place) => ({
    participant,
    scorer: assisted[place]?.scores.get(score) ?? null,
    reference: recording.referenceScores.get(score) ?? null,
  }));
  const cutoff = task.cutoffs.get(score);
  const settled = pairs.filter(({ scorer }) => scorer?.exact).length;
  const figures = prefixed('assisted', {
    ...(cutoff !== undefined && cutoffFigures(pairs, cutoff)),
    coverage: ratio(settled, pairs.length, 'no recording is planned'),
    ...pick(totalFigures(sample, pairs), KEPT),
  });
  const note = describeSettlers(addSettlers(assisted.map(({ settledBy }) => settledBy)));
  return Object.fromEntries(Object.entries(figures).map(([name, estimate]) => [name, withNote(estimate, note)]));
}

export function addSettlers(all: readonly Settlers[]): Settlers {
  return {
    secondRater: sumBy(all, ({ secondRater }) => secondRater),
    reference: sumBy(all, ({ reference }) => reference),
  };
}

export const BEST_CASE = 'best case';

function describeSettlers({ secondRater, reference }: Settlers): string {
  const all = secondRater + reference;
  if (reference > 0) return `${BEST_CASE}: the reference, or a rater behind it, settled ${reference} of ${all} flagged`;
  return all > 0 ? `the second rater settled ${all} flagged` : '';
}

/** A second rater who helped to make the reference is no independent clinician. */
function countSettlers(handed: readonly PlannedItem[]): Settlers {
  const scored = handed.filter(({ second, reference }) => (second ?? reference) !== null);
  const secondRater = scored.filter(({ second, first }) => second !== null && first === undefined).length;
  return { secondRater, reference: scored.length - secondRater };
}

function clinicianMark({ second, secondLabel, reference, referenceLabel }: PlannedItem): Mark | undefined {
  if (second !== null) return { points: second, label: secondLabel };
  return reference === null ? undefined : { points: reference, label: referenceLabel };
}
