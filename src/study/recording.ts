/** What tells one recording from every other, for ever. */
export interface RecordingId {
  participant: string;
  task: string;
  /** Empty where the cohort has no visits. */
  visit: string;
  /** From 1. */
  take: number;
}

/** One row of the cohort. */
export interface Recording extends RecordingId {
  /** As written, with forward slashes; relative paths start at the study folder. `audioFilesOf` splits it. */
  audio?: string;
  /** The cut, in seconds of the source audio. */
  start?: number;
  end?: number;
  /** The CHAT section that holds the task. It is read only where an ASR system covers the session. */
  section?: string;
  /** The channel to use, from 1. Absent: all are mixed. */
  channel?: number;
  language?: string;
  form?: string;
  /** The reason that it is left out. */
  exclude?: string;
  /** Every other column, by its header as written. */
  columns: Record<string, string>;
  /** The label of its band in each column that the study gives bands, by the header in lower case. */
  bands?: Map<string, string>;
  /** Its place in the cohort file, for messages: `row 7`. */
  place: string;
}

export function idOf({ participant, task, visit, take }: RecordingId): RecordingId {
  return { participant, task, visit, take };
}

/** A map key for one recording. */
export function keyOf({ participant, task, visit, take }: RecordingId): string {
  return JSON.stringify([participant, task, visit, take]);
}

/** A map key that every take of one participant, task and visit shares. */
export function sessionKeyOf({ participant, task, visit }: Omit<RecordingId, 'take'>): string {
  return JSON.stringify([participant, task, visit]);
}

/** In the order of their keys' code units, which is the same on every machine. */
export function sortByKey<T>(values: readonly T[], key: (value: T) => string): T[] {
  const keyed = values.map((value) => ({ value, key: key(value) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ value }) => value);
}

export function countParticipants(recordings: readonly RecordingId[]): number {
  return new Set(recordings.map(({ participant }) => participant)).size;
}

export function describeRecording({ participant, task, visit, take }: RecordingId): string {
  return `${participant} ${task}${visit ? ` visit ${visit}` : ''}${take > 1 ? ` take ${take}` : ''}`;
}

/** A cohort column's value by its header, in any case, whether the column is a standard one or not. */
export function columnOf(recording: Recording, header: string): string | undefined {
  const wanted = header.toLowerCase();
  const { columns, bands, place, ...standard } = recording;
  const entry = [...Object.entries(columns), ...Object.entries(standard)].find(([key]) => key.toLowerCase() === wanted);
  return entry?.[1] === undefined ? undefined : String(entry[1]);
}

export function bandOf(recording: Recording, header: string): string | undefined {
  return recording.bands?.get(header.toLowerCase());
}

/** Whether the row has a start or an end. A start of 0 is no start. */
export function hasTimes({ start, end }: Pick<Recording, 'start' | 'end'>): boolean {
  return Boolean(start) || end !== undefined;
}
