import type { LogEntry } from '../../evaluation/rulings/entries.js';
import type { RulingsFile } from '../../evaluation/rulings/import.js';
import { byTime, Ledger } from '../../evaluation/rulings/ledger.js';
import type { RecordingId } from '../../study/recording.js';
import type { PacketIndex, PacketRecording } from '../service/packet-data.js';
import type { Clip } from '../service/recording-review.js';
import { type RecordingToReview, ReviewService } from '../service/service.js';
import { recall, remember } from './memory.js';
import type { Backend } from './review/context.js';

/** Answers the pages from the data inside this file. Rulings stay in the browser until they are saved to a file. */
export function openPacket(): Backend {
  const { about, rows, recordings } = dataOf('index') as PacketIndex;
  const entries = new Map<string, LogEntry>();
  const ledger = new Ledger();
  const storageKey = `packet.${about.packet}`;
  const isChange = ({ type }: LogEntry): boolean => type !== 'look';
  const changes = (): number => [...entries.values()].filter(isChange).length;
  let saved = Number(recall(`${storageKey}.saved`) ?? 0);
  let kept = remember(`${storageKey}.saved`, String(saved));

  /** The same packet may be open in another tab. */
  const refresh = (): void => {
    for (const entry of JSON.parse(recall(storageKey) ?? '[]') as LogEntry[]) {
      entries.set(entry.id, entry);
      ledger.add(entry);
    }
  };
  refresh();
  addEventListener('beforeunload', (event) => {
    if (!kept && changes() > saved) event.preventDefault();
  });

  const reviewSet = { about, rows, recordings: new Map(recordings.map(([key, id]) => [key, recordingOf(key, id)])) };
  const append = (entry: LogEntry): void => {
    refresh();
    entries.set(entry.id, entry);
    kept = remember(storageKey, JSON.stringify([...entries.values()]));
  };
  return {
    api: new ReviewService(reviewSet, { ledger, append, refresh }),
    clipOf(key) {
      const clip = dataOf(`clip-${key}`) as Clip<string>;
      return Promise.resolve('absent' in clip ? clip : { ...clip, bytes: soundOf(clip.bytes) });
    },
    outbox: {
      unsaved: () => changes() - saved,
      kept: () => kept,
      save(reviewer) {
        refresh();
        const sorted = [...entries.values()].sort(byTime);
        const file: RulingsFile = { earwitness: 'rulings', format: 1, packet: about.packet, entries: sorted };
        const name = `rulings-${reviewer.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')}-${new Date().toISOString().slice(0, 10)}.json`;
        const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: 'application/json' }));
        Object.assign(document.createElement('a'), { href, download: name }).click();
        remember(`${storageKey}.saved`, String((saved = changes())));
        return name;
      },
    },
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
