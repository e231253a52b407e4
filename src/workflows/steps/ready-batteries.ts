import { readdirSync } from 'node:fs';
import { parse as parseCsv } from 'csv-parse/sync';
import { stringify as stringifyCsv } from 'csv-stringify/sync';
import { parse } from 'yaml';
import { z } from 'zod';
import { InputError } from '../../errors.js';
import { suggest } from '../../formats/nearest.js';
import { batterySchema } from '../../protocol/schema.js';
import { packagePath } from '../../runtime/package.js';
import { readTemplate } from './lay-out.js';

const readySchema = z.strictObject({
  tasks: z.record(z.string(), z.string()),
  columns: z.array(z.string()).default([]),
  batteries: z.record(z.string(), batterySchema),
});

const EXAMPLE = `# batteries:
#   screen:
#     scores:
#       total: { linear: { of: { naming.total: 1, recall.total: 1, cohort.drawing: 1 }, max: 30 } }`;

/** A battery that ships with Earwitness, with what a study needs for it. */
export interface ReadyBattery {
  name: string;
  title: string;
  /** Each task's ready protocol. */
  tasks: Record<string, string>;
  /** The cohort columns that it reads. */
  columns: string[];
  /** Its lines under `batteries` in the study file, comments and all. */
  lines: string;
}

export function readyBatteries(): ReadyBattery[] {
  return readdirSync(packagePath('templates', 'batteries')).map((file) => {
    const name = file.replace(/\.yaml$/, '');
    const text = readTemplate(`batteries/${file}`);
    const { tasks, columns, batteries } = readySchema.parse(parse(text));
    const [, lines = ''] = text.split(/^batteries:\r?\n/m);
    return { name, title: batteries[name]?.name ?? name, tasks, columns, lines };
  });
}

export function chooseBatteries(written: readonly string[]): ReadyBattery[] {
  const names = new Set(written.flatMap((text) => text.split(',')).map((name) => name.trim()));
  const ready = names.size > 0 ? readyBatteries() : [];
  return [...names].map((name) => {
    const found = ready.find((battery) => battery.name === name);
    if (found) return found;
    const choices = ready.map((battery) => battery.name);
    const message = `There is no ready battery "${name}".`;
    throw new InputError({ code: 'unknown-battery', message, cure: suggest(name, choices, 'ready batteries') });
  });
}

/** The `batteries` of a new study file, or an example in a comment where none was chosen. */
export function batteryLines(batteries: readonly ReadyBattery[]): string {
  if (batteries.length === 0) return EXAMPLE;
  return `batteries:\n${batteries.map(({ lines }) => lines).join('')}`.trimEnd();
}

/** A drafted cohort, with an empty column for each that these batteries read and it lacks. */
export function withBatteryColumns(csv: string, batteries: readonly Pick<ReadyBattery, 'columns'>[]): string {
  const [header = [], ...rows] = parseCsv(csv);
  const added = [...new Set(batteries.flatMap(({ columns }) => columns))].filter((name) => !header.includes(name));
  if (added.length === 0) return csv;
  return stringifyCsv([[...header, ...added], ...rows.map((row) => [...row, ...added.map(() => '')])]);
}
