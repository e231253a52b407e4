import { GAP, matchKeysOf, type Token } from './tokens.js';

/** The tokens from `from` up to `to` say the entry numbered `entry`. */
export interface Match {
  entry: number;
  from: number;
  to: number;
}

/** Words and phrases to look for. Spacing does not matter: "light house" is "lighthouse", and "polarbear" is "polar bear". */
export class Lexicon {
  private readonly forms = new Map<string, { entry: number; breaks: number[] }>();
  private longest = 0;

  /** Each entry is a list of its forms. With no `endings`, a form may take an English plural. */
  constructor(entries: readonly (readonly string[])[], endings?: readonly string[]) {
    const written = entries
      .flatMap((forms, entry) => forms.map((form) => ({ entry, keys: matchKeysOf(form) })))
      .filter(({ keys }) => keys.length > 0);
    for (const { entry, keys } of written) this.add(keys.join(''), entry, keys);
    for (const { entry, keys } of written) {
      const word = keys.join('');
      for (const longer of endings?.map((ending) => word + matchKeysOf(ending).join('')) ?? pluralsOf(word))
        this.add(longer, entry, keys);
    }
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

  private add(key: string, entry: number, keys: string[]): void {
    let length = 0;
    if (!this.forms.has(key)) this.forms.set(key, { entry, breaks: keys.map((word) => (length += word.length)) });
    this.longest = Math.max(this.longest, key.length);
  }

  private longestAt(tokens: readonly Token[], from: number): Match | undefined {
    let match: Match | undefined;
    let key = '';
    for (let to = from + 1; key.length < this.longest; to++) {
      const token = tokens[to - 1];
      if (!token) break;
      key += token.key;
      const form = this.forms.get(key);
      if (form && this.holdsTogether(tokens.slice(from, to), form.breaks)) match = { entry: form.entry, from, to };
    }
    return match;
  }

  /** "cat fish" is two animals and "spider monkey" one, but "spider, monkey" two. */
  private holdsTogether(tokens: readonly Token[], breaks: number[]): boolean {
    const eachIsKnown = tokens.every(({ key }) => this.forms.has(key));
    let length = 0;
    return tokens.every(({ key, gap }, index) => {
      const writtenApart = breaks.includes(length);
      length += key.length;
      if (index === 0) return true;
      if (eachIsKnown) return gap <= (writtenApart ? GAP.space : GAP.none);
      return gap <= GAP.space || (writtenApart && gap <= GAP.passage);
    });
  }
}

function pluralsOf(word: string): string[] {
  if (!/[a-z]{2}$/.test(word)) return [];
  if (/(?:[sxz]|[cs]h)$/.test(word)) return [`${word}es`];
  if (/[^aeiou]y$/.test(word)) return [`${word.slice(0, -1)}ies`];
  return word.endsWith('o') ? [`${word}s`, `${word}es`] : [`${word}s`];
}
