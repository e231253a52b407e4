import type { Result, TaskOutcomes } from './outcomes.js';

/** How many of some recordings a person transcribed, where it is not all of them. */
export interface Transcribed {
  recordings: number;
  of: number;
}

/** The remark on a row that a table keeps, so that it accounts for the whole plan. */
export const NEVER_TRANSCRIBED = 'no human transcript was made, so this row is in no figure';

/** A human transcript that was never made is no failure. One that failed, or is not frozen yet, is another matter. */
export function wasNeverTranscribed({ human }: Pick<TaskOutcomes, 'human'>, { cell, calls }: Result): boolean {
  return human.includes(cell.asr) && calls.some(({ fault }) => fault?.reason === 'no-source');
}

/** The remark on every figure and contrast that is about those recordings alone. */
export function transcribedNote({ recordings, of }: Transcribed): string {
  return `on the ${recordings} of ${of} recordings with a human transcript`;
}

/** Reads that remark back from a saved table. */
export function transcribedIn(note: string): Transcribed | undefined {
  const found = /on the (\d+) of (\d+) recordings with a human transcript/.exec(note);
  return found ? { recordings: Number(found[1]), of: Number(found[2]) } : undefined;
}
