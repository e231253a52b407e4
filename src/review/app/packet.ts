import type { RecordingId } from '../../study/recording.js';
import type { PacketIndex, PacketRecording } from '../service/packet-data.js';
import type { Clip } from '../service/recording-review.js';
import { type RecordingToReview, ReviewService } from '../service/service.js';
import { PacketStore } from './packet-store.js';
import type { Backend } from './review/context.js';

/** Answers the pages from the data inside this file. */
export function openPacket(): Backend {
  const { about, rows, recordings } = dataOf('index') as PacketIndex;
  const store = new PacketStore(about.packet);
  const reviewSet = { about, rows, recordings: new Map(recordings.map(([key, id]) => [key, recordingOf(key, id)])) };
  return {
    api: new ReviewService(reviewSet, store),
    clipOf(key) {
      const clip = dataOf(`clip-${key}`) as Clip<string>;
      return Promise.resolve('absent' in clip ? clip : { ...clip, bytes: soundOf(clip.bytes) });
    },
    outbox: store,
  };
}

function recordingOf(key: string, id: RecordingId): RecordingToReview {
  const read = (): PacketRecording => dataOf(`sheet-${key}`) as PacketRecording;
  return { id, review: () => read().sheet, exchanges: (cell) => read().exchanges[cell] ?? [] };
}

function dataOf(id: string): unknown {
  return JSON.parse(document.getElementById(id)!.textContent);
}

function soundOf(base64: string): Blob {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes], { type: 'audio/mpeg' });
}
