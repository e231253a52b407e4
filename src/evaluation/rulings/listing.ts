import type { References, SessionReference } from '../../references/references.js';
import { sessionKeyOf } from '../../study/recording.js';
import type { Outcomes } from '../outcomes/outcomes.js';
import type { Ruling } from './entries.js';
import type { Ledger } from './ledger.js';
import { outcomeOfRulings, pointsOfRuling, ruledItemsOf, type RulingOutcome } from './summary.js';

/** One item's rulings in full. They name people, and hold speech and notes. */
export interface ListedItem extends Pick<Ruling, 'recording' | 'item'> {
  reference: number | null;
  /** The workbook cells that the reference was read from. */
  cells: string[];
  outcome?: RulingOutcome;
  /** Each reviewer's current ruling, with the score that they gave blind, if they did. */
  rulings: (Ruling & { points: number | null; blindScore?: Ruling['score'] })[];
}

export function listRuledItems({ tasks }: Outcomes, references: References, ledger: Ledger): ListedItem[] {
  return tasks.flatMap((task) =>
    ruledItemsOf(task, ledger).flatMap((ruled) => {
      const { recording, form, item, reference, states } = ruled;
      const rulings = states.flatMap(({ current, blind }) =>
        current ? { ...current, points: pointsOfRuling(form, current), blindScore: blind?.score } : [],
      );
      const [first] = rulings;
      if (!first) return [];
      const session = references.tasks.get(task.task)?.sessions.get(sessionKeyOf(recording));
      const cells = cellsOf(session, item ?? task.scores[0] ?? '');
      return { recording: first.recording, item, reference, cells, outcome: outcomeOfRulings(task, ruled), rulings };
    }),
  );
}

/** `scored` is an item's number or a total's name. A reference that several raters agreed on has a cell for each. */
function cellsOf(session: SessionReference | undefined, scored: number | string): string[] {
  return (session?.agreement?.behind ?? [session?.primary]).flatMap((rating) => {
    const source = (typeof scored === 'number' ? rating?.items[scored - 1] : rating?.totals.get(scored))?.source;
    return source ? `${source.file}, ${source.place}` : [];
  });
}
