import { range } from 'es-toolkit/math/range';
import { Inventory } from '../metadata/inventory.js';
import { callIdOf, folderNameOf } from '../metadata/layout.js';
import type { Part } from '../protocol/parts.js';
import type { Cell } from '../study/cell.js';
import { type OpenStudy, scorerAndPrompt } from './open-study.js';
import type {
  CallState,
  FreezePlan,
  PlannedCall,
  PlannedRecording,
  PlannedResult,
  ScoredRecording,
  ScorePlan,
} from './plan.js';
import { RecordingCalls } from './recording-calls.js';

/** Works out each call's identity, which takes rendering every prompt, and looks up whether it is recorded. */
export function planScoring(
  opened: OpenStudy,
  plan: FreezePlan,
  inventory = new Inventory(opened.store.files),
): ScorePlan {
  const tasks = plan.tasks.map((task) => ({
    ...task,
    recordings: task.recordings.map((planned) => planResults(opened, inventory, task.cells, planned)),
  }));
  return { ...plan, tasks };
}

/** The same calls, as the store has them now. No prompt is rendered again. */
export function refreshCalls(plan: ScorePlan, inventory: Inventory): ScorePlan {
  const refresh = (planned: ScoredRecording): ScoredRecording => {
    const stateOf = callStates(inventory, planned);
    const anew = (call: PlannedCall): PlannedCall =>
      call.state === 'no-evidence' ? call : { ...stateOf(call.id), part: call.part };
    const results = planned.results.map(({ calls: [first, ...later], ...result }): PlannedResult => {
      return { ...result, calls: [anew(first), ...later.map(anew)] };
    });
    return { ...planned, results };
  };
  return { ...plan, tasks: plan.tasks.map((task) => ({ ...task, recordings: task.recordings.map(refresh) })) };
}

function planResults(
  opened: OpenStudy,
  inventory: Inventory,
  cells: Cell[],
  planned: PlannedRecording,
): ScoredRecording {
  const stateOf = callStates(inventory, planned);
  const repeats = range(1, opened.study.file.repeats + 1);
  const results: ScoredRecording['results'] = [];
  for (const evidence of planned.evidence) {
    const calls = evidence.state === 'frozen' ? new RecordingCalls(opened, planned, evidence.record) : undefined;
    for (const cell of cells.filter(({ asr }) => asr === evidence.asr)) {
      const [first, ...later] = opened.questionsOn(planned.form).partsUnder(scorerAndPrompt(opened, cell).prompt);
      for (const repeat of repeats) {
        const callOn = (part: Part | undefined): PlannedCall =>
          calls
            ? { ...stateOf(callIdOf(calls.identity({ cell, repeat, part }))), part }
            : { state: 'no-evidence', part };
        results.push({ cell, repeat, evidence, calls: [callOn(first), ...later.map(callOn)] });
      }
    }
  }
  return { ...planned, results };
}

function callStates(inventory: Inventory, { recording: { participant } }: PlannedRecording): (id: string) => CallState {
  const stored = new Set(inventory.names(folderNameOf(participant), 'calls'));
  return (id) => {
    if (stored.has(id)) return { state: 'recorded', id };
    const failure = inventory.attempts(participant, id).at(-1)?.failure;
    return failure ? { state: 'failed', id, failure } : { state: 'pending', id };
  };
}
