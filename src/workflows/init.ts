import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse, stringify } from 'yaml';
import { publish } from '../artifacts/publish.js';
import { InputError, type Problem } from '../errors.js';
import { suggest } from '../formats/nearest.js';
import type { Validation } from '../metadata/validation.js';
import { packagePath } from '../runtime/package.js';
import { type CohortDraft, draftCohort } from '../study/cohort/draft.js';
import { STUDY_FILE } from '../study/study.js';
import { copyProtocol, layOutStudy, readTemplate, withSchema } from './steps/lay-out.js';
import { batteryLines, chooseBatteries, withBatteryColumns } from './steps/ready-batteries.js';

export { readyBatteries } from './steps/ready-batteries.js';

export interface InitOptions {
  dir: string;
  /** Ready protocols, each as its name or as `task=name`. By default, `naming`. */
  protocol?: string[];
  /** Ready batteries, each of which brings its tasks. */
  battery?: string[];
  /** A folder of recordings to draft the cohort from. */
  from?: string;
  /** How those recordings are named. By default, `{participant}_{task}`, or `{participant}` where no name fits that. */
  pattern?: string;
  /** A locked study, whose used system the new one is to score with. */
  locked?: string;
  /** Start on that system although it was edited after its lock. */
  acceptChanges?: boolean;
}

export interface InitResult {
  dir: string;
  /** `chosen` is false where no ready protocol has the task's name, and the naming test stands in to be rewritten. */
  tasks: { task: string; protocol: string; file: string; chosen: boolean }[];
  recordings: number;
  /** Present where the names hold no task, so that each recording has an uncut row for every task. */
  uncut?: true;
  /** Files in the folder of recordings whose names do not fit the pattern. */
  unmatched: string[];
  /** Files there that are left out as a sync tool's or a file manager's copies. */
  copies: string[];
  /** Present with `locked`. Each task's `protocol` is then its test's name. */
  validation?: Validation;
  warnings?: Problem[];
}

const USUAL_NAMES = new Map([
  ['fluency', 'category-fluency'],
  ['animals', 'category-fluency'],
  ['span', 'digit-span-forward'],
  ['digits', 'digit-span-forward'],
  ['recall', 'word-list-recall'],
]);

/** Lays out a new study. No file that is there is overwritten. */
export async function init(options: InitOptions): Promise<InitResult> {
  const dir = resolve(options.dir);
  const taken = [STUDY_FILE, ...(options.from === undefined ? [] : ['cohort.csv'])].find((file) =>
    existsSync(join(dir, file)),
  );
  if (taken) {
    throw new InputError({
      code: 'study-exists',
      file: options.dir,
      message: `This folder has a ${taken} already.`,
      cure: 'Name another folder, or delete this one if it is a draft that you do not want.',
    });
  }
  if (options.pattern !== undefined && options.from === undefined) {
    throw new InputError({ code: 'bad-option', message: '--pattern needs --from FOLDER.' });
  }
  if (options.locked !== undefined) return initFromLock(dir, options.locked, options);
  const batteries = chooseBatteries(options.battery ?? []);
  const asked = new Map([
    ...batteries.flatMap(({ tasks }) => Object.entries(tasks)),
    ...(options.protocol ?? []).flatMap((text) => text.split(',')).map(parseChoice),
  ]);
  const [firstTask = 'naming'] = asked.keys();
  const draft = await draftFor(options, [...asked.keys()]);
  const ready = readyProtocols().map(({ name }) => name);
  const names = [...new Set([...(draft?.tasks ?? []), ...asked.keys()])];
  const tasks = (names.length > 0 ? names : [firstTask]).map((task) => {
    const protocol =
      asked.get(task) ?? ready.find((name) => name === task.toLowerCase()) ?? USUAL_NAMES.get(task.toLowerCase());
    const file = `protocols/${task.replace(/[^\p{L}\p{N}_.-]/gu, '_')}.yaml`;
    return { task, protocol: protocol ?? 'naming', file, chosen: protocol !== undefined };
  });

  await layOutStudy(dir);
  for (const { protocol, file } of tasks) await copyProtocol(dir, protocol, file);
  await publish(join(dir, 'cohort.csv'), withBatteryColumns(draft?.csv ?? 'participant,task,audio\n', batteries));
  await publish(join(dir, 'references.yaml'), withSchema('schemas/references', readTemplate('references.yaml')));
  const listed = stringify(new Map(tasks.map(({ task, file }) => [task, file])))
    .trimEnd()
    .replace(/^/gm, '  ');
  await publish(
    join(dir, STUDY_FILE),
    withSchema(
      'schemas/study',
      readTemplate(STUDY_FILE)
        .replace('#TASKS#', () => listed)
        .replace('#BATTERIES#', () => batteryLines(batteries)),
    ),
  );
  return { dir, tasks, ...accountOfDraft(draft), ...(draft?.warnings.length ? { warnings: draft.warnings } : {}) };
}

async function initFromLock(dir: string, locked: string, options: InitOptions): Promise<InitResult> {
  if (options.protocol ?? options.battery) {
    const message = '--locked brings its own protocols and batteries, so it takes no --protocol or --battery.';
    throw new InputError({ code: 'bad-option', message });
  }
  const { initLocked } = await import('./init-locked.js');
  const { draft, ...started } = await initLocked({ ...options, dir, locked }, (tasks) => draftFor(options, tasks));
  return { dir, ...started, ...accountOfDraft(draft), warnings: [...started.warnings, ...(draft?.warnings ?? [])] };
}

async function draftFor({ dir, from, pattern }: InitOptions, tasks: string[]): Promise<CohortDraft | undefined> {
  if (from === undefined) return undefined;
  const otherwise = pattern === undefined ? '{participant}' : undefined;
  return draftCohort(from, pattern ?? '{participant}_{task}', resolve(dir), tasks, otherwise);
}

function accountOfDraft(
  draft: CohortDraft | undefined,
): Pick<InitResult, 'recordings' | 'unmatched' | 'copies' | 'uncut'> {
  const { recordings = 0, unmatched = [], copies = [] } = draft ?? {};
  return { recordings, unmatched, copies, ...(draft?.uncut && { uncut: true }) };
}

/** The protocols that ship with Earwitness. Their items are our own. */
export function readyProtocols(): { name: string; title: string }[] {
  return readdirSync(packagePath('templates', 'protocols'))
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => ({
      name: file.slice(0, -'.yaml'.length),
      title: (parse(readTemplate(`protocols/${file}`)) as { name: string }).name,
    }));
}

function parseChoice(text: string): [task: string, protocol: string] {
  const [task = '', protocol = task] = text.trim().split('=');
  const ready = readyProtocols().map(({ name }) => name);
  if (ready.includes(protocol)) return [task, protocol];
  const message = `There is no ready protocol "${protocol}".`;
  throw new InputError({ code: 'unknown-protocol', message, cure: suggest(protocol, ready, 'ready protocols') });
}
