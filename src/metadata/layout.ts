import { sha256, sha256OfValue } from '../artifacts/hash.js';
import { JOB_STAGES } from '../runtime/processes/slurm-script.js';
import { keyOf, type RecordingId } from '../study/recording.js';
import type { CallIdentity, Message, Purpose } from './records.js';

// Every path here starts at the study folder and uses forward slashes. All of it is part of the format.

/** The version of these paths. It is apart from the records' own, so that a new kind of record hides no old one. */
export const LAYOUT_VERSION = 1;
const VERSION = `v${LAYOUT_VERSION}`;

/** The folders that hold one folder for each participant. Withdrawal erases that folder from each. */
export const PERSONAL_ROOTS = {
  artifacts: `artifacts/${VERSION}`,
  records: `metadata/${VERSION}/participants`,
  rulings: `rulings/${VERSION}`,
  cases: `cases/${VERSION}`,
} as const;

/** The folders for records of the whole study, which hold no speech and no participant's id. */
export const STUDY_FOLDERS = {
  withdrawn: `metadata/${VERSION}/withdrawn`,
  seals: `metadata/${VERSION}/seals`,
  locks: `metadata/${VERSION}/locks`,
  versions: `metadata/${VERSION}/versions`,
  servers: `metadata/${VERSION}/servers`,
  jobs: `metadata/${VERSION}/jobs`,
  declarations: `metadata/${VERSION}/declarations`,
  batches: `metadata/${VERSION}/batches`,
  evaluations: `metadata/${VERSION}/evaluations`,
} as const;

/** Notes of the reports that were written outside `reports/`, and of exported packets. They too name nobody. */
export const REPORT_NOTES_FOLDER = `metadata/${VERSION}/reports`;
export const PACKET_NOTES_FOLDER = `rulings/packets-${VERSION}`;

/**
 * The folders inside a participant's records. `probes` holds probes and replays. `pending` holds a transcript on its
 * way to its slot, and `held` a reply from a model version that the user has not accepted.
 */
export type RecordFolder = 'frozen' | 'calls' | 'probes' | 'attempts' | 'sends' | 'pending' | 'held' | 'tmp';

/** The name of a participant's folders. */
export function folderNameOf(participant: string): string {
  return sha256(participant).slice(0, 20);
}

/** Where a participant's files of one kind lie. */
export function personalFolder(root: keyof typeof PERSONAL_ROOTS, participant: string): string {
  return `${PERSONAL_ROOTS[root]}/${folderNameOf(participant)}`;
}

export function recordFolderPath(folderName: string, folder: RecordFolder): string {
  return `${PERSONAL_ROOTS.records}/${folderName}/${folder}`;
}

export function recordPath(folderName: string, folder: RecordFolder, name: string): string {
  return `${recordFolderPath(folderName, folder)}/${name}.json`;
}

/** The one place that a recording's transcript by one ASR system can fill. */
export function slotOf(recording: RecordingId, asr: string): string {
  return sha256(`${keyOf(recording)}${asr}`).slice(0, 20);
}

export function artifactFolder(recording: RecordingId, asr: string): string {
  return `${personalFolder('artifacts', recording.participant)}/${slotOf(recording, asr)}`;
}

export function freezePath(recording: RecordingId, asr: string): string {
  return recordPath(folderNameOf(recording.participant), 'frozen', slotOf(recording, asr));
}

export function pendingPath(recording: RecordingId, asr: string): string {
  return recordPath(folderNameOf(recording.participant), 'pending', slotOf(recording, asr));
}

export function hashMessages(messages: readonly Message[]): string {
  return sha256(JSON.stringify(messages.map(({ role, content }) => ({ role, content }))));
}

export function callIdOf(identity: CallIdentity): string {
  return sha256OfValue(identity);
}

/** What a call shares with any that would replace it in the figures, as after a new take or a moved cut. */
export function gridPlaceOf({ recording: { participant, task, visit }, cell, part, repeat }: CallIdentity): string {
  return sha256OfValue([participant, task, visit, cell, part?.first ?? 1, repeat]);
}

export function callPath(participant: string, id: string, purpose: Purpose): string {
  return recordPath(folderNameOf(participant), purpose === 'grid' ? 'calls' : 'probes', id);
}

export function tombstonePath(folderName: string): string {
  return `${STUDY_FOLDERS.withdrawn}/${folderName}.json`;
}

export const REPORTS_FOLDER = 'reports';

/** All that an evaluation writes in its folder. */
export const REPORT_FILES = {
  figures: 'figures.csv',
  contrasts: 'contrasts.csv',
  items: 'items.csv',
  totals: 'totals.csv',
  words: 'words.csv',
  rulings: 'rulings.csv',
  workbook: 'report.xlsx',
  page: 'report.html',
  manifest: 'evaluation.json',
} as const;

/** All that `scores` writes. The first marks the others as ours, so it is put in place first. */
export const SCORE_FILES = {
  about: 'scores-about.txt',
  scores: 'scores.csv',
  workbook: 'scores.xlsx',
  items: 'score-items.csv',
  redcap: 'scores-redcap.csv',
} as const;

/** Starts the name of the hidden folder in which an evaluation's files are written before they are put in place. */
export const DRAFT_PREFIX = '.earwitness-draft-';

/** Lies in a report's folder while its files are being replaced, and stays if that is interrupted. */
export const INCOMPLETE_NOTICE = 'REPORT-INCOMPLETE.txt';

export function reportNotePath(note: { folder: string; otherDrive: boolean; shared: boolean }): string {
  return `${REPORT_NOTES_FOLDER}/${sha256(`${note.shared} ${note.otherDrive} ${note.folder}`).slice(0, 20)}.json`;
}

const ID = `(?:[0-9a-f]{20,64}|\\d{17}-[0-9a-f]{8}(?:-(?:${JOB_STAGES.join('|')}))?)`;
const STORED_NAME = new RegExp(`^(?:${ID}(?:\\.${ID})?|[a-z]+|v\\d+)(?:\\.[a-z]+)?$`);

/**
 * Whether a stored file or folder can have this name: a hash, a `uniqueName` or one word. Whatever a sync tool or a file
 * manager adds to the name of its copy, in any language, makes it another.
 */
export function isStoredName(name: string): boolean {
  return STORED_NAME.test(name);
}

export function isHashName(name: string): boolean {
  return /^[0-9a-f]{20,64}$/.test(name);
}
