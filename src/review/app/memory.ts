/** `localStorage` lasts between visits, and `sessionStorage` for as long as the tab. */
type StorageName = 'localStorage' | 'sessionStorage';

/** What the browser keeps. Private windows and strict settings may keep nothing. */
export function recall(key: string, storage: StorageName = 'localStorage'): string | undefined {
  try {
    return window[storage].getItem(`earwitness.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** False where the browser would not keep it. */
export function remember(key: string, value: string, storage: StorageName = 'localStorage'): boolean {
  try {
    window[storage].setItem(`earwitness.${key}`, value);
    return true;
  } catch {
    return false;
  }
}
