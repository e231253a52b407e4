import type { Item } from '../../protocol/form.js';
import { textWidth } from './text.js';

const WIDEST_TARGET = 110;

/** The heading of an item's column. Where its target is too long to stand there whole, the number stands alone. */
export function itemHeading({ number, target }: Pick<Item, 'number' | 'target'>): string {
  const oneLine = target.replace(/\s+/g, ' ');
  return oneLine && textWidth(oneLine) <= WIDEST_TARGET ? `${number}: ${oneLine}` : String(number);
}
