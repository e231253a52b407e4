import { uniq } from 'es-toolkit/array/uniq';
import type { Item } from '../../protocol/form.js';
import type { SettledItem, SettledRecording } from './settle-recording.js';

/**
 * The system's failures that cost a recording its basal, where the examiner seems to have found one: nothing was heard
 * of the item before the start, to which they would have gone back. Every earlier item then counts as failed, so one
 * wrong decision here takes many points from a total that looks settled.
 */
export function basalBreakers({ row, items }: SettledRecording): SettledItem[] {
  const { basal, items: asked } = row.form;
  const before = basal && items[basal.start - 2];
  if (!basal || !before || before.leftOut || before.settlement.by !== 'system' || before.outcome.heard !== null)
    return [];
  const fromStart = asked.slice(basal.start - 1).filter(({ practice }) => !practice);
  const unitOf = ({ number, group }: Item): unknown => (basal.over === 'groups' ? group : number);
  const run = uniq(fromStart.map(unitOf)).slice(0, basal.after);
  return fromStart
    .filter((item) => run.includes(unitOf(item)))
    .flatMap(({ number }) => items[number - 1] ?? [])
    .filter(({ settlement, outcome }) => settlement.by === 'system' && !basal.labels.includes(outcome.decision ?? ''));
}
