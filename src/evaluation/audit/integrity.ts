import type { Problem } from '../../errors.js';
import type { Plan, PlannedCall, PlannedTask, ScoredRecording, ScorePlan } from '../../plan/plan.js';
import { type Cell, isSameCell } from '../../study/cell.js';
import { cellNamer, counted, distinct, whole } from '../../wording/figures.js';
import type { TaskEvaluation } from '../evaluation.js';
import type { TaskOutcomes } from '../outcomes/outcomes.js';
import { sum } from '../statistics/estimate.js';
import { type AuditFinding, finding } from './findings.js';

/** What `verify` found, as one finding for each kind of damage. The problems name participants, so they are examples. */
export function damageFindings(problems: readonly Problem[]): AuditFinding[] {
  const errors = problems.filter(({ severity }) => severity === 'error');
  return distinct(errors.map(({ code }) => code)).map((code) => {
    const examples = errors
      .filter((error) => error.code === code)
      .map(({ file, message }) => ({ file, note: message }));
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
export function planFindings(plan: Plan, task: TaskOutcomes, evaluation: TaskEvaluation): AuditFinding[] {
  const planned = plan.tasks.find(({ name }) => name === task.task)!;
  const about = { task: task.task };
  const findings = statusFindings(planned, task, evaluation);
  const waiting = task.cells.filter((cell) =>
    planned.recordings.some((row) => callsIn(row, cell).some(({ state }) => state === 'pending' || state === 'failed')),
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
    findings.push(
      finding('no-reference', 'No item has a reference, so nothing about agreement can be checked.', about),
    );
  }
  return findings;
}

/** Counts the items again from the plan's forms, apart from the statistics. */
function statusFindings(
  planned: PlannedTask<ScoredRecording>,
  task: TaskOutcomes,
  evaluation: TaskEvaluation,
): AuditFinding[] {
  const sizes = planned.recordings.map(({ form }, row) => {
    const leftOut = task.recordings[row]?.items.filter((item) => item.leftOut).length ?? 0;
    return task.basis === 'totals' ? 1 : form.items.length - leftOut;
  });
  return planned.cells.flatMap((cell, index) => {
    const counts = evaluation.cells[index]?.counts;
    const counted = sum(Object.values(counts ?? {}));
    const replied = counts ? counts.decided + counts.uncertain + counts.invalid : 0;
    const recorded = sum(sizes.filter((_, row) => callsIn(planned.recordings[row]!, cell)[0]?.state === 'recorded'));
    if (counted === sum(sizes) && replied <= recorded) return [];
    const message =
      `The statuses of ${cellNamer(planned.cells)(cell)} cover ${whole(counted)} items, ${whole(replied)} with a reply. ` +
      `The plan has ${whole(sum(sizes))}, ${whole(recorded)} with a record.`;
    return finding('status-mismatch', message, { task: task.task, cells: [cell], severity: 'error' });
  });
}

function callsIn({ results }: ScoredRecording, cell: Cell): PlannedCall[] {
  return results.filter((result) => isSameCell(result.cell, cell)).flatMap(({ calls }) => calls);
}
