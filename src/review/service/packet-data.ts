import type { RecordingId } from '../../study/recording.js';
import type { About } from './pages.js';
import type { CellExchange, QueueRow, RecordingReview } from './recording-review.js';

// A packet holds these as JSON in script elements with the ids `index`, `sheet-KEY` and `clip-KEY`.

export interface PacketIndex {
  about: About & { packet: string };
  rows: QueueRow[];
  recordings: [key: string, recording: RecordingId][];
}

export interface PacketRecording {
  sheet: RecordingReview;
  /** In the order of the task's cells. Empty in a blind packet. */
  exchanges: CellExchange[][];
}
