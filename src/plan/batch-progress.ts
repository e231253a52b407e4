import { type BatchRecord, readExportedRequests } from '../metadata/batches.js';
import { Inventory } from '../metadata/inventory.js';
import type { RecordFiles } from '../metadata/record-files.js';
import { type OpenStudy, selected } from './open-study.js';
import { recordingsOf, type ScorePlan } from './plan.js';
import { callsBy } from './score-work.js';

/** Where the open calls of a scorer that is asked through files stand. */
export interface BatchProgress {
  scorer: string;
  /** Calls that no file has held, or whose result was a failure. */
  toExport: number;
  /** The exported files with calls that have had no result yet. */
  out: { file: string; exportedAt: string; calls: number }[];
}

/** The file that a call with no record is out in, if it is. */
export type OutLookup = (participant: string, call: string) => BatchRecord | undefined;

/** Undefined where the plan has no such scorer. */
export function batchProgressOf(opened: OpenStudy, plan: ScorePlan): BatchProgress[] | undefined {
  const scorers = selected(opened.scorers, plan.filters.scorer).filter(({ batch }) => batch);
  if (scorers.length === 0) return undefined;
  const { store } = opened;
  const outIn = outLookupOf(store.files);
  return scorers.map(({ name }) => {
    const calls = new Map<BatchRecord | undefined, number>();
    for (const { planned, call } of callsBy(name, recordingsOf(plan))) {
      if (call.state === 'no-evidence' || call.state === 'recorded') continue;
      const batch = outIn(planned.recording.participant, call.id);
      calls.set(batch, (calls.get(batch) ?? 0) + 1);
    }
    const out = [...calls].flatMap(([batch, count]) =>
      batch ? { file: batch.name, exportedAt: batch.exportedAt, calls: count } : [],
    );
    out.sort((a, b) => a.exportedAt.localeCompare(b.exportedAt));
    return { scorer: name, toExport: calls.get(undefined) ?? 0, out };
  });
}

/** An imported failure is dated to its export, so a call is out again once a later file holds it. */
export function outLookupOf(files: RecordFiles, exported = readExportedRequests(files)): OutLookup {
  const inventory = new Inventory(files);
  const latest = new Map(exported.map(({ call, batch }) => [call, batch]));
  return (participant, call) => {
    const batch = latest.get(call);
    const hasFailed = batch && inventory.attempts(participant, call).some((one) => one.startedAt >= batch.exportedAt);
    return hasFailed ? undefined : batch;
  };
}
