import { partition } from 'es-toolkit/array/partition';
import { uniq } from 'es-toolkit/array/uniq';
import { stringify } from 'yaml';
import type { Problem } from '../errors.js';
import { listSome } from '../formats/nearest.js';
import { numberOf } from '../formats/numbers.js';
import { NO_VALUE } from './cohort/cohort.js';
import { STUDY_FILE, type Study } from './study.js';
import type { Subgroup } from './subgroups.js';

/** More than a study has sites or diagnoses. */
const MANY_LEVELS = 12;
const NUMERIC_SHARE = 0.8;

/** Warns of columns that became subgroups by default and have very many values, with the lines that mend it. */
export function crowdedSubgroups({ file, subgroups }: Study): Problem[] {
  if (file.subgroups) return [];
  const banded = Object.keys(file.bands ?? {}).map((name) => name.toLowerCase());
  const isCrowded = ({ column, levels }: Subgroup): boolean =>
    levels.length > MANY_LEVELS && !banded.includes(column.toLowerCase());
  const crowded = subgroups.filter(isCrowded);
  if (crowded.length === 0) return [];

  const proposals = crowded.map(({ column, levels }) => ({ column, edges: proposeEdges(levels) }));
  const [numeric, free] = partition(proposals, ({ edges }) => edges.length > 0);
  const kept = subgroups.map(({ column }) => column).filter((column) => !free.some((it) => it.column === column));
  const bands = { ...file.bands, ...Object.fromEntries(numeric.map(({ column, edges }) => [column, edges])) };
  const lines = [`subgroups: ${inOneLine(kept)}`, ...(numeric.length > 0 ? [`bands: ${inOneLine(bands)}`] : [])];
  const counts = crowded.map(({ column, levels }) => `"${column}" has ${levels.length}`);
  const replacing = file.bands && numeric.length > 0 ? ', in place of its "bands"' : '';
  return [
    {
      severity: 'warning',
      code: 'subgroup-many-values',
      file: file.cohort,
      message: `Each value of a column is a subgroup of its own, and ${listSome(counts)}.`,
      cure: `Choose the subgroups in ${STUDY_FILE}, for example with these lines${replacing}:\n${lines.join('\n')}`,
    },
  ];
}

/** The rounded quartiles of a column's different values, or none where it does not hold numbers. */
function proposeEdges(levels: string[]): number[] {
  const filled = levels.filter((text) => text !== '' && !NO_VALUE.test(text));
  const numbers = filled.map((text) => numberOf({ text })).filter((number) => typeof number === 'number');
  if (numbers.length < NUMERIC_SHARE * filled.length) return [];
  const sorted = numbers.toSorted((a, b) => a - b);
  const quartiles = [0.25, 0.5, 0.75].flatMap((share) => sorted[Math.floor(share * sorted.length)] ?? []);
  const rounded = uniq(quartiles.map((number) => Number(number.toPrecision(2))));
  // Years of birth would all round to one.
  return rounded.length === quartiles.length ? rounded : uniq(quartiles);
}

function inOneLine(value: unknown): string {
  return stringify(value, { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 }).trim();
}
