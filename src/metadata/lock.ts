import { z } from 'zod';
import { sha256OfValue } from '../artifacts/hash.js';
import { EvidenceError } from '../errors.js';
import { sortByKey } from '../study/recording.js';
import { STUDY_FOLDERS } from './layout.js';
import { type RecordFiles, RESTORE_CURE } from './record-files.js';
import { jsonObject, recordSchema, stamp } from './records.js';
import { validationSchema } from './validation.js';
import { pinnedVersionsSchema } from './versions.js';

const byName = z.record(z.string(), jsonObject);

/** What a lock fixes. It holds no speech, and no address, limit, price or path, so it is the same on every machine. */
const lockContentSchema = z.object({
  protocols: byName,
  conditions: byName,
  asr: byName,
  scorers: byName,
  batteries: byName,
  /** By task. */
  use: byName,
  /** By the file that the settings stand in. */
  analysis: byName,
});
export type LockContent = z.infer<typeof lockContentSchema>;

const lockSchema = recordSchema('lock', {
  /** What calls know it by. Locking the same content a second time, after another lock, gives another id. */
  id: z.string(),
  /** The SHA-256 of `content`, as JSON with sorted keys. */
  digest: z.string(),
  /** One more than any lock before it. Locks are put in order by this, since clocks differ. */
  number: z.int(),
  lockedAt: z.string(),
  software: z.string(),
  content: lockContentSchema,
  /** What had answered for each name. It is no part of the digest, which so does not depend on what was run. */
  modelVersions: z.array(pinnedVersionsSchema),
  /** The folder names of those who had been scored, or sent out in a batch file. As in a seal, they are hashes. */
  scoredBefore: z.array(z.string()),
  /** Present where the system was locked and validated in another study. */
  validation: validationSchema.optional(),
});
export type Lock = z.infer<typeof lockSchema>;

export type NewLock = Omit<Lock, 'format' | 'kind' | 'id' | 'digest' | 'number' | 'lockedAt'>;

/** Puts a lock after the study's others, and returns it as it is stored. */
export async function writeLock(files: RecordFiles, fields: NewLock): Promise<Lock> {
  const number = (readLocks(files).at(-1)?.number ?? 0) + 1;
  const named = { ...fields, digest: sha256OfValue(fields.content), number };
  const lock = stamp(lockSchema, { id: idOfLock(named), lockedAt: new Date().toISOString(), ...named });
  await files.write(lockPath(lock.id), lock);
  return readLock(files, lock.id) ?? lock;
}

/** Oldest first, so the last is in force. */
export function readLocks(files: RecordFiles): Lock[] {
  const locks = lockIds(files).flatMap((id) => readLock(files, id) ?? []);
  return sortByKey(locks, ({ id }) => id).sort((a, b) => a.number - b.number);
}

export function readLock(files: RecordFiles, id: string): Lock | undefined {
  const lock = files.read(lockPath(id), lockSchema, 'a lock');
  if (!lock || (lock.id === id && idOfLock(lock) === id && sha256OfValue(lock.content) === lock.digest)) return lock;
  const message = 'The lock does not hold what its digest and its name stand for.';
  throw new EvidenceError({ code: 'damaged-lock', file: lockPath(id), message, cure: RESTORE_CURE });
}

export function lockIds(files: RecordFiles): string[] {
  return files.list(STUDY_FOLDERS.locks).flatMap((name) => /^([0-9a-f]{20})\.json$/.exec(name)?.[1] ?? []);
}

export function lockPath(id: string): string {
  return `${STUDY_FOLDERS.locks}/${id}.json`;
}

function idOfLock({ digest, number }: Pick<Lock, 'digest' | 'number'>): string {
  return sha256OfValue([digest, number]).slice(0, 20);
}
