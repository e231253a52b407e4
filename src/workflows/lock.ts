import { uniq } from 'es-toolkit/array/uniq';
import { InputError, type Problem } from '../errors.js';
import { readExportedRequests } from '../metadata/batches.js';
import { Inventory } from '../metadata/inventory.js';
import { folderNameOf } from '../metadata/layout.js';
import { type Lock, writeLock } from '../metadata/lock.js';
import { describeEdit, editsToUse } from '../metadata/lock-edits.js';
import { canJoinTestSet, wasScored } from '../metadata/test-set.js';
import type { Validation } from '../metadata/validation.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { lockContentOf, modelVersionsOf } from '../plan/lock-content.js';
import { type OpenStudy, openStudy } from '../plan/open-study.js';
import { recordingsOf } from '../plan/plan.js';
import { readAnalysisSettings, withAnalysisEdits } from '../references/analysis.js';
import { REFERENCES_FILE } from '../references/schema.js';
import { VERSION } from '../runtime/package.js';
import { STUDY_FILE } from '../study/study.js';
import { type LockSummary, summariseLock } from './steps/lock-summary.js';
import type { StudyOptions } from './steps/options.js';

export interface LockResult extends LockSummary {
  /** False where the study was locked already, just as it is. Nothing is then written. */
  isNew: boolean;
  /** The cohort's participants who can still join the test set. */
  stillUnscored: number;
  /** The lock that this one replaces, with how the study differed from it. */
  replaces?: { digest: string; edits: string[] };
  warnings: Problem[];
}

/** Fixes the prompts, protocols, systems, `use` and the analysis under one digest. It opens no workbook. */
export async function lock(options: StudyOptions = {}): Promise<LockResult> {
  const opened = await openStudy(options);
  const { study, store } = opened;
  if (opened.scorers.size === 0) {
    const message = 'The study has no scorer, so there is no system to lock.';
    throw new InputError({ code: 'nothing-to-lock', ...study.locate('scorers'), message, cure: 'Add one.' });
  }
  // Planning refuses ASR settings that conflict with what is frozen, which could never be run.
  const plan = planFreezing(opened, {});
  const earlier = plan.lock && (await withAnalysisEdits(study.dir, plan.lock));
  const stands = earlier?.edits.length === 0;
  const keepsValidation = earlier && editsToUse(earlier).length === 0;
  const inForce = stands
    ? earlier.lock
    : await lockStudy(opened, keepsValidation ? earlier.lock.validation : undefined);
  const inventory = new Inventory(store.files);
  const folders = uniq(recordingsOf(plan).map(({ recording }) => folderNameOf(recording.participant)));
  return {
    ...summariseLock(store.files, inventory, { lock: inForce, edits: [] }),
    isNew: !stands,
    stillUnscored: folders.filter((folder) => canJoinTestSet(inventory, inForce, folder)).length,
    ...(earlier && !stands && { replaces: { digest: earlier.lock.digest, edits: earlier.edits.map(describeEdit) } }),
    warnings: [
      ...opened.problems,
      ...(study.use ? [] : [NO_USE]),
      ...(earlier?.lock.validation && !inForce.validation ? [VALIDATION_DROPPED] : []),
    ],
  };
}

export async function lockStudy(opened: OpenStudy, validation?: Validation): Promise<Lock> {
  const { study, store } = opened;
  const content = lockContentOf(opened);
  const inventory = new Inventory(store.files);
  // The replies to a batch file can be read before they are imported.
  const exported = readExportedRequests(store.files).map(({ folder }) => folder);
  const scored = [...inventory.folders].filter((folderName) => wasScored(inventory, folderName));
  return writeLock(store.files, {
    software: VERSION,
    content: {
      ...content,
      analysis: { ...content.analysis, [REFERENCES_FILE]: await readAnalysisSettings(study.dir) },
    },
    modelVersions: modelVersionsOf(opened),
    scoredBefore: uniq([...scored, ...exported]).sort(),
    validation,
  });
}

const NO_USE: Problem = {
  severity: 'warning',
  code: 'no-use',
  file: STUDY_FILE,
  message: 'The study has no "use", so the lock names no chosen system and no threshold.',
  cure: 'If you mean to score new cohorts, set it and lock again before the test set is scored.',
};

const VALIDATION_DROPPED: Problem = {
  severity: 'warning',
  code: 'validation-dropped',
  message: 'The validation figures were of the system as it was, so the new lock does not carry them.',
};
