import { z } from 'zod';
import { folderNameOf, STUDY_FOLDERS } from './layout.js';
import type { RecordFiles } from './record-files.js';
import { lockStampSchema, recordSchema, stamp } from './records.js';

/** A line's `custom_id`, its call's id and place in the grid, and its participant's folder name: hashes, as in a seal. */
const requestSchema = z.object({
  customId: z.string(),
  call: z.string(),
  gridPlace: z.string(),
  folder: z.string(),
  /** As at the export, since the results can be read without being imported. */
  lock: lockStampSchema.optional(),
});
export type BatchRequest = z.infer<typeof requestSchema>;

/** One file of requests, noted before it is written. It outlasts a withdrawal, so that a late result is known. */
const batchRecordSchema = recordSchema('batch', {
  /** The name of this record. */
  id: z.string(),
  /** The file's name, without its folder, and the SHA-256 of its bytes. */
  name: z.string(),
  sha256: z.string(),
  scorer: z.string(),
  exportedAt: z.string(),
  requests: z.array(requestSchema),
});
export type BatchRecord = z.infer<typeof batchRecordSchema>;

/** A request, with the latest file that held it. */
export type ExportedRequest = BatchRequest & { batch: BatchRecord };

export function batchPath(id: string): string {
  return `${STUDY_FOLDERS.batches}/${id}.json`;
}

export async function noteBatch(files: RecordFiles, batch: Omit<BatchRecord, 'format' | 'kind'>): Promise<void> {
  await files.write(batchPath(batch.id), stamp(batchRecordSchema, batch));
}

/** Every request that the study has exported. Where one was exported twice, the later comes later. */
export function readExportedRequests(files: RecordFiles): ExportedRequest[] {
  const batches = files.readAll(STUDY_FOLDERS.batches, batchRecordSchema, 'a batch file');
  return batches.flatMap((batch) => batch.requests.map((request) => ({ ...request, batch })));
}

/** The exported files that hold a participant's transcripts. A damaged record is no reason to refuse an erasure. */
export function describeBatchesHolding(files: RecordFiles, participant: string): string[] {
  const folderName = folderNameOf(participant);
  return files.list(STUDY_FOLDERS.batches).flatMap((name) => {
    const batch = files.readIfWhole(`${STUDY_FOLDERS.batches}/${name}`, batchRecordSchema);
    if (!batch) return 'perhaps a batch file whose record is damaged';
    if (!batch.requests.some(({ folder }) => folder === folderName)) return [];
    return `${batch.name}, exported ${batch.exportedAt.slice(0, 10)} for ${batch.scorer}, and its results, here and wherever it was run`;
  });
}
