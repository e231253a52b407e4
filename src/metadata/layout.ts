import { sha256, sha256OfValue } from '../artifacts/hash.js';
import { keyOf, type RecordingId } from '../study/recording.js';
import { type CallIdentity, type Purpose, RECORD_FORMAT } from './records.js';

// Every path here starts at the study folder and uses forward slashes. All of it is part of the format.

const VERSION = `v${RECORD_FORMAT}`;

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
  versions: `metadata/${VERSION}/versions`,
  servers: `metadata/${VERSION}/servers`,
  jobs: `metadata/${VERSION}/jobs`,
  declarations: `metadata/${VERSION}/declarations`,
} as const;

/**
 * The folders inside a participant's records. `probes` holds probes and replays. `pending` holds a transcript on its
 * way to its slot, and `held` a reply from a model version that the user has not accepted.
 */
export type RecordFolder = 'frozen' | 'calls' | 'probes' | 'attempts' | 'sends' | 'pending' | 'held' | 'tmp';

let latest: { participant: string; name: string } | undefined;

/** The name of a participant's folders. It is asked for many times in a row. */
export function folderNameOf(participant: string): string {
  if (latest?.participant !== participant) latest = { participant, name: sha256(participant).slice(0, 20) };
  return latest.name;
}

/** Where a participant's files of one kind lie. */
export function personalFolder(root: keyof typeof PERSONAL_ROOTS, participant: string): string {
  return `${PERSONAL_ROOTS[root]}/${folderNameOf(participant)}`;
}

export function recordFolderPath(folderName: string, shelf: RecordFolder): string {
  return `${PERSONAL_ROOTS.records}/${folderName}/${shelf}`;
}

/** The one place that a recording's transcript by one ASR system can fill. */
export function slotOf(recording: RecordingId, asr: string): string {
  return sha256(`${keyOf(recording)}${asr}`).slice(0, 20);
}

export function artifactFolder(recording: RecordingId, asr: string): string {
  return `${personalFolder('artifacts', recording.participant)}/${slotOf(recording, asr)}`;
}

export function freezePath(recording: RecordingId, asr: string): string {
  return `${recordFolderPath(folderNameOf(recording.participant), 'frozen')}/${slotOf(recording, asr)}.json`;
}

export function callIdOf(identity: CallIdentity): string {
  return sha256OfValue(identity);
}

export function callPath(participant: string, id: string, purpose: Purpose): string {
  return `${recordFolderPath(folderNameOf(participant), purpose === 'grid' ? 'calls' : 'probes')}/${id}.json`;
}

export function tombstonePath(folderName: string): string {
  return `${STUDY_FOLDERS.withdrawn}/${folderName}.json`;
}

export const REPORTS_FOLDER = 'reports';

/** Whether a name is one of ours. File managers and sync tools leave others, which are never read. */
export function isHashName(name: string): boolean {
  return /^[0-9a-f]{20,64}$/.test(name);
}
