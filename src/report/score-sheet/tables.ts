import type { SettledTask, VisitScores } from '../../evaluation/score-sheet/settle-cohort.js';
import type { Unsettled } from '../../evaluation/score-sheet/settle-item.js';
import type { SettledItem } from '../../evaluation/score-sheet/settle-recording.js';
import type { CsvValue } from '../../formats/write-table.js';
import type { Form } from '../../protocol/form.js';
import { type ScoreColumn, valueIn } from './columns.js';

export interface SheetTable {
  header: string[];
  rows: CsvValue[][];
}

type Decided = [decision: CsvValue, points: CsvValue, decidedBy: CsvValue, note: CsvValue];

const WHY_UNSETTLED: Record<Unsettled, string> = {
  flagged: 'no ruling yet',
  'cannot-tell': 'the reviewer could not tell',
  differing: 'reviewers differ',
  unusable: 'the ruling is not a score that the protocol can give',
};

export function scoresTable(columns: readonly ScoreColumn[], visits: readonly VisitScores[]): SheetTable {
  return {
    header: ['participant', 'visit', ...columns.map(({ name }) => name)],
    rows: visits.map((own) => [own.participant, own.visit, ...columns.map((column) => valueIn(column, own))]),
  };
}

/** It holds no speech and no target. A total that stands in the items' place has no number. */
export function scoreItemsTable(tasks: readonly SettledTask[]): SheetTable {
  const rows = tasks.flatMap(({ recordings, system: { cell } }) =>
    recordings.flatMap(({ row: { recording, form }, items }) =>
      items.map((item) => [
        ...[recording.participant, recording.visit, recording.task, item.item],
        ...decidedOf(form, item),
        ...[item.flag, cell.asr, cell.scorer, cell.condition],
      ]),
    ),
  );
  const header = ['participant', 'visit', 'task', 'item', 'decision', 'points', 'decidedBy', 'note'];
  return { header: [...header, 'flag', 'asr', 'scorer', 'condition'], rows };
}

function decidedOf({ maxPoints }: Form, { leftOut, settlement }: SettledItem): Decided {
  if (leftOut === 'practice') return [null, null, 'rule', 'a practice item'];
  if (leftOut === 'basal') return [null, maxPoints, 'rule', 'credited by the basal rule'];
  if (leftOut === 'stop') return [null, 0, 'rule', 'after the stop rule'];
  if (settlement.by === 'nobody') return [null, null, null, WHY_UNSETTLED[settlement.why]];
  const who = settlement.by === 'system' ? 'system' : settlement.reviewers.map(asPerson).join('; ');
  return [settlement.mark?.label, settlement.points, who, null];
}

/** A reviewer may type any name, and must not be taken for the system or a rule. */
function asPerson(reviewer: string): string {
  return /^(system|rule)$/i.test(reviewer) ? `${reviewer} (a reviewer)` : reviewer;
}
