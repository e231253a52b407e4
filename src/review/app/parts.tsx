import type { ComponentChildren, JSX, RenderableProps } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { focusPage } from './keys.js';
import { messageOf } from './words.js';

interface ButtonProps {
  /** The key that does the same, as printed on it. */
  hint?: string;
  kind?: 'primary' | 'quiet';
  pressed?: boolean;
  disabled?: boolean;
  title?: string;
  onPress: () => unknown;
  children: ComponentChildren;
}

export function Button({ hint, kind, pressed, onPress, children, ...rest }: ButtonProps): JSX.Element {
  const press = (event: MouseEvent): void => {
    // After a click, Enter and Space must go on meaning "next" and "play".
    if (event.detail > 0) focusPage();
    onPress();
  };
  return (
    <button type="button" class={kind} aria-pressed={pressed} aria-keyshortcuts={hint} onClick={press} {...rest}>
      {hint && <Key>{hint}</Key>}
      <span>{children}</span>
    </button>
  );
}

export function Key({ children }: { children: string }): JSX.Element {
  return <kbd aria-hidden="true">{children}</kbd>;
}

/** The page's heading. It takes the focus when the page changes, so that a screen reader says where we are. */
export function Heading({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = `${title} · Earwitness`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children ?? title}
    </h1>
  );
}

export function Trouble({ message }: { message: string | undefined }): JSX.Element | null {
  return message ? (
    <p class="trouble" role="alert">
      {message}
    </p>
  ) : null;
}

type DialogProps = RenderableProps<{ title: string; onClose: () => void }>;

export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <div class="spread">
        <h2>{title}</h2>
        <Button hint="Esc" onPress={() => dialog.current?.close()}>
          Close
        </Button>
      </div>
      {children}
    </dialog>
  );
}

export function ListTable({
  headers,
  kind,
  children,
}: RenderableProps<{ headers: string[]; kind?: 'cuts' }>): JSX.Element {
  return (
    <table class={kind ? `list ${kind}` : 'list'}>
      <thead>
        <tr>
          {headers.map((header) => (
            <th key={header}>{header}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** For a component that shows something kept outside it. */
export function useRedraw(): () => void {
  const [, setDrawn] = useState(0);
  return () => setDrawn((drawn) => drawn + 1);
}

export interface Loaded<T> {
  /** While another is loading, the last one. */
  value?: T;
  error?: string;
  loading: boolean;
  set: (value: T) => void;
}

/** Loads again whenever `key` changes. An answer that arrives after a later question is dropped. */
export function useLoaded<T>(key: string, load: () => Promise<T>): Loaded<T> {
  const [state, setState] = useState<{ key?: string; value?: T; error?: string }>({});
  useLayoutEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ key, value }),
      (error: unknown) => wanted && setState({ key, error: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, [key]);
  const set = (value: T): void => setState((last) => (last.key === key ? { key, value } : last));
  return { value: state.value, error: state.error, loading: state.key !== key, set };
}

/** The address after `#`, so that Back and a reload keep the place. */
export function useRoute(): URLSearchParams {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const listen = (): void => setHash(location.hash);
    addEventListener('hashchange', listen);
    listen();
    return () => removeEventListener('hashchange', listen);
  }, []);
  return new URLSearchParams(hash.slice(1));
}

export function linkTo(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return `#${new URLSearchParams(given).toString()}`;
}

export function go(link: string): void {
  location.hash = link;
  // The browser's own event comes a task later, and a key pressed in between would reach the page being left.
  dispatchEvent(new Event('hashchange'));
}
