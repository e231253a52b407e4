import type { Figure } from '../../evaluation/evaluation.js';
import { BEFOREHAND } from '../../evaluation/flags/assistance.js';
import { TEST_SET } from '../../evaluation/lock/test-set.js';
import { transcribedIn } from '../../evaluation/outcomes/transcribed.js';
import { NO_CELL } from '../../evaluation/statistics/group-figures.js';
import type { Validation } from '../../metadata/validation.js';
import { type Cell, isSameCell } from '../../study/cell.js';
import { counted, listed, NOT_AVAILABLE } from '../../wording/figures.js';
import { figureFinder } from '../figure-finder.js';
import { cellLabeller } from '../labels.js';
import { describeTestSetOf } from '../lock.js';
import type { Report, ReportTask } from '../report.js';
import { assistedTable } from './assisted-table.js';
import { AS, reasonOf } from './figure-table.js';
import { html, type HtmlContent } from './html.js';
import { folded, htmlTable, stack } from './parts.js';

/** Stands above the findings, which are of everyone. */
export function lockBanner({ lock, participants }: Report): HtmlContent {
  if (!lock || lock.validation) return undefined;
  const apart = lock.testSet > 0 && lock.testSet < participants;
  return html`<p class="banner">
    ${describeTestSetOf(lock, participants)}
    ${apart && html`The findings here are of everyone, and <a href="#lock">the test set’s figures stand apart</a>.`}
  </p>`;
}

export function lockSection(report: Report): HtmlContent {
  const { lock, participants } = report;
  if (!lock) return undefined;
  const tables = [...report.tasks, ...report.batteries].map((task) => testSetTables(task, report));
  return [
    html`<p>
      The prompts, protocols, systems and analysis were locked on ${lock.lockedAt.slice(0, 10)}, under the digest
      <code>${lock.digest}</code>. ${describeTestSetOf(lock, participants)}
    </p>`,
    lock.validation && validationTable(lock.validation),
    tables,
    lock.members.length > 0 &&
      folded('Who is in the test set', lock.members.length, html`<p>${lock.members.join(', ')}</p>`),
  ];
}

function testSetTables(task: ReportTask, report: Report): HtmlContent {
  const finder = figureFinder(report, task.task, TEST_SET);
  // A human transcript's label counts the test set's recordings here, and not the cohort's.
  const cells = task.cells.map(({ cell }) => ({
    cell,
    transcribed: transcribedIn(finder.find(cell, 'agreementAll')?.note ?? ''),
  }));
  const name = cellLabeller({ ...task, cells });
  const isTested = (cell: Cell): boolean => finder.find(cell, 'agreementAll') !== undefined;
  const tested = task.outcomes.cells.filter(isTested);
  const participants = finder.find(NO_CELL, 'n')?.value;
  if (!participants) {
    const isEdited = report.lock?.testSet && report.lock.edits.length > 0 && !report.shared;
    return (
      isEdited &&
      html`<p>${task.task} has no figures on the test set: none of it was scored there as it was locked.</p>`
    );
  }
  if (!finder.find(NO_CELL, 'R')?.value) return undefined;
  const isUsed = (cell: Cell): boolean => finder.find(cell, 'workload')?.note.includes(BEFOREHAND) ?? false;
  const write = (cell: Cell, figure: string, as: (row: Figure) => HtmlContent = AS.share): HtmlContent => {
    const row = finder.find(cell, figure);
    return row ? as(row) : NOT_AVAILABLE;
  };
  const hasMargin = task.outcomes.margin !== undefined;
  const verdictOf = (cell: Cell): string => {
    const row = report.figures.find(
      (one) =>
        one.figure === 'nonInferiority.verdict' &&
        one.subgroup === TEST_SET &&
        one.task === task.task &&
        isSameCell(one, cell),
    );
    return String(row?.value ?? NOT_AVAILABLE);
  };
  const rows = tested.map((cell) => [
    stack(name(cell), isUsed(cell) && 'in use'),
    ...['coverage', 'agreementAll', 'wrong'].map((figure) => write(cell, figure)),
    ...(tested.some(isUsed)
      ? ['workload', 'wrongUnflagged'].map((figure) => (isUsed(cell) ? write(cell, figure) : ''))
      : []),
    ...(hasMargin ? [verdictOf(cell)] : []),
  ]);
  const header = [
    ...['System', 'Coverage', 'Agreement', 'Wrong'],
    ...(tested.some(isUsed) ? ['Workload', 'Wrong and not flagged'] : []),
    ...(hasMargin ? ['Non-inferiority'] : []),
  ];
  const edited = task.outcomes.cells.filter((cell) => !isTested(cell)).map(name);
  const lacking = tested
    .flatMap((cell) => finder.find(cell, 'nonInferiority.p') ?? [])
    .find(({ value }) => value === null);
  const notes = [
    hasMargin && lacking && `Non-inferiority is ${NOT_AVAILABLE} where ${reasonOf(lacking)}.`,
    tested.some(isUsed) && 'The rule in use was locked before any of these participants was scored.',
    edited.length > 0 && `Left out, since the lock does not hold them as they are: ${listed(edited)}.`,
  ];
  const used = finder.cells.filter((cell) =>
    finder.find(cell, 'assisted.icc', task.outcomes.scores[0])?.note.includes(BEFOREHAND),
  );
  return html`<h3>${task.task}, on the ${counted(participants, 'participant')} of the test set</h3>
    ${htmlTable({ label: `${task.task}: the test set`, header, rows, notes })}
    ${assistedTable(task, finder, used, 'totals of the test set with a clinician')}`;
}

function validationTable({ digest, title, notice, edits, tasks }: Validation): HtmlContent {
  const share = (estimate: Validation['tasks'][number]['workload']): HtmlContent =>
    AS.share({ task: '', score: '', subgroup: '', ...NO_CELL, figure: '', ...estimate });
  const rows = tasks.map((one) => [
    stack(
      one.task,
      counted(one.participants, 'participant'),
      one.measuredOn === 'test-set' ? 'a test set' : 'it may have been chosen on them',
    ),
    ...[one.coverage, one.agreementAll, one.workload, one.wrongAmongUnflagged].map(share),
  ]);
  const header = ['Task', 'Coverage', 'Agreement', 'Workload', 'Wrong, among the unflagged'];
  const notes = [notice, edits.length > 0 && `That study was edited after its lock: ${listed(edits)}.`];
  return html`<p>
      The system comes from ${title ? `“${title}”` : 'another study'}, whose lock is <code>${digest}</code>.
      ${tasks.length > 0 ? 'These figures are of that study’s participants.' : 'It has no validation figures.'}
    </p>
    ${tasks.length > 0 && htmlTable({ label: 'The validation', header, rows, notes })}`;
}
