import { range } from 'es-toolkit/math/range';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { type Cause, CAUSES } from '../../../evaluation/rulings/causes.js';
import { UNCERTAIN } from '../../../protocol/form.js';
import type { ItemPageData } from '../../service/pages.js';
import { focusPage, useKeys } from '../keys.js';
import { Button, Key, Trouble } from '../parts.js';
import { plain, scoreWords } from '../words.js';
import { type Ruler, type RulingProps, useRuling } from './use-ruling.js';

export function RulingBar(props: RulingProps): JSX.Element {
  const { page } = props;
  const ruler = useRuling(props);
  const score = page.rulings.own?.score;
  const isTotal = page.item.item === null;
  const focus = (id: string) => () => document.getElementById(id)?.focus();
  const unsaved = ruler.draft !== undefined && !ruler.saving;
  const onward = (): void => (unsaved ? ruler.saveDraft() : ruler.leave('waiting'));
  useKeys({
    Enter: onward,
    b: () => ruler.leave('previous'),
    l: () => ruler.leave('following'),
    u: ruler.undo,
    x: () => ruler.save(UNCERTAIN),
    w: focus('said'),
    n: focus('note'),
    c: () =>
      (document.querySelector<HTMLElement>('select[data-flagged=true]') ?? document.querySelector('select'))?.focus(),
  });
  return (
    <section class="ruling" aria-label="Your ruling">
      <Trouble message={ruler.error} />
      <div class="row">
        {isTotal ? <Total ruler={ruler} page={page} /> : <Labels ruler={ruler} page={page} />}
        <Button hint={isTotal ? 'X' : '0'} pressed={score === UNCERTAIN} onPress={() => ruler.save(UNCERTAIN)}>
          Cannot tell
        </Button>
        <span class={unsaved ? 'grow warn' : 'grow saved'} role="status">
          {statusOf(ruler, props)}
        </span>
        <Button hint="U" kind="quiet" onPress={ruler.undo}>
          Undo
        </Button>
        <Button hint="B" kind="quiet" onPress={() => ruler.leave('previous')}>
          Back
        </Button>
        <Button hint="Enter" kind={unsaved || score !== undefined ? 'primary' : undefined} onPress={onward}>
          {unsaved ? 'Save' : score === undefined ? 'Skip' : page.waiting ? 'Next' : 'Finish'}
        </Button>
      </div>
      <RemarkFields ruler={ruler} page={page} />
    </section>
  );
}

function statusOf({ saving, undone, error, remarks, draft }: Ruler, { page, review }: RulingProps): string {
  const { own } = page.rulings;
  if (saving) return 'Saving…';
  if (error) return '';
  if (draft !== undefined) return 'Not saved yet.';
  if (!own && page.retracted) return 'Undone. You have seen the other scores, so a new one will not count as blind.';
  if (!own && (remarks.said || remarks.note || remarks.causes.length > 0)) return 'Give a score to save this.';
  if (!own) return undone ? 'Undone. This item has no score from you.' : '';
  const changed = review.overview.mode === 'blind' && !own.blind;
  return `${undone ? 'Your last change is undone. ' : ''}Saved: ${scoreWords(own.score)}${changed ? ' (not blind)' : ''}`;
}

function Labels({ ruler, page }: { ruler: Ruler; page: ItemPageData }): JSX.Element {
  const { labels } = page.sheet;
  useKeys({
    0: () => ruler.save(UNCERTAIN),
    ...Object.fromEntries(labels.map(({ name }, index) => [index + 1, () => ruler.save(name)])),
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
          onPress={() => ruler.save(name)}
        >
          {plain(name)}
        </Button>
      ))}
    </>
  );
}

/** A total is typed, or counted with the arrow keys while listening. */
function Total({ ruler, page }: { ruler: Ruler; page: ItemPageData }): JSX.Element {
  const score = page.rulings.own?.score;
  const input = useRef<HTMLInputElement>(null);
  const shown = ruler.draft ?? (typeof score === 'number' ? String(score) : '');
  const typed = (): number => Number(input.current?.value.replace(',', '.'));
  const start = (value: number): void => {
    if (!input.current) return;
    // The next key may come before the page is drawn again.
    ruler.setDraft((input.current.value = String(value)));
    input.current.focus();
  };
  useKeys({
    ...Object.fromEntries(range(10).map((digit) => [digit, () => start(digit)])),
    ArrowUp: () => start((typed() || 0) + 1),
    ArrowDown: () => start(Math.max(0, (typed() || 0) - 1)),
  });
  return (
    <>
      <label for="total">
        <strong>Your total</strong>
      </label>
      <input
        id="total"
        ref={input}
        inputMode="decimal"
        size={4}
        autoComplete="off"
        value={shown}
        onInput={({ currentTarget }) => ruler.setDraft(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && !event.isComposing) ruler.saveDraft();
          finishOnEnter(event);
        }}
      />
      <span class="muted">Type it, or count with ↑ as you listen. Enter saves.</span>
    </>
  );
}

function RemarkFields({ ruler, page }: { ruler: Ruler; page: ItemPageData }): JSX.Element {
  const { remarks } = ruler;
  const { systems = [], decisions = [] } = page.item.answers ?? {};
  const byPointer = useRef(false);
  const field = (name: 'said' | 'note', hint: string, label: string): JSX.Element => (
    <div class="field grow">
      <label for={name}>
        <Key>{hint}</Key>
        {label}
      </label>
      <input
        id={name}
        dir="auto"
        maxLength={2000}
        autoComplete="off"
        spellcheck={false}
        value={remarks[name]}
        onInput={({ currentTarget }) => ruler.edit({ [name]: currentTarget.value })}
        onBlur={() => ruler.save()}
        onKeyDown={finishOnEnter}
      />
    </div>
  );
  const blame = (asr: string, cause: string): void => {
    const others = remarks.causes.filter((it) => it.asr !== asr);
    ruler.edit({ causes: cause ? [...others, { asr, cause: cause as Cause }] : others });
    ruler.save();
    // A list that kept the focus after a click would take R, for replay, as the start of another cause.
    if (byPointer.current) focusPage();
  };
  return (
    <div class="row remarks">
      {field('said', 'W', 'What was said')}
      {field('note', 'N', 'Note')}
      {systems.map(({ name }, index) => (
        <div class="field" key={name}>
          <label for={`cause-${index}`}>
            {index === 0 && <Key>C</Key>}
            {index === 0 ? 'Cause for' : 'for'} {name}
          </label>
          <select
            id={`cause-${index}`}
            aria-label={`Cause for ${name}`}
            data-flagged={decisions.some(({ cell, direction }) => cell.asr === name && direction)}
            value={remarks.causes.find(({ asr }) => asr === name)?.cause ?? ''}
            onChange={({ currentTarget }) => blame(name, currentTarget.value)}
            onPointerDown={() => (byPointer.current = true)}
            onBlur={() => (byPointer.current = false)}
            onKeyDown={finishOnEnter}
          >
            <option value="">None</option>
            {Object.entries(CAUSES).map(([cause, { name: words, meaning }]) => (
              <option key={cause} value={cause} title={meaning}>
                {words}
              </option>
            ))}
          </select>
        </div>
      ))}
    </div>
  );
}

function finishOnEnter(event: KeyboardEvent): void {
  if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
  event.preventDefault();
  focusPage();
}
