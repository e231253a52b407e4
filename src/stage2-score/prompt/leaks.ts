import { wordsOf } from '../../views/quotation.js';

/** So many words in a row are someone's own speech. Fewer can be a stock phrase, or the test's items in order. */
export const LONG_RUN = 12;

/** What stands between the turns of a transcript that was pasted or retyped: speakers' labels, cues' times, keys. */
const MARKUP =
  /^.*-->.*$|<\/?v[^>]*>|"(?!text"|transcript")\w+":\s*(?:"[^"]*"|[\w.-]+)?|"(?:text|transcript)":|^[ \t]*\*?[\p{L}\p{N}]+(?: \d+)?:(?!\d)/gmu;
const PERSON = /^(participant|patient|subject|id)$/;

/** Every run of that many spoken words, whatever their case and punctuation. */
export function longRunsOf(text: string): string[] {
  const words = wordListOf(text.replace(MARKUP, ' '));
  return words.slice(LONG_RUN - 1).map((_, start) => words.slice(start, start + LONG_RUN).join(' '));
}

/**
 * The ids that a text names. An id that could be an ordinary word or number counts only after a word such as
 * "participant": one of under five digits or three letters, or one that `ordinary` holds too.
 */
export function idsNamedIn(text: string, ids: readonly string[], ordinary: string): string[] {
  const words = `${wordsOf(text)} `;
  const ordinaryWords = `${wordsOf(ordinary)} `;
  const afterPerson = new Set(wordListOf(text).filter((_, index, all) => PERSON.test(all[index - 1] ?? '')));
  return ids.filter((id) => {
    const spelt = wordsOf(id);
    if (spelt === '' || !words.includes(`${spelt} `)) return false;
    if (ordinaryWords.includes(`${spelt} `)) return /^\d+$/.test(id) && afterPerson.has(id);
    if (/^\d{1,4}$/.test(id)) return afterPerson.has(id);
    // A name is told from a word by its capitals.
    if (/^[a-z]+$/i.test(id)) return text.includes(id) && (id.length > 2 || afterPerson.has(spelt.trim()));
    return true;
  });
}

function wordListOf(text: string): string[] {
  return wordsOf(text).split(' ').slice(1);
}
