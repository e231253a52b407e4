export const FONT_SIZE = 12;
export const LINE_HEIGHT = 13;

/** Widths in ems of Helvetica, rounded up. East Asian letters fill a square. */
const LETTER_WIDTHS: [letters: RegExp, width: number][] = [
  [/[ijl'’|]/, 0.24],
  [/[ftrI .,:;!/()-]/, 0.33],
  [/[mwM%]/, 0.89],
  [/[W@]/, 1.02],
  [/[GOQ]/, 0.78],
  [/\p{Lu}/u, 0.72],
  [/[^\0-\u2e7f]/, 1],
];
const OTHER_WIDTH = 0.57;

/** Where a line may break, best first: after a space, after a mark inside a name, between any two letters. */
const BREAKS = [/(?<= )/, /(?<=[-_/:@+])/, /(?<=\P{M}\p{M}*)(?=\P{M})/u];

/** Labels that stand in a column, each on as many lines as it needs. */
export interface WrappedLabels {
  texts: string[];
  /** Of the tallest label. */
  height: number;
  /** The room that they need at the left of a plot. */
  margin: number;
}

export function wrapLabels(labels: readonly string[], width: number): WrappedLabels {
  const wrapped = labels.map((label) => linesOf(label, width));
  return {
    texts: wrapped.map((lines) => lines.join('\n')),
    height: LINE_HEIGHT * Math.max(1, ...wrapped.map((lines) => lines.length)),
    margin: marginFor(wrapped.flat()),
  };
}

/** Every letter stays: the models of one family may differ by a single one, anywhere in their names. */
export function linesOf(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  for (const piece of piecesOf(text.replace(/\s+/g, ' '), width, BREAKS)) {
    if (line !== '' && textWidth((line + piece).trimEnd()) > width) {
      lines.push(line.trimEnd());
      line = '';
    }
    line += piece;
  }
  return [...lines, line.trimEnd()];
}

function piecesOf(text: string, width: number, [best, ...others]: readonly RegExp[]): string[] {
  if (!best || textWidth(text.trimEnd()) <= width) return [text];
  return text.split(best).flatMap((piece) => piecesOf(piece, width, others));
}

/** The margin that these lines need at the left of a plot. */
export function marginFor(lines: readonly string[]): number {
  return Math.ceil(Math.max(0, ...lines.map(textWidth))) + 16;
}

/** A guess, since nothing lays text out here. */
export function textWidth(text: string): number {
  let ems = 0;
  for (const letter of text) ems += LETTER_WIDTHS.find(([letters]) => letters.test(letter))?.[1] ?? OTHER_WIDTH;
  return ems * FONT_SIZE;
}
