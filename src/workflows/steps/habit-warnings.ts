import type { Problem } from '../../errors.js';
import type { CallRecord } from '../../metadata/records.js';
import type { InvalidReason } from '../../protocol/validate.js';
import { habitOf, REPLY_HABITS } from '../../stage2-score/reply-habits.js';
import type { Scorer } from '../../stage2-score/scorer.js';
import { counted } from '../../wording/figures.js';

const NEW_NAME = 'If only the server changes, give the scorer a new name, since no reply is asked for twice.';

/** Tells the user of a scorer's habit at the first reply that shows it, while most of the grid is still unspent. */
export class HabitWarnings {
  private readonly seen = new Map<string, { what: string; cure: string; calls: number }>();

  constructor(
    private readonly scorers: ReadonlyMap<string, Scorer>,
    private readonly notify: (message: string) => void,
  ) {}

  noteInvalid({ identity, outcome, runtime }: CallRecord, reason: InvalidReason): void {
    const { scorer } = identity.cell;
    const habit = outcome.kind === 'reply' ? habitOf(outcome, reason) : undefined;
    const cure = habit && this.scorers.get(scorer)?.cureFor?.(habit, runtime.engine);
    if (!habit || !cure) return;
    const what = `"${scorer}" ${REPLY_HABITS[habit]}`;
    const calls = (this.seen.get(what)?.calls ?? 0) + 1;
    this.seen.set(what, { what, cure, calls });
    if (calls === 1) this.notify(`${what}, so that reply is invalid. ${cure} Ctrl-C stops the run and loses nothing.`);
  }

  warnings(): Problem[] {
    return [...this.seen.values()].map(({ what, cure, calls }) => ({
      severity: 'warning',
      code: 'reply-habit',
      message: `In ${counted(calls, 'call')}, ${what}.`,
      cure: `${cure} ${NEW_NAME}`,
    }));
  }
}
