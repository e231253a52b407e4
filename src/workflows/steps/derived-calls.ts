import type { JsonObject } from '../../artifacts/hash.js';
import { InputError } from '../../errors.js';
import type { KeptCase } from '../../evaluation/cases/case-log.js';
import { judgeRetrial, type Retrial, type Terms, type TriedCall } from '../../evaluation/cases/retrial.js';
import { comparedItems, type RecordingOutcomes } from '../../evaluation/outcomes/outcomes.js';
import { callIdOf } from '../../metadata/layout.js';
import { hasArtifact, type Purpose } from '../../metadata/records.js';
import { selected } from '../../plan/open-study.js';
import { RecordingCalls } from '../../plan/recording-calls.js';
import { type Form, formOf, pointsOf } from '../../protocol/form.js';
import { bearsOn } from '../../protocol/parts.js';
import type { ScoreJob } from '../../stage2-score/queue.js';
import type { Cell } from '../../study/cell.js';
import { type Recording, type RecordingId, sessionKeyOf } from '../../study/recording.js';
import type { View } from '../../views/view.js';
import type { ScoreResult } from '../score.js';
import type { CaseLog } from './case-log.js';
import { makeCalls } from './make-calls.js';
import type { RunOptions } from './options.js';
import { refuseLeaks } from './prompt-leaks.js';
import { startStage } from './stage.js';

/** A kept case, found again in the study as it is now. */
export interface Placed {
  kept: KeptCase;
  terms: Terms;
  /** Made anew each time, so that many cases' prompts are never all in memory. */
  calls: () => RecordingCalls;
}

export interface DerivedCall {
  cell: Cell;
  purpose: 'probe' | 'replay';
  /** How it differs from the case's own call, for its record. */
  edit: JsonObject;
  view?: View;
  /** Take the nth repeat number that is not on record, and so make a new call. Otherwise a stored reply is used again. */
  fresh?: number;
}

/** The probes or replays of one command. They go through the grid's own prompt builder and scheduler. */
export class DerivedCalls {
  /** By id. */
  private readonly jobs = new Map<string, ScoreJob & { scorer: string }>();
  private readonly scorers = new Set<string>();
  private readonly rows = new Map<string, RecordingOutcomes>();
  private readonly cohort = new Map<string, Recording>();

  constructor(private readonly log: CaseLog) {
    for (const row of log.outcomes?.tasks.flatMap(({ recordings }) => recordings) ?? [])
      this.rows.set(sessionKeyOf(row.recording), row);
    for (const row of log.opened.study.recordings.toReversed())
      if (!row.exclude) this.cohort.set(sessionKeyOf(row), row);
  }

  /** Finds a case's recording and item in today's study, or says why its transcript may not or cannot be sent again. */
  place(kept: KeptCase): Placed | string {
    const { opened } = this.log;
    const protocol = opened.study.protocols.get(kept.recording.task);
    if (!protocol) return 'the study no longer has its task';
    const key = sessionKeyOf(kept.recording);
    const row = this.cohort.get(key);
    if (!row) return 'the cohort no longer includes its recording';
    const record = opened.store.readFreeze(kept.recording, kept.cell.asr);
    if (!record || !hasArtifact(record)) return 'its artifact is missing';
    const form = formOf(protocol, row.form);
    const item = itemToday(form, kept);
    if (item === undefined) return 'the protocol no longer has its item';
    const now = this.rows.get(key);
    // An item that has moved takes its kept reference, since the workbook's columns may not have moved with it.
    const reference =
      now?.recording.take === kept.recording.take && item === kept.item
        ? comparedItems(now).find((one) => one.item === item)?.reference
        : null;
    const points = (kept.decision === null ? undefined : pointsOf(form, kept.decision)) ?? kept.points;
    const { tolerance } = this.log.outcomes?.tasks.find(({ task }) => task === kept.recording.task) ?? kept;
    const scores = typeof reference === 'number' ? { reference, points, tolerance } : kept;
    const recording = { ...row, take: kept.recording.take };
    const terms = { ...scores, form, item };
    return { kept, terms, calls: () => new RecordingCalls(opened, { recording, form }, record) };
  }

