import type { Problem } from '../errors.js';
import { Inventory } from '../metadata/inventory.js';
import type { Store } from '../metadata/store.js';
import { earlierAlgorithms } from '../plan/baseline-versions.js';
import { type BatchProgress, batchProgressOf } from '../plan/batch-progress.js';
import { openStudy, selected } from '../plan/open-study.js';
import {
  evidenceBy,
  type PlannedCall,
  type PlannedRecording,
  type PlannedTask,
  type ScoredRecording,
  type SupersededCalls,
} from '../plan/plan.js';
import type { Slot } from '../plan/session-work.js';
import { type SplitTask, splitTasksOf } from '../plan/split-tasks.js';
import type { Phase } from '../plan/study-lock.js';
import { planStudy } from '../plan/whole-plan.js';
import { validateReply } from '../protocol/validate.js';
import { incompleteReports } from '../report/folders.js';
import type { Failure } from '../runtime/attempt.js';
import { soundKeyOf } from '../stage1-acquire/sessions.js';
import { type Cell, isSameCell } from '../study/cell.js';
import { type LockSummary, summariseLock } from './steps/lock-summary.js';
import type { GridOptions } from './steps/options.js';
import { type JobStatus, latestJobs } from './steps/slurm-jobs.js';

export interface StatusResult {
  transcripts: {
    task: string;
    asr: string;
    planned: number;
    frozen: number;
    failed: number;
    pending: number;
    noSource: number;
  }[];
  /** Calls, of every repeat. `waiting` ones have no transcript to score. */
  cells: (Cell & Record<CallProgress | 'planned', number> & { task: string })[];
  /** Present where a task is scored in parts. */
  parts?: SplitTask[];
  /** Present where a scorer is asked through files. */
  batch?: BatchProgress[];
  /** Why transcripts and calls failed. A `final` one is not tried again. */
  failures: { name: string; reason: string; message: string; final: boolean; count: number }[];
  outOfDate: SupersededCalls[];
  withdrawnParticipants: number;
  phase: Phase;
  /** Present where the study is locked. */
  lock?: LockSummary;
  /** The Slurm jobs of the latest `submit`. */
  jobs: JobStatus[];
  warnings: Problem[];
}

type CallProgress = 'valid' | 'invalid' | 'failed' | 'pending' | 'waiting';
type FailedSlot = Extract<Slot, { state: 'failed' }>;
type NoteFailure = (name: string, failure: Failure, final: boolean) => void;

/** How far the grid has got. It opens no reference. */
export async function status(options: GridOptions = {}): Promise<StatusResult> {
  const opened = await openStudy(options);
  const inventory = new Inventory(opened.store.files);
  const plan = planStudy(opened, options, 'planned-recordings', inventory);
  const failures: StatusResult['failures'] = [];
  const note: NoteFailure = (name, { reason, message }, final) => {
    const known = failures.find((failure) => failure.name === name && failure.reason === reason);
    if (known) known.count++;
    else failures.push({ name, reason, message, final, count: 1 });
  };
  const failedSessions = new Set<string>();
  const noteTranscript = ({ asr, recording, failure, final }: FailedSlot): void => {
    const system = opened.asr.get(asr);
    if (system?.covers) {
      const sound = soundKeyOf(system, opened.sources.fileOf(recording, system)?.path ?? '', recording);
      const key = JSON.stringify([asr, recording.participant, sound]);
      if (failedSessions.has(key)) return;
      failedSessions.add(key);
    }
    note(asr, failure, final);
  };
  return {
    transcripts: plan.tasks.flatMap((task) => plan.asr.map(({ name }) => countTranscripts(task, name, noteTranscript))),
    cells: plan.tasks.flatMap((task) => task.cells.map((cell) => countCalls(opened.store, task, cell, note))),
    parts: splitTasksOf(plan),
    batch: batchProgressOf(opened, plan),
    failures,
    outOfDate: plan.superseded,
    withdrawnParticipants: plan.leftOut.withdrawnParticipants,
    phase: opened.lock.phase(),
    ...(plan.lock && { lock: summariseLock(opened.store.files, inventory, plan.lock) }),
    jobs: await latestJobs(opened.store.files),
    warnings: [
      ...plan.warnings,
      ...heldReplies(inventory),
      ...earlierAlgorithms(opened.study, selected(opened.scorers, plan.filters.scorer)),
      ...(await incompleteReports(opened.store)),
    ],
  };
}

/** They count as still to do, and no run will do them until the user has chosen. */
function heldReplies(inventory: Inventory): Problem[] {
  const held = inventory.countHeld();
  const message = `Replies from a changed model version are held aside: ${held}.`;
  const cure = 'Run again with --accept-model-version or --reject-model-version.';
  return held > 0 ? [{ severity: 'warning', code: 'replies-held', message, cure }] : [];
}

function countTranscripts(
  { name, recordings }: PlannedTask,
  asr: string,
  note: (slot: FailedSlot) => void,
): StatusResult['transcripts'][number] {
  const counts = { planned: recordings.length, frozen: 0, failed: 0, pending: 0, noSource: 0 };
  for (const slot of evidenceBy(asr, recordings)) {
    counts[slot.state === 'no-source' ? 'noSource' : slot.state]++;
    if (slot.state === 'failed') note(slot);
  }
  return { task: name, asr, ...counts };
}

function countCalls(
  store: Store,
  { name, recordings }: PlannedTask<ScoredRecording>,
  cell: Cell,
  note: NoteFailure,
): StatusResult['cells'][number] {
  const counts = { planned: 0, valid: 0, invalid: 0, failed: 0, pending: 0, waiting: 0 };
  for (const planned of recordings) {
    const results = planned.results.filter((result) => isSameCell(result.cell, cell));
    for (const call of results.flatMap(({ calls }) => calls)) {
      counts.planned++;
      counts[stateOf(store, planned, cell, call, note)]++;
    }
  }
  return { task: name, ...cell, ...counts };
}

function stateOf(
  store: Store,
  { recording, form }: PlannedRecording,
  cell: Cell,
  call: PlannedCall,
  note: NoteFailure,
): CallProgress {
  if (call.state === 'no-evidence') return 'waiting';
  if (call.state === 'failed') note(cell.scorer, call.failure, false);
  if (call.state !== 'recorded') return call.state;
  const { outcome } = store.readCall(recording, call.id);
  if (outcome.kind === 'reply') return validateReply(form, outcome, call.part).status;
  note(cell.scorer, outcome, true);
  return 'failed';
}
