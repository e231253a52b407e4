import { upperFirst } from 'es-toolkit/string/upperFirst';
import { type Label, UNCERTAIN } from '../../protocol/form.js';
import type { Cell } from '../../study/cell.js';
import type { About, ItemPageData } from '../service/pages.js';
import type { Direction, ReferenceCell, ShownAttribution, ShownDecision } from '../service/recording-review.js';

export const DIRECTIONS: Record<Direction, string> = {
  lenient: 'Scored higher',
  harsh: 'Scored lower',
  uncertain: 'Uncertain',
  invalid: 'Unusable reply',
};

export const ATTRIBUTION_WORDS: Record<ShownAttribution, string> = {
  recogniser: 'The transcript',
  scorer: 'The scorer',
  reference: 'The score sheet',
  undetermined: 'Not clear',
};

const BLIND_QUEUE =
  'The clinician and the systems agree on some of these, and not on others. Score each by what you hear.';

export const QUEUE_WORDS: Record<About['mode'], string> = {
  open: 'A system scored these differently from the clinician, or could not decide.',
  blind: BLIND_QUEUE,
  'blind-packet': BLIND_QUEUE,
  flagged:
    'Your scores go on the score sheet. The system was unsure of some of these, and the others were drawn at random. Score each by what you hear.',
};

export const LEFT_OUT = { practice: 'Practice item', basal: 'Credited by the basal rule', stop: 'After the stop rule' };

export function plain(name: string): string {
  return upperFirst(name.replaceAll('_', ' '));
}

/** Unlike a count, points may be halves. */
export function pointsWords(points: number): string {
  return `${points.toLocaleString('en')} ${points === 1 ? 'point' : 'points'}`;
}

export function whose({ participant, visit, take }: { participant: string; visit: string; take?: number }): string {
  return `${participant}${visit ? `, visit ${visit}` : ''}${take && take > 1 ? `, take ${take}` : ''}`;
}

export function itemTitle({ item: { item, target }, sheet }: ItemPageData): string {
  return `${item === null ? plain(target) : `Item ${item}: ${target}`} · ${whose(sheet.recording)} · ${sheet.test}`;
}

export function scoreWords(score: string | number): string {
  if (typeof score === 'number') return String(score);
  return score === UNCERTAIN ? 'Cannot tell' : plain(score);
}

/** The scorer, with its condition where the task has several. */
export function scorerName({ scorer, condition }: Cell, cells: Cell[]): string {
  return cells.every((cell) => cell.condition === condition) ? scorer : `${scorer} (${condition})`;
}

export function referenceWords({ points, label }: ReferenceCell, item: number | null, labels: Label[]): string {
  if (points === null) return 'No score';
  if (item === null) return String(points);
  const earning = labels.filter((it) => it.points === points);
  const name = label ?? (earning.length === 1 ? earning[0]?.name : undefined);
  return name ? plain(name) : pointsWords(points);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function decisionWords({ total, label, direction }: ShownDecision): string {
  if (direction === 'invalid') return 'Unusable';
  return total || (label ? plain(label) : 'No decision');
}
