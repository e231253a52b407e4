import { uniq } from 'es-toolkit/array/uniq';
import { sha256OfValue } from '../artifacts/hash.js';
import type { Manifest } from '../evaluation/compare/manifest.js';
import { callsOf, repeatsOf } from '../evaluation/outcomes/lookup.js';
import type { Form } from '../protocol/form.js';
import { describeCell } from '../study/cell.js';
import { headlineOf } from './headline.js';
import type { Report, ReportTask } from './report.js';
import { splitConditionsOf } from './split-conditions.js';

export function manifestOf(report: Report): Manifest {
  return {
    format: 1,
    kind: 'evaluation',
    software: report.study.software,
    shared: report.shared,
    filters: { ...report.filters },
    workbooks: report.workbooks,
    rulings: report.review.digest,
    tasks: [
      ...report.tasks.map((task) => describeTask(report, task, splitConditionsOf(report, task))),
      ...report.batteries.map((battery) => ({
        ...describeTask(report, battery, new Map()),
        members: battery.account.members,
      })),
    ],
  };
}

function describeTask(
  report: Report,
  task: ReportTask,
  itemsPerCall: ReadonlyMap<string, number>,
): Manifest['tasks'][number] {
  const { outcomes, protocol } = task;
  const { closest, next, leadShown, sentences } = headlineOf(task, report);
  return {
    task: task.task,
    basis: task.basis,
    points: protocol.forms[0].labels.map(({ name, points }) => ({ label: name, points })),
    rules: rulesDigest(protocol.forms),
    digests: task.digests,
    tolerance: outcomes.tolerance,
    margin: outcomes.margin ?? null,
    cutoffs: [...outcomes.cutoffs].map(([score, cutoff]) => ({ score, cutoff })),
    cells: outcomes.cells.map((cell) => {
      const calls = callsOf(outcomes.recordings.flatMap((recording) => repeatsOf(recording, cell)));
      const summaries = calls.flatMap(({ summary }) => summary ?? []);
      return {
        ...cell,
        itemsPerCall: itemsPerCall.get(cell.condition),
        promptVersions: uniq(summaries.map(({ promptVersion }) => promptVersion)).sort(),
        modelVersions: uniq(summaries.flatMap(({ modelVersion }) => modelVersion ?? [])).sort(),
      };
    }),
    conclusion: {
      closest: closest ? describeCell(closest) : null,
      next: next ? describeCell(next) : null,
      leadShown,
      sentences,
    },
  };
}

/** No word of an item goes into it, so it gives no restricted item away. */
function rulesDigest(forms: readonly Form[]): string {
  return sha256OfValue(
    forms.map(({ name, items, basal, stop, scores }) => {
      const groups = uniq(items.map(({ group }) => group));
      const shapes = items.map(({ practice, group, attrs }) => [practice, groups.indexOf(group), [...attrs]]);
      return { name, items: shapes, basal, stop, scores };
    }),
  );
}
