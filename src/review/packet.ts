import { randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { explainWriteError } from '../artifacts/publish.js';
import { InputError, type Problem } from '../errors.js';
import { type Holding, notePacket } from '../evaluation/rulings/packets.js';
import { describeRecording } from '../study/recording.js';
import { appPage } from './page.js';
import type { PacketIndex, PacketSheet } from './service/packet-data.js';
import { conceal, type QueueRow, type RecordingReview, recordingKeyOf } from './service/recording-review.js';
import { Clips } from './service/review-set/clips.js';
import type { StudyReviewSet } from './service/review-set/study-set.js';

/** Browsers give up on a page not much larger. It is about 13 hours of sound. */
const MOST_BYTES = 400_000_000;

export interface PacketOptions {
  dir: string;
  /** Absolute. */
  file: string;
  material: StudyReviewSet;
  rows: QueueRow[];
  signal?: AbortSignal;
  onRecording?(done: number): void;
}

export interface WrittenPacket {
  id: string;
  items: number;
  recordings: number;
  participants: number;
  bytes: number;
  warnings: Problem[];
}

/** Writes one HTML file that holds the app, the chosen items and their recordings. */
export async function writePacket(options: PacketOptions): Promise<WrittenPacket> {
  const { dir, file, material, rows, signal } = options;
  const id = randomBytes(12).toString('hex');
  const blind = material.about.mode !== 'open';
  const wanted = new Set(rows.map((row) => recordingKeyOf(row.id)));
  const index: PacketIndex = {
    about: { ...material.about, mode: blind ? 'blind-packet' : 'open', packet: id },
    rows: blind ? rows.map(({ answers, ...row }) => row) : rows,
    recordings: [...material.recordings].filter(([key]) => wanted.has(key)),
  };
  const { opening, closing } = appPage('packet');
  const clips = new Clips(dir);
  const holdings: Holding[] = [];
  const warnings: Problem[] = [];
  const temporary = `${file}.${id}.tmp`;
  let bytes = 0;
  try {
    await mkdir(dirname(file), { recursive: true });
    const handle = await open(temporary, 'wx', 0o600);
    const write = async (text: string): Promise<void> => {
      bytes += Buffer.byteLength(text);
      if (bytes > MOST_BYTES) throw tooLarge(holdings.length, wanted.size);
      await handle.appendFile(text);
    };
    try {
      await write(opening + dataElement('index', index));
      for (const [key, recording] of index.recordings) {
        signal?.throwIfAborted();
        const sheet = material.sheet(key);
        const clip = await clips.get(material.sound(key));
        if ('absent' in clip) {
          const message = `The packet has no sound for ${describeRecording(recording)}. ${clip.absent}`;
          warnings.push({ severity: 'warning', code: 'packet-without-audio', message });
        }
        const held: PacketSheet = blind
          ? { sheet: conceal(sheet, () => false), exchanges: [] }
          : { sheet, exchanges: sheet.answers!.cells.map((_, cell) => material.exchange(key, cell) ?? null) };
        await write(dataElement(`sheet-${key}`, held));
        await write(
          dataElement(`clip-${key}`, 'absent' in clip ? clip : { ...clip, bytes: clip.bytes.toString('base64') }),
        );
        holdings.push(holdingOf(sheet, material));
        options.onRecording?.(holdings.length);
      }
      await write(closing);
    } finally {
      await handle.close();
    }
    await notePacket(dir, { id, name: basename(file), blind, exportedAt: new Date().toISOString() }, holdings);
    await rename(temporary, file);
  } catch (error) {
    throw explainWriteError(error, dirname(file));
  } finally {
    await rm(temporary, { force: true }).catch(() => undefined);
  }
  const participants = new Set(holdings.map(({ recording }) => recording.participant)).size;
  return { id, items: rows.length, recordings: holdings.length, participants, bytes, warnings };
}

function holdingOf({ recording, labels, items }: RecordingReview, { draws }: StudyReviewSet): Holding {
  return {
    recording,
    labels: labels.map(({ name }) => name),
    asr: draws ? [] : items[0]!.answers!.systems.map(({ name }) => name),
    items: items.filter(({ compared }) => compared).map(({ id, item }) => ({ item, draw: draws?.get(id) })),
  };
}

function dataElement(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;
}

function tooLarge(fitted: number, wanted: number): InputError {
  return new InputError({
    code: 'packet-too-large',
    message: `A packet can hold ${MOST_BYTES / 1e6} MB, which is ${fitted} of these ${wanted} recordings.`,
    cure: 'Make several packets with --task or --participant, or choose fewer items with --disagreements.',
  });
}
