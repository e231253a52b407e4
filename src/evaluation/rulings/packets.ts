import { uniq } from 'es-toolkit/array/uniq';
import { z } from 'zod';
import { InputError } from '../../errors.js';
import { PACKET_NOTES_FOLDER, personalFolder } from '../../metadata/layout.js';
import { RecordFiles } from '../../metadata/record-files.js';
import { recordSchema, stamp, recordingIdSchema } from '../../metadata/records.js';
import { drawSchema, excerptSchema } from './entries.js';

const noteSchema = z.object({
  id: z.string(),
  /** The name that the file was given, without its folder. */
  name: z.string(),
  blind: z.boolean(),
  /** It holds the items of a score sheet. */
  flagged: z.boolean().optional(),
  exportedAt: z.string(),
});
export type PacketNote = z.infer<typeof noteSchema>;

/** What a packet holds of one recording, and so what may come back. */
const holdingSchema = z.object({
  recording: recordingIdSchema,
  excerpt: excerptSchema.optional(),
  labels: z.array(z.string()),
  asr: z.array(z.string()),
  items: z.array(z.object({ item: z.int().nullable(), draw: drawSchema.optional() })),
});
export type Holding = z.infer<typeof holdingSchema>;

/** It names nobody, so it outlives a withdrawal. */
const packetRecordSchema = recordSchema('packet', noteSchema.omit({ name: true }).shape);
const holdingsRecordSchema = recordSchema('packet-holdings', { ...noteSchema.shape, holdings: z.array(holdingSchema) });

/** Puts on record whose data a packet is about to carry away. */
export async function notePacket(dir: string, note: PacketNote, holdings: Holding[]): Promise<void> {
  const files = new RecordFiles(dir);
  const participants = uniq(holdings.map(({ recording }) => recording.participant));
  for (const participant of participants) {
    const held = holdings.filter(({ recording }) => recording.participant === participant);
    const record = stamp(holdingsRecordSchema, { ...note, holdings: held });
    await files.writeFor(participant, `${folderOf(participant)}/${note.id}.json`, record);
  }
  if (participants.some((participant) => files.isWithdrawn(participant))) {
    const message = 'A participant withdrew while the packet was being made, so it was not written.';
    throw new InputError({ code: 'withdrawn', message, cure: 'Export it again.' });
  }
  const { name, ...nameless } = note;
  await files.write(`${PACKET_NOTES_FOLDER}/${note.id}.json`, stamp(packetRecordSchema, nameless));
}

/** The packets that hold a participant, oldest first. A withdrawal erases this list, so it asks first. */
export function packetsHolding(dir: string, participant: string): PacketNote[] {
  const records = new RecordFiles(dir).readAll(folderOf(participant), holdingsRecordSchema, 'a packet');
  return records
    .map(({ id, name, blind, exportedAt }) => ({ id, name, blind, exportedAt }))
    .sort((a, b) => a.exportedAt.localeCompare(b.exportedAt));
}

/** Undefined where this study did not export the packet. */
export function readPacket(dir: string, id: string): Omit<PacketNote, 'name'> | undefined {
  return new RecordFiles(dir).read(`${PACKET_NOTES_FOLDER}/${id}.json`, packetRecordSchema, 'a packet');
}

export function readHoldings(dir: string, id: string, participant: string): Holding[] {
  const file = `${folderOf(participant)}/${id}.json`;
  return new RecordFiles(dir).read(file, holdingsRecordSchema, 'a packet')?.holdings ?? [];
}

function folderOf(participant: string): string {
  return `${personalFolder('rulings', participant)}/packets`;
}
