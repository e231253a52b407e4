import { mapValues } from 'es-toolkit/object/mapValues';
import type { Cell } from '../../study/cell.js';
import { agrees } from '../outcomes/outcomes.js';
import { type ChangeKind, type Change, hasChange, lastResort } from './changes.js';
import type { ManifestTask } from './manifest.js';
import { parseFigure, streamRows, type SavedEvaluation } from './saved-evaluation.js';

/** One row of `items.csv` that differs. It names a participant, and holds no speech. */
export interface MovedItem extends Cell {
  task: string;
  participant: string;
  visit: string;
  /** Null for a total. */
  item: number | null;
  repeat: number;
  /** Null where that evaluation has no such row. */
  old: ItemState | null;
  new: ItemState | null;
  /** Whether the scorer and the reference came to match, or ceased to. */
  direction: 'now-matches' | 'no-longer-matches' | 'same-verdict' | 'added' | 'removed';
  why: ChangeKind[];
}

export interface ItemState {
  status: string;
  decision: string;
  points: number | null;
  reference: number | null;
  /** Present where the reference is what several raters agreed on, and the first of them gave other points. */
  firstRater?: number;
  secondRater: number | null;
  leftOut: string;
  /** The start of the call's id. A shared copy has none. */
  call: string;
}

const KEY = ['task', 'participant', 'visit', 'item', 'asr', 'scorer', 'condition', 'repeat'] as const;
const STATE = ['status', 'decision', 'points', 'reference', 'secondRater', 'leftOut', 'call'] as const;
const CLINICIANS = ['reference', 'firstRater', 'secondRater', 'leftOut'] as const;

export interface ItemComparison {
  items: MovedItem[];
  /** The cells with another reply behind any item, whether or not its decision moved. */
  recalled: (Cell & { task: string })[];
}

export async function compareItems(
  old: SavedEvaluation,
  now: SavedEvaluation,
  changes: readonly Change[],
): Promise<ItemComparison> {
  const before = new Map<string, string>();
  for await (const [key, state] of packedRows(old)) before.set(key, state);
  const items: MovedItem[] = [];
  const recalled = new Map<string, Cell & { task: string }>();
  const add = (packedKey: string, was: ItemState | null, is: ItemState | null): void => {
    const [task, participant, visit, item, asr, scorer, condition, repeat] = packedKey.split('\0') as Strings8;
    const cell = { asr, scorer, condition };
    const key = { task, participant, visit, item: parseFigure(item), ...cell, repeat: Number(repeat) };
    const row = { ...key, old: was, new: is };
    if (!was || !is) {
      items.push({ ...row, direction: is ? 'added' : 'removed', why: ['plan'] });
      return;
    }
    if (was.call !== is.call) recalled.set(JSON.stringify([task, cell]), { task, ...cell });
    const [matched, matches] = [isMatch(old, task, was), isMatch(now, task, is)];
    const changed = (cause: ChangeKind): boolean => hasChange(changes, cause, task);
    const why = whyMoved(was, is, changed, followsProtocol(taskIn(old, task), taskIn(now, task), was, is, item));
    if (why.length === 0 && matched === matches) return;
    const direction = matched === matches ? 'same-verdict' : matches ? 'now-matches' : 'no-longer-matches';
    const causes = why.map((cause) => cause ?? lastResort(changes));
    items.push({ ...row, direction, why: causes.length > 0 ? causes : ['settings'] });
  };
  const retolerated = now.manifest.tasks.some(({ task }) => toleranceOf(old, task) !== toleranceOf(now, task));
  for await (const [key, state] of packedRows(now)) {
    const was = before.get(key);
    before.delete(key);
    if (was !== state || retolerated) add(key, was === undefined ? null : unpack(was), unpack(state));
  }
  for (const [key, state] of before) add(key, unpack(state), null);
  return { items, recalled: [...recalled.values()] };
}

type Strings8 = [string, string, string, string, string, string, string, string];

/** Undefined stands for a move that no changed input accounts for. */
function whyMoved(
  was: ItemState,
  is: ItemState,
  changed: (cause: ChangeKind) => boolean,
  byProtocol: boolean | undefined,
): (ChangeKind | undefined)[] {
  const why = new Set<ChangeKind | undefined>();
  if (CLINICIANS.some((column) => was[column] !== is[column])) {
    const suspect = (['reference', 'points', 'software'] as const).find(changed) ?? 'reference';
    // With a sum or a rule in between, there is no telling the two apart.
    if (byProtocol === undefined && changed('reference') && changed('points')) why.add('reference').add('points');
    else why.add(byProtocol ? 'points' : suspect);
  }
  if (was.status !== is.status || was.decision !== is.decision || was.points !== is.points) {
    const unanswered = [was, is].some(({ status }) => status === 'failed' || status === 'missing');
    if (was.call !== is.call || unanswered) why.add('calls');
    const sameDecision = was.decision === is.decision && (is.decision !== '' || was.call === is.call);
    if (sameDecision && !unanswered && changed('points')) why.add('points');
    if (!why.has('calls') && !why.has('points')) why.add(undefined);
  }
  return [...why];
}

/** Whether the raters' points moved just as a label's did, or undefined where more than a label lies behind them. */
function followsProtocol(
  old: ManifestTask | undefined,
  now: ManifestTask | undefined,
  was: ItemState,
  is: ItemState,
  item: string,
): boolean | undefined {
  if (!old || !now || item === '' || was.leftOut !== is.leftOut || is.leftOut !== '') return undefined;
  const pointsNow = new Map(now.points.map(({ label, points }) => [label, points]));
  const movesWithLabel = (from: number | null, to: number | null): boolean =>
    from === to || old.points.some(({ label, points }) => points === from && pointsNow.get(label) === to);
  return (
    movesWithLabel(was.reference, is.reference) &&
    movesWithLabel(was.firstRater ?? was.reference, is.firstRater ?? is.reference) &&
    movesWithLabel(was.secondRater, is.secondRater)
  );
}

function isMatch(saved: SavedEvaluation, task: string, { points, reference, leftOut }: ItemState): boolean {
  if (leftOut || points === null || reference === null) return false;
  return agrees({ tolerance: toleranceOf(saved, task) }, points, reference);
}

function taskIn({ manifest }: SavedEvaluation, name: string): ManifestTask | undefined {
  return manifest.tasks.find(({ task }) => task === name);
}

function toleranceOf(saved: SavedEvaluation, name: string): number {
  return taskIn(saved, name)?.tolerance ?? 0;
}

/** Two strings take far less memory than an object, and there can be a million rows. */
async function* packedRows(saved: SavedEvaluation): AsyncGenerator<[key: string, state: string]> {
  for await (const row of streamRows(saved, 'items', [...KEY, ...STATE, 'firstRater'])) {
    const first = row.firstRater === row.reference ? '' : row.firstRater;
    yield [KEY.map((column) => row[column]).join('\0'), [...STATE.map((column) => row[column]), first].join('\0')];
  }
}

function unpack(packed: string): ItemState {
  const [status, decision, points, reference, secondRater, leftOut, call, first] = packed.split('\0') as Strings8;
  const scores = mapValues({ points, reference, secondRater }, parseFigure);
  return { status, decision, ...scores, ...(first && { firstRater: Number(first) }), leftOut, call };
}
