import type { ProblemInput } from '../../errors.js';
import { decimalMarkOf, numberOf } from '../../formats/numbers.js';
import type { SheetCell } from '../../formats/sheet.js';

const CLOCK = /^(?:(\d+):(?=[0-5]\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)$/;
const AS_SECONDS = 'Write it in seconds, or format the column as Text and type it again as m:ss.';

/** Gives a reader of `start` and `end` cells. It looks at them all first, to see how a spreadsheet has treated them. */
export function timeReader(
  cells: readonly SheetCell[],
  delimiter?: string,
): (cell: SheetCell) => number | ProblemInput {
  const shown = decimalMarkOf(cells);
  const withHours = cells.filter(({ text }) => /^\d+:\d\d:\d\d/.test(text));
  const gainedZeros = withHours.every(({ text }) => /^\d+:\d\d:00$/.test(text));

  return (cell) => {
    const problem = (message: string, cure: string): ProblemInput => ({ code: 'cohort-time', message, cure });
    const { text } = cell;
    if (cell.kind === 'date' || /[ap]\.?m\.?$/i.test(text)) {
      return problem(`A spreadsheet has turned this time into the date or time of day "${text}".`, AS_SECONDS);
    }
    const clock = CLOCK.exec(text);
    if (clock) {
      const [hours, minutes, seconds] = [Number(clock[1] ?? 0), Number(clock[2]), Number(clock[3]?.replace(',', '.'))];
      if (gainedZeros && hours > 0) {
        const message = `"${text}" could be ${hours} min ${minutes} s that a spreadsheet took for hours and minutes.`;
        return problem(message, AS_SECONDS);
      }
      return Number((hours * 3600 + minutes * 60 + seconds).toFixed(6));
    }
    const bare = { ...cell, text: text.replace(/ ?(s|secs?|seconds)$/i, '') };
    // Semicolons suggest decimal commas, but only other cells can show that a point is not a decimal one.
    const seconds = numberOf(bare, shown ?? (delimiter === ';' && bare.text.includes(',') ? ',' : undefined));
    if (seconds === 'ambiguous') {
      return problem(`In "${text}" the mark could set off decimals or thousands.`, 'Write it as m:ss, or add a 0.');
    }
    if (seconds === undefined || seconds < 0) {
      return problem(`"${text}" is not a time.`, 'Write seconds (90.5), m:ss (1:30.5) or h:mm:ss.');
    }
    return seconds;
  };
}
