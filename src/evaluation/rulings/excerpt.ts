import type { PlannedRecording, PlannedTask } from '../../plan/plan.js';
import { keyOf, type RecordingId } from '../../study/recording.js';
import type { Excerpt, Ruling } from './entries.js';

type Row = Pick<PlannedRecording, 'recording' | 'form'>;

const PARTS = ['start', 'end', 'section', 'channel', 'form'] as const;

/** What a reviewer is given of a recording now. A start of 0 is no start. */
export function excerptOf({ recording: { start, end, section, channel }, form }: Row): Excerpt {
  return { start: start === 0 ? undefined : start, end, section, channel, form: form.name };
}

/** Tells whether a ruling was made on another excerpt than these tasks now have. */
export function outdatedIn(tasks: readonly Pick<PlannedTask, 'recordings'>[]): (ruling: Ruling) => boolean {
  const rows = tasks.flatMap(({ recordings }) => recordings);
  return outdatedAmong(rows.map((row) => ({ id: row.recording, excerpt: excerptOf(row) })));
}

/** A ruling that does not say what it was made on is never outdated. */
export function outdatedAmong(recordings: { id: RecordingId; excerpt: Excerpt }[]): (ruling: Ruling) => boolean {
  const excerpts = new Map(recordings.map(({ id, excerpt }) => [keyOf(id), excerpt]));
  return ({ recording, excerpt: then }) => {
    const now = excerpts.get(keyOf(recording));
    return then !== undefined && now !== undefined && PARTS.some((part) => then[part] !== now[part]);
  };
}
