import { firstResult } from '../evaluation/outcomes/lookup.js';
import { exactly, type ItemOutcome, mainScoreOf, type Result } from '../evaluation/outcomes/outcomes.js';
import { wasNeverTranscribed } from '../evaluation/outcomes/transcribed.js';
import type { Cell } from '../study/cell.js';
import { counted, sessionName, total } from '../wording/figures.js';
import type { ReportRecording, ReportTask } from './report.js';

const MOST_UNANSWERED_COUNTED = 3;

/** What one cell made of one recording, beside the reference, so that a total can be followed to its items or words. */
export interface ScoredRecordingRow {
  recording: ReportRecording;
  result: Result;
  name: string;
  clinician: string;
  system: string;
  /** The system's total less the clinician's. Null unless both are complete. */
  difference: number | null;
  /** How much went wrong in it, whether or not that cancels in the total. */
  faults: number;
}

/** The recordings on which a cell differs from the reference or leaves something open, those with most faults first. */
export function differingRecordings({ outcomes }: ReportTask, cell: Cell): ScoredRecordingRow[] {
  const rows = outcomes.recordings.flatMap((recording) => {
    const result = firstResult(recording, cell);
    if (wasNeverTranscribed(outcomes, result)) return [];
    const [own, reference] = [mainScoreOf(result.scores), mainScoreOf(recording.referenceScores)];
    const [ownTotal, referenceTotal] = [exactly(own), exactly(reference)];
    const error = ownTotal === null || referenceTotal === null ? null : ownTotal - referenceTotal;
    const ofTotal = referenceTotal === null ? 0 : Math.abs(error ?? 1);
    const faults =
      outcomes.basis === 'totals'
        ? Math.max(ofTotal, result.wordErrors?.length ?? 0)
        : Math.max(Math.abs(error ?? 0), countFaults(result.items.filter(differs)));
    const names = { name: sessionName(recording.recording), clinician: total(reference), system: total(own) };
    return { recording, result, ...names, difference: error, faults };
  });
  return rows.filter(({ faults }) => faults > 0).sort((a, b) => b.faults - a.faults);
}

/** Unanswered items count for little, or a few recordings with no valid reply would crowd out all the rest. */
function countFaults(differing: readonly ItemOutcome[]): number {
  const wrong = differing.filter(({ points }) => points !== null).length;
  return wrong + Math.min(MOST_UNANSWERED_COUNTED, differing.length - wrong);
}

/** Whether the clinician scored the item, and the system gave other points or none. */
export function differs({ points, planned: { reference, leftOut } }: ItemOutcome): boolean {
  return reference !== null && leftOut !== 'practice' && points !== reference && !(leftOut && points === null);
}

/** Empty where there is no number. */
export function signed(points: number | null): string {
  if (points === null) return '';
  const size = Number(Math.abs(points).toFixed(2));
  return size === 0 ? '0' : `${points < 0 ? '−' : '+'}${size}`;
}

/** Says which of a cell's differing recordings are shown. */
export function describeShown(shown: number, differing: number): string {
  return shown < differing
    ? `Of the ${counted(differing, 'recording')} that differ from the reference, these ${shown} differ most.`
    : 'Recordings with no difference are left out.';
}
