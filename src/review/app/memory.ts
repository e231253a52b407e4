/** `localStorage` lasts between visits, and `sessionStorage` for as long as the tab. */
type Shelf = 'localStorage' | 'sessionStorage';

/** What the browser keeps. Private windows and strict settings may keep nothing. */
export function recall(key: string, shelf: Shelf = 'localStorage'): string | undefined {
  try {
    return window[shelf].getItem(`earwitness.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** False where the browser would not keep it. */
export function remember(key: string, value: string, shelf: Shelf = 'localStorage'): boolean {
  try {
    window[shelf].setItem(`earwitness.${key}`, value);
    return true;
  } catch {
    return false;
  }
}
