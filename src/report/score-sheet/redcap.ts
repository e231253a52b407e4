import { uniqBy } from 'es-toolkit/array/uniqBy';
import { InputError, type ProblemInput } from '../../errors.js';
import type { VisitScores } from '../../evaluation/score-sheet/settle-cohort.js';
import { suggest } from '../../formats/nearest.js';
import { type FreezePlan, recordingsOf } from '../../plan/plan.js';
import { visitKeyOf } from '../../study/cohort/visits.js';
import type { RedcapMapping } from '../../study/score-sheet.js';
import type { Study } from '../../study/study.js';
import { sessionName } from '../../wording/figures.js';
import { type ScoreColumn, scoreColumnsOf, valueIn } from './columns.js';
import { readDictionary, type RedcapField, takesNumbers, writeNumber } from './redcap-fields.js';
import { addressRows, type ComplainOfMapping, type RowAddresses } from './redcap-rows.js';

/** A study's `redcap`, checked against its cohort, its scores and the project's dictionary. */
export interface RedcapLayout {
  addresses: RowAddresses;
  fields: { name: string; column: ScoreColumn; declared?: RedcapField }[];
}

/** Undefined where the study has no mapping. It throws with every mistake in one. */
export async function layOutRedcap(study: Study, plan: FreezePlan): Promise<RedcapLayout | undefined> {
  const mapping = study.file.redcap;
  if (!mapping || !study.use) return undefined;
  const dictionary = mapping.dictionary === undefined ? undefined : await readDictionary(study.dir, mapping.dictionary);
  const recordings = recordingsOf(plan).flatMap(({ recording }) => (study.use?.has(recording.task) ? recording : []));
  return complainingOf(study, (complain) => {
    const fields = mapFields(mapping, scoreColumnsOf(study), complain);
    return {
      addresses: addressRows(study, mapping, recordings, complain),
      fields: dictionary ? withDeclarations(mapping, fields, dictionary, complain) : fields,
    };
  });
}

/** The file to import. Nothing is added to a value, as is done for spreadsheets, since REDCap would keep it. */
export function redcapCsv(study: Study, { addresses, fields }: RedcapLayout, visits: readonly VisitScores[]): string {
  const rows = complainingOf(study, (complain) =>
    visits.map((visit) => {
      const values = fields.map(({ name, column, declared }) => {
        const value = valueIn(column, visit);
        const written = value === undefined ? '' : writeNumber(value, declared);
        if (written !== undefined) return written;
        const message = `The field "${name}" would refuse ${value}, the ${column.name} of ${sessionName(visit)}.`;
        complain(['fields', column.name], message, 'Change its validation or its choices, or map another field.');
        return '';
      });
      return [...(addresses.byVisit.get(visitKeyOf(visit)) ?? []), ...values];
    }),
  );
  const header = [...addresses.header, ...fields.map(({ name }) => name)];
  const quoted = (value: string): string => (/[",;\s]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  return [header, ...rows].map((row) => `${row.map(quoted).join(',')}\n`).join('');
}

function mapFields(
  mapping: RedcapMapping,
  columns: ScoreColumn[],
  complain: ComplainOfMapping,
): RedcapLayout['fields'] {
  const used = new Set([mapping.idField]);
  const names = columns.map(({ name }) => name);
  return Object.entries(mapping.fields).flatMap(([header, name]) => {
    const column = columns.find((one) => one.name === header);
    const keys = ['fields', header];
    if (!column) complain(keys, `The score sheet has no column "${header}".`, suggest(header, names, 'columns'));
    if (used.has(name) || name.startsWith('redcap_')) {
      complain(keys, `The field "${name}" is taken.`, 'Give each score a field of its own.');
    }
    used.add(name);
    return column ? { name, column } : [];
  });
}

function withDeclarations(
  { idField, instrument }: RedcapMapping,
  fields: RedcapLayout['fields'],
  dictionary: RedcapField[],
  complain: ComplainOfMapping,
): RedcapLayout['fields'] {
  const names = dictionary.map(({ name }) => name);
  if (names[0] !== idField) {
    complain(['idField'], `The project's first field is not "${idField}".`, `Set idField to ${names[0] ?? 'it'}.`);
  }
  return fields.map(({ name, column }) => {
    const declared = dictionary.find((field) => field.name === name);
    const keys = ['fields', column.name];
    if (!declared) complain(keys, `The project has no field "${name}".`, suggest(name, names, 'fields'));
    else if (!takesNumbers(declared)) {
      const kind = declared.type === 'text' ? declared.validation : declared.type;
      complain(
        keys,
        `"${name}" is a ${kind} field, into which no score can be imported.`,
        'Map a text field for numbers.',
      );
    } else if (instrument !== undefined && declared.form !== instrument) {
      complain(keys, `"${name}" is on the instrument ${declared.form}, and not on ${instrument}.`, 'Map one that is.');
    }
    return { name, column, declared };
  });
}

/** Runs a step, and throws once with all that it complained of. Each visit may meet the same mistake. */
function complainingOf<Made>(study: Study, step: (complain: ComplainOfMapping) => Made): Made {
  const problems: ProblemInput[] = [];
  const made = step((keys, message, cure) => {
    problems.push({ code: 'bad-redcap', ...study.locate('redcap', ...keys), message, cure });
  });
  if (problems.length > 0) throw new InputError(uniqBy(problems, ({ place, message }) => `${place} ${message}`));
  return made;
}
