import { randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { uniq } from 'es-toolkit/array/uniq';
import { explainWriteError } from '../artifacts/publish.js';
import { InputError, type Problem } from '../errors.js';
import { type Holding, notePacket } from '../evaluation/rulings/packets.js';
import type { Cell } from '../study/cell.js';
import { describeRecording } from '../study/recording.js';
import { appPage } from './page.js';
import type { PacketIndex, PacketRecording } from './service/packet-data.js';
import { conceal, type QueueRow, type RecordingReview, recordingKeyOf } from './service/recording-review.js';
import { Clips } from './service/review-set/clips.js';
import type { StudyReviewSet } from './service/review-set/study-set.js';

/** Browsers give up on a page not much larger. It is about 13 hours of sound. */
const MOST_BYTES = 400_000_000;

export interface PacketOptions {
  dir: string;
  /** Absolute. */
  file: string;
  reviewSet: StudyReviewSet;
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
  const { dir, file, reviewSet, rows, signal } = options;
  const id = randomBytes(12).toString('hex');
  const { mode } = reviewSet.about;
  const blind = mode !== 'open';
  const wanted = new Set(rows.map((row) => recordingKeyOf(row.id)));
  const recordings = [...reviewSet.recordings].filter(([key]) => wanted.has(key));
  const index: PacketIndex = {
    about: { ...reviewSet.about, mode: mode === 'blind' ? 'blind-packet' : mode, packet: id },
    rows: blind ? rows.map(({ answers, ...row }) => row) : rows,
    recordings: recordings.map(([key, recording]) => [key, recording.id]),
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
      for (const [key, recording] of recordings) {
        signal?.throwIfAborted();
        const review = recording.review();
        const clip = await clips.get(recording.sound);
        if ('absent' in clip) {
          const message = `The packet has no sound for ${describeRecording(recording.id)}. ${clip.absent}`;
          warnings.push({ severity: 'warning', code: 'packet-without-audio', message });
        }
        const held: PacketRecording = blind
          ? { sheet: conceal(review, () => false), exchanges: [] }
          : { sheet: review, exchanges: recording.cells.map((_, cell) => recording.exchanges(cell)) };
        await write(dataElement(`sheet-${key}`, held));
        const encoded = 'absent' in clip ? clip : { ...clip, bytes: clip.bytes.toString('base64') };
        await write(dataElement(`clip-${key}`, encoded));
        holdings.push({ ...holdingOf(review, recording.cells, reviewSet), excerpt: recording.excerpt });
        options.onRecording?.(holdings.length);
      }
      await write(closing);
    } finally {
      await handle.close();
    }
    const note = { id, name: basename(file), blind, exportedAt: new Date().toISOString() };
    await notePacket(dir, mode === 'flagged' ? { ...note, flagged: true } : note, holdings);
    await rename(temporary, file);
  } catch (error) {
    throw explainWriteError(error, dirname(file));
  } finally {
    await rm(temporary, { force: true }).catch(() => undefined);
  }
  const participants = new Set(holdings.map(({ recording }) => recording.participant)).size;
  return { id, items: rows.length, recordings: holdings.length, participants, bytes, warnings };
}

function holdingOf(
  { recording, labels, items }: RecordingReview,
  cells: Cell[],
  { about, draws }: StudyReviewSet,
): Holding {
  return {
    recording,
    labels: labels.map(({ name }) => name),
    asr: about.mode === 'open' ? uniq(cells.map(({ asr }) => asr)) : [],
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
