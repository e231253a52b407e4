import { uniq } from 'es-toolkit/array/uniq';
import { compileName } from '../layouts/header.js';
import type { Found, Survey, SurveyedColumn } from './survey.js';

/** The part of a header that says whose column it is, as in `Rater 1` or `coder_b_score`. */
const RATER =
  /(?:(?:rater|scorer|coder|clinician|examiner|assessor|judge)(?:[\s_.-]?(?:\d+|\{n\})|[\s_.-][a-z]))(?![a-z\d])/i;

export function namesARater(header: string): boolean {
  return RATER.test(header);
}

/** In `Rater {n}`, what differs between the columns is not the item. */
export function numbersRaters(pattern: string): boolean {
  return RATER.exec(pattern)?.[0].endsWith('{n}') ?? false;
}

/** Where the columns that were found are one rater's, the same columns of each rater who has them. */
export function forEachRater(found: Found, { columns }: Survey): Found[] {
  const { score, items, totals, response, note } = found.keys;
  const main = score ?? items ?? totals;
  if (typeof main !== 'string' || !namesARater(main)) return [found];
  const columnsOf = (pattern: string): SurveyedColumn[] => {
    const matches = compileName(pattern);
    return columns.filter(({ names }) => names.some(matches));
  };
  const raters = uniq(columns.flatMap(({ names }) => names.flatMap((name) => RATER.exec(name)?.[0] ?? [])));
  return raters.flatMap((rater) => {
    const scored = columnsOf(main.replace(RATER, rater));
    const keys = { ...found.keys, rater };
    for (const [key, name] of Object.entries({ score, items, totals, response, note })) {
      if (typeof name !== 'string' || !namesARater(name)) continue;
      const own = name.replace(RATER, rater);
      Object.assign(keys, { [key]: columnsOf(own).length > 0 ? own : undefined });
    }
    return scored.length > 0 ? { keys, scored } : [];
  });
}
