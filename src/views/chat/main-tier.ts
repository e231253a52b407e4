import { unreadable } from '../unreadable.js';

// The grammar is that of TalkBank's CHAT manual: https://talkbank.org/0info/manuals/CHAT.html

/** What a stretch of a main tier is. An `event` is a gesture or a sound, and a `note` any other annotation. */
export type PartKind = 'word' | 'filler' | 'mark' | 'time' | 'speaker' | 'event' | 'note';

export interface TierPiece {
  kind: PartKind;
  text: string;
}

export interface MainTier {
  /** All of the tier, in order, with its spaces among the marks. */
  parts: TierPiece[];
  /** From its first time mark to its last, in seconds on the recording's clock. Absent where it has none. */
  times?: { start: number; end: number };
}

const CHECK_CURE = "Run CLAN's CHECK on the file.";
/** CLAN hides a time mark between two control characters; text copied from its window has bullets in their place. */
const BULLET = /•([^•]*)•/g;

const LETTER = String.raw`\p{L}\p{M}\p{N}`;
/** Conversation analysis marks pitch and voice with these. Two of them are Greek letters. */
const VOICE = '⁇§⁎°↫∆∇∬∮▁▔◉☺♋Ϋ⁑↑↓↻≠∙∾⤆⤇Ἡ';
/** What ends an item of the tier. */
const BREAK = String.raw`\s<>\[\]•`;
const SPEAKER = String.raw`(?<![^${BREAK}])\*[\p{L}\p{N}_-]{1,40}:(?=\s)`;
/** `&=points:kettle` up to its end, or up to the speech in `&=smack°uh`. */
const LABEL = String.raw`\s?(?:[^${BREAK}${VOICE}]|(?<=[:=])[${VOICE}])*`;
/** `0kettle`, `0(be)cause` and `0*kettle`, but not `0` alone, which is an action without speech. */
const OMITTED = String.raw`0+[^${BREAK}${LETTER},;.?!]*(?![${VOICE}])\p{L}[^${BREAK}]*`;

/** An item that was not said. Marks that are written against it go with it, unless they close what stands before it. */
function unsaid(item: string): string {
  const withItsMarks = String.raw`(?<![^${BREAK}])${item}(?:[^${BREAK}\p{L}]|[${VOICE}])*(?![^${BREAK}])`;
  return String.raw`${withItsMarks}|${item}(?<![›〕”⌉⌋,;.?!])`;
}

/** At each place the first rule that fits is taken. Square brackets can nest, so `bracketedAt` reads them. */
const RULES = (
  [
    ['time', '•[^•]*•'],
    ['speaker', String.raw`&\*[^${BREAK}:]{1,40}:?|${SPEAKER}`],
    ['event', unsaid(String.raw`&(?:=|\{n=)${LABEL}`)],
    // The start or end of a long feature, such as `&{l=laughs`.
    ['note', unsaid(`&[{}]${LABEL}`)],
    ['note', unsaid(OMITTED)],
    // A header or dependent tier that has lost its line break.
    ['note', String.raw`(?<![^${BREAK}])(?:%\p{L}+|@\p{Lu}[\p{L}\d ]{0,40}):(?:(?!${SPEAKER}).)*`],
    // Letters left out, as in `ket(tle)`. A pause, such as `(..)` or `(2.5)`, has none.
    ['note', String.raw`\([^()\[\]•\p{L}]*\p{L}[^()\[\]•]*\)|\(\p{L}[^${BREAK}]*|\{[^{}\[\]•]*\}`],
    // These say how to read the word's letters: as sounds, as one letter's name, or as several.
    ['mark', `@[ulk](?![${LETTER}_:])`],
    // Any other form marker, a language or a word class.
    ['note', String.raw`(?:@|\$(?!\d))[${LETTER}_:$&+'’-]+`],
    ['filler', String.raw`&[-+~]?\p{L}[${LETTER}]*`],
    ['mark', String.raw`\([\d:.]+\)|[⌈⌉⌊⌋][2-9]?|[${VOICE}]`],
    ['word', `[${LETTER}]+`],
    ['mark', String.raw`\s+|.`],
  ] satisfies [PartKind, string][]
).map(([kind, pattern]) => ({ kind, pattern: new RegExp(pattern, 'suy') }));

/** Repetition, retracing, stress, overlap and doubt: the only codes in square brackets that can hold no word. */
const WORDLESS_CODE = /^\[(?:\/{1,3}|\/[-?]|\?|!{1,2}|[<>]\d?|x \d{1,3})\]$/;

/** Reads what follows `*CODE:`. Throws where notes cannot be told from speech. */
export function parseMainTier(written: string, line: number): MainTier {
  const { text, times } = readTimes(written.replaceAll('［', '[').replaceAll('］', ']'), line);
  const parts: TierPiece[] = [];
  for (let at = 0; at < text.length;) {
    const part = /[[\]]/.test(text.charAt(at)) ? bracketedAt(text, at) : partAt(text, at);
    if (!part) throw unreadable('Its square brackets do not pair up.', { place: `line ${line}`, cure: CHECK_CURE });
    parts.push(part);
    at += part.text.length;
  }
  return { parts, times };
}

/** Leaves only the milliseconds in each time mark: older marks also name the sound file. */
function readTimes(written: string, line: number): Pick<MainTier, 'times'> & { text: string } {
  const bulleted = written.replaceAll('\x15', '•');
  if (bulleted.replace(BULLET, '').includes('•')) {
    throw unreadable('A time mark is not closed.', { place: `line ${line}`, cure: CHECK_CURE });
  }
  let times: MainTier['times'];
  const text = bulleted.replace(BULLET, (_, mark: string) => {
    const [, start, end] = /(?:^|_)(\d{1,10})_(\d{1,10})-?$/.exec(mark) ?? [];
    if (start === undefined) return ' ';
    times = { start: times?.start ?? Number(start) / 1000, end: Number(end) / 1000 };
    return ` •${start}_${end}ms• `;
  });
  return { text, times };
}

function partAt(tier: string, at: number): TierPiece | undefined {
  for (const { kind, pattern } of RULES) {
    pattern.lastIndex = at;
    const text = pattern.exec(tier)?.[0];
    if (text) return { kind, text };
  }
  return undefined;
}

function bracketedAt(tier: string, at: number): TierPiece | undefined {
  let depth = 0;
  for (let end = at; end < tier.length && depth >= 0; end++) {
    if (tier[end] === '[') depth++;
    if (tier[end] !== ']' || --depth !== 0) continue;
    const text = tier.slice(at, end + 1);
    return { kind: WORDLESS_CODE.test(text) ? 'mark' : text.startsWith('[=!') ? 'event' : 'note', text };
  }
  return undefined;
}
