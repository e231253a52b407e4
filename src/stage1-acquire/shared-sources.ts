import { countBy } from 'es-toolkit/array/countBy';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Problem } from '../errors.js';
import { describeRecording, type Recording } from '../study/recording.js';
import type { Study } from '../study/study.js';
import type { ImportingSystem } from './provider.js';
import type { SourceFile, SourceFiles } from './sources.js';

/** Cuts marked by ear often overlap by a breath. */
const OVERLAP_SECONDS = 2;

/**
 * Finds the same sound under two rows: one recording under two participants or visits, or two tasks on one uncut
 * recording. Copies are known by their bytes, and by their sound where `sounds` has it.
 */
export async function sharedAudio(
  study: Study,
  sources: SourceFiles,
  recordings: Recording[],
  sounds: ReadonlyMap<string, string>,
): Promise<Problem[]> {
  const rows = recordings.flatMap((recording) => {
    const file = recording.audio ? sources.find(recording.audio) : undefined;
    return file ? [{ recording, file }] : [];
  });
  const contents = await contentKeys(
    sources,
    rows.map(({ file }) => file),
    sounds,
  );
  const earlier = new Map<string, Recording[]>();
  return rows.flatMap(({ recording, file }) => {
    const key = contents.get(file.path) ?? file.path;
    const others = earlier.get(key) ?? [];
    earlier.set(key, [...others, recording]);
    const problems = others.flatMap((other) => clash(recording, other) ?? []);
    const worst = problems.find(({ severity }) => severity === 'error') ?? problems[0];
    return worst ? [{ ...worst, file: study.file.cohort, place: recording.place }] : [];
  });
}

/** Finds one transcript file that two recordings would both import. */
export function sharedImports(
  study: Study,
  name: string,
  system: ImportingSystem,
  sources: SourceFiles,
  recordings: Recording[],
): Problem[] {
  const first = new Map<string, Recording>();
  return recordings.flatMap((recording): Problem[] => {
    const file = sources.fileOf(recording, system);
    if (file?.bytes === undefined) return [];
    const other = first.get(file.path);
    if (!other) {
      first.set(file.path, recording);
      return [];
    }
    const message = `${describeRecording(other)} and ${describeRecording(recording)} would both import ${file.name}.`;
    const cure = 'Give each recording a file of its own, and put {task} and {visit} in files.';
    return [{ severity: 'error', code: 'shared-transcript', ...study.locate('asr', name, 'files'), message, cure }];
  });
}

/** One key for all copies of a file. Only files of equal size can be copies, so only those are hashed. */
async function contentKeys(
  sources: SourceFiles,
  all: SourceFile[],
  sounds: ReadonlyMap<string, string>,
): Promise<Map<string, string>> {
  const files = uniqBy(all, ({ path }) => path);
  const filesOfSize = countBy(files, ({ bytes = 0 }) => bytes);
  const keys = new Map<string, string>();
  for (const file of files) {
    const mayBeCopy = file.bytes && filesOfSize[file.bytes] !== 1;
    keys.set(file.path, mayBeCopy ? await sources.hashOf(file) : file.path);
  }
  const soundOfKey = new Map([...sounds].map(([path, sound]) => [keys.get(path), sound]));
  return new Map([...keys].map(([path, key]) => [path, soundOfKey.get(key) ?? key]));
}

function clash(row: Recording, other: Recording): Problem | undefined {
  const apart = row.channel !== undefined && other.channel !== undefined && row.channel !== other.channel;
  const overlap = Math.min(row.end ?? Infinity, other.end ?? Infinity) - Math.max(row.start ?? 0, other.start ?? 0);
  const isUncut = ({ start, end }: Recording): boolean => !start && end === undefined;
  const sameSpeech = !apart && (overlap > OVERLAP_SECONDS || isUncut(row) || isUncut(other));
  const both = `${describeRecording(row)} and ${describeRecording(other)} (${other.place})`;
  const file = row.audio === other.audio ? row.audio : `${row.audio} and its copy ${other.audio}`;
  if (row.participant !== other.participant || row.visit !== other.visit) {
    const whose = row.participant === other.participant ? 'visits' : 'participants';
    const message = `One recording stands under two ${whose}: ${both} use ${sameSpeech ? '' : 'different parts of '}${file}.`;
    return {
      severity: sameSpeech ? 'error' : 'warning',
      code: 'shared-audio',
      message,
      cure: 'Check whose recording it is.',
    };
  }
  if (!sameSpeech) return undefined;
  if (isUncut(row) || isUncut(other)) {
    const cure = 'Give each its start and end, by hand or with `earwitness mark`.';
    return {
      severity: 'error',
      code: 'uncut-tasks',
      message: `Two tasks are on one uncut recording: ${both} use ${file}.`,
      cure,
    };
  }
  return {
    severity: 'warning',
    code: 'cuts-overlap',
    message: `The cuts of ${both} overlap in ${file}.`,
    cure: 'Check their start and end.',
  };
}
