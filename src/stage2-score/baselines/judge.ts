import { omitBy } from 'es-toolkit/object/omitBy';
import { isUndefined } from 'es-toolkit/predicate/isUndefined';
import { type JsonObject, sha256OfValue } from '../../artifacts/hash.js';
import type { Brief } from '../../protocol/brief.js';
import { type Label, UNCERTAIN } from '../../protocol/form.js';
import { inPart } from '../../protocol/parts.js';
import { holdsQuotation } from '../../views/quotation.js';
import type { View } from '../../views/view.js';
import type { BaselineBrief } from './algorithm.js';
import { digitsOf } from './digits.js';
import { judgeList } from './lists.js';
import type { ItemMatch, Meaning } from './match.js';
import { tokenizeView } from './pauses.js';
import { judgeSequences } from './sequences.js';
import { matchKeysOf, quote, quoteWithGaps, type Token, tokenize } from './tokens.js';
import { isGistUnit, judgeWords, sharedTargets } from './words.js';

/** Each is embedded, one at a time, in the first call that needs them. */
const MOST_WORDS_BY_MEANING = 10_000;

/** What decides a baseline's replies, beyond the messages. */
export function baselineIdentity({ algorithm, baseline: { words, ...hints } }: BaselineBrief): JsonObject {
  return {
    algorithm,
    ...omitBy(hints, isUndefined),
    ...(words.length > 0 && { words: sha256OfValue(words) }),
  };
}

export function whyNotJudged(brief: BaselineBrief, labels: readonly Label[], byMeaning: boolean): string | undefined {
  const { shape, items, context, baseline } = brief;
  if (baseline.match === 'none') return 'The protocol says that its answers cannot be found by matching.';
  if (context.length > 0 && !baseline.match) return 'Its answers depend on session facts.';
  if (brief.algorithm > 1 && !baseline.match && isGraded(brief, labels))
    return 'Its labels give partial credit, and a match is all or nothing. To match anyway, set baseline.match.';
  if (byMeaning && baseline.words.length > MOST_WORDS_BY_MEANING)
    return `Its word list has over ${MOST_WORDS_BY_MEANING} words.`;
  if (items.length === 0 && baseline.words.length === 0)
    return "Fluency needs a word list, under baseline.words or the form's words.";
  if (items.length === 0) return undefined;
  const shared = methodOf(brief) === 'words' ? sharedTargets(brief).size : 0;
  if (shared === items.length || (shape === 'list' && shared > 0))
    return 'Items share their targets, so a match cannot be tied to one.';
  if (!byMeaning && items.every((item) => isGistUnit(brief, item))) return 'String matching cannot judge gist units.';
  return undefined;
}

/** Whether the labels form a scale, with a step that no label of a baseline's is worth. */
function isGraded({ shape, baseline: { credit, miss, repeat } }: Brief, labels: readonly Label[]): boolean {
  const steps = new Set(labels.map(({ points }) => points));
  const given = labels.filter(({ name }) => name === credit || name === miss || (shape === 'list' && name === repeat));
  return steps.size > Math.max(2, new Set(given.map(({ points }) => points)).size);
}

/** A baseline's reply, as the text that the contract asks of any scorer. */
export async function judge(brief: BaselineBrief, view: View, meaning?: Meaning): Promise<string> {
  const tokens = tokenizeView(view, brief.algorithm);
  const labels = { ...brief.baseline, uncertain: UNCERTAIN };
  const facets = Object.fromEntries(brief.facets.map(({ name }) => [name, null]));
  const heardOf = ({ heard }: ItemMatch): string | null => (heard ? quoteFrom(view, heard) : null);
  // Neither a match nor a similarity is a probability, so there is no confidence to give.
  const rest = ({ reason, verdict }: ItemMatch): JsonObject => ({
    reason,
    decision: labels[verdict],
    ...facets,
    confidence: null,
  });

  if (brief.shape === 'list') {
    const matches = (await judgeList(brief, tokens, meaning)).filter(({ verdict }) => labels[verdict] !== undefined);
    const entries = matches.map((match) => ({
      heard: heardOf(match),
      ...(brief.items.length > 0 && { target: match.target }),
      ...rest(match),
    }));
    const outcome = tokens.length === 0 ? UNCERTAIN : entries.length > 0 ? 'listed' : 'nothing';
    return JSON.stringify({ entries, outcome });
  }
  const matches = await judgeItems(brief, tokens, meaning);
  const items = matches.map((match, index) => ({ item: index + 1, heard: heardOf(match), ...rest(match) }));
  // The whole test is judged, since an answer is tied to its item by its place among the others.
  return JSON.stringify({ items: inPart(items, brief.part) });
}

/** A sequence leaves out fillers and other talk, and a quotation must show where it does. */
function quoteFrom(view: View, heard: readonly Token[]): string {
  const unbroken = quote(heard);
  return holdsQuotation(view, unbroken) ? unbroken : quoteWithGaps(heard);
}

async function judgeItems(brief: BaselineBrief, tokens: Token[], meaning?: Meaning): Promise<ItemMatch[]> {
  if (tokens.length === 0)
    return brief.items.map(() => ({ verdict: 'uncertain', reason: 'The transcript has no words.' }));
  const method = methodOf(brief);
  return method === 'words' ? judgeWords(brief, tokens, meaning) : judgeSequences(brief, tokens, method);
}

function methodOf({ shape, items, baseline }: Brief): 'words' | 'digits' | 'sentence' {
  if (shape === 'list') return 'words';
  if (baseline.match && baseline.match !== 'none') return baseline.match;
  const digits = items.map(({ target }) => {
    const tokens = tokenize([{ text: target }]);
    const units = digitsOf(tokens, baseline.digits);
    return new Set(units.map(({ token }) => token)).size === tokens.length ? units.length : 0;
  });
  if (digits.every((count) => count > 1) && digits.some((count) => count > 2)) return 'digits';
  return items.every(({ stimulus = '', target }) => matchKeysOf(stimulus).join('') === matchKeysOf(target).join(''))
    ? 'sentence'
    : 'words';
}
