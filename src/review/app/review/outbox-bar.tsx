import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../wording/figures.js';
import { useKeys } from '../keys.js';
import { useWindowEvent } from '../leaving.js';
import { Button, Dialog, useRedraw } from '../parts.js';
import type { Outbox, ReviewContext } from './context.js';

interface OutboxProps {
  outbox: Outbox;
  review: ReviewContext;
}

/** A packet's way to put its rulings in a file, and to take them out of the browser. */
export function OutboxBar({ outbox, review }: OutboxProps): JSX.Element {
  const [clearing, setClearing] = useState(false);
  const redraw = useRedraw();
  const save = (): void => {
    outbox.save(review.asking.reviewer);
    redraw();
  };
  useKeys({ d: save });
  useWindowEvent('storage', redraw);
  const [unsaved, file] = [outbox.unsaved(), outbox.lastFile()];
  return (
    <>
      <span role="status" class={outbox.kept() ? 'muted' : 'warn'}>
        {!outbox.kept() && 'This browser keeps nothing: save before you close it. '}
        {unsaved > 0
          ? `${counted(unsaved, 'change')} not yet in a file`
          : file && `Send back ${file}, from your downloads`}
      </span>
      <Button hint="D" kind={unsaved > 0 ? 'primary' : undefined} onPress={save}>
        Save my rulings to a file
      </Button>
      <Button kind="quiet" onPress={() => setClearing(true)}>
        Clear this browser
      </Button>
      {clearing && (
        <Dialog title="Clear patient data from this browser" onClose={() => setClearing(false)}>
          <Clearing outbox={outbox} review={review} />
        </Dialog>
      )}
    </>
  );
}

function Clearing({ outbox, review: { drafts } }: OutboxProps): JSX.Element {
  const unsaved = outbox.unsaved() + drafts.list().length;
  const others = outbox.others();
  const clear = (which: 'this' | 'all'): void => {
    drafts.clear();
    outbox.clear(which);
  };
  return (
    <>
      <p>
        This removes your rulings, your notes and your name from this browser, for good. Do it once the researcher has
        your file. Then delete that file and this one, and this page from the browser's history.
      </p>
      {unsaved > 0 && (
        <p class="notice">This would lose {counted(unsaved, 'change')} that you have not saved to a file.</p>
      )}
      {others.packets > 0 && (
        <p>
          The browser also holds rulings from {counted(others.packets, 'other review')}
          {others.unsaved > 0 && <strong>, with {counted(others.unsaved, 'change')} not yet in a file</strong>}.
        </p>
      )}
      <p class="row">
        <Button onPress={() => clear('this')}>Clear this review</Button>
        {others.packets > 0 && <Button onPress={() => clear('all')}>Clear every review</Button>}
      </p>
    </>
  );
}
