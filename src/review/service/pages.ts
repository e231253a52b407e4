import type { Ruling, Verdict } from '../../evaluation/rulings/entries.js';
import type { Exchange, QueueRow, RecordingReview, ReviewItem } from './recording-review.js';
import type { RequestTo } from './requests.js';

export const PAGE_SIZE = 25;
/** The filter's line between a sure scorer and an unsure one. */
export const CONFIDENT = 0.8;

export interface About {
  title: string;
  notice?: string;
  /** It is fixed when the server starts or the packet is made. */
  mode: Ruling['mode'];
  packet?: string;
}

export interface Overview extends About {
  reviewers: string[];
  /** What the queue can be filtered by. */
  choices: { tasks: string[]; cells: string[]; items: string[]; participants: string[] };
}

export interface ReviewProgress {
  done: number;
  total: number;
}

export type ShownRuling = Verdict & Pick<Ruling, 'reviewer' | 'at'> & { blind: boolean };

/** The rulings on one item, as far as this reviewer may see them. */
export interface Rulings {
  own?: ShownRuling;
  others: ShownRuling[];
  differ: boolean;
}

export interface QueuePageData {
  rows: (QueueRow & { rulings: Rulings })[];
  matching: number;
  progress: ReviewProgress;
  /** The first item that is waiting after the one that this reviewer last ruled on. */
  resume?: string;
  /** In a blind review: how many items this reviewer has seen the answers to in an open one. */
  seenBefore: number;
}

export interface Neighbours {
  progress: ReviewProgress;
  previous?: string;
  /** The following item, and the next one that this reviewer has not ruled on. */
  following?: string;
  waiting?: string;
}

export interface ItemPageData extends Neighbours {
  /** The recording's review, without its items. */
  sheet: RecordingReview;
  item: ReviewItem;
  rulings: Rulings;
  /** The prompt and the reply hold every item's decision, so a blind reviewer gets them last. */
  showsReplies: boolean;
  /** In a blind review: the answers were shown for a ruling that is now undone. */
  retracted: boolean;
}

export interface UndonePageData extends ItemPageData {
  takenBack: Verdict;
}

export interface RuledReview extends RecordingReview {
  /** In the order of the items. */
  rulings: Rulings[];
}

export interface ParticipantPageData {
  /** Each recording's review, without its transcripts. */
  sheets: RuledReview[];
}

export type Asking = Pick<RequestTo<'queue'>, 'reviewer' | 'filter'>;

/** All that the pages can ask. The server answers over HTTP, and a packet answers in the page. */
export interface ReviewApi {
  overview(request: object): Promise<Overview>;
  queue(request: RequestTo<'queue'>): Promise<QueuePageData>;
  item(request: RequestTo<'item'>): Promise<ItemPageData>;
  participant(request: RequestTo<'participant'>): Promise<ParticipantPageData>;
  exchange(request: RequestTo<'exchange'>): Promise<Exchange>;
  rule(request: RequestTo<'rule'>): Promise<ItemPageData>;
  /**
   * Undoes the reviewer's latest ruling on this item or, where there is none, on any. It gives that item's page. With
   * `slip`, it undoes their latest cause or score, however often they have saved remarks on it since.
   */
  undo(request: RequestTo<'undo'>): Promise<UndonePageData>;
}
