/** `localStorage` lasts between visits, and `sessionStorage` for as long as the tab. */
type StorageName = 'localStorage' | 'sessionStorage';

const PREFIX = 'earwitness.';

/** What the browser keeps. Private windows and strict settings may keep nothing. */
export function recall(key: string, storage: StorageName = 'localStorage'): string | undefined {
  try {
    return window[storage].getItem(`${PREFIX}${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** False where the browser would not keep it. */
export function remember(key: string, value: string, storage: StorageName = 'localStorage'): boolean {
  try {
    window[storage].setItem(`${PREFIX}${key}`, value);
    return true;
  } catch {
    return false;
  }
}

export function forget(key: string, storage: StorageName = 'localStorage'): void {
  if (recall(key, storage) !== undefined) window[storage].removeItem(`${PREFIX}${key}`);
}

export function rememberedKeys(storage: StorageName = 'localStorage'): string[] {
  try {
    return Object.keys(window[storage]).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}
