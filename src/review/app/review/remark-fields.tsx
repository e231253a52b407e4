import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { CAUSE_CODES, CAUSES } from '../../../evaluation/rulings/causes.js';
import { finishOnEnter, focusPage, useKeys } from '../keys.js';
import { Key } from '../parts.js';
import type { EditorProps } from './ruling-editor.js';

/** Each is saved when it is left, so that going through the list of causes makes one ruling. */
export function RemarkFields({ editor, page }: EditorProps): JSX.Element {
  const { systems = [], decisions = [] } = page.item.answers ?? {};
  const firstFlagged = systems.findIndex(({ name }) =>
    decisions.some(({ cell, direction }) => cell.asr === name && direction),
  );
  const focus = (id: string) => () => document.getElementById(id)?.focus();
  useKeys({ w: focus('said'), n: focus('note'), c: focus(`cause-${Math.max(0, firstFlagged)}`) });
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
        value={editor.remarks[name]}
        onInput={({ currentTarget }) => editor.edit({ [name]: currentTarget.value })}
        onBlur={() => editor.saveDraft()}
        onKeyDown={finishOnEnter}
      />
    </div>
  );
  return (
    <div class="row remarks">
      {field('said', 'W', 'What was said')}
      {field('note', 'N', 'Note')}
      {systems.map(({ name }, index) => (
        <CauseField key={name} editor={editor} asr={name} index={index} />
      ))}
    </div>
  );
}

function CauseField({ editor, asr, index }: Pick<EditorProps, 'editor'> & { asr: string; index: number }): JSX.Element {
  const byPointer = useRef(false);
  const blame = (value: string): void => {
    const others = editor.remarks.causes.filter((it) => it.asr !== asr);
    const cause = CAUSE_CODES.find((code) => code === value);
    editor.edit({ causes: cause ? [...others, { asr, cause }] : others });
    if (byPointer.current) focusPage();
  };
  const onKey = (event: KeyboardEvent): void => {
    // The list would take R, for replay, as the start of a cause's name. So a letter leaves it for the page.
    if (/^\S$/u.test(event.key)) focusPage();
    else finishOnEnter(event);
  };
  const onBlur = (): void => {
    byPointer.current = false;
    editor.saveDraft();
  };
  return (
    <div class="field">
      <label for={`cause-${index}`}>
        {index === 0 && <Key>C</Key>}
        {index === 0 ? 'Cause for' : 'for'} {asr}
      </label>
      <select
        id={`cause-${index}`}
        aria-label={`Cause for ${asr}`}
        value={editor.remarks.causes.find((it) => it.asr === asr)?.cause ?? ''}
        onChange={({ currentTarget }) => blame(currentTarget.value)}
        onPointerDown={() => (byPointer.current = true)}
        onBlur={onBlur}
        onKeyDown={onKey}
      >
        <option value="">None</option>
        {Object.entries(CAUSES).map(([cause, { name, meaning }]) => (
          <option key={cause} value={cause} title={meaning}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
