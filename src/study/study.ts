import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { z } from 'zod';
import { sha256 } from '../artifacts/hash.js';
import { publish } from '../artifacts/publish.js';
import { collectProblems, InputError, type Problem } from '../errors.js';
import { suggest } from '../formats/nearest.js';
import { MIB, readText } from '../formats/text.js';
import { readYaml } from '../formats/yaml.js';
import type { Battery } from '../protocol/battery-input.js';
import { formOf } from '../protocol/form.js';
import type { Protocol } from '../protocol/protocol.js';
import { readBatteries } from './batteries.js';
import { inspectCohort } from './cohort/cohort.js';
import { withSections } from './cohort/sections.js';
import { contextProblems } from './context.js';
import { type ProtocolSource, readProtocol } from './protocol-file.js';
import type { Recording } from './recording.js';
import type { StudyFile } from './study-file.js';
import { readSubgroups, type Subgroup } from './subgroups.js';
import { readUse, type Use } from './use.js';

export const STUDY_FILE = 'study.yaml';
export const DEFAULT_PROMPT = 'prompts/default.md';

export interface Condition {
  name: string;
  view: 'native' | 'words' | 'text';
  omit: ('speaker' | 'times')[];
  /** The ASR systems that it applies to. Absent: all. */
  asr?: string[];
  promptFile: string;
  promptSha256: string;
  /** A test with more items than this is scored in parts. */
  itemsPerCall?: number;
}

/** What the researcher wrote. */
export interface Study {
  /** Absolute. */
  dir: string;
  file: StudyFile;
  /** Where a key stands in study.yaml, for a problem. */
  locate(...keys: (string | number)[]): Pick<Problem, 'file' | 'place'>;
  protocols: Map<string, Protocol>;
  /** By task, as `protocols` is. */
  protocolSources: Map<string, ProtocolSource>;
  batteries: Battery[];
  conditions: Condition[];
  /** Each template's text by its path, as LF without BOM. */
  prompts: Map<string, string>;
  /** Every row of the cohort: excluded ones, old takes and withdrawn participants too. */
  recordings: Recording[];
  /** The cohort's headers that are not standard ones, as written. */
  columns: string[];
  subgroups: Subgroup[];
  use?: Use;
}

/**
 * Reads study.yaml, or throws. Whatever is wrong in the files that it names is added to `problems`, and the study
 * holds the parts that could be read.
 */
export async function readStudy(
  dir: string,
  given: { schema: z.ZodType<StudyFile>; shippedPrompt: string },
  problems: Problem[],
): Promise<Study> {
  if (!existsSync(resolve(dir, STUDY_FILE))) {
    const cure = 'Name the study with --study DIR, or start one with `earwitness init DIR`.';
    const message = existsSync(dir) ? `This folder has no ${STUDY_FILE}.` : 'There is no such folder.';
    throw new InputError({ code: 'no-study', file: dir, message, cure });
  }
  const { value: file, placeOf } = await readYaml(resolve(dir, STUDY_FILE), given.schema, STUDY_FILE);
  const cohort = await collectProblems(problems, async () => withSections(await inspectCohort(dir, file.cohort), file));
  const study: Study = {
    dir: resolve(dir),
    file,
    locate: (...keys) => ({ file: STUDY_FILE, place: placeOf(keys) }),
    protocols: new Map(),
    protocolSources: new Map(),
    batteries: [],
    conditions: [],
    prompts: new Map(),
    recordings: cohort?.recordings ?? [],
    columns: cohort?.columns ?? [],
    subgroups: [],
  };
  problems.push(...(cohort?.problems ?? []));
  if (cohort) study.subgroups = readSubgroups(study, problems);
  const byFile = new Map<string, { protocol: Protocol; source: ProtocolSource } | undefined>();
  for (const [task, protocolFile] of Object.entries(file.tasks)) {
    if (!byFile.has(protocolFile)) {
      byFile.set(protocolFile, await collectProblems(problems, () => readProtocol(dir, protocolFile)));
      problems.push(...(byFile.get(protocolFile)?.protocol.warnings ?? []));
    }
    const read = byFile.get(protocolFile);
    if (!read) continue;
    const { protocol, source } = read;
    study.protocols.set(task, protocol);
    study.protocolSources.set(task, source);
    if (cohort) problems.push(...contextProblems(study, task, protocol));
  }
  study.batteries = readBatteries(study, cohort?.columns, problems);
  await adoptPrompt(study, given.shippedPrompt, problems);
  await readConditions(study, problems);
  study.use = readUse(study, problems);
  problems.push(...study.recordings.flatMap((recording) => rowProblems(study, recording)));
  if (cohort) problems.push(...validInputProblems(study));
  return study;
}

