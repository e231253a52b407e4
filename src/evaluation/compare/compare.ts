import { union } from 'es-toolkit/array/union';
import { type Cell, describeCell } from '../../study/cell.js';
import { type ChangeKind, CHANGE_KINDS, type Change, changesBetween, hasChange } from './changes.js';
import type { Manifest } from './manifest.js';
import {
  compareContrasts,
  compareFigures,
  type ContrastKey,
  type ContrastState,
  type FigureKey,
  type FigureState,
  type Moved,
} from './moved-figures.js';
import { compareItems, type ItemComparison, type MovedItem } from './moved-items.js';
import type { SavedEvaluation } from './saved-evaluation.js';

/** What moved between two evaluations. Of all this, `items` name participants and `figures` name subgroups. */
export interface Comparison {
  software: { old: string; new: string };
  /** How their inputs differ. */
  changes: Change[];
  /** Whether any conclusion flipped, and each one that did. */
  flipped: boolean;
  flips: Flip[];
  figures: (Moved<FigureKey, FigureState> & { why: ChangeKind[] })[];
  contrasts: (Moved<ContrastKey, ContrastState> & { why: ChangeKind[] })[];
  /** Null where either is a copy for sharing, whose participants are renamed. */
  items: MovedItem[] | null;
}

export interface Flip {
  task: string;
  kind: 'closest' | 'lead' | 'contrast' | 'non-inferiority';
  message: string;
}

type Explain = (row: Partial<FigureKey> & { task: string }) => ChangeKind[];

/** Figures of one cell that depend on the other cells too. */
const ACROSS_CELLS =
  /^(?:attribution|adjudicated|loss|words)\.|^nonInferiority\.(?:pHolm|verdict)|^unansweredRightOnHuman|\.(?:scorer|recogniser)$/;
/** Labels and words go by what a reviewer wrote down as said. */
const BY_RULINGS = /^(?:adjudicated|attribution|words)\.|^ruledForScorer/;
const BY_SETTINGS = /^(?:cutoff|nonInferiority)\./;

export async function compareEvaluations(old: SavedEvaluation, now: SavedEvaluation): Promise<Comparison> {
  const changes = changesBetween(old.manifest, now.manifest);
  const found = old.manifest.shared || now.manifest.shared ? undefined : await compareItems(old, now, changes);
  const explain = withMembers(explainer(changes, found), now.manifest);
  const figures = (await compareFigures(old, now)).map((row) => ({ ...row, why: explain(row) }));
  const contrasts = (await compareContrasts(old, now)).map((row) => ({ ...row, why: explain(row) }));
  const flips = [
    ...conclusionFlips(old.manifest, now.manifest),
    ...contrasts.flatMap(contrastFlips),
    ...figures.flatMap(nonInferiorityFlips),
  ];
  const software = { old: old.manifest.software, new: now.manifest.software };
  return { software, changes, flipped: flips.length > 0, flips, figures, contrasts, items: found?.items ?? null };
}

/** A figure moved for the reasons that its items did, and for those changes that act on such a figure directly. */
function explainer(changes: Change[], found: ItemComparison | undefined): Explain {
  const byScope = new Map<string, ChangeKind[]>();
  const scopeOf = (task: string, cell?: Cell): string => JSON.stringify([task, cell && describeCell(cell)]);
  const recalled = (found?.recalled ?? []).map((cell) => ({ ...cell, why: ['calls' as const] }));
  for (const moved of [...(found?.items ?? []), ...recalled]) {
    for (const scope of [scopeOf(moved.task), scopeOf(moved.task, moved)]) {
      byScope.set(scope, union(byScope.get(scope) ?? [], moved.why));
    }
  }
  return ({ task, figure = '', score = '', subgroup = '', asr = '', scorer = '', condition = '' }) => {
    const own = asr !== '' && !ACROSS_CELLS.test(figure);
    const causes = new Set(byScope.get(scopeOf(task, own ? { asr, scorer, condition } : undefined)));
    const changed = (cause: ChangeKind): boolean => hasChange(changes, cause, task);
    if (BY_RULINGS.test(figure) && changed('rulings')) causes.add('rulings');
    if (BY_SETTINGS.test(figure) && changed('settings')) causes.add('settings');
    if (subgroup !== '' && changed('plan')) causes.add('plan');
    if (score !== '' && changed('points')) causes.add('points');
    // A typed total or a facet is in no item's row, and a shared copy's items are not compared at all.
    if (causes.size === 0) {
      for (const cause of ['reference', 'points', 'settings', 'calls', 'plan', 'software'] as const)
        if (changed(cause)) causes.add(cause);
    }
    if (causes.size === 0) causes.add(subgroup !== '' ? 'plan' : 'unexplained');
    return CHANGE_KINDS.filter((cause) => causes.has(cause));
  };
}

/** A battery has no items of its own, so it moved for its own changes and for the reasons that its tasks did. */
function withMembers(explain: Explain, { tasks }: Manifest): Explain {
  return (row) => {
    const members = tasks.find(({ task }) => task === row.task)?.members;
    if (!members) return explain(row);
    const causes = [row.task, ...members].flatMap((task) => explain({ ...row, task, subgroup: '' }));
    const known = CHANGE_KINDS.filter((cause) => cause !== 'unexplained' && causes.includes(cause));
    return known.length > 0 ? known : explain(row);
  };
}

function conclusionFlips(old: Manifest, now: Manifest): Flip[] {
  return now.tasks.flatMap(({ task, conclusion: is }): Flip[] => {
    const was = old.tasks.find((one) => one.task === task)?.conclusion;
    if (!was) return [];
    if (was.closest !== is.closest) {
      const message = `The system closest to the clinician was ${was.closest ?? 'not named'}, and is now ${is.closest ?? 'not named'}.`;
      return [{ task, kind: 'closest', message }];
    }
    if (was.leadShown === is.leadShown) return [];
    const message = `The lead of ${is.closest} over the next system is ${is.leadShown ? 'now' : 'no longer'} shown.`;
    return [{ task, kind: 'lead', message }];
  });
}

/** A correction note is for publishing, so it names no level of a subgroup. */
function contrastFlips({
  task,
  outcome,
  family,
  contrast,
  old: was,
  new: is,
}: Moved<ContrastKey, ContrastState>): Flip[] {
  if (!was || !is) return [];
  const difference = family === 'subgroup' ? 'A difference between two subgroups' : `The difference ${contrast}`;
  const flip = (how: string): Flip[] => [{ task, kind: 'contrast', message: `${difference} in ${outcome} ${how}.` }];
  if (was.shown !== is.shown) return flip(is.shown ? 'is now shown' : 'is no longer shown');
  return is.shown && Number(was.value) * Number(is.value) < 0 ? flip('has changed sign') : [];
}

function nonInferiorityFlips(row: Moved<FigureKey, FigureState>): Flip[] {
  if (row.figure !== 'nonInferiority.verdict' || row.subgroup !== '' || row.direction !== 'changed') return [];
  const message = `Non-inferiority of ${describeCell(row)} went from ${row.old?.value ?? 'N/A'} to ${row.new?.value ?? 'N/A'}.`;
  return [{ task: row.task, kind: 'non-inferiority', message }];
}
