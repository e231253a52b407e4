import { useLayoutEffect, useRef } from 'preact/hooks';
import { go } from './parts.js';

type Leave = (link: string) => void;

let guard: Leave | undefined;

/** Goes to another page, by way of the shown one's guard if it has any. */
export function leaveFor(link: string): void {
  (guard ?? go)(link);
}

/** While the component is shown, `leave` is given each link that a key or a click would follow. It may save first, or stay. */
export function useLeaveGuard(leave: Leave): void {
  const latest = useRef(leave);
  latest.current = leave;
  useLayoutEffect(() => {
    const own: Leave = (link) => latest.current(link);
    guard = own;
    return () => {
      if (guard === own) guard = undefined;
    };
  }, []);
  useWindowEvent('click', (event) => {
    const link = event.target instanceof Element && event.target.closest('a[href^="#"]')?.getAttribute('href');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    leave(link);
  });
}

/** Has the browser ask before the tab is closed or reloaded with something unsaved. */
export function useCloseWarning(hasUnsaved: () => boolean): void {
  useWindowEvent('beforeunload', (event) => hasUnsaved() && event.preventDefault());
}

export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => unknown,
): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const listen = (event: WindowEventMap[Name]): void => void latest.current(event);
    addEventListener(name, listen);
    return () => removeEventListener(name, listen);
  }, []);
}
