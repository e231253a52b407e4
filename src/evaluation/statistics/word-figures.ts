import type { Cell } from '../../study/cell.js';
import { firstResult } from '../outcomes/lookup.js';
import { WORD_CHANGES } from '../outcomes/outcomes.js';
import { allNotAvailable, countEstimate, type Estimates, prefixed, withNote } from './estimate.js';
import type { Group } from './group.js';

/** How many words were lost, added and misjudged. A task whose items are given one by one has its labels for that. */
export function wordFigures({ task, members }: Group, cell: Cell): Estimates {
  const hasWords = members.some(
    ({ recording: { form, items } }) => form.shape === 'list' || (task.basis === 'totals' && items.length > 0),
  );
  if (!hasWords) return {};
  const compared = members
    .map(({ recording }) => firstResult(recording, cell).wordErrors)
    .filter((errors) => errors !== undefined);
  if (compared.length === 0)
    return prefixed('words', allNotAvailable(WORD_CHANGES, 'nothing says which words should have counted'));
  const errors = compared.flat();
  const counts = WORD_CHANGES.map((wanted) => {
    const count = countEstimate(errors.filter(({ change }) => change === wanted).length, errors.length);
    return [`words.${wanted}`, withNote(count, `${compared.length} of ${members.length}`)] as const;
  });
  return Object.fromEntries(counts);
}
