/** One line of a transcript, without markup. */
export interface TranscriptLine {
  number: number;
  text: string;
  /** The name in the `<v>` tag that it stands under. */
  tag?: string;
}

/** The start of a line or a sentence that is set off as a speaker's label would be. It may yet be speech. */
export interface Opening {
  line: TranscriptLine;
  label: string;
  shape: LabelShape;
  /** Where it stands in the line, with its punctuation and its time. */
  from: number;
  to: number;
  stamp?: string;
  place: 'opens-block' | 'opens-line' | 'within-line';
  /** The start of what follows it: the rest of its line, or else the block's next line. */
  speech: string;
}

const TIME = String.raw`(?<!\d:?)\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?!:?\d)`;
const SPAN = String.raw`${TIME}(?: ?(?:-->|[-–]) ?${TIME})?`;
const BRACKETED_STAMP = String.raw`[[(]${SPAN}[\])]`;
/** A time or a span of times, in brackets or not. */
export const STAMP = `(?:${BRACKETED_STAMP}|${SPAN})`;
/** One that cannot be a spoken time of day, as `10:30` can. */
export const CERTAIN_STAMP = String.raw`(?:${BRACKETED_STAMP}|(?=\d+:\d\d(?::\d\d|[.,]\d))${SPAN})`;

const LEAD = String.raw`(?:(?:[-–—]|>>+)\s?)?\*{0,2}`;
const STAMP_BEFORE = String.raw`(?<before>${STAMP})[\s|:–-]{0,8}`;
const LABEL = '(?<label>[^:：]{1,80}?)';
const STAMP_AFTER = String.raw`\s{0,8}(?:[-–|]\s)?(?<after>${STAMP})`;

const PATTERNS = {
  /** `Ann: …`, `>> ANN (00:02): …` */
  colon: String.raw`${LEAD}(?:${STAMP_BEFORE})?${LABEL}(?:${STAMP_AFTER})?\*{0,2}(?::\*{0,2}(?:\s+|$)|：\s*)`,
  /** `Ann   0:12`, as Teams and Otter write it, and `Ann (00:12)` */
  heading: String.raw`${LEAD}${LABEL}(?:\s{2,12}|\t|\s?(?=[[(]))(?<after>${STAMP})(?:\s+|$)`,
  /** `[Ann] …`, `(speaker 0) …` */
  bracket: String.raw`${LEAD}(?:${STAMP_BEFORE})?[[(（【<](?<label>[^[\]<>【】:：]{1,80}?)(?:\s(?<within>${SPAN}))?:?[\])）】>](?![\])])(?:\s*(?<after>${CERTAIN_STAMP}))?\s*`,
  /** `00:00:02 Ann`, as Word writes it */
  timeFirst: `${STAMP_BEFORE}${LABEL}$`,
  /** `Ann 0:12` */
  timeLast: `${LEAD}${LABEL}${STAMP_AFTER}$`,
  /** `Ann - …`, or a tab in place of the dash */
  dash: String.raw`${LEAD}(?:${STAMP_BEFORE})?${LABEL}(?:\s[-–—|]\s+|\t\s*)`,
  /** `Ann:a kettle` */
  tightColon: String.raw`${LEAD}(?:${STAMP_BEFORE})?${LABEL}:(?=[^\s/])(?<!\d:)`,
  /** `Ann` on a line of its own, above the speech */
  nameLine: `${LEAD}${LABEL}$`,
};

export type LabelShape = keyof typeof PATTERNS;

/** Where two shapes fit a file equally well, the earlier is its layout. */
export const SHAPES: readonly LabelShape[] = [
  'heading',
  'colon',
  'bracket',
  'timeFirst',
  'timeLast',
  'dash',
  'tightColon',
  'nameLine',
];

/** A whole transcript can be one line. */
const SPEECH_LENGTH = 200;

const EXPRESSIONS = new Map(SHAPES.map((shape) => [shape, new RegExp(PATTERNS[shape], 'uy')]));
/** What a line must hold to open in a shape. It is far quicker to look for than the shape itself. */
const MARKS: Record<LabelShape, RegExp> = {
  colon: /[:：]/,
  heading: /\d:\d/,
  bracket: /[[(（【<]/,
  timeFirst: /\d:\d/,
  timeLast: /\d:\d/,
  dash: /\s[-–—|]\s|\t/,
  tightColon: /:[^\s/]/,
  nameLine: /^[^:：]+$/,
};
const WHOLE_LINE = new Set<LabelShape>(['timeFirst', 'timeLast', 'nameLine']);
const WITHIN_LINE = new Set<LabelShape>(['colon', 'bracket']);

const TITLE = String.raw`(?<!\p{L})(?:\p{Lu}|Dra?|Mr?s|Mr|Mx|Prof|Sra?|St|Mme|Rev|Hr|Fr|Jr|med)`;
/** The end of a sentence, but not the stop in `Dr. Lee`. */
export const SENTENCE_END = String.raw`(?:(?:(?<!${TITLE})\.|[?!…])["”’)]{0,2}\s+|[。？！]\s*)`;
const TURN_START = new RegExp(String.raw`${SENTENCE_END}|\s(?=>>|[[(]speaker)`, 'gu');

/** Every opening of these shapes in a block, which is a cue, a segment or a paragraph. Openings may overlap. */
export function openingsOf(lines: readonly TranscriptLine[], shapes: readonly LabelShape[]): Opening[] {
  return lines.flatMap((line, position) => {
    const next = lines[position + 1]?.text ?? '';
    const atStart = shapes
      .filter((shape) => (position === 0 || !WHOLE_LINE.has(shape)) && MARKS[shape].test(line.text))
      .flatMap((shape) => openingAt(line, 0, shape, position === 0 ? 'opens-block' : 'opens-line', next) ?? []);
    const turnStarts = /.[:：[(]/.test(line.text) ? [...line.text.matchAll(TURN_START)] : [];
    const within = turnStarts.flatMap(({ index, 0: end }) =>
      [...WITHIN_LINE].flatMap((shape) => openingAt(line, index + end.length, shape, 'within-line', next) ?? []),
    );
    return [...atStart, ...within];
  });
}

function openingAt(
  line: TranscriptLine,
  from: number,
  shape: LabelShape,
  place: Opening['place'],
  nextLine: string,
): Opening | undefined {
  const expression = EXPRESSIONS.get(shape);
  if (!expression) return undefined;
  expression.lastIndex = from;
  const match = expression.exec(line.text);
  const { label: written = '', before, within, after } = match?.groups ?? {};
  const label = written
    .trim()
    .replace(/^\[(.*)\]$/, '$1')
    .normalize('NFC');
  if (!match || label === '') return undefined;
  const to = from + match[0].length;
  const speech = line.text.slice(to, to + SPEECH_LENGTH) || nextLine;
  return { line, label, shape, from, to, stamp: before ?? within ?? after, place, speech };
}
