import type { ProblemInput } from '../errors.js';
import { nearest } from '../formats/nearest.js';
import { headerKey } from '../formats/sheet.js';
import { type Form, type Item, scoredItems } from '../protocol/form.js';
import type { ItemName } from './layouts/layout.js';
import type { ReferenceSource } from './schema.js';

/** Binds the item names of one source to each form's items. */
export class ItemFinder {
  private readonly found = new Map<Form, Map<ItemName, Item | string>>();

  constructor(private readonly numbering: ReferenceSource['numbering']) {}

  /** The item that a workbook's name stands for, or why it stands for none. */
  find(name: ItemName, form: Form): Item | string {
    const known = this.found.get(form) ?? new Map<ItemName, Item | string>();
    const item = known.get(name) ?? findItem(name, form, this.numbering);
    if (!known.has(name)) this.found.set(form, known.set(name, item));
    return item;
  }

  /** The forms for which the highest number asked suggests that the workbook does not count the practice items. */
  numberingDoubts(): ProblemInput[] {
    if (this.numbering) return [];
    return [...this.found].flatMap(([form, known]) => {
      const numbers = [...known.keys()]
        .filter(({ target, either }) => !target || either)
        .flatMap((it) => it.number ?? []);
      const isShifted = scoredItems(form).some((item, index) => item.number !== index + 1);
      if (!isShifted || numbers.length === 0 || Math.max(...numbers) >= form.items.length) return [];
      const message = `"${form.test}" has practice items, and the workbook's numbers may or may not count them.`;
      return { code: 'reference-numbering', message, cure: 'Set "numbering" to scored or all.' };
    });
  }
}

function findItem(name: ItemName, form: Form, numbering: ReferenceSource['numbering']): Item | string {
  const counted = numbering === 'scored' ? scoredItems(form) : form.items;
  const byNumber = name.number === undefined ? undefined : counted[name.number - 1];
  const key = name.target === undefined ? undefined : targetKey(name.target);
  const byTarget = form.items.filter(({ target }) => targetKey(target) === key);
  const test = `"${form.test}"${form.name && `, form ${form.name}`}`;

  if (name.shown === '') return 'The row has a score and names no item.';
  if (byNumber && byTarget[0] && !byTarget.includes(byNumber)) {
    return `"${name.shown}" is item ${byNumber.number} by its number and item ${byTarget[0].number} by its target.`;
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
