import { maxBy } from 'es-toolkit/array/maxBy';
import { uniq } from 'es-toolkit/array/uniq';
import { sumBy } from 'es-toolkit/math/sumBy';
import { callPath, folderNameOf, freezePath, recordFolderPath } from '../metadata/layout.js';
import { readSeals } from '../metadata/seal.js';
import type { Store } from '../metadata/store.js';
import { recordingsOf, type ScorePlan } from '../plan/plan.js';
import { counted, whole } from '../wording/figures.js';

/** A seal, and how many of the `records` behind a report it lists: one made early vouches for few of them. */
export interface SealCover {
  digest: string;
  sealedAt: string;
  covered: number;
  records: number;
}

export function sealsOver(plan: ScorePlan, store: Store): SealCover[] {
  const seals = readSeals(store);
  if (seals.length === 0) return [];
  const files = new Set<string>();
  for (const { recording, evidence, results } of recordingsOf(plan)) {
    for (const { asr, state } of evidence) if (state === 'frozen') files.add(freezePath(recording, asr));
    for (const call of results.flatMap(({ calls }) => calls))
      if (call.state === 'recorded') files.add(callPath(recording.participant, call.id, 'grid'));
  }
  return seals.map(({ digest, sealedAt, entries }) => {
    return { digest, sealedAt, covered: entries.filter(({ file }) => files.has(file)).length, records: files.size };
  });
}

/** The seal that vouches for most of a report. Of several, the latest. */
export function fullestSeal(seals: readonly SealCover[]): SealCover | undefined {
  return maxBy(seals.toReversed(), ({ covered }) => covered);
}

export function describeSeal({ sealedAt, covered, records }: SealCover): string {
  const share = covered === records && records > 0 ? 'all' : `${whole(covered)} of the`;
  return `A seal made on ${sealedAt.slice(0, 10)} lists ${share} ${counted(records, 'record')} behind this report`;
}

/** The probes and replays on record for the plan's participants. */
export function countProbes(plan: ScorePlan, store: Store): number {
  const participants = plan.tasks.flatMap(({ recordings }) => recordings.map(({ recording }) => recording.participant));
  return sumBy(uniq(participants), (id) => store.files.list(recordFolderPath(folderNameOf(id), 'probes')).length);
}
