import type { JSX } from 'preact';
import { type Label, NOT_SAID, UNCERTAIN } from '../../../protocol/form.js';
import { useKeys } from '../keys.js';
import { Button, Trouble } from '../parts.js';
import { plain, scoreWords } from '../words.js';
import { RemarkFields } from './remark-fields.js';
import type { EditorProps, RulingEditor, RulingProps } from './ruling-editor.js';
import { Total, WordTicks } from './total.js';
import { useRuling } from './use-ruling.js';

export function RulingBar(props: RulingProps): JSX.Element {
  const { page } = props;
  const editor = useRuling(props);
  const { draft, saving, error } = editor;
  const score = page.rulings.own?.score;
  const counting = draft.total !== undefined && !saving;
  const unsaved = !saving && (draft.typed ?? draft.total ?? draft.score) !== undefined;
  const onward = (): void => (counting ? editor.saveTotal() : editor.step('waiting'));
  useKeys({
    Enter: onward,
    b: () => editor.step('previous'),
    l: () => editor.step('following'),
    u: () => editor.undo(),
    x: () => editor.give(UNCERTAIN),
  });
  return (
    <section class="ruling" aria-label="Your ruling">
      <Trouble message={error} />
      {page.item.limits?.countsWords && <WordTicks editor={editor} page={page} />}
      <div class="row">
        {page.item.item === null ? <Total editor={editor} /> : <Labels editor={editor} page={page} />}
        <Button hint="X" pressed={score === UNCERTAIN} onPress={() => editor.give(UNCERTAIN)}>
          Cannot tell
        </Button>
        <span class={unsaved ? 'grow warn' : 'grow saved'} role="status">
          {statusOf(editor, props)}
        </span>
        {unsaved && (error !== undefined || score === undefined) && (
          <Button kind="quiet" onPress={() => editor.discard()}>
            Discard
          </Button>
        )}
        <span class="steps">
          <Button hint="U" kind="quiet" onPress={() => editor.undo()}>
            Undo
          </Button>
          <Button hint="B" kind="quiet" onPress={() => editor.step('previous')}>
            Back
          </Button>
          <Button hint="Enter" kind={counting || score !== undefined ? 'primary' : undefined} onPress={onward}>
            {counting ? 'Save' : score === undefined ? 'Skip' : page.waiting ? 'Next' : 'Finish'}
          </Button>
        </span>
      </div>
      <RemarkFields editor={editor} page={page} />
    </section>
  );
}

function statusOf({ saving, undone, draft }: RulingEditor, { page, review }: RulingProps): string {
  const { own } = page.rulings;
  if (saving) return 'Saving…';
  if (draft.score !== undefined) return `Not saved: ${scoreWords(draft.score)}. Enter tries again.`;
  if (draft.total !== undefined) return 'Not saved yet.';
  if (!own && page.retracted) return 'Undone. You have seen the other scores, so a new one will not count as blind.';
  if (draft.typed) return own ? 'Not saved yet. Enter saves it.' : 'Give a score to save this.';
  if (!own) return undone ? 'Undone. This item has no score from you.' : '';
  const changed = review.overview.mode === 'blind' && !own.blind;
  return `${undone ? 'Your last change is undone. ' : ''}Saved: ${scoreWords(own.score)}${changed ? ' (not blind)' : ''}`;
}

function Labels({ editor, page }: EditorProps): JSX.Element {
  const { labels } = page.sheet;
  const wrong = wrongLabelOf(labels);
  useKeys({
    0: wrong !== undefined && (() => editor.give(wrong)),
    ...Object.fromEntries(labels.map(({ name }, index) => [index + 1, () => editor.give(name)])),
  });
  return (
    <>
      <strong>Your score</strong>
      {labels.map(({ name, meaning }, index) => (
        <Button
          key={name}
          hint={index < 9 ? String(index + 1) : undefined}
          title={meaning}
          pressed={page.rulings.own?.score === name}
          onPress={() => editor.give(name)}
        >
          {plain(name)}
        </Button>
      ))}
    </>
  );
}

/** What a 0 on a score sheet means. Undefined where it could mean several things. */
function wrongLabelOf(labels: Label[]): string | undefined {
  const unearning = labels.filter(({ points }) => points === 0).map(({ name }) => name);
  return unearning.length === 1 ? unearning[0] : unearning.find((name) => name === 'incorrect' || name === NOT_SAID);
}
