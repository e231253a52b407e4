import { GAP, matchKeysOf, type Token } from './tokens.js';

/** One digit, or one word, of a sequence. */
export interface Unit {
  key: string;
  gap: number;
  token: Token;
}

const ONES = 'zero one two three four five six seven eight nine'.split(' ');
const TEENS = 'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const HAN = '〇 一 二 三 四 五 六 七 八 九'.split(' ');

/** Sounds that fill a pause. They neither break a sequence nor count in one. */
export const FILLERS = new Set(['um', 'umm', 'uh', 'uhh', 'uhm', 'er', 'erm', 'ah', 'eh', 'hm', 'hmm', 'mm', 'mmm']);

/** The digits that were said, whether written as words, as numerals of any script, or run together. */
export function digitsOf(tokens: readonly Token[], ownWords: readonly (readonly string[])[] = []): Unit[] {
  const words = new Map([
    ...[ONES, HAN].flatMap((names) => names.map((name, digit) => [name, `${digit}`] as const)),
    ...TEENS.map((name, index) => [name, `1${index}`] as const),
    ...TENS.map((name, index) => [name, `${index + 2}0`] as const),
    ...ownWords.flatMap((forms, digit) => forms.map((form) => [matchKeysOf(form).join(''), `${digit}`] as const)),
  ]);
  const read = (key: string): string | undefined => {
    const digits = Array.from(
      key,
      (character) => numeral(character) ?? (character > '\u2e7f' ? words.get(character) : undefined),
    );
    return words.get(key) ?? (digits.includes(undefined) ? undefined : digits.join(''));
  };
  const units: Unit[] = [];
  let gap: number = GAP.turn;
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    const betweenDigits =
      before && after && read(before.key) && read(after.key) && Math.max(token.gap, after.gap) <= GAP.space;
    const joinsNext = TENS.includes(token.key) && after && after.gap <= GAP.space && ONES.indexOf(after.key) > 0;
    const digits = token.key === 'oh' && betweenDigits ? '0' : read(token.key)?.slice(0, joinsNext ? 1 : undefined);
    const isPadding =
      FILLERS.has(token.key) || token.key === 'hundred' || (token.key === 'and' && before?.key === 'hundred');
    gap = Math.max(gap, digits === undefined && !isPadding ? GAP.turn : token.gap);
    for (const key of digits ?? '') {
      units.push({ key, gap, token });
      gap = GAP.none;
    }
  }
  return units;
}

/** Unicode gives each script's ten digits in order, and only ever in whole tens side by side. */
function numeral(character: string): string | undefined {
  const code = character.codePointAt(0)!;
  let first = code + 1;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return first > code ? undefined : `${(code - first) % 10}`;
}
