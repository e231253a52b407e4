import type { Cell } from '../../study/cell.js';
import { firstResult } from '../outcomes/lookup.js';
import { agrees, exactly } from '../outcomes/outcomes.js';
import { cutoffFigures } from './cutoff.js';
import { prefixed, type Estimates } from './estimate.js';
import type { Group } from './group.js';
import { proportion } from './intervals.js';
import { totalRepeatability } from './repeatability.js';
import type { ParticipantValues } from './resampling.js';
import { totalFigures, type TotalPair } from './total-figures.js';

/** One cell's figures about one score. */
export function scoreFigures(group: Group, cell: Cell, score: string): Estimates {
  const { task, sample, members } = group;
  const pairs = members.map(({ participant, recording }) => ({
    participant,
    scorer: firstResult(recording, cell).scores.get(score) ?? null,
    reference: recording.referenceScores.get(score) ?? null,
  }));
  return {
    ...(task.basis === 'totals' && totalAgreement(group, pairs)),
    ...totalFigures(sample, pairs),
    ...cutoffFigures(pairs, task.cutoffs.get(score)),
    ...totalRepeatability(group, cell, score),
  };
}

/** The second rater's totals against the first rater's, over the recordings that the second rater has. */
export function clinicianScoreFigures({ sample, members }: Group, score: string): Estimates {
  const pairs = members.flatMap(({ participant, recording: { firstScores, secondScores, referenceScores } }) => {
    const reference = (firstScores ?? referenceScores).get(score) ?? null;
    return secondScores ? { participant, scorer: secondScores.get(score) ?? null, reference } : [];
  });
  return pairs.length === 0 ? {} : prefixed('clinicians', totalFigures(sample, pairs));
}

/** Where there are no items to compare, each score takes their place in turn, and not the main one alone. */
function totalAgreement({ task, sample }: Group, pairs: readonly TotalPair[]): Estimates {
  const where = (test: (scorer: number | null, reference: number | null) => boolean): ParticipantValues => {
    const recordings = sample.zeros();
    for (const { participant, scorer, reference } of pairs) {
      recordings[participant]! += Number(test(exactly(scorer), exactly(reference)));
    }
    return sample.column(recordings);
  };
  const [planned, decided] = [where(() => true), where((scorer) => scorer !== null)];
  const referenced = where((_, reference) => reference !== null);
  const answeredWhere = (test: (isAgreed: boolean) => boolean): ParticipantValues =>
    where((scorer, reference) => scorer !== null && reference !== null && test(agrees(task, scorer, reference)));
  const answered = answeredWhere(() => true);
  const agreeing = answeredWhere((isAgreed) => isAgreed);
  const wrong = answeredWhere((isAgreed) => !isAgreed);
  const noReference = 'no recording has a reference for this score';
  return {
    coverage: proportion(sample, decided, planned, 'no recording is planned'),
    agreementAll: proportion(sample, agreeing, referenced, noReference),
    agreementAnswered: proportion(sample, agreeing, answered, 'no total is complete on both sides'),
    wrong: proportion(sample, wrong, referenced, noReference),
  };
}
