import { describeProblem, type Problem } from '../errors.js';

type Row = (string | number)[];

const MOST_OF_ONE_WARNING = 5;
const printedAtOnce = new Set<string>();

/** Users' text stays text: a transcript or an id cannot send a terminal commands. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t]|\r\n)\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** A line that is `false` is left out. */
export function print(...lines: (string | false)[]): void {
  const shown = lines.filter((line) => line !== false);
  if (shown.length > 0) process.stdout.write(`${printable(shown.join('\n'))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** For what must be said however the command ends. It is not said again with the result. */
export function printAtOnce(problem: Problem): void {
  printProblems([problem]);
  printedAtOnce.add(problem.message);
}

/** Prints every error, and the first few warnings of each kind unless `all` is set, on standard error. */
export function printProblems(problems: readonly Problem[], { all = false } = {}): void {
  const seen = new Map<string, number>();
  const lines: string[] = [];
  for (const problem of problems) {
    if (printedAtOnce.has(problem.message)) continue;
    if (!all && problem.severity === 'warning') {
      const nth = (seen.get(problem.code) ?? 0) + 1;
      seen.set(problem.code, nth);
      if (nth > MOST_OF_ONE_WARNING) continue;
    }
    lines.push(`${problem.severity}: ${describeProblem(problem)}\n`);
  }
  for (const [code, warnings] of seen) {
    const hidden = warnings - MOST_OF_ONE_WARNING;
    if (hidden > 0) lines.push(`warning: and ${hidden} more like that (${code}); --json lists them.\n`);
  }
  process.stderr.write(printable(lines.join('')));
}

/** Lines of aligned columns. A column of numbers is aligned to the right, as are those with a title in `figures`. */
export function table(header: string[], rows: Row[], figures: readonly string[] = []): string[] {
  const columns = header.map((title, place) => {
    const width = rows.reduce((most, row) => Math.max(most, String(row[place]).length), title.length);
    const toRight = figures.includes(title) || rows.every((row) => typeof row[place] === 'number');
    return (row: Row) => (toRight ? String(row[place]).padStart(width) : String(row[place]).padEnd(width));
  });
  return [header, ...rows].map((row) => `  ${columns.map((write) => write(row)).join('  ')}`.trimEnd());
}

/** An amount in the study's currency, with enough digits to show a small one. */
export function fixedMoney(amount: number): string {
  return amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2);
}
