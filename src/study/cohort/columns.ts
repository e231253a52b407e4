import { partition } from 'es-toolkit/array/partition';
import { InputError, type Problem } from '../../errors.js';
import { listSome, nearest } from '../../formats/nearest.js';
import { headerKey, placeIn, type SheetRow, type Sheet } from '../../formats/sheet.js';
import { findHeader, repeatedHeaders, rowsBelow } from '../../formats/table.js';

// prettier-ignore
const STANDARD = [
  'participant', 'task', 'audio', 'visit', 'take', 'start', 'end', 'cuts', 'channel', 'language', 'form', 'exclude',
] as const;
export type StandardColumn = (typeof STANDARD)[number];

const edgeLike = (words: string): RegExp =>
  new RegExp(
    `^((task|test|cut|clip|segment|audio) ?)?(${words})( ?time)?( ?[([]?(ms|s|secs?|seconds|mins?|minutes)[)\\]]?)?$`,
  );

/** Headers that people use for a standard column. None is taken for it: "start time" could be the time of day. */
const LOOKALIKES: Partial<Record<StandardColumn, RegExp>> = {
  participant: /^((participant|subject|patient|record|study) ?(id|code|no\.?|number)?|p?id)$/,
  task: /^(test|task ?name)$/,
  audio: /^(audio ?(file|path)|file ?(name|path)?|recording|wav)$/,
  start: edgeLike('start|begin'),
  end: edgeLike('end|stop'),
  language: /^lang$/,
  exclude: /^(exclu(ded|sion)|exclu(de|sion) ?reason)$/,
};

/** The opposite of "exclude", though only two letters from it. */
const INCLUDE = /^(inclu(ded?|sion)|keep)\??$/;

/** What shows that a column says which part of a file to hear. A column of only 0 and 1 holds no times. */
const TIME = /^(?![01]$)\d[\d:.,]*\s*(m?s|sec)?$/i;
const CHOOSES_AUDIO: Partial<Record<StandardColumn, RegExp>> = {
  start: TIME,
  end: TIME,
  cuts: /\.(txt|textgrid|eaf)(#|$)/i,
  channel: /^(left|right|l|r|\d)$/i,
};

export interface CohortColumns {
  sheet: Sheet;
  header: SheetRow;
  standard: Map<StandardColumn, number>;
  /** The column of `participant`, which every cohort has. */
  idColumn: number;
  subgroups: { name: string; column: number }[];
  problems: Problem[];
}

/** Finds the cohort's header. It throws where the rows cannot be read at all. */
export function findColumns(sheets: Sheet[], file: string): CohortColumns {
  const found = findHeader(sheets, STANDARD);
  if (!found) {
    const cure = 'Give it the header participant,task,audio and one row per recording.';
    throw new InputError({ code: 'cohort-empty', file, message: 'The file is empty.', cure });
  }
  const { sheet, header } = found;
  const at = (column?: number): Pick<Problem, 'file' | 'place'> => ({
    file,
    place: placeIn(sheet, header.number, column),
  });
  const problems = repeatedHeaders(header).map(([n, it]): Problem => ({ severity: 'error', ...at(n), ...it }));
  const standard: CohortColumns['standard'] = new Map();
  const subgroups: CohortColumns['subgroups'] = [];
  for (const [column, cell] of header.cells.entries()) {
    if (!cell) continue;
    const key = headerKey(cell.text).replace(/^(start|end) [([]?(s|secs?|seconds|m+:ss)[)\]]?$/, '$1');
    const name = STANDARD.find((it) => it === key);
    if (name) standard.set(name, column);
    else subgroups.push({ name: cell.text, column });
  }

  const [inclusions, others] = partition(subgroups, ({ name }) => INCLUDE.test(headerKey(name)));
  // Alone, "onset" is as likely that of an illness, and "duration" that of the whole file.
  const hasOther = (key: string): boolean => others.some(({ name }) => headerKey(name) === key);
  const paired: Partial<Record<StandardColumn, string[]>> = {
    start: hasOther('offset') ? ['onset'] : [],
    end: [...(hasOther('onset') ? ['offset'] : []), ...(standard.has('start') ? ['duration', 'length'] : [])],
  };
  for (const wanted of STANDARD.filter((name) => !standard.has(name))) {
    const alike = others.filter(
      ({ name }) =>
        nearest(name, STANDARD) === wanted ||
        LOOKALIKES[wanted]?.test(headerKey(name)) ||
        paired[wanted]?.includes(headerKey(name)),
    );
    if (wanted === 'participant' || wanted === 'task') {
      const names = listSome(header.cells.flatMap((cell) => (cell ? `"${cell.text.slice(0, 40)}"` : [])));
      const cure = alike[0] ? `If "${alike[0].name}" holds it, rename that column.` : `The headers are ${names}.`;
      const message = `There is no column "${wanted}".`;
      problems.push({ severity: 'error', code: 'cohort-column-missing', ...at(), message, cure });
      continue;
    }
    for (const { name, column } of alike) {
      const choosesAudio = ({ cells }: SheetRow): boolean =>
        CHOOSES_AUDIO[wanted]?.test(cells[column]?.text ?? '') ?? false;
      const isGrave = wanted === 'exclude' || rowsBelow(sheet, header).some(choosesAudio);
      problems.push({
        severity: isGrave ? 'error' : 'warning',
        code: 'cohort-column-near-miss',
        ...at(column),
        message: `The header "${name}" looks like "${wanted}", but ${isGrave ? 'would be' : 'is'} read as a subgroup.`,
        cure: `Rename it "${wanted}", or, if it is a subgroup, give it a less similar name.`,
      });
    }
  }
  for (const { name, column } of inclusions) {
    problems.push({
      severity: 'warning',
      code: 'cohort-column-include',
      ...at(column),
      message: `The column "${name}" is only a subgroup, and leaves no row out.`,
      cure: `Choose rows with --where "${name}=VALUE", or add a column "exclude" with a reason in each row to leave out.`,
    });
  }
  for (const [name, column] of [...standard].filter(([, it]) => sheet.hiddenColumns?.has(it))) {
    const message = `The column "${name}" is hidden, and is read like any other.`;
    problems.push({ severity: 'warning', code: 'cohort-column-hidden', ...at(column), message });
  }
  const idColumn = standard.get('participant');
  if (idColumn === undefined || !standard.has('task')) throw new InputError(problems);
  return { sheet, header, standard, idColumn, subgroups, problems };
}
