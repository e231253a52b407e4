/** A named stretch of a recording, in seconds. A point has no length. */
export interface TimedLabel {
  text: string;
  tier?: string;
  start: number;
  end: number;
}

/** Refuses the label file that is being read. */
export type Fail = (message: string, line?: number) => never;