  /** Plans a call on the item's own part, or for a total on each. What it returns judges them, once `run` has ended. */
  add({ kept, terms, calls }: Placed, { edit, fresh, ...choice }: DerivedCall): () => Retrial {
    const { store } = this.log.opened;
    const { recording } = kept;
    const { purpose, cell } = choice;
    const written = calls();
    const parts = written.parts(cell.condition).filter((part) => bearsOn(part, terms.item));
    const identities = parts.map((part) => written.identity({ ...choice, part, repeat: 1 }));
    const isStored = (id: string): boolean => store.hasCall(recording, id, purpose);
    let repeat = fresh === undefined ? 1 : 0;
    for (let free = 0; free < (fresh ?? 0);) {
      repeat++;
      if (!identities.some((identity) => isStored(callIdOf({ ...identity, repeat })))) free++;
    }
    const planned = identities.map((identity) => ({ id: callIdOf({ ...identity, repeat }), part: identity.part }));
    this.scorers.add(cell.scorer);
    for (const { id, part } of planned.filter(({ id }) => !isStored(id) && !this.jobs.has(id))) {
      const prepare: ScoreJob['prepare'] = () => ({
        ...calls().prepare({ ...choice, part, repeat }),
        derived: { from: kept.call, edit },
      });
      this.jobs.set(id, { id, recording, purpose, prepare, scorer: cell.scorer });
    }
    return () =>
      judgeRetrial(
        terms,
        planned.map((call) => this.withRecord(call, recording, purpose)),
      );
  }

  /** The grid's calls in a case's cell, one for each part, as the study writes them out today. */
  gridCalls({ kept: { recording, cell }, calls }: Placed): TriedCall[] {
    const written = calls();
    return written.parts(cell.condition).map((part) => {
      const id = callIdOf(written.identity({ cell, part, repeat: 1 }));
      return this.withRecord({ id, part }, recording, 'grid');
    });
  }

  async run(options: RunOptions): Promise<ScoreResult> {
    const { opened } = this.log;
    const scorers = selected(opened.scorers, [...this.scorers]).map((scorer) => {
      const jobs = [...this.jobs.values()].filter((job) => job.scorer === scorer.name);
      return { name: scorer.name, scorer, jobs };
    });
    const throughFiles = scorers.find(({ scorer, jobs }) => scorer.batch && jobs.length > 0);
    if (throughFiles) throw askedThroughFiles(throughFiles.name);
    if (this.jobs.size > 0) await refuseLeaks(opened);
    const start = await startStage(opened, 'score', scorers, options);
    return {
      ...(await makeCalls(opened, start, scorers, options)),
      alreadyDone: 0,
      noInput: 0,
      toFreeze: 0,
      outOfDate: [],
    };
  }

  private withRecord(call: TriedCall, recording: RecordingId, purpose: Purpose): TriedCall {
    const { store } = this.log.opened;
    return store.hasCall(recording, call.id, purpose)
      ? { ...call, record: store.readCall(recording, call.id, purpose) }
      : call;
  }
}

function askedThroughFiles(scorer: string): InputError {
  return new InputError({
    code: 'batch-scorer',
    message: `"${scorer}" is asked through files, and probes and replays need a server.`,
    cure: 'Give it one, and take out "batch: true" while you make them. Its stored calls stay current.',
  });
}

/** The case's item where it still has its target, and else the one item that has that target now. */
function itemToday(form: Form, { item, target }: KeptCase): number | null | undefined {
  const alike = form.items.filter((one) => one.target === target).map(({ number }) => number);
  if (item === null || alike.includes(item)) return item;
  return alike.length === 1 ? alike[0] : undefined;
}
