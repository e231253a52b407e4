import { range } from 'es-toolkit/math/range';
import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Cell } from '../../../study/cell.js';
import { isTicked, withTickToggled, wordsToTick } from '../../service/words-to-tick.js';
import { finishOnEnter, useKeys } from '../keys.js';
import { Button } from '../parts.js';
import { scorerName } from '../words.js';
import { type EditorProps, numberIn } from './ruling-editor.js';

/** A total is typed, or counted with the arrow keys while listening. */
export function Total({ editor }: Pick<EditorProps, 'editor'>): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const start = (value: number): void => {
    if (!input.current) return;
    // The next key may come before the page is drawn again.
    editor.setTotal((input.current.value = String(value)));
    input.current.focus();
  };
  const count = (by: number): void => start(Math.max(0, (numberIn(editor.total) ?? 0) + by));
  useKeys({
    ...Object.fromEntries(range(10).map((digit) => [digit, () => start(digit)])),
    ArrowUp: () => count(1),
    ArrowDown: () => count(-1),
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
        value={editor.total}
        onInput={({ currentTarget }) => editor.setTotal(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && !event.isComposing) editor.saveTotal();
          finishOnEnter(event);
        }}
      />
      <span class="muted">Type it, or count with ↑ as you listen. Enter saves.</span>
    </>
  );
}

/** A list's words. Each tick adds one to the total, and the word to what was said. */
export function WordTicks({ editor, page }: EditorProps): JSX.Element | null {
  const decisions = page.item.answers?.decisions;
  const words = useMemo(() => wordsToTick(page.sheet.transcripts, decisions), [page]);
  const cells = decisions?.map(({ cell }) => cell) ?? [];
  const countTicks = (): number => words.filter(({ text }) => isTicked(editor.remarks.said, text)).length;
  const toggle = (text: string): void => {
    const before = countTicks();
    // A first tick starts afresh from a saved total, and goes on from one that is being counted.
    const goesOn = before > 0 || editor.draft.total !== undefined;
    const total = (goesOn ? numberIn(editor.total) : undefined) ?? before;
    editor.edit({ said: withTickToggled(editor.remarks.said, text) });
    editor.setTotal(String(Math.max(0, total + countTicks() - before)));
  };
  if (words.length === 0) return null;
  const quiet = words.some(({ counted }) => counted) ? 'quiet' : undefined;
  return (
    <div class="ticks" role="group" aria-label="Words to tick">
      <span class="muted">Tick each word that counts ({countTicks()} ticked):</span>
      {words.map(({ text, counted, missedBy }) => (
        <Button
          key={text}
          kind={counted ? undefined : quiet}
          pressed={isTicked(editor.remarks.said, text)}
          onPress={() => toggle(text)}
        >
          <bdi>{text}</bdi>
          {missedBy.length > 0 && <small class="tag harsh">missed by {nameCells(missedBy, cells)}</small>}
        </Button>
      ))}
    </div>
  );
}

/** An ASR system or a scorer is named alone where these are all of its cells. */
function nameCells(some: Cell[], all: Cell[]): string {
  const isWhole = (part: 'asr' | 'scorer', name: string): boolean =>
    all.every((cell) => cell[part] !== name || some.includes(cell));
  const nameOf = (cell: Cell): string => {
    if (isWhole('asr', cell.asr)) return cell.asr;
    return isWhole('scorer', cell.scorer) ? cell.scorer : `${scorerName(cell, all)} reading ${cell.asr}`;
  };
  const names = [...new Set(some.map(nameOf))];
  return names.length > 2 ? `${some.length} of ${all.length}` : names.join(', ');
}
