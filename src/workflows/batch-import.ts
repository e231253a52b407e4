import { uniq } from 'es-toolkit/array/uniq';
import { EvidenceError, InputError, type Problem } from '../errors.js';
import { readJsonLines } from '../formats/json-lines.js';
import { MIB } from '../formats/text.js';
import { readExportedRequests } from '../metadata/batches.js';
import { Inventory } from '../metadata/inventory.js';
import { type BatchProgress, batchProgressOf } from '../plan/batch-progress.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { openStudy } from '../plan/open-study.js';
import { planScoring, refreshCalls } from '../plan/score-plan.js';
import { findScoreWork } from '../plan/score-work.js';
import { BatchIntake, type LineOutcome, type RefusalReason } from '../stage2-score/batch/intake.js';
import { readResultLine } from '../stage2-score/batch/result-line.js';
import { HabitWarnings } from './steps/habit-warnings.js';
import { type InvalidReplies, ReplyTally } from './steps/make-calls.js';
import type { Interaction, StudyOptions } from './steps/options.js';

const MAX_RESULTS_BYTES = 500 * MIB;

export interface BatchImportOptions extends StudyOptions, Interaction {
  /** Results and error files, in any order. */
  files: string[];
  /** Record the replies although another model version wrote them. */
  acceptModelVersion?: boolean;
}

/** Each line is counted once: in `recorded`, `failures` or `refused`. */
export interface BatchImportResult {
  /** Replies, the invalid ones among them. */
  recorded: number;
  invalid: InvalidReplies[];
  /** Calls that gave no reply. The next export holds them again, unless the failure is `final`. */
  failures: { scorer: string; reason: string; message: string; final: boolean; calls: number }[];
  /** Lines that were not recorded, by their numbers from 1. */
  refused: { file: string; reason: RefusalReason; message: string; lines: number[] }[];
  /** By the study's prices. */
  cost: number;
  /** What is still open. */
  batch: BatchProgress[];
  warnings: Problem[];
}

/** Records the results of exported calls, each once. Importing a file again changes nothing. */
export async function importBatch(options: BatchImportOptions): Promise<BatchImportResult> {
  const opened = await openStudy(options);
  const { store } = opened;
  const exported = readExportedRequests(store.files);
  if (exported.length === 0) {
    const message = 'This study has exported no batch file, so these results are not its own.';
    throw new InputError({ code: 'nothing-exported', message, cure: 'Name the study that did with --study DIR.' });
  }
  const asked = uniq(exported.map(({ batch }) => batch.scorer));
  const scorer = [...opened.scorers.values()].flatMap(({ name, batch }) => (batch || asked.includes(name) ? name : []));
  const plan = planScoring(opened, planFreezing(opened, { scorer }));
  const { scorers, conflicts } = findScoreWork(opened, plan, () => true);
  if (conflicts.length > 0) throw new EvidenceError(conflicts);

  // The calls are made already, so a habit is told of once, with the warnings.
  const tally = new ReplyTally(new HabitWarnings(opened.scorers, () => undefined));
  const { acceptModelVersion = false } = options;
  const intake = new BatchIntake(store, exported, scorers, { acceptModelVersion, onRecord: tally.add.bind(tally) });
  const account: Account = { recorded: 0, failures: [], refused: [], cost: 0 };
  // A mistyped name is found before anything is recorded.
  const files = await Promise.all(
    options.files.map(async (file) => ({ file, lines: await readJsonLines(file, file, MAX_RESULTS_BYTES) })),
  );
  const progress = { stage: 'import', done: 0, failed: 0, total: files.flatMap(({ lines }) => lines).length };
  for (const { file, lines } of files) {
    for (const { number, bytes } of lines) {
      options.signal?.throwIfAborted();
      const outcome = await intake.take(readResultLine(bytes));
      enter(account, outcome, file, number);
      progress.done++;
      if (outcome.kind === 'failed') progress.failed++;
      options.onProgress?.({ ...progress });
    }
  }
  // Any exported call is taken in, but only those that `batch export` would write count as open.
  const toExport =
    opened.lock.phase() === 'developing'
      ? planScoring(opened, planFreezing(opened, opened.lock.withoutTestSet({ scorer })))
      : refreshCalls(plan, new Inventory(store.files));
  const batch = batchProgressOf(opened, toExport) ?? [];
  const empty = files.filter(({ lines }) => lines.length === 0).map(({ file }) => emptyFile(file));
  return { ...account, invalid: tally.invalid, batch, warnings: [...plan.warnings, ...empty, ...tally.warnings()] };
}

type Account = Pick<BatchImportResult, 'recorded' | 'failures' | 'refused' | 'cost'>;

function enter(account: Account, outcome: LineOutcome, file: string, line: number): void {
  if (outcome.kind === 'recorded') {
    account.recorded++;
    account.cost += outcome.cost ?? 0;
  } else if (outcome.kind === 'failed') {
    const { scorer, reason, message, final } = outcome;
    const known = account.failures.find((one) => one.scorer === scorer && one.message === message);
    if (known) known.calls++;
    else account.failures.push({ scorer, reason, message, final, calls: 1 });
  } else {
    const { reason, message } = outcome;
    const known = account.refused.find((one) => one.file === file && one.message === message);
    if (known) known.lines.push(line);
    else account.refused.push({ file, reason, message, lines: [line] });
  }
}

function emptyFile(file: string): Problem {
  return { severity: 'warning', code: 'empty-file', file, message: 'The file is empty.' };
}
