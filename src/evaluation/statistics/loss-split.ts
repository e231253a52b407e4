import { mapValues } from 'es-toolkit/object/mapValues';
import { type Cell, isSameCell } from '../../study/cell.js';
import type { Estimate, Figure, LossSplit } from '../evaluation.js';
import { firstResult, humanCellOf } from '../outcomes/lookup.js';
import { comparedOutcomes, exactly, isRight, type RecordingOutcomes } from '../outcomes/outcomes.js';
import { type Transcribed, transcribedNote } from '../outcomes/transcribed.js';
import { allNotAvailable, countEstimate, type Estimates, notAvailable, ratio, withNote } from './estimate.js';
import { type Group, groupOf } from './group.js';
import { estimateOf, proportion, quotient } from './intervals.js';
import { NO_REFERENCE, NOTHING_PLANNED } from './item-figures.js';
import type { ParticipantValues } from './resampling.js';

const ITEM_FIGURES = ['loss.scorer', 'loss.recogniser', 'loss.coverage', 'loss.noTranscript', 'unansweredRightOnHuman'];
const SCORE_FIGURES = ['mae.scorer', 'mae.recogniser', 'bias.scorer', 'bias.recogniser'];
const UNFINISHED = 'calls are still to run, and their items count as lost';

/** A cell beside its scorer on the human transcript, over the recordings that have one. */
export interface Pairing {
  cell: Cell;
  human: Cell;
  group: Group;
  transcribed?: Transcribed;
}

/** Pairs each cell of a group, or says why it cannot be. Cells that share a human transcript share their resamples. */
export function humanPairer(whole: Group): (cell: Cell) => Pairing | string {
  const { task } = whole;
  const groups = new Map<string, Group>();
  return (cell) => {
    if (task.human.length === 0) return 'there is no human transcript';
    const human = humanCellOf(task, cell);
    if (!human) return 'this scorer read no human transcript in this condition';
    const group = groups.get(human.asr) ?? withTranscript(whole.transcribedBy(human.asr), human);
    groups.set(human.asr, group);
    const [recordings, of] = [group.members.length, whole.members.length];
    if (recordings === 0) return 'none of these recordings has a human transcript';
    return { cell, human, group, transcribed: recordings < of ? { recordings, of } : undefined };
  };
}

/** What the scorer loses with no recogniser in the way, and what the recogniser adds to that. */
export function lossFigures(pairing: Pairing | string): Estimates {
  if (typeof pairing === 'string') return allNotAvailable(ITEM_FIGURES, pairing);
  const { sample, referenced, planned } = pairing.group;
  const counts = countLosses(pairing);
  const paired = estimateOf(sample, quotient(counts.recogniser, referenced), 'difference', NO_REFERENCE);
  return noted(pairing, {
    'loss.scorer': proportion(sample, counts.scorer, referenced, NO_REFERENCE),
    'loss.recogniser': ofRecogniser(pairing, { ...paired, numerator: counts.recogniser.total }),
    'loss.coverage': ratio(counts.decided, planned.total, NOTHING_PLANNED),
    'loss.noTranscript': ofRecogniser(pairing, countEstimate(counts.untranscribed, referenced.total)),
    unansweredRightOnHuman: ofRecogniser(pairing, countEstimate(counts.rightOnHuman, counts.unanswered)),
  });
}

