import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join, posix, win32 } from 'node:path';
import { partition } from 'es-toolkit/array/partition';
import { uniq } from 'es-toolkit/array/uniq';
import { mapValues } from 'es-toolkit/object/mapValues';
import { pick } from 'es-toolkit/object/pick';
import { InputError, type Problem } from '../../errors.js';
import type { OpenStudy } from '../../plan/open-study.js';
import { filesNamedBy } from '../../protocol/protocol.js';
import { destinationsOf } from '../../runtime/http/destinations.js';
import { isAllowed, isLoopback } from '../../runtime/http/hosts.js';
import { SCRIPT_OR_WEIGHTS_FILE, WEIGHTS_FILE } from '../../runtime/processes/program-identity.js';
import type { Cell } from '../../study/cell.js';
import type { Study } from '../../study/study.js';
import type { StudyFile } from '../../study/study-file.js';
import type { Recording } from '../../study/recording.js';
import { cellsUsedBy, type Use } from '../../study/use.js';
import { systemsCalled } from './readiness.js';

/** The part of a study that its used system needs. Only what its prompts quote is a participant's. */
export interface UsedPart {
  file: Partial<StudyFile> & Pick<StudyFile, 'tasks' | 'asr' | 'scorers' | 'conditions'>;
  /** The bytes of each prompt, protocol, word list and script, by its path from the study folder. */
  files: Map<string, Uint8Array>;
  /** The optional columns that a cohort needs for it. */
  columns: string[];
  warnings: Problem[];
}

export function usedPartOf(opened: OpenStudy, use: Use): UsedPart {
  const { study } = opened;
  const file = usedSettingsOf(opened, use);
  const tasks = [...use.keys()];
  const own = pathsInStudy(study, [file.asr, file.scorers]);
  const isScript = (path: string): boolean => SCRIPT_OR_WEIGHTS_FILE.test(path) && !WEIGHTS_FILE.test(path);
  const [scripts, others] = partition(own, (path) => isScript(path) && isInside(path));
  const prompts = study.conditions
    .filter(({ name }) => Object.hasOwn(file.conditions, name))
    .map(({ promptFile }) => promptFile);
  const paths = uniq([...prompts, ...tasks.flatMap((task) => protocolFiles(study, task)), ...scripts]);
  const inputs = usedBatteriesOf(study, use).flatMap((battery) => [...battery.inputs.values()]);
  return {
    file,
    files: new Map(paths.map((path) => [requireInside(path), readFileSync(join(study.dir, path))])),
    columns: uniq([
      ...placingColumns(study.recordings.filter(({ task }) => use.has(task))),
      ...tasks.flatMap((task) => study.protocols.get(task)?.context ?? []),
      ...inputs.flatMap((input) => (input.kind === 'column' ? input.column : [])),
    ]),
    warnings: others.map(notCopied),
  };
}

/** The optional columns by which the validation's rows say what was given, and where it lies in a session. */
function placingColumns(recordings: readonly Recording[]): string[] {
  const isUsed = (column: 'visit' | 'form' | 'start' | 'end' | 'section'): boolean =>
    recordings.some((recording) => Boolean(recording[column]));
  const ofCut = isUsed('start') || isUsed('end') ? ['start', 'end'] : [];
  return [...(['visit', 'form', 'section'] as const).filter(isUsed), ...ofCut];
}

function usedSettingsOf(opened: OpenStudy, use: Use): UsedPart['file'] {
  const { file } = opened.study;
  const cells = [...use.values()].flatMap(cellsUsedBy);
  const namesOf = (factor: keyof Cell): string[] => uniq(cells.map((cell) => cell[factor]));
  const [asr, scorers, conditions] = [namesOf('asr'), namesOf('scorer'), namesOf('condition')];
  const batteries = usedBatteriesOf(opened.study, use).map(({ name }) => name);
  const named = (names: string[]): { name: string }[] => names.map((name) => ({ name }));
  const called = systemsCalled(opened, { asr: named(asr), scorers: named(scorers) });
  const remote = called.flatMap((system) => destinationsOf(system, file.proxy)).filter(({ url }) => !isLoopback(url));
  return {
    format: 1,
    cohort: 'cohort.csv',
    tasks: pick(file.tasks, [...use.keys()]),
    asr: pick(file.asr, asr),
    // With no stored result to go by, a baseline would take the latest algorithm.
    scorers: mapValues(pick(file.scorers, scorers), (settings, name) => ({
      ...settings,
      algorithm: opened.scorers.get(name)?.algorithm,
    })),
    conditions: mapValues(pick(file.conditions, conditions), (condition) => ({
      ...condition,
      asr: condition.asr?.filter((name) => asr.includes(name)),
    })),
    batteries: batteries.length > 0 ? pick(file.batteries ?? {}, batteries) : undefined,
    use: file.use,
    proxy: file.proxy,
    allowHosts: file.allowHosts.filter((host) => remote.some(({ url }) => isAllowed(url, [host]))),
  };
}

function usedBatteriesOf({ batteries }: Study, use: Use): Study['batteries'] {
  return batteries.filter(({ members }) => [...members.keys()].every((task) => use.has(task)));
}

function protocolFiles({ file, protocolSources }: Study, task: string): string[] {
  const [protocolFile, source] = [file.tasks[task], protocolSources.get(task)];
  if (protocolFile === undefined || !source) return [];
  const named = filesNamedBy(source.written).map(({ path }) => path.replaceAll('\\', '/'));
  return [
    protocolFile,
    ...named.map((path) => (win32.isAbsolute(path) ? path : posix.join(posix.dirname(protocolFile), path))),
  ];
}

/** The models and programs that some systems find by a path from the study folder. */
function pathsInStudy({ dir }: Study, sections: Record<string, object>[]): string[] {
  const settings = sections.flatMap((section) => Object.values(section)).flatMap((system) => Object.entries(system));
  const words = settings.flatMap(([key, value]): unknown => (['model', 'command', 'serve'].includes(key) ? value : []));
  const paths = words.flatMap((word) => (typeof word === 'string' ? word.replace(/^-[\w-]+=/, '') : []));
  return uniq(paths).filter((path) => path !== '' && !isAbsolute(path) && existsSync(join(dir, path)));
}

function isInside(path: string): boolean {
  return !win32.isAbsolute(path) && !posix.normalize(path).startsWith('../');
}

function requireInside(path: string): string {
  if (isInside(path)) return path;
  throw new InputError({
    code: 'file-outside-study',
    file: path,
    message: 'The locked system needs this file, which lies outside its study, so the new study could not keep a copy.',
    cure: 'Move it into that study, and name it there. A prompt or a protocol may move without breaking the lock.',
  });
}

function notCopied(path: string): Problem {
  const message = 'The system names this in the folder of the other study. It was not copied.';
  return {
    severity: 'warning',
    code: 'not-copied',
    file: path,
    message,
    cure: 'Copy or link it to the same place in the new study.',
  };
}
