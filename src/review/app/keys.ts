import { useLayoutEffect, useRef } from 'preact/hooks';

/** By a lower-case letter, a digit, or a key's name such as `Enter`. */
export type Keys = Partial<Record<string, ((event: KeyboardEvent) => unknown) | false>>;

const REPEATABLE = /^Arrow/;

/** Single keys, for as long as the component is shown. They give way to typing, and to the control that has the focus. */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented) return;
      const key = keyOf(event);
      const act = latest.current[key];
      if (!act || belongsToFocus(key)) return;
      event.preventDefault();
      if (!event.repeat || REPEATABLE.test(key)) act(event);
    };
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  }, []);
}

/** Hands the keys back to the page, after a click or a field that is finished with. */
export function focusPage(): void {
  document.querySelector<HTMLElement>('h1')?.focus({ preventScroll: true });
}

export function finishOnEnter(event: KeyboardEvent): void {
  if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
  event.preventDefault();
  focusPage();
}

/** French keyboards put signs on the digits' keys, and Greek ones other letters on the letters'. */
function keyOf({ key, code }: KeyboardEvent): string {
  if (key.length > 1) return key;
  if (/[a-z\d]/i.test(key)) return key.toLowerCase();
  return /^Digit\d$/.test(code) || (/\p{L}/u.test(key) && /^Key/.test(code)) ? code.slice(-1).toLowerCase() : key;
}

function belongsToFocus(key: string): boolean {
  const target = document.activeElement;
  if (document.querySelector('dialog[open]')) return true;
  if (!target) return false;
  if (target.matches('input[inputmode=decimal]')) return !/^[a-z ]$|^Arrow/.test(key);
  if (target.matches('input, textarea, select')) return true;
  if (key === ' ') return target.matches('button, summary');
  return key === 'Enter' && target.matches('button, summary, a');
}