/** The same split in a score's own units, over the totals that are complete on both transcripts and in the reference. */
export function scoreLossFigures(pairing: Pairing | string, score: string): Estimates {
  if (typeof pairing === 'string') return allNotAvailable(SCORE_FIGURES, pairing);
  const { sample, members } = pairing.group;
  const complete = members.flatMap(({ participant, recording }) => {
    const totalOf = (cell: Cell): number | null => exactly(firstResult(recording, cell).scores.get(score) ?? null);
    const [own, onHuman] = [totalOf(pairing.cell), totalOf(pairing.human)];
    const reference = exactly(recording.referenceScores.get(score) ?? null);
    if (own === null || onHuman === null || reference === null) return [];
    return { participant, error: own - reference, errorOnHuman: onHuman - reference };
  });
  const column = (of: (pair: (typeof complete)[number]) => number): ParticipantValues => {
    const values = sample.zeros();
    for (const pair of complete) add(values, pair.participant, of(pair));
    return sample.column(values);
  };
  const count = column(() => 1);
  const mean = (of: Parameters<typeof column>[0], scale: 'positive' | 'difference' = 'difference'): Estimate => {
    const estimate = estimateOf(sample, quotient(column(of), count), scale, 'no total is complete on both transcripts');
    return withNote(estimate, `${complete.length} of ${members.length}`);
  };
  const addedError = mean(({ error, errorOnHuman }) => Math.abs(error) - Math.abs(errorOnHuman));
  const addedBias = mean(({ error, errorOnHuman }) => error - errorOnHuman);
  return noted(pairing, {
    'mae.scorer': mean(({ errorOnHuman }) => Math.abs(errorOnHuman), 'positive'),
    'mae.recogniser': ofRecogniser(pairing, addedError),
    'bias.scorer': mean(({ errorOnHuman }) => errorOnHuman),
    'bias.recogniser': ofRecogniser(pairing, addedBias),
  });
}

/** The rows of a split, where it has both sides. */
export function splitOf(pairing: Pairing | string, rows: readonly Figure[]): LossSplit | undefined {
  const [scorer, recogniser, coverage] = ITEM_FIGURES.map((name) => rows.find(({ figure }) => figure === name));
  if (typeof pairing === 'string' || !scorer || !recogniser || !coverage || recogniser.value === null) return undefined;
  return { human: pairing.human.asr, transcribed: pairing.transcribed, scorer, recogniser, coverage };
}

/** A transcript that failed to import, or is not frozen yet, says nothing about the scorer. */
function withTranscript(group: Group, human: Cell): Group {
  const recordings = group.members.map(({ recording }) => recording).filter((row) => isFrozen(row, human));
  return recordings.length === group.members.length ? group : groupOf(group.task, recordings, group.sample.intervals);
}

function isFrozen(row: RecordingOutcomes, cell: Cell): boolean {
  return firstResult(row, cell).calls.every(({ fault }) => fault?.stage !== 'asr');
}

type Losses = Record<'scorer' | 'recogniser', ParticipantValues> &
  Record<'decided' | 'unanswered' | 'rightOnHuman' | 'untranscribed', number>;

function countLosses({ cell, human, group: { task, members, sample } }: Pairing): Losses {
  const [scorer, recogniser] = [sample.zeros(), sample.zeros()];
  const counts = { decided: 0, unanswered: 0, rightOnHuman: 0, untranscribed: 0 };
  for (const { participant, recording } of members) {
    const onHuman = comparedOutcomes(firstResult(recording, human));
    const lacksTranscript = !isFrozen(recording, cell);
    comparedOutcomes(firstResult(recording, cell)).forEach((outcome, place) => {
      const { planned, points } = outcome;
      if (planned.leftOut) return;
      if (points !== null) counts.decided++;
      if (planned.reference === null) return;
      const rightOnHuman = Number(isRight(task, onHuman[place]));
      add(scorer, participant, 1 - rightOnHuman);
      add(recogniser, participant, rightOnHuman - Number(isRight(task, outcome)));
      if (points !== null) return;
      counts.unanswered++;
      counts.rightOnHuman += rightOnHuman;
      if (lacksTranscript) counts.untranscribed += rightOnHuman;
    });
  }
  return { scorer: sample.column(scorer), recogniser: sample.column(recogniser), ...counts };
}

function add(values: Float64Array, participant: number, amount: number): void {
  values[participant] = (values[participant] ?? 0) + amount;
}

function ofRecogniser({ cell, human }: Pairing, estimate: Estimate): Estimate {
  return isSameCell(cell, human) ? notAvailable('this is the human transcript') : estimate;
}

function noted({ cell, human, group, transcribed }: Pairing, estimates: Estimates): Estimates {
  const isUnfinished = group.members.some(({ recording }) =>
    [cell, human].some((side) => firstResult(recording, side).calls.some(({ fault }) => fault?.toRun)),
  );
  const notes = [transcribed && transcribedNote(transcribed), isUnfinished && UNFINISHED].filter(Boolean);
  return mapValues(estimates, (estimate) => withNote(estimate, notes.join('; ')));
}
