import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { mapValues } from 'es-toolkit/object/mapValues';
import { pick } from 'es-toolkit/object/pick';
import { pickBy } from 'es-toolkit/object/pickBy';
import { stringify } from 'yaml';
import { publish } from '../artifacts/publish.js';
import { EvidenceError, InputError, type Problem } from '../errors.js';
import { accountOfLock, type LockAccount } from '../evaluation/lock/lock-account.js';
import { validateUse } from '../evaluation/lock/validate.js';
import { readOutcomes } from '../evaluation/outcomes/read.js';
import { describeEdit, describeEdits, editsToUse } from '../metadata/lock-edits.js';
import type { Validation } from '../metadata/validation.js';
import { pinVersions } from '../metadata/versions.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { modelVersionsOf } from '../plan/lock-content.js';
import { inspectStudy, type OpenStudy, openStudy } from '../plan/open-study.js';
import type { FreezePlan } from '../plan/plan.js';
import { planScoring } from '../plan/score-plan.js';
import { readAnalysisSettings } from '../references/analysis.js';
import { readReferences } from '../references/read.js';
import { REFERENCES_FILE } from '../references/schema.js';
import type { CohortDraft } from '../study/cohort/draft.js';
import { STUDY_FILE } from '../study/study.js';
import { listed } from '../wording/figures.js';
import { lockStudy } from './lock.js';
import { layOutStudy, readTemplate, withSchema } from './steps/lay-out.js';
import { type UsedPart, usedPartOf } from './steps/locked-study.js';
import { promptsQuoting } from './steps/prompt-leaks.js';
import { withBatteryColumns } from './steps/ready-batteries.js';

interface LockedOptions {
  dir: string;
  /** The study that was locked. */
  locked: string;
  acceptChanges?: boolean;
}

interface LockedStart {
  tasks: { task: string; protocol: string; file: string; chosen: boolean }[];
  draft?: CohortDraft;
  validation: Validation;
  warnings: Problem[];
}

/** Lays out a study for a new cohort, on the system that another study locked and uses. */
export async function initLocked(
  options: LockedOptions,
  draftFor: (tasks: string[]) => Promise<CohortDraft | undefined>,
): Promise<LockedStart> {
  const dir = resolve(options.dir);
  const source = await openStudy({ study: options.locked });
  const plan = planFreezing(source, {});
  const account = await accountOfLock(plan);
  const { use } = source.study;
  if (!account || !use) throw notReady(options.locked, account);
  if (!options.acceptChanges) refuseEdits(options.locked, account);
  const part = usedPartOf(source, use);
  const validation = await validationOf(source, plan, account);
  const quoted = await quotationWarnings(source, part);
  const tasks = [...use.keys()];
  const draft = await draftFor(tasks);
  refuseOtherFiles(dir, part);

  for (const [path, bytes] of part.files) await publish(join(dir, path), bytes);
  await layOutStudy(dir);
  await publish(join(dir, 'cohort.csv'), withBatteryColumns(draft?.csv ?? 'participant,task,audio\n', [part]));
  await publish(join(dir, REFERENCES_FILE), await referencesFileOf(source, part));
  await publish(
    join(dir, STUDY_FILE),
    withSchema('schemas/study', stringify(part.file, { aliasDuplicateObjects: false })),
  );
  const started = await inspectStudy({ study: dir });
  const isUsed = ({ part: section, system }: { part: 'asr' | 'scorers'; system: string }): boolean =>
    Object.hasOwn(part.file[section], system);
  await pinVersions(started.store.files, modelVersionsOf(source).filter(isUsed));
  await lockStudy(started, validation);

  const carried = Object.entries(part.file.tasks).map(([task, file]) => {
    return { task, protocol: source.study.protocols.get(task)?.name ?? task, file, chosen: true };
  });
  return {
    tasks: carried,
    draft,
    validation,
    warnings: [...part.warnings, ...quoted, ...validationWarnings(tasks, validation)],
  };
}

/** A study that has no references of its own hands on the figures that it was given, while they still apply. */
async function validationOf(source: OpenStudy, plan: FreezePlan, account: LockAccount): Promise<Validation> {
  const { lock, edits } = account;
  const outcomes = await readOutcomes(planScoring(source, plan), await readReferences(plan));
  const tasks = validateUse(outcomes, account);
  if (tasks.length === 0 && lock.validation && editsToUse(account).length === 0) return lock.validation;
  return {
    ...pick(lock, ['digest', 'lockedAt']),
    ...pick(plan, ['title', 'notice']),
    edits: edits.map(describeEdit),
    tasks,
  };
}

/** The cut-offs, margins and tolerances, and nothing about the other study's raters or workbooks. */
async function referencesFileOf({ study }: OpenStudy, { file }: UsedPart): Promise<string> {
  const { tasks } = await readAnalysisSettings(study.dir);
  const carried = pickBy(tasks, (_, name) => Object.hasOwn({ ...file.tasks, ...file.batteries }, name));
  const settings = mapValues(carried, (task = {}) => pick(task, ['cutoff', 'margin', 'tolerance']));
  const declared = Object.keys(settings).length > 0 ? `\n${stringify({ tasks: settings })}` : '';
  return withSchema('schemas/references', readTemplate(REFERENCES_FILE) + declared);
}

function notReady(file: string, account: LockAccount | undefined): InputError {
  return new InputError(
    account
      ? {
          code: 'no-use',
          file,
          message: 'That study does not say which system it uses.',
          cure: `Set "use" in its ${STUDY_FILE}, and lock it again.`,
        }
      : {
          code: 'not-locked',
          file,
          message: 'That study is not locked.',
          cure: 'Set "use" in it, and run `earwitness lock` there.',
        },
  );
}

function refuseEdits(file: string, account: LockAccount): void {
  const edits = editsToUse(account);
  if (edits.length === 0) return;
  throw new EvidenceError({
    code: 'edited-after-lock',
    file,
    message: `The system is not as it was locked: ${describeEdits(edits)}. Nothing was made.`,
    cure: 'Undo the edit, or add --accept-changes to start on the system as it is now, which no test set has validated.',
  });
}

/** No file is overwritten, so one that differs would take the locked one's place. */
function refuseOtherFiles(dir: string, { files }: UsedPart): void {
  const differing = [...files].filter(
    ([path, bytes]) => existsSync(join(dir, path)) && !readFileSync(join(dir, path)).equals(bytes),
  );
  if (differing.length === 0) return;
  const message = `This folder has its own ${listed(differing.map(([path]) => path))}, unlike the locked system's.`;
  throw new InputError({ code: 'study-exists', file: dir, message, cure: 'Name another.' });
}

/** The words are part of the validated system, so they cannot be left behind. */
async function quotationWarnings(source: OpenStudy, { files }: UsedPart): Promise<Problem[]> {
  const quoting = await promptsQuoting(source, source.study.recordings);
  return quoting
    .filter(({ file }) => file !== undefined && files.has(file))
    .map((where) => ({
      severity: 'warning',
      code: 'speech-copied',
      ...where,
      message:
        'This quotes a participant of the other study, so the new study holds their words and puts them in its prompts.',
      cure: 'See that their consent covers this. If they withdraw, the words must be taken out of both studies by hand.',
    }));
}

function validationWarnings(tasks: string[], validation: Validation): Problem[] {
  const lacking = tasks.filter((task) => !validation.tasks.some((one) => one.task === task));
  if (lacking.length === 0) return [];
  const message = `That study has no scored recording with a reference for ${listed(lacking)}, so there the system is not validated.`;
  return [{ severity: 'warning', code: 'not-validated', message }];
}
