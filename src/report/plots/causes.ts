import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { COLOURS } from './canvas.js';

export type Loss = keyof CellEvaluation['lost'];

/** Each place that a point can go to has one colour, in every plot. */
export const LOSS_KEYS: Record<Loss, { label: string; fill: string }> = {
  recogniser: { label: 'recogniser', fill: COLOURS.sky },
  scorer: { label: 'scorer', fill: COLOURS.orange },
  referenceSuspect: { label: 'reference suspect', fill: COLOURS.purple },
  undetermined: { label: 'cause undetermined', fill: COLOURS.yellow },
  unanswered: { label: 'left undecided', fill: '#b4bbc3' },
};

export const LOSSES: Loss[] = ['recogniser', 'scorer', 'referenceSuspect', 'undetermined', 'unanswered'];
