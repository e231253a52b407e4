import { compact } from 'es-toolkit/array/compact';
import { uniq } from 'es-toolkit/array/uniq';
import { suggest } from '../../formats/nearest.js';
import { rowsByVisit, visitKeyOf } from '../../study/cohort/visits.js';
import { columnOf, type Recording } from '../../study/recording.js';
import type { RedcapMapping } from '../../study/score-sheet.js';
import type { Study } from '../../study/study.js';
import { sessionName } from '../../wording/figures.js';

export type ComplainOfMapping = (keys: string[], message: string, cure: string) => void;

/** The columns that tell REDCap where a row goes, and each visit's values in them by its `visitKeyOf`. */
export interface RowAddresses {
  header: string[];
  byVisit: Map<string, string[]>;
}

interface Visit {
  name: string;
  label: string;
  /** The value that its rows of the cohort give in a column. */
  valueOf: (column: string, key: string) => string | undefined;
}

/** REDCap adds a letter where two events of an arm would have one name. */
const EVENT_NAME = /^[a-z0-9_]+_arm_\d+[a-z]?$/;
/** REDCap refuses the first four in a record's name, and a spreadsheet would run the others. */
const UNFIT_ID = /[#'&+]|^[=@-]/;

export function addressRows(
  study: Study,
  mapping: RedcapMapping,
  recordings: readonly Recording[],
  complain: ComplainOfMapping,
): RowAddresses {
  const repeats = mapping.instrument !== undefined || mapping.instances !== undefined;
  const header = [
    mapping.idField,
    ...(mapping.events === undefined ? [] : ['redcap_event_name']),
    ...(repeats ? ['redcap_repeat_instrument', 'redcap_repeat_instance'] : []),
  ];
  const cohort = rowsByVisit(study.recordings);
  const byVisit = new Map<string, string[]>();
  const taken = new Map<string, string>();
  for (const recording of recordings) {
    const key = visitKeyOf(recording);
    if (byVisit.has(key)) continue;
    const visit = visitOf(study, recording, cohort.get(key) ?? [], complain);
    const address = [
      recordIdOf(mapping, visit, complain),
      ...(mapping.events === undefined ? [] : [eventOf(mapping.events, visit, complain)]),
      ...(repeats ? [mapping.instrument ?? '', instanceOf(mapping, visit, complain)] : []),
    ];
    byVisit.set(
      key,
      address.map((value) => value ?? ''),
    );
    if (address.includes(undefined)) continue;
    const earlier = taken.get(JSON.stringify(address));
    taken.set(JSON.stringify(address), visit.name);
    if (earlier === undefined) continue;
    const cure = 'Give each participant a record id of their own, and each visit an event or an instance.';
    complain([], `${earlier} and ${visit.name} would be written to the same place in REDCap.`, cure);
  }
  return { header, byVisit };
}

function visitOf(study: Study, recording: Recording, rows: readonly Recording[], complain: ComplainOfMapping): Visit {
  const name = sessionName(recording);
  const valueOf = (column: string, key: string): string | undefined => {
    const columns = ['participant', 'visit', ...study.columns];
    if (!columns.some((known) => known.toLowerCase() === column.toLowerCase())) {
      complain([key], `The cohort has no column "${column}".`, suggest(column, columns, 'columns'));
      return undefined;
    }
    const values = uniq(compact(rows.map((row) => columnOf(row, column))));
    if (values.length === 1) return values[0];
    const message = `The cohort has ${values.length === 0 ? 'no value' : 'several values'} of "${column}" for ${name}.`;
    complain([key], message, `Give it one in ${study.file.cohort}.`);
    return undefined;
  };
  return { name, label: recording.visit, valueOf };
}

function recordIdOf({ idColumn }: RedcapMapping, visit: Visit, complain: ComplainOfMapping): string | undefined {
  const id = visit.valueOf(idColumn, 'idColumn');
  if (id === undefined || !UNFIT_ID.test(id)) return id;
  const message = `"${id}" cannot be a record id, which may not hold # ' & or +, or start with = @ or -.`;
  complain(['idColumn'], message, 'Add a cohort column with the ids that REDCap has, and name it as idColumn.');
  return undefined;
}

function eventOf(
  events: string | Record<string, string>,
  visit: Visit,
  complain: ComplainOfMapping,
): string | undefined {
  const written = typeof events === 'string' ? events : new Map(Object.entries(events)).get(visit.label);
  if (written === undefined) {
    complain(['events'], `No event is given for the visit "${visit.label}".`, 'Add it, or give one name for all.');
    return undefined;
  }
  const parts = written.split(/\{([^{}]*)\}/).map((part, index) => (index % 2 ? visit.valueOf(part, 'events') : part));
  if (parts.includes(undefined)) return undefined;
  const event = parts.join('');
  if (EVENT_NAME.test(event)) return event;
  const cure = 'Copy it from the "Unique event name" column under Define My Events.';
  complain(['events'], `"${event}" is no unique event name, such as baseline_arm_1.`, cure);
  return undefined;
}

/** A visit that is a whole number is its own instance, unless the mapping lists them. */
function instanceOf({ instances }: RedcapMapping, { label }: Visit, complain: ComplainOfMapping): string | undefined {
  const instance = instances ? new Map(Object.entries(instances)).get(label) : /^\d+$/.test(label) && Number(label);
  if (instance) return String(instance);
  complain(
    ['instances'],
    `No instance is given for the visit "${label}".`,
    'List it under instances, with a number from 1.',
  );
  return undefined;
}
