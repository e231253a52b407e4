import { partition } from 'es-toolkit/array/partition';
import { uniq } from 'es-toolkit/array/uniq';
import type { Contrast, Figure } from '../../evaluation/evaluation.js';
import { describeCell } from '../../study/cell.js';
import {
  fraction,
  interval,
  listed,
  NOT_AVAILABLE,
  percent,
  points,
  probability,
  whole,
} from '../../wording/figures.js';
import { type Effect, FAMILIES, OUTCOMES } from '../effects.js';
import { featuredCells } from '../featured.js';
import { unitOf } from '../headline.js';
import type { Report, ReportTask } from '../report.js';
import { cellLabeller } from '../subsets.js';
import { AS, reasonOf } from './figure-table.js';
import type { HtmlContent } from './html.js';
import { folded, htmlTable, notAvailableNote, stack } from './parts.js';

export function effectTable(task: ReportTask, effects: readonly Effect[]): HtmlContent {
  if (effects.length === 0) return undefined;
  const write = (row: Contrast | undefined, notScorable: boolean): HtmlContent =>
    !row || row.delta === null
      ? stack(NOT_AVAILABLE, row && reasonOf(row))
      : stack(
          points(row.delta),
          interval(row, points),
          notScorable && row.outcome !== 'coverage'
            ? 'a gap of form, not of judgement'
            : `${row.shown ? 'shown' : 'no difference shown'}, p ${probability(row.pHolm)}`,
        );
  const rows = effects.map(({ family, name, outcomes, notScorable }) => {
    const contrasts = Object.keys(OUTCOMES).map((wanted) => outcomes.find(({ outcome }) => outcome === wanted));
    const head = stack(name, FAMILIES[family], notScorable && 'one side is not scorable');
    return [head, ...contrasts.map((row) => write(row, notScorable))];
  });
  const title = 'The paired effects as numbers';
  const notes = [
    'Percentage points, with 95% intervals and Holm-adjusted p. “No difference shown” does not mean that there is none.',
  ];
  const header = ['Contrast', ...Object.values(OUTCOMES)];
  return folded(title, rows.length, htmlTable({ label: `${task.task}: ${title}`, header, rows, notes }));
}

export function clinicianTable(task: ReportTask): HtmlContent {
  const title = 'Clinician against clinician';
  const figure = (name: string): Figure => task.figures.get(`clinicians.${name}`)!;
  if (figure('agreementAnswered').value === null) return notAvailableNote(title, reasonOf(figure('agreementAnswered')));
  const header = ['Raters', 'Coverage', 'Agreement', 'Kappa', 'AC1', 'Nominal alpha'];
  const coefficients = ['kappa', 'ac1', 'alphaNominal'].map(figure);
  const shares = ['coverage', 'agreementAnswered'].map(figure);
  const { pairs, agreement } = task.raters;
  const row = [
    agreement ? 'second against first' : 'second against primary',
    ...shares.map(AS.share),
    ...coefficients.map(AS.number),
  ];
  const reasons = uniq(coefficients.filter(({ value }) => value === null).map(reasonOf));
  const notes = [
    `Coverage here is the share of planned ${unitOf(task)}s that both clinicians scored.`,
    pairs.length > 0 &&
      `Compared: ${listed(pairs)}. ` +
        (agreement
          ? 'These are their own scores, disputed or not, before anything was settled.'
          : 'Where one is a consensus of the other and a colleague, this overstates how well two clinicians agree.'),
    reasons.length > 0 && `${NOT_AVAILABLE} where ${reasons.join(', or where ')}.`,
  ];
  return folded(title, 1, htmlTable({ label: `${task.task}: ${title}`, header, rows: [row], notes }));
}

export function subgroupTable(task: ReportTask, figures: Report['figures']): HtmlContent {
  const own = figures.filter((row) => row.task === task.task && row.subgroup !== '' && row.score === '') as Figure[];
  const levels = own.filter(({ figure }) => figure === 'n');
  if (levels.length === 0) return undefined;
  const { cells, note } = featuredCells(task);
  const name = cellLabeller(task);
  const wanted = own.filter(({ figure }) => ['agreementAll', 'coverage', 'wrong', 'transcribed'].includes(figure));
  const found = new Map(wanted.map((row) => [`${row.figure} ${describeCell(row)} ${row.subgroup}`, row]));
  const [described, undescribed] = partition(levels, ({ value }) => value !== null);
  const rows = described.map(({ subgroup, value }) => [
    subgroup.endsWith('=') ? `${subgroup}(blank)` : subgroup,
    whole(value),
    ...cells.map(({ cell }) => {
      const of = (figure: string): Figure | undefined => found.get(`${figure} ${describeCell(cell)} ${subgroup}`);
      const transcribed = of('transcribed');
      return stack(
        percent(of('agreementAll')?.value),
        `${percent(of('coverage')?.value, 0)} coverage`,
        `${whole(of('wrong')?.numerator)} wrong`,
        transcribed && `on ${fraction(transcribed)}`,
      );
    }),
  ]);
  const notes = [
    `Agreement over all, with coverage and wrong decisions; ${NOT_AVAILABLE} where a subgroup has no reference. Subgroups are described and not tested. The workbook has every figure for each, with intervals.${note}`,
    ...undescribed.map((row) => `${row.subgroup}: ${NOT_AVAILABLE}, because ${row.note}.`),
  ];
  const header = ['Subgroup', 'Participants', ...cells.map(({ cell }) => name(cell))];
  return folded('Subgroups', rows.length, htmlTable({ label: `${task.task}: subgroups`, header, rows, notes }));
}
