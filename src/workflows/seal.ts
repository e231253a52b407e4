import { sha256 } from '../artifacts/hash.js';
import { EvidenceError, hasErrors, InputError } from '../errors.js';
import { stamp } from '../metadata/records.js';
import { listingOf, readSeal, type Seal, sealPath, sealSchema } from '../metadata/seal.js';
import { inspectStudy } from '../plan/open-study.js';
import { sortByKey } from '../study/recording.js';
import { type ErasureWarnings, warningsOf } from './steps/erasures.js';
import type { StudyOptions } from './steps/options.js';
import { walkStudy } from './steps/verify-study.js';

export interface SealResult extends Omit<Seal, 'format' | 'kind' | 'entries'>, ErasureWarnings {
  /** Where the list is kept, from the study folder. */
  file: string;
  /** Each sealed file with its hash, as `sha256sum` prints them. The digest is the SHA-256 of this text. */
  listing: string;
}

/** Lists every artifact, record and lock with its hash, under one digest. The same evidence always gives the same digest. */
export async function seal(options: StudyOptions = {}): Promise<SealResult> {
  const opened = await inspectStudy(options);
  const { problems, entries: found, counts } = walkStudy(opened);
  if (hasErrors(problems)) throw new EvidenceError(problems);
  if (counts.participants === 0) {
    throw new InputError({
      code: 'nothing-to-seal',
      message: 'Nothing is frozen yet.',
      cure: 'Run `earwitness freeze` first.',
    });
  }
  const entries = sortByKey([...found.values()], ({ file }) => file);
  const listing = listingOf(entries);
  const digest = sha256(listing);
  const held = { participants: counts.participants, transcripts: counts.artifacts, calls: counts.calls };
  const sealedAt = new Date().toISOString();
  await opened.store.files.write(sealPath(digest), stamp(sealSchema, { digest, sealedAt, ...held, entries }));
  return {
    digest,
    sealedAt: readSeal(opened.store, digest)?.sealedAt ?? sealedAt,
    ...held,
    file: sealPath(digest),
    listing,
    ...warningsOf(opened),
  };
}
