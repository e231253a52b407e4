import type { Asking, ItemPageData, Overview, ReviewApi } from '../../service/pages.js';
import type { Clip } from '../../service/recording-review.js';
import type { Playback } from '../player/playback.js';
import type { Drafts } from './drafts.js';

/** The server, or the packet that the page is in. */
export interface Backend {
  api: ReviewApi;
  clipOf: (recordingKey: string) => Promise<Clip<Blob>>;
  outbox?: Outbox;
}

/** A packet's rulings, on their way to a file. */
export interface Outbox {
  unsaved(): number;
  /** Whether the browser will still have them after a reload. */
  kept(): boolean;
  save(reviewer: string): void;
  /** The name of the latest file, which holds all that the earlier ones do. */
  lastFile(): string | undefined;
  /** What the browser holds of other packets. */
  others(): { packets: number; unsaved: number };
  /** Takes this packet's data, or every packet's, out of the browser, and starts the page afresh. */
  clear(which: 'this' | 'all'): void;
}

/** What every page of a review is given. */
export interface ReviewContext extends Backend {
  overview: Overview;
  asking: Asking;
  drafts: Drafts;
  /** Addresses that keep the filter. `end` is where the last item leads. */
  links: { queue: string; end: string; item(id: string): string; participant(id: string): string };
  /** A ruling was made or undone. */
  onChange(): void;
}

/** What the parts of an item's page are given. */
export interface ItemProps {
  review: ReviewContext;
  page: ItemPageData;
  playback: Playback;
}
