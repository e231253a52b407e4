import { callPath } from '../../metadata/layout.js';
import type { Cell } from '../../study/cell.js';
import { idOf, type RecordingId } from '../../study/recording.js';
import { partName } from '../../wording/figures.js';
import type { CallOutcome, RecordingOutcomes } from '../outcomes/outcomes.js';
import { FINISH_CALLS } from '../../wording/advice.js';

/** Every check by its stable code: its kind, what passing it means, and what to do where it trips. */
// prettier-ignore
export const CHECKS = {
  integrity: ['integrity', 'Every hash, seal and source is as it was, and scorers got the same evidence', 'Run `earwitness verify`.'],
  'out-of-date': ['integrity', 'No edit has put a call out of date', 'Run `earwitness score`, or undo the edit.'],
  'edited-after-lock': ['integrity', 'The study is as it was locked', 'Undo the edit, or report it as a deviation from what was locked.'],
  'locked-again': ['integrity', 'No lock was replaced after it had been tested', 'Report the earlier locks, and why they were replaced.'],
  'test-set-touched': ['integrity', 'The test set was scored only as locked, and nobody was dropped from it', 'Report it beside the figures of the test set.'],
  incomplete: ['integrity', 'No call is still to run', FINISH_CALLS],
  'no-reference': ['integrity', 'Each task has reference scores', 'Map a workbook with `earwitness references`.'],
  'status-mismatch': ['integrity', 'The statuses add up to the plan', 'This is a fault in Earwitness: please report it.'],
  'control-copy': ['control', 'A scorer that copies the reference earns 100%', 'See that the labels can give every score in the workbook. If they can, report a fault in Earwitness.'],
  'control-failing': ['control', 'A scorer whose calls all fail earns coverage 0 and no credit', 'This is a fault in Earwitness: please report it.'],
  'control-uncertain': ['control', 'A scorer that is always uncertain earns validity 1 and no agreement among answered', 'This is a fault in Earwitness: please report it.'],
  'control-guessing': ['control', 'A scorer that guesses shows more wrong decisions than one that abstains', 'This is a fault in Earwitness: please report it.'],
  shifted: ['smell', 'Agreement does not rise when items or participants are shifted by one', "Check the workbook's columns and rows against the protocol, the cohort and the transcripts' file names."],
  inverted: ['smell', 'Agreement does not rise when the coding is inverted', "Check whether the workbook marks errors with 1, and check the labels' points."],
  'not-scorable': ['smell', 'No scorer mostly breaks the contract', 'Have its server enforce the JSON schema, or raise its token limit.'],
  'contract-broken': ['smell', 'No scorer loses many items to the form of its replies', 'Have its server enforce the JSON schema, or raise its token limit.'],
  perfect: ['smell', 'No cell is too good to believe', 'Check that the reference was made without the scorer, and that the transcripts hold no scores.'],
  'identical-raters': ['smell', 'Two raters differ somewhere', "Check that one rater's scores are not a copy of the other's, and that they scored apart."],
  constant: ['smell', 'No cell gives one decision throughout', 'Read its replies: it may not be reading the transcript.'],
  'no-better-than-baseline': ['smell', 'Each cell beats always giving the commonest score', 'Read its replies beside the transcripts.'],
  collapse: ['smell', 'No scorer collapses on one task, item or ASR system', "Read those replies, and check that part's wording, transcripts and workbook column."],
  lenient: ['smell', 'No cell leans to more points than the clinician gave', "Check whether it credits the examiner's words or near misses."],
  harsh: ['smell', 'No cell leans to fewer points than the clinician gave', 'Check whether the transcripts lose answers, or the clinician accepts more than the protocol lists.'],
  'quotation-absent': ['smell', 'Quotations are in the transcript', 'Read those replies: the scorer may be inventing its evidence.'],
  'credit-on-empty': ['smell', 'No points are given for an empty transcript', 'Read those replies: the scorer is guessing.'],
  truncated: ['smell', 'No reply or prompt was cut short', "Raise the scorer's token limit or its server's context length."],
  'model-version-changed': ['smell', 'One model version answered for each name', 'Give each version a name of its own, and run it again.'],
  'identical-resources': ['smell', 'Different models have resource figures of their own', 'Check that the names do not share one process or server before quoting their memory.'],
  'asr-loop': ['smell', 'No transcript loops', 'Listen to those recordings. The transcripts stay as they are.'],
  'speech-in-silence': ['smell', 'No transcript shows signs of speech in silence', 'Listen to those recordings. The transcripts stay as they are.'],
  'transcript-cut-short': ['smell', "No transcript stops at its model's limit", 'Compare their ends with the recordings. Use shorter cuts or another model, under a new name.'],
} as const;

export type CheckCode = keyof typeof CHECKS;

/** One tripped check. */
export interface AuditFinding {
  code: CheckCode;
  kind: (typeof CHECKS)[CheckCode][0];
  /** After an `error` the numbers must not be used. A `warning` calls for reading. */
  severity: 'error' | 'warning';
  task?: string;
  cells: Cell[];
  /** It holds no participant's id, no speech and no word of an item. */
  message: string;
  cure: string;
  /** Where to look. They name participants. */
  examples: Example[];
}

export interface Example {
  recording?: RecordingId;
  item?: number;
  cell?: Cell;
  /** The call's id, where the example is a reply. */
  call?: string;
  /** The record or artifact to read, from the study folder. */
  file?: string;
  /** What is wrong there. It holds no speech. */
  note?: string;
}

export const MOST_EXAMPLES = 3;

export function finding(
  code: CheckCode,
  message: string,
  about: Partial<Pick<AuditFinding, 'task' | 'cells' | 'examples' | 'severity'>> = {},
): AuditFinding {
  const [kind, , cure] = CHECKS[code];
  const { task, cells = [], examples = [], severity = kind === 'control' ? 'error' : 'warning' } = about;
  return { code, kind, severity, task, cells, message, cure, examples };
}

/** Points to one call's raw reply. */
export function replyExample(
  { recording }: RecordingOutcomes,
  cell: Cell,
  { id: call, part }: CallOutcome,
  { item, note }: { item?: number | null; note?: string } = {},
): Example {
  const file = call && callPath(recording.participant, call, 'grid');
  const inItsPart = part && item === undefined ? [partName(part), note].filter(Boolean).join(': ') : note;
  return { recording: idOf(recording), item: item ?? undefined, cell, call, file, note: inItsPart };
}
