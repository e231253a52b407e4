import type { JSX } from 'preact';
import { CAUSES } from '../../../evaluation/rulings/causes.js';
import type { About } from '../../service/pages.js';
import { Dialog } from '../parts.js';

const KEYS: [keys: string, does: string][] = [
  ['1 to 9', 'Give the score whose button shows that key, which is not its points. It is saved at once.'],
  ['0', 'Wrong: the score that earns nothing, where it is plain which that is.'],
  ['X', 'You cannot tell.'],
  ['↑ ↓', 'Count a total up or down.'],
  ['Enter', 'Save a total that you typed; otherwise, go to the next item that you have not ruled on.'],
  ['U', 'Undo your last score or cause. What you typed stays.'],
  ['R', 'Hear the answer again.'],
  ['A', 'Hear the item with the one before and the one after.'],
  ['Space', 'Pause, or play on.'],
  ['← →', 'Go back or forward 2 seconds; with Shift, 15.'],
  ['S, F', 'Slower, faster.'],
  ['W, N, C', 'Type what was said; add a note; pick a cause with ↑ ↓. Enter finishes.'],
  ['B, L', 'The item before; the item later, ruled on or not.'],
  ['P, Q', "The participant's page; the queue."],
];

export function Help({ mode, onClose }: { mode: About['mode']; onClose: () => void }): JSX.Element {
  return (
    <Dialog title="How to review" onClose={onClose}>
      <p>Listen, press the key shown on your score's button, then press Enter. Everything else is optional.</p>
      {mode === 'blind' && (
        <p>
          The other scores appear once you have given yours. If you then change your mind, your first score still counts
          as the blind one. Use Undo only for a slip of the finger.
        </p>
      )}
      <div class="columns">
        <Terms title="Keys" terms={KEYS} />
        {(mode === 'open' || mode === 'blind') && (
          <Terms title="Causes" terms={Object.values(CAUSES).map(({ name, meaning }) => [name, meaning])} />
        )}
      </div>
    </Dialog>
  );
}

function Terms({ title, terms }: { title: string; terms: [string, string][] }): JSX.Element {
  return (
    <section>
      <h3>{title}</h3>
      <dl class="terms">
        {terms.flatMap(([term, meaning]) => [<dt key={term}>{term}</dt>, <dd key={meaning}>{meaning}</dd>])}
      </dl>
    </section>
  );
}
