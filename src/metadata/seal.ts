import { z } from 'zod';
import { sha256 } from '../artifacts/hash.js';
import { EvidenceError, type Problem } from '../errors.js';
import { STUDY_FOLDERS } from './layout.js';
import { RESTORE_CURE } from './record-files.js';
import { recordSchema } from './records.js';
import type { Store } from './store.js';

/** One sealed file. Its path and its slot, that of the transcript that it is or is about, are hashes and name nobody. */
const sealEntrySchema = z.object({ file: z.string(), sha256: z.string(), slot: z.string() });
export type SealEntry = z.infer<typeof sealEntrySchema>;

/** The evidence that a study held at one moment. */
export const sealSchema = recordSchema('seal', {
  digest: z.string(),
  sealedAt: z.string(),
  participants: z.number(),
  transcripts: z.number(),
  calls: z.number(),
  /** Sorted by path. */
  entries: z.array(sealEntrySchema),
});
export type Seal = z.infer<typeof sealSchema>;

/** The list as `sha256sum` prints it. The digest is the SHA-256 of this text. */
export function listingOf(entries: readonly SealEntry[]): string {
  return entries.map((entry) => `${entry.sha256}  ${entry.file}\n`).join('');
}

export function sealPath(digest: string): string {
  return `${STUDY_FOLDERS.seals}/${digest}.json`;
}

export function readSeal(store: Store, digest: string): Seal | undefined {
  const seal = store.files.read(sealPath(digest), sealSchema);
  if (!seal || (seal.digest === digest && sha256(listingOf(seal.entries)) === digest)) return seal;
  const message = "The seal's list does not have the digest that it is filed under.";
  throw new EvidenceError({ code: 'damaged-seal', file: sealPath(digest), message, cure: RESTORE_CURE });
}

export function sealDigests(store: Store): string[] {
  return store.files.list(STUDY_FOLDERS.seals).flatMap((name) => /^([0-9a-f]{64})\.json$/.exec(name)?.[1] ?? []);
}

/** The files among these that a seal lists. They are lost, and a new call in their place would replace the evidence. */
export function lostFromSeals(store: Store, unfilled: { file: string; about: string }[]): Problem[] {
  if (unfilled.length === 0) return [];
  const sealed = new Set(readSeals(store).flatMap(({ entries }) => entries.map(({ file }) => file)));
  return unfilled
    .filter(({ file }) => sealed.has(file) && !store.files.has(file))
    .map(({ file, about }) => {
      const message = `The sealed record of ${about} is missing, and is not made again.`;
      return { severity: 'error', code: 'missing-record', file, message, cure: RESTORE_CURE };
    });
}

/** Every seal, oldest first. */
export function readSeals(store: Store): Seal[] {
  const seals = sealDigests(store).flatMap((digest) => readSeal(store, digest) ?? []);
  return seals.sort((a, b) => a.sealedAt.localeCompare(b.sealedAt));
}
