import type { Asking, ItemPageData, Overview, ReviewApi } from '../../service/pages.js';
import type { Clip } from '../../service/recording-review.js';
import type { Playback } from '../player/playback.js';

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
  /** Gives the file's name. */
  save(reviewer: string): string;
}

/** What every page of a review is given. */
export interface ReviewContext extends Backend {
  overview: Overview;
  asking: Asking;
  /** Addresses that keep the filter. */
  links: { queue: string; item(id: string): string; participant(id: string): string };
  /** A ruling was made or undone. */
  onChange(): void;
}

/** What the parts of an item's page are given. */
export interface ItemProps {
  review: ReviewContext;
  page: ItemPageData;
  playback: Playback;
}
