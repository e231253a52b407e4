import { useEffect, useRef } from 'preact/hooks';
import type { Clip } from '../../service/recording-review.js';
import { type Loaded, useLoaded } from '../parts.js';
import type { Backend } from './context.js';

/** Long enough for this item to be drawn and playing. */
const FETCH_AHEAD_AFTER_MS = 300;

/** A recording's sound. The next one's is fetched while this one is heard. */
export function useClip({ clipOf }: Backend, key: string, nextKey: string | undefined): Loaded<Clip<Blob>> {
  const ahead = useRef<{ key: string; clip: Promise<Clip<Blob> | undefined> } | undefined>(undefined);
  const loaded = useLoaded(key, async () => (ahead.current?.key === key && (await ahead.current.clip)) || clipOf(key));
  useEffect(() => {
    if (loaded.loading || !nextKey || nextKey === key) return;
    const fetchAhead = (): void =>
      void (ahead.current = { key: nextKey, clip: clipOf(nextKey).catch(() => undefined) });
    const timer = setTimeout(fetchAhead, FETCH_AHEAD_AFTER_MS);
    return () => clearTimeout(timer);
  }, [key, nextKey, loaded.loading]);
  return loaded;
}
