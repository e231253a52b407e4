import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { codeOf, InputError, type Problem } from '../errors.js';
import { readTable } from '../formats/table.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { inspectStudy, openStudy } from '../plan/open-study.js';
import type { Protocol } from '../protocol/protocol.js';
import { addSources, formatSources } from '../references/add-sources.js';
import { countReferences, type ReferenceCounts } from '../references/counts.js';
import { draftSources } from '../references/draft/draft.js';
import { readReferences, type References } from '../references/read.js';
import { STUDY_FILE } from '../study/study.js';
import { type ErasureWarnings, warningsOf } from './steps/erasures.js';
import type { GridOptions, StudyOptions } from './steps/options.js';

const TEMPLATE_FILE = 'references/scores.xlsx';

export interface ReferencesCheck {
  tasks: ReferenceCounts[];
  workbooks: References['workbooks'];
  warnings: Problem[];
}

export interface MappedWorkbook extends ErasureWarnings {
  /** From the study folder. */
  file: string;
  /** The sources that read it, as YAML. */
  mapping: string;
  /** False where references.yaml already maps the file, or there is no study: then it is left as it is. */
  added: boolean;
  /** Present where there is no study to add it to. */
  noStudy?: true;
  /** Of a draft: the headers of the columns that it does not read. */
  unread?: string[];
}

/** Tries the mapping on the workbooks. It needs no run, and gives counts and no scores. */
export async function checkReferences(options: GridOptions = {}): Promise<ReferencesCheck> {
  const opened = await openStudy(options);
  const plan = planFreezing(opened, options);
  const references = await readReferences(plan, { allowDrafts: true });
  const warnings = [...opened.erasures, ...references.warnings];
  return { tasks: countReferences(plan, references), workbooks: references.workbooks, warnings };
}

/** Looks at a workbook, and adds a draft of its mapping to references.yaml for a person to confirm. */
export async function draftReferences(options: StudyOptions & { file: string }): Promise<MappedWorkbook> {
  const dir = resolve(options.study ?? '.');
  const hasStudy = options.study !== undefined || existsSync(join(dir, STUDY_FILE));
  const opened = hasStudy ? await inspectStudy(options) : undefined;
  const study = opened?.study;
  const path = existsSync(options.file) ? resolve(options.file) : resolve(dir, options.file);
  const { sheets } = await readTable(path, options.file);
  const file = pathInStudy(dir, path);
  const recordings = study?.recordings ?? [];
  const { sources, unread } = draftSources(file, sheets, {
    protocols: study?.protocols ?? new Map<string, Protocol>(),
    participants: recordings.map(({ participant }) => participant),
    visits: [...new Set(recordings.map(({ visit }) => visit))].filter(Boolean),
  });
  const added = hasStudy && (await addSources(dir, sources));
  return { file, mapping: formatSources(sources), unread, added, ...(opened ? warningsOf(opened) : { noStudy: true }) };
}

/** Writes an empty workbook with a row for each recording and rater, and adds its mapping to references.yaml. */
export async function writeReferenceTemplate(
  options: GridOptions & { out?: string; rater?: string[] } = {},
): Promise<MappedWorkbook> {
  const opened = await openStudy(options);
  const plan = planFreezing(opened, options);
  const path = options.out === undefined ? join(plan.dir, TEMPLATE_FILE) : resolve(options.out);
  const file = pathInStudy(plan.dir, path);
  const refuse = (message: string, cure: string): never => {
    throw new InputError({ code: 'reference-template', file, message, cure });
  };
  if (!/\.xlsx$/i.test(file)) refuse('The template is an Excel workbook.', 'End its name in .xlsx.');
  const raters = options.rater?.length ? [...new Set(options.rater)] : ['A'];
  const { buildTemplate } = await import('../references/template.js');
  const { bytes, sources } = await buildTemplate(file, plan.tasks, raters);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes, { flag: 'wx' });
  } catch (error) {
    const why =
      codeOf(error) === 'EEXIST' ? 'exists already, and may hold scores' : `cannot be written (${codeOf(error)})`;
    refuse(`The file ${why}.`, 'Name another with --out.');
  }
  const added = await addSources(plan.dir, sources, raters.length > 1 ? raters[0] : undefined);
  return { file, mapping: formatSources(sources), added, ...warningsOf(opened) };
}

function pathInStudy(dir: string, path: string): string {
  const file = relative(dir, path);
  if (!isAbsolute(file)) return file.replaceAll('\\', '/');
  const cure = "Put it in the study's references folder.";
  throw new InputError({ code: 'other-drive', file, message: 'The file is on another drive than the study.', cure });
}
