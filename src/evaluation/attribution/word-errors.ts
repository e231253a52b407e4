import { uniqBy } from 'es-toolkit/array/uniqBy';
import { wordsOf } from '../../views/quotation.js';
import { type Attribution, type Result, type WordChange, type WordError } from '../outcomes/outcomes.js';
import { isPresent, withoutRemarks } from './answers.js';
import type { RecordingGrid } from './recording-grid.js';

/** A word of a fluency list that counts. */
interface Counted {
  word: string;
  points: number;
}

const ARTICLE = /^(?:an?|the)\s+/i;
const LIST_SEPARATOR = /[,;\n、，]/;

/** The targets of a list that differ from the reference, by their labels. */
export function wordErrorsByLabel({ row }: RecordingGrid, { items }: Result): WordError[] | undefined {
  if (!items.some(({ points, planned }) => points !== null && planned.reference !== null)) return undefined;
  return items.flatMap(({ planned, points, attribution }, place) => {
    if (!attribution) return [];
    const moved = (points ?? 0) - (planned.reference ?? 0);
    const word = row.form.items[place]?.target ?? null;
    return { word, item: planned.item, change: changeBy(attribution, moved), points: moved, against: 'reference' };
  });
}

/** The words behind a total, where the reference has no items. Undefined where there is nothing to compare with. */
export function wordErrorsOfTotal(grid: RecordingGrid, own: Result): WordError[] | undefined {
  const isDecided = (result: Result | undefined): result is Result => result?.total?.status === 'decided';
  if (!isDecided(own)) return undefined;
  const written = own.entries && grid.row.items.length === 0 ? writtenList(grid) : undefined;
  if (written) return compareLists(grid, own, written, 'written');
  const onHuman = grid.isHuman(own) ? undefined : grid.onHuman(own);
  if (!isDecided(onHuman)) return undefined;
  if (grid.row.items.length > 0) return compareItems(grid, own, onHuman);
  return own.entries && compareLists(grid, own, countedIn(grid, onHuman), 'human');
}

function compareItems(grid: RecordingGrid, own: Result, onHuman: Result): WordError[] {
  return own.items.flatMap(({ planned, points }, place) => {
    const wanted = onHuman.items[place]?.points ?? null;
    if (planned.leftOut || points === null || wanted === null || points === wanted) return [];
    const difference = grid.differenceAt(place, own, onHuman);
    const isJudged = isPresent(grid.answerAt(place), grid.viewOf(own)) !== undefined;
    const side = difference === 'answer' || (difference === 'around' && !isJudged) ? 'recogniser' : 'scorer';
    const word = grid.row.form.items[place]?.target ?? null;
    return {
      word,
      item: planned.item,
      change: changeBy(side, points - wanted),
      points: points - wanted,
      against: 'human',
    };
  });
}

function compareLists(grid: RecordingGrid, own: Result, wanted: Counted[], against: WordError['against']): WordError[] {
  const [view, humanView] = [grid.viewOf(own), grid.humanView(own)];
  const { missed, extra } = unmatched(wanted, countedIn(grid, own), grid.endings);
  const changeOf = (word: string, change: 'lost' | 'added'): WordChange => {
    if (grid.isHuman(own)) return 'misjudged';
    if (against === 'human' && grid.isBaseline(own)) return change;
    const forms = [word.replace(ARTICLE, '')];
    const [isHere, isInHuman] = [view?.hasAnswer(forms), humanView?.hasAnswer(forms)];
    if (isHere === undefined) return 'undetermined';
    if (change === 'lost') return isHere ? 'misjudged' : 'lost';
    if (!isHere || isInHuman) return 'misjudged';
    return isInHuman === false ? 'added' : 'undetermined';
  };
  return [
    ...missed.map(({ word, points }) => ({
      word,
      item: null,
      change: changeOf(word, 'lost'),
      points: -points,
      against,
    })),
    ...extra.map(({ word, points }) => ({ word, item: null, change: changeOf(word, 'added'), points, against })),
  ];
}

/** What a person wrote down is known to be the words that count only where there are as many as the reference's total. */
function writtenList({ evidence, row, task }: RecordingGrid): Counted[] | undefined {
  const text = withoutRemarks(evidence.writtenAt?.(null) ?? '');
  const entries = text.split(LIST_SEPARATOR.test(text) ? LIST_SEPARATOR : /\s+/).map((word) => word.trim());
  const words = uniqBy(entries.filter(wordsOf), wordsOf);
  const isTheTotal = words.length > 0 && words.length * task.scale.max === row.total?.reference;
  return isTheTotal ? words.map((word) => ({ word, points: task.scale.max })) : undefined;
}

function countedIn(grid: RecordingGrid, result: Result): Counted[] {
  return grid.creditedIn(result).map(({ heard, points }) => ({ word: heard ?? '', points }));
}

/** Scorers quote more or less of a phrase, so "a dog" pairs with "dogs", once "polar bear" has had its own match. */
function unmatched(
  wanted: Counted[],
  given: Counted[],
  endings: readonly string[],
): Record<'missed' | 'extra', Counted[]> {
  const keyed = (words: Counted[]): (Counted & { key: string })[] =>
    words.map((one) => ({ ...one, key: wordsOf(one.word) }));
  const endsAlike = (longer: string, shorter: string): boolean =>
    shorter !== '' &&
    ['', ...endings].some((ending) => longer.endsWith(shorter + ending) || (longer + ending).endsWith(shorter));
  const tests = [(a: string, b: string) => a === b, (a: string, b: string) => endsAlike(a, b) || endsAlike(b, a)];
  const extra = keyed(given);
  let missed = keyed(wanted);
  for (const isSame of tests) {
    missed = missed.filter(({ key }) => {
      const place = extra.findIndex((other) => isSame(key, other.key));
      if (place >= 0) extra.splice(place, 1);
      return place < 0;
    });
  }
  return { missed, extra };
}

function changeBy(label: Attribution, moved: number): WordChange {
  if (label === 'recogniser') return moved < 0 ? 'lost' : 'added';
  return label === 'scorer' ? 'misjudged' : 'undetermined';
}
