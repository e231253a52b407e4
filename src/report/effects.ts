import { uniq } from 'es-toolkit/array/uniq';
import type { CellEvaluation, Contrast, ContrastFamily, ContrastOutcome } from '../evaluation/evaluation.js';
import { transcribedIn } from '../evaluation/outcomes/transcribed.js';
import { OF_FORM } from '../evaluation/statistics/contrasts.js';
import { type Cell, describeCell } from '../study/cell.js';
import { withSubset } from '../wording/figures.js';
import { factorLevels } from './featured.js';
import { levelLabel } from './labels.js';
import type { ReportTask } from './report.js';

export const OUTCOMES: Partial<Record<ContrastOutcome, string>> = {
  agreementAll: 'Agreement over all',
  coverage: 'Coverage',
  wrong: 'Wrong decisions',
};

export const FAMILIES: Record<ContrastFamily, string> = {
  asr: 'ASR systems',
  scorer: 'Scorers',
  condition: 'Conditions',
  interaction: 'Interactions',
  simple: 'One cell against another',
  human: 'On the human-transcribed recordings',
  subgroup: 'Subgroups',
};

const FACTORS = ['asr', 'scorer', 'condition'] as const;
const MOST_EFFECTS = 36;

interface Pair {
  name: string;
  /** Every cell on one side mostly breaks the contract. */
  hasBrokenSide: boolean;
}

/** One contrast, on each of the three outcomes. */
export interface Effect {
  name: string;
  /** One whole side of it mostly breaks the contract, or some cell does. Its gap is then no measure of judgement. */
  notScorable?: 'side' | 'cell';
  family: ContrastFamily;
  outcomes: Contrast[];
}

/** The main effects, and the finer families as well where they fit on a page. */
export function effectsOf(task: ReportTask, contrasts: readonly Contrast[]): { effects: Effect[]; omitted: number } {
  const read = contrastReader(task);
  const all = new Map<string, Effect>();
  for (const row of contrasts.filter((contrast) => contrast.task === task.task && !contrast.between)) {
    const key = `${row.family} ${row.contrast}`;
    const outcomes = [...(all.get(key)?.outcomes ?? []), row];
    const { name, hasBrokenSide } = read(row);
    const notScorable = hasBrokenSide ? 'side' : isOfForm(row) ? 'cell' : undefined;
    all.set(key, { family: row.family, name, notScorable, outcomes });
  }
  const effects = [...all.values()];
  const main = effects.filter(({ family }) => family !== 'interaction' && family !== 'simple');
  // With one factor alone, each simple contrast is a main effect over again.
  const factorial = main.filter(({ family }) => family !== 'human');
  const repeats =
    uniq(factorial.map(({ family }) => family)).length === 1 && effects.length === main.length + factorial.length;
  const shown = repeats || effects.length > MOST_EFFECTS ? main : effects;
  return { effects: shown, omitted: repeats ? 0 : effects.length - shown.length };
}

/** Whether a cell in the contrast is not scorable. */
export function isOfForm({ note }: Contrast): boolean {
  return note.includes(OF_FORM);
}

/** Names can hold hyphens, so a contrast's name is looked up among the task's pairs, and not split. */
function contrastReader(task: ReportTask): (contrast: Contrast) => Pair {
  const { cells } = task;
  const label = (factor: keyof Cell, level: string): string => levelLabel(task, factor, level);
  const pairs = new Map<string, Pair>();
  const broken = (some: readonly CellEvaluation[]): boolean =>
    some.every(({ unranked }) => unranked?.why === 'not-scorable');
  for (const factor of FACTORS) {
    const levels = factorLevels(cells, factor);
    const isBroken = (level: string): boolean => broken(cells.filter(({ cell }) => cell[factor] === level));
    for (const a of levels) {
      for (const b of levels)
        pairs.set(`${a}-${b}`, {
          name: `${label(factor, a)} − ${label(factor, b)}`,
          hasBrokenSide: isBroken(a) || isBroken(b),
        });
    }
  }
  const varying = FACTORS.filter((factor) => factorLevels(cells, factor).length > 1);
  for (const a of cells) {
    for (const b of cells) {
      const [factor, ...others] = varying.filter((name) => a.cell[name] !== b.cell[name]);
      if (!factor || others.length > 0) continue;
      const held = varying.filter((name) => name !== factor).map((name) => label(name, a.cell[name]));
      const name = `${label(factor, a.cell[factor])} − ${label(factor, b.cell[factor])}, with ${held.join(', ')}`;
      pairs.set(`${describeCell(a.cell)}-${describeCell(b.cell)}`, { name, hasBrokenSide: broken([a]) || broken([b]) });
    }
  }
  const lookUp = (name: string): Pair => pairs.get(name) ?? { name, hasBrokenSide: false };
  return ({ family, contrast, note }) => {
    if (family === 'human')
      return { ...lookUp(contrast), name: withSubset(lookUp(contrast).name, transcribedIn(note)) };
    if (family !== 'interaction') return lookUp(contrast);
    const parts = contrast.split('*').map(lookUp);
    const name = parts.map((part) => `(${part.name})`).join(' × ');
    return { name, hasBrokenSide: parts.some(({ hasBrokenSide }) => hasBrokenSide) };
  };
}
