import { uniq } from 'es-toolkit/array/uniq';
import { describeProblem, type Problem } from '../../errors.js';
import { describeRule } from '../../evaluation/flags/workload.js';
import { firstResult } from '../../evaluation/outcomes/lookup.js';
import type { CohortFigures } from '../../evaluation/score-sheet/cohort-figures.js';
import type { SettledTask } from '../../evaluation/score-sheet/settle-cohort.js';
import { describeEdits, editsToUse, type LockStanding } from '../../metadata/lock-edits.js';
import type { PlannedAsr, PlannedScorer, ScorePlan } from '../../plan/plan.js';
import { counted, decimal, listed, whole } from '../../wording/figures.js';
import { describeShare } from './warnings.js';

export type AboutLine = [topic: string, text: string];

export const RESEARCH_OUTPUT =
  'This is research output. A speech recogniser and an automatic scorer made most of these decisions, and some are wrong. ' +
  'Do not use it for the diagnosis or care of a patient.';

const READING =
  'A score is one number only where each item that bears on it was decided by the system and not flagged, or was ruled on ' +
  'by a person. Otherwise it is empty, and _min and _max hold its range; an empty _max beside a _min is no limit. ' +
  'All three are empty where the visit lacks the task. score-items.csv says who decided each item.';

export interface SheetAccount {
  plan: ScorePlan;
  tasks: readonly SettledTask[];
  figures: readonly CohortFigures[];
  warnings: readonly Problem[];
}

/** What a reader of the score sheet must know. It names no participant. */
export function aboutSheet({ plan, tasks, figures, warnings }: SheetAccount): AboutLine[] {
  const { excluded, withdrawnParticipants } = plan.leftOut;
  const leftOut = `${counted(excluded.length, 'excluded recording')} and ${counted(withdrawnParticipants, 'withdrawn participant')}.`;
  const lines: AboutLine[] = [
    ['Research only', RESEARCH_OUTPUT],
    ['Study', plan.title ?? ''],
    ['Notice', plan.notice ?? ''],
    ...tasks.map((task): AboutLine => ['System', describeSystem(plan, task)]),
    ['Lock', describeLock(plan.lock)],
    ['Validation', describeValidation(plan.lock)],
    ...figures.map((own): AboutLine => ['This cohort', describeCohort(own)]),
    ...warnings.map((warning): AboutLine => ['Warning', describeProblem(warning)]),
    ['Left out', leftOut],
    ['Reading it', READING],
    ['Written', `${new Date().toISOString()}, by Earwitness ${plan.software}.`],
  ];
  return lines.filter(([, text]) => text !== '');
}

function describeSystem(plan: ScorePlan, { task, system, recordings }: SettledTask): string {
  const { asr, scorer, condition } = system.cell;
  const calls = recordings.flatMap(({ row }) => firstResult(row, system.cell).calls);
  const versions = uniq(calls.flatMap(({ summary }) => summary?.modelVersion ?? []));
  const answered = versions.length > 0 ? `, which answered as ${listed(versions)}` : '';
  return (
    `${task.task}: the ASR system ${withModel(plan.asr, asr)} and the scorer ${withModel(plan.scorers, scorer)}${answered}, ` +
    `under the condition ${condition}; ${describeRule(system)}.`
  );
}

function withModel(systems: readonly (PlannedAsr | PlannedScorer)[], name: string): string {
  const { provider, settings } = systems.find((system) => system.name === name) ?? {};
  return `${name} (${provider}${typeof settings?.model === 'string' ? `, ${settings.model}` : ''})`;
}

function describeLock(standing: LockStanding | undefined): string {
  if (!standing) return 'The system was never locked.';
  const { digest, lockedAt } = standing.lock;
  const edits = editsToUse(standing);
  const since = edits.length > 0 ? `EDITED since: ${describeEdits(edits)}.` : 'The system has not been edited since.';
  return `${digest}, of ${lockedAt.slice(0, 10)}. ${since}`;
}

function describeValidation(standing: LockStanding | undefined): string {
  const validation = standing?.lock.validation;
  if (!standing || !validation) return 'This study carries no figures from a validation, so none are compared.';
  const { digest, title, notice, edits } = validation;
  const sentences = [
    `The system comes from ${title ? `"${title}"` : 'another study'}, whose lock is ${digest}.`,
    edits.length > 0 && `That study was edited after its lock: ${edits.join('; ')}.`,
    editsToUse(standing).length > 0 && 'Its figures describe the system as it was before it was edited here.',
    notice,
  ];
  return sentences.filter(Boolean).join(' ');
}

function describeCohort({ task, basis, validation, unheard, ...figures }: CohortFigures): string {
  const sentences = [
    `${task}: ${whole(figures.settled)} of ${counted(figures.recordings, 'recording')} settled.`,
    `Of the ${basis}, ${describeShare(figures.workload)} were flagged.`,
    unheard.wrong === null
      ? 'No item of a spot check has been scored, so the error that remains is not known.'
      : `The spot check found ${describeShare(figures.wrongAmongUnflagged)} of the others wrong. At that rate ` +
        `${decimal(unheard.wrong, 1)} of the ${whole(unheard.items)} that nobody scored by ear are wrong, and it could be ${decimal(unheard.wrongAtMost, 1)}.`,
  ];
  if (!validation) return [...sentences, 'There is no validation figure of this kind to compare.'].join(' ');
  const people = counted(validation.participants, 'participant');
  const who =
    validation.measuredOn === 'test-set' ? `a test set of ${people}` : `${people} whom it may have been chosen on`;
  const validated = `In the validation, on ${who}, ${describeShare(validation.workload)} were flagged, and ${describeShare(validation.wrongAmongUnflagged)} of the others were wrong.`;
  return [...sentences, validated].join(' ');
}
