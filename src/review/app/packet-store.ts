import { sum } from 'es-toolkit/math/sum';
import type { LogEntry } from '../../evaluation/rulings/entries.js';
import type { RulingsFile } from '../../evaluation/rulings/import.js';
import { byTime, Ledger } from '../../evaluation/rulings/ledger.js';
import type { Journal } from '../service/journal.js';
import { forget, recall, remember, rememberedKeys } from './memory.js';
import type { Outbox } from './review/context.js';

/** A packet's rulings, which stay in the browser until they are saved to a file. The packet may be open in several tabs. */
export class PacketStore implements Journal, Outbox {
  readonly ledger = new Ledger();
  private readonly entries = new Map<string, LogEntry>();
  private readonly key: string;
  /** How many changes the last file held, and its name. */
  private saved = 0;
  private file?: string;
  private savedAt = 0;
  private isKept: boolean;
  private isCleared = false;

  constructor(private readonly packet: string) {
    this.key = `packet.${packet}`;
    this.isKept = remember('probe', '');
    forget('probe');
    this.refresh();
    addEventListener('beforeunload', (event) => {
      if (!this.isKept && !this.isCleared && this.unsaved() > 0) event.preventDefault();
    });
    // Another tab has cleared the packet, and this one would write it all back.
    addEventListener('storage', ({ key, newValue }) => {
      if (key?.endsWith(this.key) && newValue === null) this.clear('this');
    });
  }

  refresh(): void {
    for (const entry of entriesUnder(this.key)) {
      this.entries.set(entry.id, entry);
      this.ledger.add(entry);
    }
    this.saved = Math.max(this.saved, savedUnder(this.key));
    this.file = recall(`${this.key}.file`) ?? this.file;
  }

  append(entry: LogEntry): void {
    if (this.isCleared) return;
    this.refresh();
    this.entries.set(entry.id, entry);
    this.isKept = remember(this.key, JSON.stringify([...this.entries.values()]));
  }

  unsaved(): number {
    this.refresh();
    return countChanges([...this.entries.values()]) - this.saved;
  }

  kept(): boolean {
    return this.isKept;
  }

  lastFile(): string | undefined {
    return this.file;
  }

  save(reviewer: string): void {
    this.refresh();
    const entries = [...this.entries.values()].sort(byTime);
    const file: RulingsFile = { earwitness: 'rulings', format: 1, packet: this.packet, entries };
    // A browser renames a download whose name is taken, and the page would then name the older file.
    this.savedAt = Math.max(Date.now(), this.savedAt + 1000);
    this.file = `rulings-${reviewer.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')}-${localStamp(this.savedAt)}.json`;
    this.saved = countChanges(entries);
    const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: 'application/json' }));
    Object.assign(document.createElement('a'), { href, download: this.file }).click();
    remember(`${this.key}.saved`, String(this.saved));
    remember(`${this.key}.file`, this.file);
  }

  others(): { packets: number; unsaved: number } {
    const keys = rememberedKeys().filter((key) => /^packet\.\w+$/.test(key) && key !== this.key);
    return { packets: keys.length, unsaved: sum(keys.map((key) => countChanges(entriesUnder(key)) - savedUnder(key))) };
  }

  clear(which: 'this' | 'all'): void {
    this.isCleared = true;
    const goes = (key: string): boolean => which === 'all' || !key.startsWith('packet.') || key.startsWith(this.key);
    for (const key of rememberedKeys().filter(goes)) forget(key);
    for (const key of rememberedKeys('sessionStorage')) forget(key, 'sessionStorage');
    history.replaceState(null, '', '#cleared=yes');
    location.reload();
  }
}

function entriesUnder(key: string): LogEntry[] {
  return JSON.parse(recall(key) ?? '[]') as LogEntry[];
}

function savedUnder(key: string): number {
  return Number(recall(`${key}.saved`) ?? 0);
}

function countChanges(entries: LogEntry[]): number {
  return entries.filter(({ type }) => type !== 'look').length;
}

/** As `2026-03-01-143005`, by the reviewer's own clock. */
function localStamp(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
}
