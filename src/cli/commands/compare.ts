import type { Command } from 'commander';
import type { CompareOptions, CompareResult } from '../../workflows/compare.js';
import { perform, studyCommand } from '../command.js';
import { cellLabel, itemLabel } from '../labels.js';
import { print, table } from '../print.js';

type Flags = Omit<CompareOptions, 'old' | 'new'> & { json?: boolean; all?: boolean };
type MovedItem = NonNullable<CompareResult['items']>[number];

const MOST_ITEMS = 20;
const ITEM_HEADER = ['item', 'cell', 'old', 'new', 'direction', 'why'];

const workflow = (): Promise<typeof import('../../workflows/compare.js')> => import('../../workflows/compare.js');

export function addCompareCommand(program: Command): void {
  studyCommand(program, 'compare <old> <new>', "what moved between two evaluations' folders, and why")
    .option('--all', 'list every figure and item that moved, not just the main ones')
    .option('--note [file]', 'write a dated correction note (default: corrections/DATE.md in the study)')
    .option('--reason <text>', 'why the correction was made, for the note')
    .action((old: string, now: string, options: Flags) =>
      perform(options, {
        run: async () => (await workflow()).compare({ ...options, old, new: now }),
        print: (result) => printComparison(result, options),
        next: ({ note }) => ({
          advice: note
            ? 'read the note before you publish it.'
            : 'to keep a dated record of what moved, add --note and --reason.',
        }),
      }),
    );
}

async function printComparison(result: CompareResult, { all }: Flags): Promise<void> {
  const account = (await workflow()).accountOf(result);
  const figures = account.table.rows.filter(({ headline }) => all || headline).map(({ cells }) => cells);
  const moved = result.items ?? [];
  const items = (all ? moved : moved.slice(0, MOST_ITEMS)).map(itemRow);
  const section = (title: string, lines: string[], shown = lines.length): string[] =>
    shown > 0 ? [title, ...lines, ''] : [];
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  const hidden = figures.length < account.table.rows.length || items.length < moved.length;
  const lines = [
    ...section('What changed', indented(account.changes)),
    ...section(all ? 'Figures' : 'Main figures', table(account.table.header, figures), figures.length),
    ...section('Items (scorer / reference)', table(ITEM_HEADER, items), items.length),
    ...section('Conclusions that flipped', indented(account.flips)),
    ...account.counts,
    ...(hidden ? ['--all lists the other figures and items, and --json has subgroups and contrasts too.'] : []),
    account.verdict,
    ...(result.note ? [`Correction note: ${result.note}`] : []),
  ];
  print(lines.join('\n'));
}

function itemRow(row: MovedItem): string[] {
  const item = itemLabel({ recording: row, item: row.item });
  return [
    item,
    cellLabel(row, row.repeat),
    describeItem(row.old),
    describeItem(row.new),
    row.direction,
    row.why.join(', '),
  ];
}

function describeItem(state: MovedItem['old']): string {
  return state ? `${state.points ?? state.status} / ${state.leftOut || (state.reference ?? 'none')}` : '-';
}
