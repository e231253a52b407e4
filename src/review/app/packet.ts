import type { LogEntry } from '../../evaluation/rulings/entries.js';
import type { RulingsFile } from '../../evaluation/rulings/import.js';
import { byTime, Ledger } from '../../evaluation/rulings/ledger.js';
import type { PacketIndex, PacketSheet } from '../service/packet-data.js';
import type { Clip } from '../service/recording-review.js';
import { ReviewService } from '../service/service.js';
import { recall, remember } from './memory.js';
import type { Backend } from './review/context.js';

/** Answers the pages from the data inside this file. Rulings stay in the browser until they are saved to a file. */
export function openPacket(): Backend {
  const { about, rows, recordings } = data<PacketIndex>('index');
  const entries = new Map<string, LogEntry>();
  const ledger = new Ledger();
  const shelf = `packet.${about.packet}`;
  const isChange = ({ type }: LogEntry): boolean => type !== 'look';
  const changes = (): number => [...entries.values()].filter(isChange).length;
  let saved = Number(recall(`${shelf}.saved`) ?? 0);
  let kept = remember(`${shelf}.saved`, String(saved));

  /** The same packet may be open in another tab. */
  const refresh = (): void => {
    for (const entry of JSON.parse(recall(shelf) ?? '[]') as LogEntry[]) {
      entries.set(entry.id, entry);
      ledger.add(entry);
    }
  };
  refresh();
  addEventListener('beforeunload', (event) => {
    if (!kept && changes() > saved) event.preventDefault();
  });

  const material = {
    about,
    rows,
    recordings: new Map(recordings),
    sheet: (key: string) => data<PacketSheet>(`sheet-${key}`).sheet,
    exchange: (key: string, cell: number) => data<PacketSheet>(`sheet-${key}`).exchanges[cell] ?? undefined,
  };
  const append = async (entry: LogEntry): Promise<void> => {
    refresh();
    entries.set(entry.id, entry);
    kept = remember(shelf, JSON.stringify([...entries.values()]));
  };
  return {
    api: new ReviewService(material, { ledger, append, refresh }),
    async clipOf(key) {
      const clip = data<Clip<string>>(`clip-${key}`);
      return 'absent' in clip ? clip : { ...clip, bytes: new Blob([bytesOf(clip.bytes)], { type: 'audio/mpeg' }) };
    },
    outbox: {
      unsaved: () => changes() - saved,
      kept: () => kept,
      save(reviewer) {
        refresh();
        const file: RulingsFile = {
          earwitness: 'rulings',
          format: 1,
          packet: about.packet,
          entries: [...entries.values()].sort(byTime),
        };
        const name = `rulings-${reviewer.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')}-${new Date().toISOString().slice(0, 10)}.json`;
        const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: 'application/json' }));
        Object.assign(document.createElement('a'), { href, download: name }).click();
        remember(`${shelf}.saved`, String((saved = changes())));
        return name;
      },
    },
  };
}

function data<T>(id: string): T {
  return JSON.parse(document.getElementById(id)!.textContent) as T;
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
