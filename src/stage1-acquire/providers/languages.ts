import { uniq } from 'es-toolkit/array/uniq';
import type { Problem } from '../../errors.js';
import { languageCode } from '../local/language.js';

/** Deepgram's word for speech in several languages, and whisper.cpp's for one that it should detect. */
const NOT_ONE_LANGUAGE = /^(?:multi|auto)$/i;
const TAG = /^[a-z]{2,3}(?:-[A-Za-z\d]{2,8})*$/;

/** The BCP 47 tag of a language as people type it: `pt_br` is `pt-BR`, and `Spanish` and `spa` are `es`. */
export function languageTag(language: string): string {
  if (NOT_ONE_LANGUAGE.test(language)) return language.toLowerCase();
  const [name = '', ...subtags] = language.toLowerCase().split(/[-_]/);
  return [name.length === 2 ? name : languageCode(name), ...subtags.map(inStandardCase)].join('-');
}

/** Finds the languages that a service would refuse, or worse, ignore. */
export function unknownLanguages(languages: readonly (string | undefined)[]): Problem[] {
  return uniq(languages).flatMap((language): Problem | [] => {
    if (language === undefined || NOT_ONE_LANGUAGE.test(language) || TAG.test(languageTag(language))) return [];
    const cure = "Write a code such as en or pt-BR, in study.yaml and in the cohort's language column.";
    return { severity: 'error', code: 'language-unknown', message: `"${language}" is not a known language.`, cure };
  });
}

/** A region is in capitals, and a script starts with one. */
function inStandardCase(subtag: string): string {
  if (subtag.length === 2) return subtag.toUpperCase();
  return subtag.length === 4 ? subtag.charAt(0).toUpperCase() + subtag.slice(1) : subtag;
}
