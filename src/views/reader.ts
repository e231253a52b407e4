import type { ProblemInput } from '../errors.js';
import type { View, ViewChoice, ViewName } from './view.js';

/** A JSON transcript is cut by naming the positions of the rows to show, among those of its whole view. */
export interface RowChoice extends ViewChoice {
  rows?: ReadonlySet<number>;
}

/** One transcript format. `Source` is the file's text, or its parsed JSON. */
export interface Reader<Source> {
  /** Its name in messages. */
  title: string;
  views: readonly ViewName[];
  /** Whether a file could be in this format. */
  fits(source: Source): boolean;
  render(source: Source, choice: RowChoice): View;
  /** For each row of the `words` view, the position of its segment, where the file nests one in the other. */
  segmentOfEachWord?(source: Source): number[] | undefined;
  /** Each use of a speaker's label, or of something like one. */
  labels?(source: Source): LabelUse[];
  /** What a researcher should know before this file reaches a prompt. */
  warn?(source: Source): ProblemInput[];
}

/** One label in a transcript, and what a view with speakers makes of it. It may be a name, so no problem quotes it. */
export interface LabelUse {
  label: string;
  line?: number;
  /** `kept` is a role code or a cluster. `shown` stays in the speech. `left-out` is a title or a notice. */
  becomes: 'number' | 'kept' | 'shown' | 'left-out';
  /** It could have been read the other way. */
  doubtful: boolean;
}

/** A warning about some lines of a file, which it counts and does not quote. */
export function warnOfLines(
  lines: readonly number[],
  code: string,
  message: string,
  cure: string,
  unit = 'line',
): ProblemInput[] {
  if (lines.length === 0) return [];
  const more = lines.length > 1 ? ` and ${lines.length - 1} more` : '';
  return [{ severity: 'warning', code, place: `${unit} ${lines[0]}${more}`, message, cure }];
}
