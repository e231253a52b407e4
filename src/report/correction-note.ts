import { countBy } from 'es-toolkit/array/countBy';
import { uniq } from 'es-toolkit/array/uniq';
import { CHANGE_KINDS } from '../evaluation/compare/changes.js';
import type { Comparison } from '../evaluation/compare/compare.js';
import type { FigureState } from '../evaluation/compare/moved-figures.js';
import { describeCell } from '../study/cell.js';
import { counted, listed, NOT_AVAILABLE, percent, whole, withSubset } from '../wording/figures.js';

/** A comparison in words, for the terminal and the correction note. It holds no id, no subgroup and no speech. */
export interface Account {
  verdict: string;
  changes: string[];
  flips: string[];
  /** The whole cohort's figures that moved. Each row has its coverage. */
  table: { header: string[]; rows: { headline: boolean; cells: string[] }[] };
  counts: string[];
}

const HEADLINE = new Set(['agreementAll', 'coverage', 'wrong', 'adjudicated.agreementAll']);
const SHARES =
  /^(?:\w+\.)?(?:agreement(?:All|Answered)?|coverage\w*|validity|wrong(?:\.\w+)?|sensitivity\w*|specificity\w*|baseline|referenceCoverage)$/;

export function accountOf({ changes, flips, figures, contrasts, items }: Comparison): Account {
  const inTask = ({ task, message }: { task?: string; message: string }): string =>
    task ? `${task}: ${message}` : message;
  const cohort = figures.filter(({ subgroup }) => subgroup === '');
  const rows = cohort.map((row) => {
    const coverages = uniq(
      [row.old, row.new].flatMap((state) => (state ? withSubset(percent(state.coverage), state.transcribed) : [])),
    );
    const cell = row.asr ? describeCell(row) : '';
    const figure = row.score ? `${row.figure} (${row.score})` : row.figure;
    const [old, now] = [describeState(row.figure, row.old), describeState(row.figure, row.new)];
    const cells = [row.task, cell, figure, old, now, row.direction, coverages.join(' to '), row.why.join(', ')];
    return { headline: HEADLINE.has(row.figure) && row.score === '' && row.direction !== 'bounds', cells };
  });
  const still = figures.length + contrasts.length + (items?.length ?? 0) === 0;
  const causes = CHANGE_KINDS.filter((cause) => [...figures, ...(items ?? [])].some(({ why }) => why.includes(cause)));
  return {
    verdict: still
      ? 'Nothing moved.'
      : `${counted(figures.length, 'figure')} moved${causes.length > 0 ? ` (cause: ${listed(causes)})` : ''}. ${flips.length > 0 ? counted(flips.length, 'conclusion') : 'No conclusion'} flipped.`,
    changes: changes.map(inTask),
    flips: flips.map(inTask),
    table: { header: ['task', 'cell', 'figure', 'old', 'new', 'direction', 'coverage', 'why'], rows },
    counts: still
      ? []
      : [
          `Figures: ${whole(cohort.length)} of the whole cohort and ${whole(figures.length - cohort.length)} of subgroups. Contrasts: ${whole(contrasts.length)}.`,
          describeItems(items),
        ],
  };
}

/** The note in Markdown. */
export function noteOf(comparison: Comparison, date: string, reason: string | undefined): string {
  const { verdict, changes, flips, table, counts } = accountOf(comparison);
  const plain = (text: string): string => text.replace(/[\\`*_[\]<>|]/g, '\\$&').replace(/\s+/g, ' ');
  const line = (cells: string[]): string => `| ${cells.map(plain).join(' | ')} |`;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`## ${title}`, lines.join('\n')] : [];
  const bullets = (lines: string[]): string[] => lines.map((text) => `- ${plain(text)}`);
  const figures = (headline: boolean): string[] => {
    const rows = table.rows.filter((row) => row.headline === headline).map(({ cells }) => line(cells));
    return rows.length > 0 ? [line(table.header), line(table.header.map(() => '---')), ...rows] : [];
  };
  const paragraphs = [
    `# Correction, ${date}`,
    ...(reason ? [plain(reason)] : []),
    [verdict, ...counts].join(' '),
    ...section('What changed', bullets(changes)),
    ...section('Conclusions that flipped', bullets(flips)),
    ...section('Main figures', figures(true)),
    ...section('Other figures', figures(false)),
    `Evaluated with Earwitness ${plain(comparison.software.old)} before, and ${plain(comparison.software.new)} now.`,
  ];
  return `${paragraphs.join('\n\n')}\n`;
}

function describeState(figure: string, state: FigureState | null): string {
  if (!state) return '-';
  const show = (value: FigureState['value']): string => {
    if (typeof value !== 'number') return value ?? NOT_AVAILABLE;
    return SHARES.test(figure) ? percent(value) : String(Number(value.toFixed(3)));
  };
  const { value, lower, upper } = state;
  if (lower === null && upper === null) return show(value);
  return `${value === null ? '' : `${show(value)} `}(${show(lower)} to ${show(upper)})`;
}

function describeItems(items: Comparison['items']): string {
  if (!items) return 'Items are not compared, since a copy for sharing renames its participants.';
  const byCause = countBy(items, ({ why }) => why.join(' and '));
  const parts = Object.entries(byCause).map(([cause, rows]) => `${whole(rows)} by ${cause}`);
  return `Rows of items.csv: ${whole(items.length)}${parts.length > 0 ? ` (${parts.join(', ')})` : ''}.`;
}
