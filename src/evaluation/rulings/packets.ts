import { InputError } from '../../errors.js';
import { personalFolder } from '../../metadata/layout.js';
import { RecordFiles } from '../../metadata/record-files.js';
import { RECORD_FORMAT } from '../../metadata/records.js';
import type { RecordingId } from '../../study/recording.js';
import type { Draw } from './entries.js';

/** These records name nobody, so they outlive a withdrawal. */
const PACKETS_FOLDER = `rulings/packets-v${RECORD_FORMAT}`;

export interface PacketNote {
  id: string;
  /** The name that the file was given, without its folder. */
  name: string;
  blind: boolean;
  exportedAt: string;
}

/** What a packet holds of one recording, and so what may come back. */
export interface Holding {
  recording: RecordingId;
  labels: string[];
  asr: string[];
  items: { item: number | null; draw?: Draw }[];
}

interface PacketRecord extends Omit<PacketNote, 'name'> {
  format: number;
  kind: 'packet';
}

interface HoldingsRecord extends PacketNote {
  format: number;
  kind: 'packet-holdings';
  holdings: Holding[];
}

/** Puts on record whose data a packet is about to carry away. */
export async function notePacket(dir: string, note: PacketNote, holdings: Holding[]): Promise<void> {
  const files = new RecordFiles(dir);
  const byParticipant = new Map<string, Holding[]>();
  for (const holding of holdings) {
    const { participant } = holding.recording;
    byParticipant.set(participant, [...(byParticipant.get(participant) ?? []), holding]);
  }
  for (const [participant, held] of byParticipant) {
    const record: HoldingsRecord = { format: RECORD_FORMAT, kind: 'packet-holdings', ...note, holdings: held };
    await files.writeFor(participant, `${folderOf(participant)}/${note.id}.json`, record);
  }
  if ([...byParticipant.keys()].some((participant) => files.isWithdrawn(participant))) {
    const message = 'A participant withdrew while the packet was being made, so it was not written.';
    throw new InputError({ code: 'withdrawn', message, cure: 'Export it again.' });
  }
  const { name, ...nameless } = note;
  const record: PacketRecord = { format: RECORD_FORMAT, kind: 'packet', ...nameless };
  await files.write(`${PACKETS_FOLDER}/${note.id}.json`, record);
}

/** The packets that hold a participant, oldest first. A withdrawal erases this list, so it asks first. */
export function packetsHolding(dir: string, participant: string): PacketNote[] {
  const records = new RecordFiles(dir).readAll<HoldingsRecord>(folderOf(participant), 'packet-holdings', 'a packet');
  return records
    .map(({ id, name, blind, exportedAt }) => ({ id, name, blind, exportedAt }))
    .sort((a, b) => a.exportedAt.localeCompare(b.exportedAt));
}

/** Undefined where this study did not export the packet. */
export function readPacket(dir: string, id: string): Omit<PacketNote, 'name'> | undefined {
  return new RecordFiles(dir).read<PacketRecord>(`${PACKETS_FOLDER}/${id}.json`, 'packet', 'a packet');
}

export function readHoldings(dir: string, id: string, participant: string): Holding[] {
  const file = `${folderOf(participant)}/${id}.json`;
  return new RecordFiles(dir).read<HoldingsRecord>(file, 'packet-holdings', 'a packet')?.holdings ?? [];
}

function folderOf(participant: string): string {
  return `${personalFolder('rulings', participant)}/packets`;
}
