import { sortBy } from 'es-toolkit/array/sortBy';
import { sha256 } from '../../artifacts/hash.js';
import type { Filters } from '../../study/filters.js';
import { sessionKeyOf } from '../../study/recording.js';
import type { Stratum } from '../evaluation.js';
import { firstResults, outcomesByItem } from '../outcomes/lookup.js';
import {
  agrees,
  comparedItems,
  type Outcomes,
  type RecordingOutcomes,
  type TaskOutcomes,
} from '../outcomes/outcomes.js';
import type { Draw, Ruling } from './entries.js';
import { itemKeyOf } from './ledger.js';

/** With fewer, a task that has hardly any disagreements would say nothing of the rest. */
const FEWEST_AGREEMENTS = 20;

export interface SampleOptions {
  /** How many to draw from each task. By default, all. */
  disagreements?: number;
  /** How many to draw from each task. By default as many as disagreements, so that being asked tells nothing. */
  agreements?: number;
  seed?: number;
}

/** A ruling on an item of a blind sample. */
export type DrawnRuling = Ruling & { draw: Draw };

export interface ChosenItem {
  task: TaskOutcomes;
  recording: RecordingOutcomes;
  item: number | null;
}

export interface DrawnItem extends ChosenItem {
  draw: Draw;
}

/**
 * A seeded sample from each task's two strata, shuffled together, so that a reviewer who stops early leaves a random
 * sample too. A larger sample holds the smaller ones of the same seed.
 */
export function drawSample({ plan, tasks }: Outcomes, { seed = 1, ...wanted }: SampleOptions): DrawnItem[] {
  const filters = describeFilters(plan.filters);
  const shuffle = <T extends Pick<DrawnItem, 'recording' | 'item'>>(items: T[], purpose: string): T[] =>
    shuffled(items, ({ recording, item }) => `${purpose} ${seed} ${sessionKeyOf(recording.recording)}${item}`);
  const drawn = tasks.flatMap((task) => {
    const strata = strataOf(task);
    const sizes = { disagreed: strata.disagreed.length, agreed: strata.agreed.length };
    const take = (stratum: Stratum, count: number): DrawnItem[] =>
      shuffle(strata[stratum], 'draw')
        .slice(0, count)
        .map((it) => ({ ...it, task, draw: { stratum, sizes, filters } }));
    const disagreed = take('disagreed', wanted.disagreements ?? Infinity);
    return disagreed.concat(take('agreed', wanted.agreements ?? Math.max(disagreed.length, FEWEST_AGREEMENTS)));
  });
  return shuffle(drawn, 'order');
}

/** In the order of their keys' hashes, so an item's place among the others never depends on which else are there. */
export function shuffled<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const ranked = items.map((item) => ({ item, rank: sha256(keyOf(item)) }));
  return sortBy(ranked, ['rank']).map(({ item }) => item);
}

/**
 * Whether each of a task's items could have been drawn for these rulings, which share their filters. A draw does not
 * record whom `--participant` named, so then only a ruling shows that a recording was among them.
 */
export function covers(rulings: readonly DrawnRuling[], task: TaskOutcomes, planned: Filters): boolean {
  const latest = rulings.at(-1);
  if (!latest) return false;
  const { filters, sizes } = latest.draw;
  const parts = filters.split(/ (?=--(?:where|limit) )/).filter(Boolean);
  if (parts.every((part) => part.startsWith('--where '))) {
    const drawn = parts.map((part) => part.slice('--where '.length));
    const columnOf = (condition: string): string | undefined => condition.split('=', 1)[0];
    const isWithin = (condition: string): boolean => {
      const chosen = (planned.where ?? []).filter((it) => columnOf(it) === columnOf(condition));
      return chosen.length > 0 && chosen.every((it) => drawn.includes(it));
    };
    if (drawn.every(isWithin)) return true;
  }
  const items = Object.values(strataOf(task)).flat();
  if (items.length > sizes.agreed + sizes.disagreed) return false;
  if (!planned.participant?.length && describeFilters(planned) === filters) return true;
  const ruled = new Set(rulings.map(({ recording }) => sessionKeyOf(recording)));
  return items.every(({ recording }) => ruled.has(sessionKeyOf(recording.recording)));
}

/** The strata's sizes among the items that remain, and whether some are seen to have changed stratum as well. */
export interface Recount {
  sizes: Draw['sizes'];
  hasMoved: boolean;
}

/**
 * Counts a sample's strata again where items have left the study since it was drawn, as a withdrawal's do. A ruled
 * item stays in the stratum that it was drawn from. Undefined where none can be shown to have left.
 */
export function recountStrata(
  rulings: readonly DrawnRuling[],
  task: TaskOutcomes,
  plan: Outcomes['plan'],
): Recount | undefined {
  const draw = rulings.at(-1)?.draw;
  const isWhole = !plan.filters.participant?.length && describeFilters(plan.filters) === draw?.filters;
  if (!draw || (!isWhole && plan.leftOut.withdrawnParticipants === 0)) return undefined;
  const drawnFrom = new Map(rulings.map((ruling) => [itemKeyOf(ruling), ruling.draw.stratum]));
  const strata = strataOf(task);
  const recount: Recount = { sizes: { disagreed: 0, agreed: 0 }, hasMoved: false };
  for (const now of ['disagreed', 'agreed'] as const) {
    for (const { recording, item } of strata[now]) {
      const stratum = drawnFrom.get(itemKeyOf({ recording: recording.recording, item })) ?? now;
      recount.sizes[stratum]++;
      recount.hasMoved ||= stratum !== now;
    }
  }
  const { disagreed, agreed } = recount.sizes;
  recount.hasMoved ||= disagreed > draw.sizes.disagreed || agreed > draw.sizes.agreed;
  return disagreed + agreed < draw.sizes.disagreed + draw.sizes.agreed ? recount : undefined;
}

/** The items that agreement is measured on. One has `disagreed` where any cell decided against the reference. */
function strataOf(task: TaskOutcomes): Record<Stratum, Pick<DrawnItem, 'recording' | 'item'>[]> {
  const strata: ReturnType<typeof strataOf> = { disagreed: [], agreed: [] };
  for (const recording of task.recordings) {
    const byItem = outcomesByItem(comparedItems(recording), firstResults(recording));
    for (const [{ item, reference, leftOut }, outcomes] of byItem) {
      if (reference === null || leftOut) continue;
      const disagreed = outcomes.some(({ outcome: { points } }) => points !== null && !agrees(task, points, reference));
      strata[disagreed ? 'disagreed' : 'agreed'].push({ recording, item });
    }
  }
  return strata;
}

/** Only the filters on participants matter here: strata drawn from fewer cells still cover the whole task. */
function describeFilters({ participant, where, limit }: Filters): string {
  const parts = [participant?.length && '--participant', ...(where ?? []).map((it) => `--where ${it}`)];
  return [...parts, limit && `--limit ${limit}`].filter(Boolean).join(' ');
}
