import { distinct, percent } from '../../wording/figures.js';
import { comparedItems } from '../outcomes/outcomes.js';
import { type CellSheet, examplesWhere, misses, type TaskSheets } from './cell-items.js';
import { chanceOfAtLeast, RARE } from './chance.js';
import { type AuditFinding, finding } from './findings.js';

/** How far agreement must fall, as a share of all. */
const LEAST_FALL = 0.3;

/** Referenced items in valid replies. The cells of a pool saw the same recordings, so they count as one. */
interface Tally {
  items: number;
  missed: number;
  decided: number;
}

/** One task, ASR system or item of one scorer. */
interface Part extends Tally {
  name: string;
  sheets: TaskSheets;
  cells: CellSheet[];
  holds(at: number): boolean;
}

/** A scorer that does far worse on one task, ASR system or item than on the others. */
export function collapseFindings(tasks: TaskSheets[]): AuditFinding[] {
  const scorers = distinct(tasks.flatMap(({ cells }) => cells.map(({ cell }) => cell.scorer)));
  return scorers.flatMap((scorer) => {
    const wholes = tasks.map((sheets) => {
      const cells = sheets.cells.filter(({ cell }) => cell.scorer === scorer);
      return partOf('this task', sheets, cells);
    });
    return wholes.flatMap((whole) => {
      const { sheets, cells } = whole;
      const systems = distinct(cells.map(({ cell }) => cell.asr)).map((asr) =>
        partOf(
          `the transcripts of ${asr}`,
          sheets,
          cells.filter(({ cell }) => cell.asr === asr),
        ),
      );
      return [
        ...(isTaskToBlame(whole, wholes) ? collapsed(whole, wholes, 'its other tasks') : []),
        ...systems.flatMap((part) => collapsed(part, systems, 'the other ASR systems')),
        ...itemParts(whole).flatMap((part, _, items) => collapsed(part, items, 'the other items')),
      ];
    });
  });
}

function collapsed(part: Part, family: Part[], elsewhere: string): AuditFinding[] {
  const rest = sumOf(family.filter((other) => other !== part));
  if (!fallsBelow(part, rest)) return [];
  const share = part.items / (part.items + rest.items);
  const chance = chanceOfAtLeast(Math.round(part.missed), Math.round(part.missed + rest.missed), share);
  if (chance * family.length > RARE) return [];
  const { sheets, cells } = part;
  const rates = ({ items, missed, decided }: Tally): string =>
    `${percent(1 - missed / items)} at ${percent(decided / items)} coverage`;
  const message = `In valid replies, ${cells[0]!.cell.scorer} agrees on ${rates(part)} on ${part.name}, against ${rates(rest)} on ${elsewhere}.`;
  const shown = cells.map((cell) => examplesWhere(sheets, cell, (at) => part.holds(at) && misses(sheets, cell, at)));
  const examples = shown.find((some) => some.length > 0);
  return [finding('collapse', message, { task: sheets.task.task, cells: cells.map(({ cell }) => cell), examples })];
}

/** A total is harder to match than an item, so among unlike tasks the other scorers must show that this one can be done. */
function isTaskToBlame(whole: Part, wholes: Part[]): boolean {
  const { sheets, cells } = whole;
  if (sheets.task.basis === 'items' || wholes.every((other) => other.sheets.task.basis === 'totals')) return true;
  return fallsBelow(
    whole,
    partOf(
      '',
      sheets,
      sheets.cells.filter((cell) => !cells.includes(cell)),
    ),
  );
}

function fallsBelow(part: Tally, rest: Tally): boolean {
  return part.missed / part.items - rest.missed / rest.items >= LEAST_FALL;
}

function partOf(name: string, sheets: TaskSheets, cells: CellSheet[]): Part {
  const part = { name, sheets, cells, holds: () => true, items: 0, missed: 0, decided: 0 };
  for (let at = 0; at < sheets.reference.length; at++) addItem(part, at);
  return part;
}

function itemParts({ sheets, cells }: Part): Part[] {
  const { task, width } = sheets;
  const parts = new Map<string, Part>();
  for (const [row, recording] of task.recordings.entries()) {
    const { form } = recording;
    for (const [column, { item }] of comparedItems(recording).entries()) {
      if (item === null) return [];
      const name = `item ${item}${form.name && ` of form ${form.name}`}`;
      if (!parts.has(name)) {
        const holds = (at: number): boolean =>
          at % width === column && task.recordings[(at - column) / width]!.form === form;
        parts.set(name, { name, sheets, cells, holds, items: 0, missed: 0, decided: 0 });
      }
      addItem(parts.get(name)!, row * width + column);
    }
  }
  return [...parts.values()];
}

function addItem(part: Part, at: number): void {
  if (Number.isNaN(part.sheets.reference[at])) return;
  const weight = 1 / part.cells.length;
  for (const cell of part.cells) {
    if (!cell.replied[at]) continue;
    part.items += weight;
    if (misses(part.sheets, cell, at)) part.missed += weight;
    if (!Number.isNaN(cell.points[at])) part.decided += weight;
  }
}

function sumOf(tallies: Tally[]): Tally {
  const total = (key: keyof Tally): number => tallies.reduce((sum, tally) => sum + tally[key], 0);
  return { items: total('items'), missed: total('missed'), decided: total('decided') };
}
