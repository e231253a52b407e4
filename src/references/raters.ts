import type { ProblemInput } from '../errors.js';
import { listSome, suggest } from '../formats/nearest.js';
import { headerKey } from '../formats/sheet.js';
import { columnOf, type Recording } from '../study/recording.js';
import type { Panel } from './agreed.js';
import type { Rating, SessionReference, TaskReferences } from './references.js';
import type { AgreedChoice } from './schema.js';

type RaterChoice = string | string[] | undefined;

/** One session's ratings by the `headerKey` of the rater's name. A rating that is not scored holds only missing values. */
type Ratings = Map<string, { rating: Rating; isScored: boolean }>;

export interface RaterRule {
  primary: RaterChoice | AgreedChoice;
  second: RaterChoice;
  /** Every rater of the study's workbooks, by key. */
  raters: Map<string, string>;
  /** The cohort's columns that are not standard ones. */
  columns: string[];
}

/** Why a choice names nobody, if it does. */
export function checkChoice(choice: RaterRule['primary'], rule: RaterRule): ProblemInput[] {
  const { raters, columns } = rule;
  if (isAgreed(choice)) return checkAgreed(choice, rule);
  if (raters.size === 0 || columnNamedBy(choice, raters, columns)) return [];
  const unknown = [choice ?? []].flat().filter((name) => !raters.has(headerKey(name)));
  return unknown.map((name) => ({
    severity: unknown.length < [choice].flat().length ? 'warning' : 'error',
    code: 'reference-rater',
    message: `"${name}" is neither a rater in the workbooks that were read nor a column of the cohort.`,
    cure: suggest(name, [...raters.values(), ...columns], 'raters and columns'),
  }));
}

/** A consensus sheet is empty until there is a dispute, so its name is an error only where it could be a misspelling. */
function checkAgreed(choice: AgreedChoice, rule: RaterRule): ProblemInput[] {
  const deciders = [choice.else ?? []].flat();
  const named = [...choice.agreed, ...deciders].map(headerKey);
  const severity = [...rule.raters.keys()].every((key) => named.includes(key)) ? 'warning' : 'error';
  return [
    ...choice.agreed.flatMap((name) => checkChoice(name, rule)),
    ...deciders.flatMap((name) => checkChoice(name, rule)).map((problem): ProblemInput => ({ ...problem, severity })),
  ];
}

export function isAgreed(choice: RaterRule['primary']): choice is AgreedChoice {
  return typeof choice === 'object' && !Array.isArray(choice);
}

export function agreedNamesOf({ primary }: RaterRule): TaskReferences['agreedBy'] {
  return isAgreed(primary) ? { raters: primary.agreed, deciders: [primary.else ?? []].flat() } : undefined;
}

/** The primary and the second rater of one session, the raters who must agree on it, or why they cannot be told. */
export function chooseRaters(
  recording: Recording,
  ratings: Ratings,
  rule: RaterRule,
): Pick<SessionReference, 'primary' | 'second'> | Panel | ProblemInput {
  const listOf = (choice: RaterChoice): string[] => {
    const column = columnNamedBy(choice, rule.raters, rule.columns);
    return [column ? (columnOf(recording, column) ?? '') : (choice ?? [])].flat().filter(Boolean).map(headerKey);
  };
  const ratingOf = (key?: string): Rating | undefined => (key === undefined ? undefined : ratings.get(key)?.rating);
  const scored = [...ratings].flatMap(([key, { isScored }]) => (isScored ? key : [])).sort();
  const scoredBy = (key: string): Rating | undefined => (scored.includes(key) ? ratingOf(key) : undefined);
  if (isAgreed(rule.primary)) {
    const keys = rule.primary.agreed.map((name) => listOf(name)[0]);
    // Two columns can name one person, who is no evidence of agreement.
    const raters = keys.map((key, place) => (key && keys.indexOf(key) === place ? scoredBy(key) : undefined));
    const deciders = [...[rule.primary.else ?? []].flat().flatMap(listOf), ''];
    return { raters, deciders: deciders.flatMap((key) => ratingOf(key) ?? []) };
  }
  if (rule.primary === undefined && scored.length > 1) {
    const names = listSome(scored.map((key) => ratingOf(key)?.rater || 'one with no name'));
    const message = `Several raters scored one recording (${names}), and none is the primary one.`;
    return { code: 'reference-rater', message, cure: 'Set "primary" to the one whose scores are the reference.' };
  }
  // Scores with no name are a task's only ones, or REDCap's merged record: any other mix is refused.
  const order = rule.primary === undefined ? [...scored, ...ratings.keys()] : [...listOf(rule.primary), ''];
  const first = order.find((key) => scored.includes(key)) ?? order.find((key) => ratings.has(key));
  const others = rule.second === undefined ? [...order, ...scored] : listOf(rule.second);
  const second = others.find((key) => key !== first && scored.includes(key));
  return { primary: ratingOf(first), second: ratingOf(second) };
}

function columnNamedBy(choice: RaterChoice, raters: Map<string, string>, columns: string[]): string | undefined {
  if (typeof choice !== 'string' || raters.has(headerKey(choice))) return undefined;
  return columns.find((column) => headerKey(column) === headerKey(choice));
}
