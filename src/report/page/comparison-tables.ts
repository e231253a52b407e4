import { uniq } from 'es-toolkit/array/uniq';
import type { Contrast, Figure } from '../../evaluation/evaluation.js';
import { interval, listed, NOT_AVAILABLE, points, probability } from '../../wording/figures.js';
import { type Effect, FAMILIES, OUTCOMES } from '../effects.js';
import { unitOf } from '../featured.js';
import type { ReportTask } from '../report.js';
import { AS, reasonOf } from './figure-table.js';
import type { HtmlContent } from './html.js';
import { folded, htmlTable, stack } from './parts.js';

const NOT_SCORABLE = { side: 'one side is not scorable', cell: 'a cell in it is not scorable' };

export function effectTable(task: ReportTask, effects: readonly Effect[]): HtmlContent {
  if (effects.length === 0) return undefined;
  const write = (row: Contrast | undefined, notScorable: Effect['notScorable']): HtmlContent =>
    !row || row.delta === null
      ? stack(NOT_AVAILABLE, row && reasonOf(row))
      : stack(
          points(row.delta),
          interval(row, points),
          notScorable && row.outcome !== 'coverage'
            ? 'no measure of judgement'
            : `${row.shown ? 'shown' : 'no difference shown'}, p ${probability(row.pHolm)}`,
        );
  const rows = effects.map(({ family, name, outcomes, notScorable }) => {
    const contrasts = Object.keys(OUTCOMES).map((wanted) => outcomes.find(({ outcome }) => outcome === wanted));
    const head = stack(name, FAMILIES[family], notScorable && NOT_SCORABLE[notScorable]);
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
  if (figure('agreementAnswered').value === null) return undefined;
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
