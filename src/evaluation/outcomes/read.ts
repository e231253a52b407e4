import type { ArtifactRecord } from '../../metadata/records.js';
import { Store } from '../../metadata/store.js';
import {
  type PlannedRecording,
  type PlannedResult,
  type PlannedTask,
  type ScoredRecording,
  type ScorePlan,
  viewOfFrozen,
} from '../../plan/plan.js';
import type { Part } from '../../protocol/parts.js';
import type { References, TaskReferences } from '../../references/references.js';
import type { Cell } from '../../study/cell.js';
import { sessionKeyOf } from '../../study/recording.js';
import type { View } from '../../views/view.js';
import { attributeDisagreements } from '../attribution/attribute.js';
import type { Ledger } from '../rulings/ledger.js';
import { readLedger } from '../rulings/summary.js';
import { baselinesOf } from './lookup.js';
import type { Outcomes, Result, TaskOutcomes } from './outcomes.js';
import {
  type CallEvidence,
  evidenceOfRecord,
  type ReadCall,
  readRecordedCall,
  readUnrecordedCall,
} from './read-call.js';
import { referenceSide } from './reference.js';
import { type Asked, assembleResult } from './result.js';
import { noteRulings, writtenAt } from './reviewed.js';
import { valueSharer } from './shared-values.js';

/** A call that the plan says is recorded. */
interface RecordedCall {
  planned: PlannedRecording;
  cell: Cell;
  id: string;
  part?: Part;
}

/** Where the evidence comes from. By default it is the study's store, which throws on anything damaged. */
export interface EvidenceReader {
  call: (call: RecordedCall) => CallEvidence | Promise<CallEvidence>;
  /** Undefined skips the checks on quotations and empty transcripts. */
  artifact: (record: ArtifactRecord) => Uint8Array | undefined;
  rulings: Ledger;
}

/** The views of one recording. Every scorer and repeat of one ASR system and condition was shown the same one. */
type Views = Map<string, View | undefined>;

/** The table of item outcomes: one for each item that the plan holds, whatever came back. */
export async function readOutcomes(
  plan: ScorePlan,
  references: References,
  given: Partial<EvidenceReader> = {},
): Promise<Outcomes> {
  const store = new Store(plan.dir);
  const reader: EvidenceReader = {
    call: given.call ?? (({ planned, id }) => evidenceOfRecord(store.readCall(planned.recording, id))),
    artifact: given.artifact ?? ((record) => store.readArtifact(record)),
    rulings: given.rulings ?? readLedger(plan),
  };
  const tasks: TaskOutcomes[] = [];
  for (const task of plan.tasks) tasks.push(await readTask(plan, task, references.tasks.get(task.name), reader));
  return { plan, tasks };
}

async function readTask(
  plan: ScorePlan,
  task: PlannedTask<ScoredRecording>,
  references: TaskReferences | undefined,
  reader: EvidenceReader,
): Promise<TaskOutcomes> {
  const { forms, scoreNames } = task.protocol;
  const totalsOnly = references?.holds === 'totals' || forms.every(({ items }) => items.length === 0);
  const basis = totalsOnly ? 'totals' : 'items';
  const { pointScale, maxPoints, facets } = forms[0];
  const outcomes: TaskOutcomes = {
    task: task.name,
    planned: task,
    protocol: task.protocol,
    cells: task.cells,
    human: plan.asr.filter(({ human }) => human).map(({ name }) => name),
    repeats: plan.repeats,
    basis,
    scale: { step: 1 / pointScale, max: maxPoints },
    scores: scoreNames,
    facets: facets.map(({ name }) => name),
    cutoffs: references?.settings.cutoffs ?? new Map(),
    margin: references?.settings.margin,
    tolerance: totalsOnly ? (references?.settings.tolerance ?? 0) : 0,
    hasSparseReference: references?.isSparse,
    recordings: [],
  };
  const shareValues = valueSharer();
  const baselines = baselinesOf(plan);
  for (const planned of task.recordings) {
    const { recording, form, evidence } = planned;
    const session = references?.sessions.get(sessionKeyOf(recording));
    const asked = { form, ...referenceSide(form, basis, session) };
    const views: Views = new Map();
    const results = await readResults(plan, planned, asked, reader, views);
    results.forEach(shareValues);
    const row = { recording, evidence, ...asked, results };
    noteRulings(row, reader.rulings);
    attributeDisagreements(outcomes, row, {
      baselines,
      viewOf: (cell) => views.get(viewKeyOf(cell)),
      writtenAt: (item) => writtenAt(row, session, reader.rulings, item),
    });
    outcomes.recordings.push(row);
  }
  return outcomes;
}

async function readResults(
  plan: ScorePlan,
  planned: ScoredRecording,
  asked: Asked,
  reader: EvidenceReader,
  views: Views,
): Promise<Result[]> {
  const viewOf = (result: PlannedResult): View | undefined => {
    const key = viewKeyOf(result.cell);
    if (!views.has(key)) views.set(key, render(plan, result, reader));
    return views.get(key);
  };
  const results: Result[] = [];
  for (const result of planned.results) {
    const { cell, repeat, evidence, calls } = result;
    const read: ReadCall[] = [];
    for (const call of calls) {
      if (call.state !== 'recorded') read.push(readUnrecordedCall(call, evidence));
      else read.push(readRecordedCall(asked.form, call, await reader.call({ planned, cell, ...call })));
    }
    const view = calls.some(({ state }) => state === 'recorded') ? viewOf(result) : undefined;
    results.push({ cell, repeat, ...assembleResult(asked, read, view) });
  }
  return results;
}

function viewKeyOf({ asr, condition }: Cell): string {
  return `${asr}\0${condition}`;
}

function render(plan: ScorePlan, { evidence, cell }: PlannedResult, reader: EvidenceReader): View | undefined {
  if (evidence.state !== 'frozen') return undefined;
  const bytes = reader.artifact(evidence.record);
  const condition = plan.conditions.find(({ name }) => name === cell.condition)!;
  return bytes && viewOfFrozen(evidence, bytes, condition);
}
