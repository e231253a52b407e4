import { nearest } from '../formats/nearest.js';
import { headerKey } from '../formats/sheet.js';
import { type Form, type Item, scoredItems } from '../protocol/form.js';
import type { ItemName } from './layouts/layout.js';
import type { ReferenceSource } from './schema.js';

/** The item that a workbook's name stands for, or why it stands for none. */
export function findItem(name: ItemName, form: Form, numbering: ReferenceSource['numbering']): Item | string {
  const counted = numbering === 'scored' ? scoredItems(form) : form.items;
  const byNumber = name.number === undefined ? undefined : counted[name.number - 1];
  const key = name.target === undefined ? undefined : targetKey(name.target);
  const byTarget = form.items.filter(({ target }) => targetKey(target) === key);
  const test = `"${form.test}"${form.name && `, form ${form.name}`}`;

  if (name.shown === '') return 'The row has a score and names no item.';
  if (byNumber && byTarget.length > 0 && !byTarget.includes(byNumber)) {
    return `"${name.shown}" is item ${byNumber.number} by its number and item ${byTarget[0]!.number} by its target.`;
  }
  if (byNumber && key !== undefined && !name.either && byTarget.length === 0) {
    return `"${name.shown}" does not have the target of item ${byNumber.number} of ${test}.`;
  }
  if (byNumber) return byNumber;
  if (byTarget.length > 1) return `Several items have the target "${name.shown}", so they need their numbers.`;
  if (byTarget[0] && (name.number === undefined || name.either)) return byTarget[0];
  const targets = form.items.map(({ target }) => target);
  const near = name.number === undefined ? nearest(name.shown, targets) : undefined;
  const hint = near === undefined ? '' : ` It is close to item ${targets.indexOf(near) + 1}.`;
  return `"${name.shown.slice(0, 40)}" is none of the ${counted.length} items of ${test}.${hint}`;
}

/** What a target and a workbook's spelling of it have in common. */
export function targetKey(word: string): string {
  return headerKey(word)
    .replaceAll('’', "'")
    .replace(/(?<=\p{L})[.!?]$/u, '');
}

/** True where the highest number in a workbook suggests that it leaves the practice items out of its count. */
export function isNumberingInDoubt(form: Form, highest: number): boolean {
  return highest < form.items.length && scoredItems(form).some((item, index) => item.number !== index + 1);
}
