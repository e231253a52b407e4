import type { Problem } from '../../errors.js';
import type { OpenStudy } from '../../plan/open-study.js';

export { erasureNotices } from '../../metadata/erasure-notices.js';

/** Part of a result that has no warnings of its own. */
export interface ErasureWarnings {
  /** Present where the command first had to finish a withdrawal. */
  warnings?: Problem[];
}

export function warningsOf({ erasures }: OpenStudy): ErasureWarnings {
  return erasures.length > 0 ? { warnings: erasures } : {};
}
