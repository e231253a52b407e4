import { uniq } from 'es-toolkit/array/uniq';
import { sumBy } from 'es-toolkit/math/sumBy';
import { percent } from '../../wording/figures.js';
import { comparedItems } from '../outcomes/outcomes.js';
import { chanceOfAtLeast, RARE } from './chance.js';
import { type AuditFinding, finding } from './findings.js';
import { type CellMatrix, examplesWhere, isDecided, misses, pairAt, type TaskMatrix } from './score-matrix.js';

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
  matrix: TaskMatrix;
  cells: CellMatrix[];
  holds: (at: number) => boolean;
}

/** A scorer that does far worse on one task, ASR system or item than on the others. */
export function collapseFindings(tasks: TaskMatrix[]): AuditFinding[] {
  const scorers = uniq(tasks.flatMap(({ cells }) => cells.map(({ cell }) => cell.scorer)));
  return scorers.flatMap((scorer) => {
    const wholes = tasks.map((matrix) => {
      const cells = matrix.cells.filter(({ cell }) => cell.scorer === scorer);
      return partOf('this task', matrix, cells);
    });
    return wholes.flatMap((whole) => {
      const { matrix, cells } = whole;
      const systems = uniq(cells.map(({ cell }) => cell.asr)).map((asr) => {
        const own = cells.filter(({ cell }) => cell.asr === asr);
        return partOf(`the transcripts of ${asr}`, matrix, own);
      });
      const items = itemParts(whole);
      return [
        ...(isTaskToBlame(whole, wholes) ? collapsed(scorer, whole, wholes, 'its other tasks') : []),
        ...systems.flatMap((part) => collapsed(scorer, part, systems, 'the other ASR systems')),
        ...items.flatMap((part) => collapsed(scorer, part, items, 'the other items')),
      ];
    });
  });
}

function collapsed(scorer: string, part: Part, family: Part[], elsewhere: string): AuditFinding[] {
  const rest = sumOf(family.filter((other) => other !== part));
  if (!fallsBelow(part, rest)) return [];
  const share = part.items / (part.items + rest.items);
  const chance = chanceOfAtLeast(Math.round(part.missed), Math.round(part.missed + rest.missed), share);
  if (chance * family.length > RARE) return [];
  const { matrix, cells } = part;
  const rates = ({ items, missed, decided }: Tally): string =>
    `${percent(1 - missed / items)} at ${percent(decided / items)} coverage`;
  const message = `In valid replies, ${scorer} agrees on ${rates(part)} on ${part.name}, against ${rates(rest)} on ${elsewhere}.`;
  const shown = cells.map((cell) =>
    examplesWhere(matrix, cell, (pair) => part.holds(pair.at) && misses(matrix.task, pair)),
  );
  const examples = shown.find((some) => some.length > 0);
  return [finding('collapse', message, { task: matrix.task.task, cells: cells.map(({ cell }) => cell), examples })];
}

/** A total is harder to match than an item, so among unlike tasks the other scorers must show that this one can be done. */
function isTaskToBlame(whole: Part, wholes: Part[]): boolean {
  const { matrix, cells } = whole;
  if (matrix.task.basis === 'items' || wholes.every((other) => other.matrix.task.basis === 'totals')) return true;
  const others = matrix.cells.filter((cell) => !cells.includes(cell));
  return fallsBelow(whole, partOf('the other scorers', matrix, others));
}

function fallsBelow(part: Tally, rest: Tally): boolean {
  return part.missed / part.items - rest.missed / rest.items >= LEAST_FALL;
}

function partOf(name: string, matrix: TaskMatrix, cells: CellMatrix[]): Part {
  const part = { name, matrix, cells, holds: () => true, items: 0, missed: 0, decided: 0 };
  for (let at = 0; at < matrix.reference.length; at++) addItem(part, at);
  return part;
}

function itemParts({ matrix, cells }: Part): Part[] {
  const { task, width } = matrix;
  const parts = new Map<string, Part>();
  for (const [row, recording] of task.recordings.entries()) {
    const { form } = recording;
    for (const [column, { item }] of comparedItems(recording).entries()) {
      if (item === null) return [];
      const name = `item ${item}${form.name && ` of form ${form.name}`}`;
      const holds = (at: number): boolean =>
        at % width === column && task.recordings[(at - column) / width]?.form === form;
      const part = parts.get(name) ?? { name, matrix, cells, holds, items: 0, missed: 0, decided: 0 };
      parts.set(name, part);
      addItem(part, row * width + column);
    }
  }
  return [...parts.values()];
}

function addItem(part: Part, at: number): void {
  if (Number.isNaN(part.matrix.reference[at])) return;
  const weight = 1 / part.cells.length;
  for (const cell of part.cells) {
    const pair = pairAt(part.matrix, cell, at);
    if (!pair) continue;
    part.items += weight;
    if (misses(part.matrix.task, pair)) part.missed += weight;
    if (isDecided(pair)) part.decided += weight;
  }
}

function sumOf(tallies: Tally[]): Tally {
  const total = (key: keyof Tally): number => sumBy(tallies, (tally) => tally[key]);
  return { items: total('items'), missed: total('missed'), decided: total('decided') };
}
