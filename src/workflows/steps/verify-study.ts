import { readIfThere } from '../../artifacts/files.js';
import { sha256 as sha256Of } from '../../artifacts/hash.js';
import { collectProblems, hasErrors, type Problem } from '../../errors.js';
import { Inventory } from '../../metadata/inventory.js';
import { folderNameOf, isHashName, PERSONAL_ROOTS, STUDY_FOLDERS } from '../../metadata/layout.js';
import { readSeal, type Seal, sealDigests, sealPath } from '../../metadata/seal.js';
import { EvidenceWalk, type Namer } from '../../metadata/verification.js';
import { slotNames } from '../../plan/evidence.js';
import { planFreezing } from '../../plan/freeze-plan.js';
import { findFreezeWork } from '../../plan/freeze-work.js';
import type { OpenStudy } from '../../plan/open-study.js';
import { lockWarnings } from '../../plan/study-lock.js';
import { checkLocks, enterLocks, type LockCheck } from './verify-locks.js';

export interface VerifyResult {
  ok: boolean;
  problems: Problem[];
  artifacts: number;
  calls: number;
  records: number;
  /** Sets of calls on one recording, ASR system, prompt and part, whose stored messages were compared. */
  sameEvidenceGroups: number;
  seals: SealCheck[];
  /** Oldest first. Absent where there are none. */
  locks?: LockCheck[];
}

export interface SealCheck {
  digest: string;
  sealedAt: string;
  ok: boolean;
  /** Sealed files that are unchanged, and those that a withdrawal erased. */
  intact: number;
  withdrawn: number;
  /** Files that the study has gained since. */
  added: number;
}

export async function verifyStudy(
  opened: OpenStudy,
  published: { seal?: string; lock?: string } = {},
): Promise<VerifyResult> {
  const name = namerOf(opened);
  const { withdrawn } = new Inventory(opened.store.files);
  const walk = walkStudy(opened, name);
  const { problems } = walk;
  const seals: SealCheck[] = [];
  const digests = sealDigests(opened.store);
  for (const digest of digests) {
    const seal = await collectProblems(problems, () => readSeal(opened.store, digest));
    if (seal) seals.push(checkSeal(opened, walk, seal, { name, withdrawn }));
  }
  if (published.seal !== undefined && !digests.includes(published.seal))
    walk.fault(
      'missing-seal',
      sealPath(published.seal),
      'No seal has this digest: it is mistyped, or its file is lost.',
    );
  const locks = checkLocks(opened.store.files, walk, published.lock);

  if (hasErrors(opened.problems)) {
    const message = "The study's own files have errors, so its sources were not compared with what is frozen.";
    problems.push({ severity: 'warning', code: 'study-unreadable', message, cure: '`earwitness check` lists them.' });
  } else if (!hasErrors(problems)) {
    const plan = await collectProblems(problems, () => planFreezing(opened, {}));
    if (plan) problems.push(...(await findFreezeWork(opened, plan)).conflicts, ...lockWarnings(plan.lock));
  }
  const { participants, ...counts } = walk.counts;
  return {
    ok: !hasErrors(problems),
    problems,
    ...counts,
    seals: seals.sort((a, b) => a.sealedAt.localeCompare(b.sealedAt)),
    ...(locks.length > 0 && { locks }),
  };
}

export function walkStudy(opened: OpenStudy, name = namerOf(opened)): EvidenceWalk {
  const { store } = opened;
  const walk = new EvidenceWalk(store, name);
  const folders = new Set(Object.values(PERSONAL_ROOTS).flatMap((root) => store.files.list(root)));
  for (const folderName of [...folders].sort()) if (isHashName(folderName)) walk.participant(folderName);
  for (const folder of Object.values(STUDY_FOLDERS)) if (folder !== STUDY_FOLDERS.seals) walk.checksums(folder);
  enterLocks(store.files, walk);
  return walk;
}

function checkSeal(
  { store }: OpenStudy,
  walk: EvidenceWalk,
  { digest, sealedAt, entries }: Seal,
  known: { name: Namer; withdrawn: ReadonlySet<string> },
): SealCheck {
  let [intact, withdrawn] = [0, 0];
  for (const { file, sha256, slot } of entries) {
    const folderName = /\/([0-9a-f]{20})\//.exec(file)?.[1] ?? '';
    if (known.withdrawn.has(folderName)) withdrawn++;
    else if ((walk.entries.get(file)?.sha256 ?? hashIfThere(store.files.path(file))) === sha256) intact++;
    else {
      const [code, what] = store.files.has(file)
        ? ['seal-broken', 'is not the one that was sealed']
        : ['missing-record', 'is missing'];
      const subject = file.startsWith(STUDY_FOLDERS.locks) ? 'A lock' : `A file of ${known.name(folderName, slot)}`;
      walk.fault(code, file, `${subject} in the seal ${digest.slice(0, 12)} ${what}.`);
    }
  }
  return {
    digest,
    sealedAt,
    ok: intact + withdrawn === entries.length,
    intact,
    withdrawn,
    added: Math.max(0, walk.entries.size - intact),
  };
}

function hashIfThere(path: string): string | undefined {
  const bytes = readIfThere(path);
  return bytes && sha256Of(bytes);
}

function namerOf(opened: OpenStudy): Namer {
  let names: Map<string, string> | undefined;
  return (folderName, slot = '') => {
    names ??= new Map([
      ...slotNames(opened),
      ...opened.study.recordings.map(({ participant }) => [folderNameOf(participant), participant] as const),
    ]);
    return names.get(slot) ?? names.get(folderName) ?? 'a participant who is no longer in the cohort';
  };
}
