import { UNCERTAIN } from '../../protocol/form.js';
import type { Cell } from '../../study/cell.js';
import type { RecordingId } from '../../study/recording.js';
import type {
  ShownDecision,
  Direction,
  ReferenceCell,
  RecordingReview,
  Suggestion,
} from '../service/recording-review.js';

export const DIRECTIONS: Record<Direction, string> = {
  lenient: 'Scored higher',
  harsh: 'Scored lower',
  uncertain: 'Uncertain',
  invalid: 'Unusable reply',
};

export const SUGGESTIONS: Record<Suggestion, string> = {
  recogniser: 'The transcript',
  scorer: 'The scorer',
  reference: 'The score sheet',
  undetermined: 'Not clear',
};

export const LEFT_OUT = { practice: 'Practice item', basal: 'Credited by the basal rule', stop: 'After the stop rule' };

export function plain(name: string): string {
  const words = name.replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function counted(number: number, one: string): string {
  return `${number.toLocaleString('en')} ${one}${number === 1 ? '' : 's'}`;
}

export function clock(seconds: number, digits = 0): string {
  const rounded = Math.floor(Math.max(0, seconds) * 10 ** digits + 1e-6) / 10 ** digits;
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, '0')}`;
}

export function whose({
  participant,
  visit,
  take,
}: Pick<RecordingId, 'participant' | 'visit'> & { take?: number }): string {
  return `${participant}${visit ? `, visit ${visit}` : ''}${take && take > 1 ? `, take ${take}` : ''}`;
}

export function itemName({ item, target }: { item: number | null; target: string }): string {
  return item === null ? plain(target) : `Item ${item}: ${target}`;
}

export function scoreWords(score: string | number): string {
  if (typeof score === 'number') return String(score);
  return score === UNCERTAIN ? 'Cannot tell' : plain(score);
}

/** The scorer, with its condition where the task has several. */
export function scorerName({ scorer, condition }: Cell, cells: Cell[]): string {
  return cells.every((cell) => cell.condition === condition) ? scorer : `${scorer} (${condition})`;
}

export function markWords({ points, label }: ReferenceCell, item: number | null, { labels }: RecordingReview): string {
  if (points === null) return 'No score';
  if (item === null) return String(points);
  const earning = labels.filter((it) => it.points === points);
  const name = label ?? (earning.length === 1 ? earning[0]!.name : undefined);
  return name ? plain(name) : counted(points, 'point');
}

export function decisionWords({ total, label, direction }: ShownDecision): string {
  if (direction === 'invalid') return 'Unusable';
  return total || (label ? plain(label) : 'No decision');
}
