import type { BaselineBrief } from './algorithm.js';
import { GAP, matchKeysOf, type Token } from './tokens.js';

/** The tokens from `from` up to `to` say the entry numbered `entry`. */
export interface Match {
  entry: number;
  from: number;
  to: number;
}

interface Spelling {
  entry: number;
  /** Where its words end, as it was written. */
  breaks: number[];
}

/** Words and phrases to look for. Spacing does not matter: "light house" is "lighthouse", and "polarbear" is "polar bear". */
export class Lexicon {
  private readonly forms = new Map<string, Spelling>();
  /** Forms with an ending, without their stress marks, which an ending can move: león, leones; joven, jóvenes. */
  private readonly unstressedForms = new Map<string, Spelling>();
  /** The length of the longest form. */
  longest = 0;

  /** Each entry is a list of its forms. With no `endings`, a form may take an English plural. */
  constructor(entries: readonly (readonly string[])[], { baseline: { endings }, algorithm }: BaselineBrief) {
    const written = entries
      .flatMap((forms, entry) => forms.map((form) => ({ entry, keys: matchKeysOf(form) })))
      .filter(({ keys }) => keys.length > 0);
    for (const { entry, keys } of written) this.add(this.forms, keys.join(''), entry, keys);
    const suffixes = endings?.map((ending) => matchKeysOf(ending).join('')).filter((suffix) => suffix !== '');
    const inflect = (word: string): string[] => suffixes?.map((suffix) => word + suffix) ?? pluralsOf(word);
    for (const { entry, keys } of written) {
      const word = keys.join('');
      for (const longer of inflect(word)) this.add(this.forms, longer, entry, keys);
      if (algorithm === 1) continue;
      // An English plural moves no accent, so it adds only the likes of "cafés".
      const stem = unstressed(word);
      if (!suffixes && stem === word) continue;
      for (const longer of inflect(stem)) this.add(this.unstressedForms, unstressed(longer), entry, keys);
    }
  }

  has(key: string): boolean {
    return this.spellingOf(key) !== undefined;
  }

  /** The longest match at each place, from the left, none overlapping. */
  find(tokens: readonly Token[]): Match[] {
    const matches: Match[] = [];
    for (let from = 0; from < tokens.length;) {
      const match = this.longestAt(tokens, from);
      if (match) matches.push(match);
      from = match?.to ?? from + 1;
    }
    return matches;
  }

  private spellingOf(key: string): Spelling | undefined {
    const exact = this.forms.get(key);
    return exact ?? (this.unstressedForms.size > 0 ? this.unstressedForms.get(unstressed(key)) : undefined);
  }

  private add(forms: Map<string, Spelling>, key: string, entry: number, keys: string[]): void {
    let length = 0;
    if (!forms.has(key)) forms.set(key, { entry, breaks: keys.map((word) => (length += word.length)) });
    this.longest = Math.max(this.longest, key.length);
  }

  private longestAt(tokens: readonly Token[], from: number): Match | undefined {
    let match: Match | undefined;
    let key = '';
    for (let to = from + 1; key.length < this.longest; to++) {
      const token = tokens[to - 1];
      if (!token) break;
      key += token.key;
      const form = this.spellingOf(key);
      if (form && this.holdsTogether(tokens.slice(from, to), form.breaks)) match = { entry: form.entry, from, to };
    }
    return match;
  }

  /** "cat fish" is two animals and "spider monkey" one, but "spider, monkey" two. */
  private holdsTogether(tokens: readonly Token[], breaks: number[]): boolean {
    const eachIsKnown = tokens.every(({ key }) => this.has(key));
    let length = 0;
    return tokens.every((token, index) => {
      const { key, gapInName: gap = token.gap } = token;
      const writtenApart = breaks.includes(length);
      length += key.length;
      if (index === 0) return true;
      if (eachIsKnown) return gap <= (writtenApart ? GAP.space : GAP.none);
      return gap <= GAP.space || (writtenApart && gap <= GAP.passage);
    });
  }
}

/** Without acute, grave or circumflex accents on its vowels. The likes of ñ, ç and ä are letters of their own. */
function unstressed(word: string): string {
  return word
    .normalize('NFD')
    .replace(/(?<=[aeiouyαεηιουω])[\u0300-\u0302]/g, '')
    .normalize('NFC');
}

function pluralsOf(word: string): string[] {
  if (!/[a-z]{2}$/.test(word)) return [];
  if (/(?:[sxz]|[cs]h)$/.test(word)) return [`${word}es`];
  if (/[^aeiou]y$/.test(word)) return [`${word.slice(0, -1)}ies`];
  return word.endsWith('o') ? [`${word}s`, `${word}es`] : [`${word}s`];
}
