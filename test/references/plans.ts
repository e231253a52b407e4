import { parseYaml } from '../../src/formats/yaml.js';
import type { Plan } from '../../src/plan/plan.js';
import { formOf } from '../../src/protocol/form.js';
import { buildProtocol, protocolSchema } from '../../src/protocol/protocol.js';
import { readReferences } from '../../src/references/read.js';
import type { References } from '../../src/references/references.js';
import type { Recording } from '../../src/study/recording.js';
import { folderWith } from '../support/files.js';

const LABELS = 'labels: { correct: { points: 1 }, incorrect: { points: 0 } }';
const ITEMS = 'items: [{ target: kettle }, { target: ladder }, { target: café }]';

export const NAMING = `shape: items\n${LABELS}\n${ITEMS}`;
export const FLUENCY = `shape: list\n${LABELS}\nscores: { total: { sum: {} }, errors: { count: { where: { label: incorrect } } } }`;
export const CUED = `shape: items
labels: { spontaneous: { points: 1 }, semantic: { points: 1 }, phonemic: { points: 0.5 }, incorrect: { points: 0 } }
facets: { error: { values: [word, sound] } }
${ITEMS}`;

export interface Setup {
  tasks?: Record<string, string>;
  /** Each does every task. */
  people?: (string | Partial<Recording>)[];
  change?: (plan: Plan) => void;
}

/** The part of a plan that references are read for. */
export function planIn(dir: string, { tasks = { naming: NAMING }, people = ['P01', 'P02'], change }: Setup = {}): Plan {
  const rows = people.map((person) => ({
    visit: '',
    take: 1,
    columns: {},
    ...(typeof person === 'string' ? { participant: person } : person),
  }));
  const plan = {
    dir,
    filters: {},
    leftOut: { excluded: [] },
    columns: Object.keys(rows[0]!.columns),
    tasks: Object.entries(tasks).map(([name, text]) => {
      const protocol = buildProtocol(
        parseYaml(`format: 1\nname: ${name}\n${text}`, protocolSchema, name).value,
        new Map(),
      );
      return {
        name,
        protocol,
        recordings: rows.map((row) => ({ recording: { ...row, task: name }, form: formOf(protocol, row.form) })),
      };
    }),
  } as unknown as Plan;
  change?.(plan);
  return plan;
}

/** Reads one file through one source, given as the inside of a flow map. */
export function readOne(content: string | Buffer, source: string, setup?: Setup, rest = ''): Promise<References> {
  return readReferences(
    planIn(
      folderWith({ scores: content, 'references.yaml': `sources: [{ file: scores, ${source} }]\n${rest}` }),
      setup,
    ),
  );
}

/** Each session's points as text, such as `1 0 -`. */
export function pointsIn(
  references: References,
  task = 'naming',
  who: 'primary' | 'second' = 'primary',
): Record<string, string> {
  const sessions = [...references.tasks.get(task)!.sessions.values()].filter((session) => session[who]);
  return Object.fromEntries(
    sessions.map((it) => [
      `${it.participant} ${it.visit}`.trim(),
      it[who]!.items.map((item) => item?.points ?? '-').join(' '),
    ]),
  );
}
