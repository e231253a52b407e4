import type { JSX } from 'preact';
import { clock } from '../../../wording/figures.js';
import { isCut } from '../../service/sessions.js';
import { useKeys } from '../keys.js';
import { Button, ListTable } from '../parts.js';
import { type Edges, isWhole, type SessionCuts, type TaskRow } from './session-cuts.js';

export function TaskTable({ cuts }: { cuts: SessionCuts }): JSX.Element {
  const { rows, chosen } = cuts;
  useKeys({
    ...Object.fromEntries(rows.map(({ position }) => [position + 1, () => cuts.choose(position)])),
    y: () => cuts.confirm(),
    t: () => cuts.confirm(undefined, { newTake: true }),
    m: () => cuts.confirm(undefined, { inPlace: true }),
    Delete: () => cuts.remove(),
  });
  return (
    <ListTable kind="cuts" headers={['Task', 'Begins', 'Ends', 'State']}>
      {rows.map((row) => {
        const { task, frozen, position, draft, proposed, edges } = row;
        return (
          <tr key={task}>
            <td>
              <Button
                hint={position < 9 ? String(position + 1) : undefined}
                pressed={position === chosen}
                onPress={() => cuts.choose(position)}
              >
                {task}
              </Button>
            </td>
            <td>{edges.start === undefined ? '–' : clock(edges.start, 1)}</td>
            <td>{edges.end === undefined ? '–' : clock(edges.end, 1)}</td>
            <td>
              <div class="row">
                <span role="status" class={frozen || draft || proposed ? 'grow warn' : 'grow'}>
                  {stateOf(row, cuts)}
                </span>
                <Actions cuts={cuts} row={row} />
              </div>
            </td>
          </tr>
        );
      })}
    </ListTable>
  );
}

function Actions({ cuts, row }: { cuts: SessionCuts; row: TaskRow }): JSX.Element {
  const { position, frozen, movable, draft, proposed, error, take } = row;
  const action = (key: string, name: string, onPress: () => void, kind?: 'quiet'): JSX.Element => (
    <Button hint={position === cuts.chosen ? key : undefined} kind={kind} onPress={onPress}>
      {name}
    </Button>
  );
  const canSave = isWhole(row.edges) && (proposed || draft !== undefined);
  const removal = isCut(row) ? 'Remove' : 'Remove its row';
  return (
    <>
      {canSave &&
        !frozen &&
        (proposed || error) &&
        action('Y', proposed ? 'Confirm' : 'Save', () => cuts.confirm(position))}
      {canSave && frozen && action('T', 'Save as a new take', () => cuts.confirm(position, { newTake: true }))}
      {canSave && movable && action('M', 'Move it anyway', () => cuts.confirm(position, { inPlace: true }))}
      {take > 0 &&
        !frozen &&
        (isCut(row) || !proposed) &&
        action('Delete', removal, () => cuts.remove(position), 'quiet')}
    </>
  );
}

function stateOf(row: TaskRow, { rows, saving }: SessionCuts): string {
  const { task, take, frozen, movable, draft, proposed, edges, error } = row;
  if (!isCut(edges)) return frozen ? 'Already transcribed, as the whole recording' : 'Not marked';
  if (edges.start === undefined) return 'Not saved: mark its beginning';
  if (edges.end === undefined) return 'Not saved: mark its end';
  if (!isWhole(edges)) return 'Not saved: it must end after it begins';
  if (draft && movable)
    return "Not saved: a transcript of the old cut is imported, and its times count from that cut's start";
  if (draft && frozen) return 'Not saved: the old cut is already transcribed';
  if (proposed) return 'Proposed, not saved';
  if (draft) return saving && !error ? 'Saving…' : 'Not saved';
  const overlaps = ({ start = Infinity, end = -Infinity }: Edges): boolean => start < edges.end && end > edges.start;
  const overlapped = rows.find((other) => other.task !== task && !other.proposed && overlaps(other.edges));
  const saved = take > 1 ? `Saved as take ${take}` : 'Saved';
  const state = frozen ? 'Already transcribed. Another cut would be a new take' : saved;
  return overlapped ? `${state}. It overlaps ${overlapped.task}` : state;
}
