import { sha256 } from '../../artifacts/hash.js';
import { keyOf } from '../../study/recording.js';
import type { SpotCheck } from '../../study/score-sheet.js';
import { type ChosenItem, shuffled } from '../rulings/draw.js';
import { basalBreakers } from './lost-basal.js';
import type { SettledTask } from './settle-cohort.js';
import { isSettled, type SettledItem, type SettledRecording } from './settle-recording.js';

const HASH_DIGITS = 12;

/**
 * The flagged items that could change a score, mixed with the spot check, the items that lose a basal and those whose
 * ruling is outdated. An item stays once it is ruled on.
 * Recordings come in random order, so a reviewer who stops early leaves whole totals and a
 * random part of the spot check.
 */
export function itemsToRule(tasks: readonly SettledTask[], spotCheck: SpotCheck): ChosenItem[] {
  const recordings = tasks.flatMap(({ task, recordings: own }) => own.map((settled) => ({ task, settled })));
  const inOrder = shuffled(recordings, ({ settled }) => `order ${spotCheck.seed} ${keyOf(settled.row.recording)}`);
  return inOrder.flatMap(({ task, settled }) => {
    const breakers = basalBreakers(settled);
    const isQueued = (item: SettledItem): boolean => {
      if (item.hasOutdatedRuling && !item.leftOut) return true;
      if (breakers.includes(item) || item.rulings.some(({ mode }) => mode === 'flagged')) return true;
      if (!item.flag) return isSpotChecked(settled, item, spotCheck) || item.settlement.by === 'nobody';
      return item.rulings.length > 0 || holdsUpScore(settled, item);
    };
    const queued = settled.awaitsCalls ? [] : settled.items.filter(isQueued);
    return queued.map(({ item }) => ({ task, recording: settled.row, item }));
  });
}

/** Whether a score may be waiting for this item. */
export function holdsUpScore({ facts }: SettledRecording, { settlement, leftOut }: SettledItem): boolean {
  return settlement.by === 'nobody' && !leftOut && !isSettled(facts);
}

/** Each unflagged item is drawn by its own hash, so neither a filter nor a growing cohort changes who is in the sample. */
export function isSpotChecked(
  { row }: SettledRecording,
  { item, flag, leftOut }: SettledItem,
  { share, seed }: SpotCheck,
): boolean {
  if (flag || leftOut) return false;
  const hash = sha256(`spot check ${seed} ${keyOf(row.recording)}${item}`);
  return Number.parseInt(hash.slice(0, HASH_DIGITS), 16) / 16 ** HASH_DIGITS < share;
}
