import { EvidenceError, type Problem } from '../errors.js';
import { Inventory } from '../metadata/inventory.js';
import { freezePath, recordFolderPath } from '../metadata/layout.js';
import type { FreezeRecord } from '../metadata/records.js';
import { lostFromSeals } from '../metadata/seal.js';
import type { PendingRecord } from '../metadata/store.js';
import { buildPlan } from '../plan/build.js';
import { audioRecordsOf } from '../plan/evidence.js';
import { absentSources, intakeProblems } from '../plan/intake-problems.js';
import { type OpenStudy, openStudy } from '../plan/open-study.js';
import type { Plan } from '../plan/plan.js';
import type { Budget } from '../runtime/scheduler/budget.js';
import { dealer, parseShard, shardLimits } from '../runtime/scheduler/shard.js';
import { audioConflict } from '../stage1-acquire/conflicts.js';
import type { Intake } from '../stage1-acquire/intake.js';
import { freezeQueue, type FreezeJob, IMPORT_LIMITS } from '../stage1-acquire/queue.js';
import { filtersOf, selects } from '../study/filters.js';
import { describeRecording, keyOf } from '../study/recording.js';
import type { RunOptions } from './steps/options.js';
import { systemsCalled, openContext } from './steps/readiness.js';
import { budgetOf, requireReady, runStage, type StageResult, startStage } from './steps/stage.js';

/** Stage 1: transcribes each recording once for each ASR system. Running it again resumes. */
export async function freeze(options: RunOptions = {}): Promise<StageResult> {
  return freezeStudy(await openStudy(options), options, budgetOf(options));
}

export async function freezeStudy(opened: OpenStudy, options: RunOptions, budget: Budget): Promise<StageResult> {
  const shard = parseShard(options.shard);
  await finishPending(opened);
  const names = [...opened.asr.keys()].filter((name) => selects(filtersOf(opened.study, options).asr, name));
  const { guard, inventory, waiting } = await startStage(opened, 'freeze', names, options);
  const plan = buildPlan(opened, options, 'evidence', inventory);
  const { intakes, alreadyDone, refused, noInput, conflicts } = await findFreezeWork(opened, plan, dealer(shard));
  if (conflicts.length > 0) throw new EvidenceError(conflicts);
  const callees = systemsCalled(opened, { asr: intakes.filter(({ jobs }) => jobs.length > 0).map(({ name }) => name) });
  const found = [...(await intakeProblems(opened, intakes, options)), ...absentSources(opened, plan)];
  const warnings = [...plan.warnings, ...(await requireReady(opened, callees, options, found))];
  const context = { ...opened, inventory, guard, notify: openContext(opened, options).notify };
  const lanes = intakes.map((intake) => {
    const limits = intake.system.kind === 'import' ? IMPORT_LIMITS : shardLimits(intake.system, shard);
    return freezeQueue({ ...intake, limits }, context);
  });
  const result = await runStage(opened, 'freeze', { lanes, waiting, budget }, options);
  return { ...result, refused: result.refused + refused, alreadyDone, noInput, warnings };
}

export interface FreezeWork {
  intakes: Intake[];
  alreadyDone: number;
  refused: number;
  noInput: number;
  /** Frozen recordings whose audio has changed, or whose sealed record is lost. */
  conflicts: Problem[];
}

/** Sorts the plan's slots. Those never tried come first, so that a few bad recordings cannot hold up the rest. */
export async function findFreezeWork(opened: OpenStudy, plan: Plan, isMine = (): boolean => true): Promise<FreezeWork> {
  const recordings = plan.tasks
    .flatMap((task) => task.recordings)
    .sort((a, b) => (keyOf(a.recording) < keyOf(b.recording) ? -1 : 1));
  const work: FreezeWork = { intakes: [], alreadyDone: 0, refused: 0, noInput: 0, conflicts: [] };
  for (const { name } of plan.asr) {
    const system = opened.asr.get(name)!;
    const [fresh, again]: [FreezeJob[], FreezeJob[]] = [[], []];
    for (const { recording, evidence } of recordings.filter(isMine)) {
      const slot = evidence[name]!;
      const file = opened.sources.fileOf(recording, system);
      const [record] =
        slot.state === 'frozen'
          ? [slot.record]
          : audioRecordsOf(opened, (asr) => opened.store.readFreeze(recording, asr));
      const conflict =
        record &&
        system.kind === 'recogniser' &&
        (await audioConflict(opened.study, opened.sources, { recording, system, record }));
      if (conflict && !work.conflicts.some(({ place }) => place === conflict.place)) work.conflicts.push(conflict);
      if (slot.state === 'frozen') work.alreadyDone++;
      else if (slot.state === 'failed' && slot.final) work.refused++;
      else if (slot.state === 'no-source' || !file) work.noInput++;
      else (slot.state === 'pending' ? fresh : again).push({ recording, file });
    }
    work.intakes.push({ name, system, jobs: [...fresh, ...again] });
  }
  const unfilled = work.intakes.flatMap(({ name, jobs }) =>
    jobs.map(({ recording }) => ({
      file: freezePath(recording, name),
      about: `${describeRecording(recording)} by ${name}`,
    })),
  );
  if (unfilled.length > 0) work.conflicts.push(...lostFromSeals(opened.store, unfilled));
  return work;
}

/** A run that was killed while it stored a transcript has paid for it already. */
async function finishPending({ store }: OpenStudy): Promise<void> {
  const inventory = new Inventory(store.files);
  for (const folderName of inventory.folders) {
    for (const name of inventory.names(folderName, 'pending')) {
      const parcel = store.files.read<PendingRecord<FreezeRecord>>(
        `${recordFolderPath(folderName, 'pending')}/${name}.json`,
        'parcel',
      );
      if (parcel) await store.finishPending(parcel.record.recording, parcel.record.asr);
    }
  }
}