/** A study that was written by hand gets its own copy of the default prompt, so that no upgrade can change it. */
async function adoptPrompt({ dir, file }: Study, shipped: string, problems: Problem[]): Promise<void> {
  const path = resolve(dir, DEFAULT_PROMPT);
  if (existsSync(path) || Object.values(file.conditions).every(({ prompt }) => prompt !== undefined)) return;
  await publish(path, readFileSync(shipped));
  const message = 'The study had no prompt of its own, so the default one was copied here.';
  problems.push({ severity: 'warning', code: 'prompt-copied', file: DEFAULT_PROMPT, message });
}

async function readConditions(study: Study, problems: Problem[]): Promise<void> {
  const systems = Object.keys(study.file.asr);
  for (const [name, written] of Object.entries(study.file.conditions)) {
    const { omit = [], prompt = DEFAULT_PROMPT, view, asr, itemsPerCall } = written;
    if (!study.prompts.has(prompt)) {
      const text = await collectProblems(problems, () => readText(resolve(study.dir, prompt), prompt, MIB));
      if (text !== undefined) study.prompts.set(prompt, text);
    }
    for (const unknown of asr?.filter((system) => !systems.includes(system)) ?? []) {
      problems.push({
        severity: 'error',
        code: 'unknown-asr',
        ...study.locate('conditions', name, 'asr'),
        message: `The study has no ASR system "${unknown}".`,
        cure: suggest(unknown, systems, 'ASR systems'),
      });
    }
    const promptSha256 = sha256(study.prompts.get(prompt) ?? '');
    study.conditions.push({
      name,
      view,
      omit: [...new Set(omit)].sort(),
      asr,
      promptFile: prompt,
      promptSha256,
      itemsPerCall,
    });
  }
}

function rowProblems(study: Study, { task, form, place, exclude }: Recording): Problem[] {
  if (exclude) return [];
  const where = { severity: 'error', file: study.file.cohort, place } as const;
  if (!Object.hasOwn(study.file.tasks, task)) {
    const cure = `${suggest(task, Object.keys(study.file.tasks), 'tasks')} A new task goes under tasks in ${STUDY_FILE}.`;
    return [{ ...where, code: 'unknown-task', message: `The study has no task "${task}".`, cure }];
  }
  const protocol = study.protocols.get(task);
  try {
    if (protocol) formOf(protocol, form);
    return [];
  } catch (error) {
    if (error instanceof InputError) return error.problems.map((problem) => ({ ...problem, ...where }));
    throw error;
  }
}

function validInputProblems(study: Study): Problem[] {
  const columns = [...study.columns, 'participant', 'task', 'visit', 'language', 'form'];
  return (['where', 'adversarial'] as const).flatMap((key) =>
    Object.keys(study.file.validInput?.[key] ?? {})
      .filter((column) => !columns.some((known) => known.toLowerCase() === column.toLowerCase()))
      .map((column) => ({
        severity: 'error' as const,
        code: 'unknown-column',
        ...study.locate('validInput', key, column),
        message: `The cohort has no column "${column}".`,
        cure: suggest(column, columns, 'columns'),
      })),
  );
}
