import { groupBy } from 'es-toolkit/array/groupBy';
import { sum } from 'es-toolkit/math/sum';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { Problem } from '../../errors.js';
import type { Plan, PlannedResult, ScoredRecording, ScorePlan } from '../../plan/plan.js';
import { bearsOn, inPart, type Part } from '../../protocol/parts.js';
import { type Cell, isSameCell } from '../../study/cell.js';
import { cellNamer, counted, whole } from '../../wording/figures.js';
import type { TaskEvaluation } from '../evaluation.js';
import { type AuditFinding, finding } from './findings.js';

/** What `verify` found, as one finding for each kind of damage. The problems name participants, so they are examples. */
export function damageFindings(problems: readonly Problem[]): AuditFinding[] {
  const errors = problems.filter(({ severity }) => severity === 'error');
  return Object.entries(groupBy(errors, ({ code }) => code)).map(([code, alike]) => {
    const examples = alike.map(({ file, message }) => ({ file, note: message }));
    const message = `The evidence is damaged or in conflict: ${counted(examples.length, 'problem')} of the kind ${code}.`;
    return finding('integrity', message, { severity: 'error', examples });
  });
}

/** With no recording no other check can trip, which must not read as a pass. */
export function emptyPlanFindings({ tasks }: ScorePlan): AuditFinding[] {
  if (tasks.some(({ recordings }) => recordings.length > 0)) return [];
  const message = 'No recording is in the plan, so there is nothing to check.';
  return [{ ...finding('no-reference', message), cure: 'Look at the filters and the cohort.' }];
}

/** Whether one task's figures account for its plan, and whether that plan is carried out. */
export function planFindings(plan: Plan, evaluation: TaskEvaluation): AuditFinding[] {
  const task = evaluation.outcomes;
  const about = { task: task.task };
  const findings = statusFindings(evaluation);
  const waiting = task.cells.filter((cell) =>
    task.planned.recordings.some((row) => resultsIn(row, cell).some(isWaiting)),
  );
  const stale = waiting.filter((cell) =>
    plan.superseded.some((old) => old.task === task.task && isSameCell(old.cell, cell)),
  );
  if (stale.length > 0) {
    const message = `An edit put the calls of ${counted(stale.length, 'cell')} out of date, and not all have been made again.`;
    findings.push(finding('out-of-date', message, { ...about, cells: stale }));
  }
  if (evaluation.callsToRun > 0) {
    const message = `${counted(evaluation.callsToRun, 'call is', 'calls are')} still to run, so the figures are not final.`;
    findings.push(finding('incomplete', message, { ...about, cells: waiting }));
  }
  if (task.recordings.length > 0 && evaluation.figures.get('R')?.value === 0) {
    const message = 'No item has a reference, so nothing about agreement can be checked.';
    findings.push(finding('no-reference', message, about));
  }
  return findings;
}

/** Counts the items again from the plan's forms, apart from the statistics. */
function statusFindings({ outcomes: task, cells }: TaskEvaluation): AuditFinding[] {
  const { planned } = task;
  const leftOut = new Map(
    task.recordings.map(({ recording, items }) => [recording, items.filter((item) => item.leftOut)]),
  );
  const sizeOf = ({ recording, form }: ScoredRecording, part?: Part): number => {
    if (task.basis === 'totals') return 1;
    const own = leftOut.get(recording)?.filter(({ item }) => bearsOn(part, item)) ?? [];
    return inPart(form.items, part).length - own.length;
  };
  const recordedIn = (row: ScoredRecording, cell: Cell): number => {
    const calls = resultsIn(row, cell).find(({ repeat }) => repeat === 1)?.calls ?? [];
    const recorded = calls.filter(({ state }) => state === 'recorded');
    const inCalls = sumBy(recorded, ({ part }) => sizeOf(row, part));
    // A total counts once, however many parts it has.
    return Math.min(inCalls, sizeOf(row));
  };
  return planned.cells.flatMap((cell) => {
    // A human transcript that was never made is in no figure.
    const isUnmade = (row: ScoredRecording): boolean =>
      task.human.includes(cell.asr) && resultsIn(row, cell).some(({ evidence }) => evidence.state === 'no-source');
    const size = sumBy(planned.recordings, (row) => (isUnmade(row) ? 0 : sizeOf(row)));
    const counts = cells.find((judged) => isSameCell(judged.cell, cell))?.counts;
    const covered = sum(Object.values(counts ?? {}));
    const replied = counts ? counts.decided + counts.uncertain + counts.invalid : 0;
    const recorded = sumBy(planned.recordings, (row) => recordedIn(row, cell));
    if (covered === size && replied <= recorded) return [];
    const message =
      `The statuses of ${cellNamer(planned.cells)(cell)} cover ${whole(covered)} items, ${whole(replied)} with a reply. ` +
      `The plan has ${whole(size)}, ${whole(recorded)} with a record.`;
    return finding('status-mismatch', message, { task: task.task, cells: [cell], severity: 'error' });
  });
}

function resultsIn({ results }: ScoredRecording, cell: Cell): PlannedResult[] {
  return results.filter((result) => isSameCell(result.cell, cell));
}

function isWaiting({ calls }: PlannedResult): boolean {
  return calls.some(({ state }) => state === 'pending' || state === 'failed');
}
