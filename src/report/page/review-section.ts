import { uniq } from 'es-toolkit/array/uniq';
import { CAUSES } from '../../evaluation/rulings/causes.js';
import type { ListedItem } from '../../evaluation/rulings/listing.js';
import type { TaskRulings } from '../../evaluation/rulings/summary.js';
import { describeRecording } from '../../study/recording.js';
import { counted, fraction, listed, NOT_AVAILABLE, percent, whole } from '../../wording/figures.js';
import { unitOf } from '../featured.js';
import type { Report, ReportTask } from '../report.js';
import { AS, foldedFigureTable } from './figure-table.js';
import { html, type HtmlContent } from './html.js';
import { remarks, htmlTable } from './parts.js';

export function reviewSection({ review, tasks, ruledItems }: Report): HtmlContent {
  const stale =
    review.stale > 0 &&
    html`<p>
      Not counted: ${counted(review.stale, 'ruling')} on a take, a cut, a form or an item that the plan no longer has.
    </p>`;
  if (review.reviewed === 0) return stale;
  const reviewed = review.tasks.filter((rulings) => rulings.reviewed > 0);
  return [
    html`<p>
      ${counted(review.reviewers, 'reviewer')} ruled on ${counted(review.reviewed, 'item')}. Rulings change none of the
      figures above.
    </p>`,
    stale,
    tasks.map((task) =>
      reviewed.filter((own) => own.task === task.task).map((own) => taskReview(own, task, ruledItems)),
    ),
  ];
}

function taskReview(
  rulings: Report['review']['tasks'][number],
  task: ReportTask,
  ruledItems: ListedItem[],
): HtmlContent {
  const { reviewed, upheld, overturned, cannotTell, differing, blind } = rulings;
  const sampled = (stratum: string): string => {
    const [count, rate] = ['count', 'rate'].map((name) => task.figures.get(`adjudicated.${name}.${stratum}`));
    return count ? `${fraction(count)} (a rate of ${percent(rate?.value)})` : NOT_AVAILABLE;
  };
  const adjudicated =
    blind === 0
      ? html`<p class="absent">
          <b>Adjudicated agreement:</b> N/A, because it needs blind rulings. Correcting only the disagreements could
          only raise a figure.
        </p>`
      : [
          html`<p>
            The blind sample holds ${sampled('disagreed')} of the ${unitOf(task)}s on which some cell disagreed, and
            ${sampled('agreed')} of the rest. Each ruling is weighted by the inverse of its rate.
          </p>`,
          foldedFigureTable(task, {
            title: 'Adjudicated agreement',
            columns: [
              ['Original agreement', 'agreementAll', AS.share],
              ['Adjudicated coverage', 'adjudicated.coverage', (row) => percent(row.value)],
              ['Adjudicated agreement over all', 'adjudicated.agreementAll', (row) => percent(row.value)],
              ['Among answered', 'adjudicated.agreementAnswered', (row) => percent(row.value)],
            ],
          }),
        ];
  return [
    html`<h3>${task.task}</h3>
      <p>
        Of ${counted(reviewed, `reviewed ${unitOf(task)}`)}, the reference was upheld on ${whole(upheld)} and overturned
        on ${whole(overturned)}. The reviewer could not tell on ${whole(cannotTell)}, and reviewers differ on
        ${whole(differing.count)}.
      </p>`,
    overturnedTable(task.task, ruledItems),
    causeTable(rulings),
    remarks(differing.count > 0 ? [differing] : []),
    adjudicated,
    rulings.notes.map((note) => html`<p class="note">${note}</p>`),
  ];
}

/** The cells to correct, for whoever keeps the workbook. */
function overturnedTable(task: string, ruledItems: ListedItem[]): HtmlContent {
  const overturned = ruledItems.filter(({ recording, outcome }) => recording.task === task && outcome === 'overturned');
  if (overturned.length === 0) return undefined;
  const rows = overturned.map(({ recording, item, reference, cells, rulings }) => {
    const decided = rulings.filter(({ points }) => points !== null);
    return [
      `${describeRecording(recording)}, ${item === null ? 'total' : `item ${item}`}`,
      cells.join('; ') || 'None: it follows from other cells',
      String(reference),
      String(decided[0]?.points),
      listed(decided.map(({ reviewer }) => reviewer)),
    ];
  });
  const header = ['Overturned', 'Workbook cell', 'Its points', 'Ruling', 'By'];
  return htmlTable({ label: `${task}: overturned cells`, header, rows, prose: true });
}

function causeTable({ task, causes }: Pick<TaskRulings, 'task' | 'causes'>): HtmlContent {
  if (causes.length === 0) return undefined;
  const systems = uniq(causes.map(({ asr }) => asr));
  const rows = uniq(causes.map(({ cause }) => cause)).map((cause) => [
    cause === 'differing' ? 'Reviewers differ' : CAUSES[cause].name,
    ...systems.map((asr) => whole(causes.find((row) => row.asr === asr && row.cause === cause)?.items ?? 0)),
  ]);
  return htmlTable({ label: `${task}: reviewed causes`, header: ['Cause given by the reviewer', ...systems], rows });
}
