import { InputError } from '../errors.js';
import { findStrays } from '../metadata/copies.js';
import { returnedReports } from '../metadata/withdrawal.js';
import { inspectStudy } from '../plan/open-study.js';
import { incompleteReports } from '../report/folders.js';
import type { StudyOptions } from './steps/options.js';
import { type VerifyResult, verifyStudy } from './steps/verify-study.js';

export type { VerifyResult };

export interface VerifyOptions extends StudyOptions {
  /** A digest that was published, which the study must hold. */
  seal?: string;
  /** The same of a lock. */
  lock?: string;
}

/** Checks every hash, seal and lock, that the sources are as they were frozen, and that scorers got the same evidence. */
export async function verify(options: VerifyOptions = {}): Promise<VerifyResult> {
  const published = { seal: digestOf('--seal', options.seal), lock: digestOf('--lock', options.lock) };
  const opened = await inspectStudy(options);
  const { store, erasures } = opened;
  const result = await verifyStudy(opened, published);
  const reports = [...returnedReports(store.files), ...(await incompleteReports(store))];
  return { ...result, problems: [...result.problems, ...erasures, ...reports, ...findStrays(store.files)] };
}

/** A digest that was cut short in copying is a slip in the command, and no sign of damage. */
function digestOf(flag: string, typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  const digest = typed
    .replace(/\s/g, '')
    .toLowerCase()
    .replace(/^sha256:/, '');
  if (/^[0-9a-f]{64}$/.test(digest)) return digest;
  throw new InputError({
    code: 'bad-option',
    message: `${flag} takes a whole digest: 64 characters of 0-9 and a-f.`,
    cure: 'Copy it from where it was published.',
  });
}
