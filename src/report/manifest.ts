import { z } from 'zod';
import { sha256OfValue } from '../artifacts/hash.js';
import { callsOf, repeatsOf } from '../evaluation/outcomes/lookup.js';
import type { Form } from '../protocol/form.js';
import { describeCell } from '../study/cell.js';
import { distinct } from '../wording/figures.js';
import { headlineOf } from './headline.js';
import type { Report, ReportTask } from './report.js';

const cellSchema = z.object({ asr: z.string(), scorer: z.string(), condition: z.string() });

/** `evaluation.json`: what an evaluation was made from and what it concluded, so that two can be compared. */
export const manifestSchema = z.object({
  format: z.literal(1),
  kind: z.literal('evaluation'),
  software: z.string(),
  /** A shared copy: its participants are renamed, and its items name no call. */
  shared: z.boolean(),
  filters: z.record(z.string(), z.union([z.array(z.string()), z.number()])),
  workbooks: z.array(z.object({ file: z.string(), sha256: z.string() })),
  /** Changes whenever a ruling that counts does. Null without rulings. */
  rulings: z.string().nullable(),
  tasks: z.array(
    z.object({
      task: z.string(),
      basis: z.enum(['items', 'totals']),
      points: z.array(z.object({ label: z.string(), points: z.number() })),
      /** The SHA-256 of the arithmetic beside the points: practice items, groups, basal and stop rules, scores. */
      rules: z.string(),
      digests: z.object({ reference: z.string(), cohort: z.string() }).optional(),
      tolerance: z.number(),
      margin: z.number().nullable(),
      cutoffs: z.array(z.object({ score: z.string(), cutoff: z.number() })),
      cells: z.array(cellSchema.extend({ promptVersions: z.array(z.string()), modelVersions: z.array(z.string()) })),
      /** `closest` and `next` are `asr|scorer|condition`, and null where no system is named. */
      conclusion: z.object({
        closest: z.string().nullable(),
        next: z.string().nullable(),
        leadShown: z.boolean(),
        sentences: z.array(z.string()),
      }),
    }),
  ),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function manifestOf(report: Report): Manifest {
  return {
    format: 1,
    kind: 'evaluation',
    software: report.study.software,
    shared: report.shared,
    filters: { ...report.filters },
    workbooks: report.workbooks,
    rulings: report.review.digest,
    tasks: report.tasks.map(describeTask),
  };
}

function describeTask(task: ReportTask): Manifest['tasks'][number] {
  const { outcomes, protocol } = task;
  const { closest, next, leadShown, sentences } = headlineOf(task);
  return {
    task: task.task,
    basis: task.basis,
    points: protocol.forms[0]!.labels.map(({ name, points }) => ({ label: name, points })),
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
        promptVersions: distinct(summaries.map(({ promptVersion }) => promptVersion)).sort(),
        modelVersions: distinct(summaries.flatMap(({ modelVersion }) => modelVersion ?? [])).sort(),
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
      const groups = distinct(items.map(({ group }) => group));
      const shapes = items.map(({ practice, group, attrs }) => [practice, groups.indexOf(group), [...attrs]]);
      return { name, items: shapes, basal, stop, scores };
    }),
  );
}
