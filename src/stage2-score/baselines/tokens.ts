import type { Passage, View } from '../../views/view.js';

/** How firmly a unit is set off from the one before it. */
export const GAP = { none: 0, space: 1, comma: 2, passage: 3, sentence: 4, turn: 5 } as const;

/** One word of a transcript. */
export interface Token {
  /** Folded for matching. */
  key: string;
  gap: number;
  /** The gap as it counts inside a name of two words, where that differs: a caption may wrap there with no pause. */
  gapInName?: number;
  passage: Passage;
  start: number;
  end: number;
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*(?:['’ʼ]\p{L}[\p{L}\p{M}]*)?/gu;
/** `[BLANK_AUDIO]` and `(birds chirping)` are not speech. */
const NOT_SPEECH = /\[[^[\]]{0,80}\]|\([^()]{0,80}\)/g;
/** CHAT's mark for an action without speech, and the number of a speaker who breaks in. */
const CHAT_SILENCE = /(?<![\p{L}\p{N}])0(?![\p{L}\p{N}])/gu;
const CHAT_SPEAKER = /\*\d+:/g;
const WITHOUT_CODES = { chat: withoutChatCodes, revai: (text: string) => text.replace(/<[a-z_ ]{1,40}>/g, blank) };
/** The French and Italian article in `l'échelle` is a word of its own. */
const ELIDED = /^(?:[cdjlmnst]|qu|un|dell|all|nell)['’ʼ](?=[\p{L}\p{M}]{3})/iu;

/**
 * Splits passages into words. Scripts with no spaces are split by the dictionary of `Intl.Segmenter`.
 * `passageGap` is the least gap at the end of a passage.
 */
export function tokenize(
  passages: readonly Passage[],
  passageGap: number = GAP.passage,
  notation?: View['notation'],
): Token[] {
  const tokens: Token[] = [];
  let gap: number = GAP.turn;
  for (const [index, passage] of passages.entries()) {
    const before = passages[index - 1];
    const turn = before?.speaker !== passage.speaker || before?.channel !== passage.channel;
    gap = Math.max(gap, turn ? GAP.turn : passageGap);
    const unnoted = passage.text.replace(NOT_SPEECH, blank);
    const text = notation ? WITHOUT_CODES[notation](unnoted) : unnoted;
    let from = 0;
    for (const [start, word] of wordsIn(text)) {
      const end = start + word.length;
      tokens.push({ key: fold(word), gap: Math.max(gap, gapOf(text.slice(from, start))), passage, start, end });
      [gap, from] = [GAP.none, end];
    }
    gap = Math.max(gap, gapOf(text.slice(from)));
  }
  return tokens;
}

/** CHAT spells numbers out. Where a transcriber wrote numerals all the same, a 0 among them is a digit. */
function withoutChatCodes(text: string): string {
  const speech = text.replace(CHAT_SPEAKER, blank);
  return /[1-9]/.test(speech) ? speech : speech.replace(CHAT_SILENCE, blank);
}

function blank(text: string): string {
  return ' '.repeat(text.length);
}

export function isUnspaced(text: string): boolean {
  return UNSPACED.test(text);
}

export function matchKeysOf(text: string): string[] {
  return wordsIn(text).map(([, word]) => fold(word));
}

/** The transcript's own words for a run of tokens. */
export function quote(tokens: readonly Token[]): string {
  return piecesOf(tokens).join(' ');
}

/** The same, with an ellipsis between passages, for tokens that have other words between them. */
export function quoteWithGaps(tokens: readonly Token[]): string {
  return piecesOf(tokens).join(' ... ');
}

/** In each passage, the words from its first token to its last. */
function piecesOf(tokens: readonly Token[]): string[] {
  const pieces = new Map<Passage, [number, number]>();
  for (const { passage, start, end } of tokens) pieces.set(passage, [pieces.get(passage)?.[0] ?? start, end]);
  return [...pieces].map(([{ text }, [start, end]]) => wholeWords(text, start, end));
}

/** Takes in what is written against either end, such as an elided article. */
function wholeWords(text: string, start: number, end: number): string {
  const joins = (at: number): boolean =>
    /[\p{L}\p{M}\p{N}\p{So}'’ʼ]/u.test(text.charAt(at)) && !UNSPACED.test(text.charAt(at));
  let [from, to] = [start, end];
  while (joins(from - 1)) from--;
  while (joins(to)) to++;
  return text.slice(from, to);
}

let segmenter: Intl.Segmenter | undefined;

function wordsIn(text: string): [start: number, word: string][] {
  return [...text.matchAll(WORD)].flatMap(({ index, 0: word }): [number, string][] => {
    const article = ELIDED.exec(word)?.[0];
    if (article)
      return [
        [index, article],
        [index + article.length, word.slice(article.length)],
      ];
    if (!UNSPACED.test(word)) return [[index, word]];
    // A fixed locale, so that the machine's own cannot change a reply.
    segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
    return Array.from(segmenter.segment(word), (part) => [index + part.index, part.segment]);
  });
}

/** Case, width, apostrophes and katakana against hiragana are spelling, not speech. Accents are kept. */
export function fold(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['’ʼ\u200c\u200d]|(?<=i)\u0307/g, '')
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}

function gapOf(between: string): number {
  if (/\p{Sentence_Terminal}/u.test(between)) return GAP.sentence;
  if (between.includes('\n')) return GAP.passage;
  if (/[\p{Terminal_Punctuation}…—\t]/u.test(between)) return GAP.comma;
  return between ? GAP.space : GAP.none;
}
