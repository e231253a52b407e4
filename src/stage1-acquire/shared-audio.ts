import { countBy } from 'es-toolkit/array/countBy';
import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { memoize } from 'es-toolkit/function/memoize';
import type { Problem } from '../errors.js';
import { inspectAudio } from '../formats/audio.js';
import { describeRecording, type Recording } from '../study/recording.js';
import type { Study } from '../study/study.js';
import { filesOfSource, type SourceFile, type SourceFiles } from './sources.js';

/** Cuts marked by ear often overlap by a breath. */
const OVERLAP_SECONDS = 2;

/** A row's use of some audio, with its cut in that audio's own time. */
interface Use {
  recording: Recording;
  name: string;
  start: number;
  end: number;
}

/** A row, and each of its files with a key that all copies of that file share. */
interface Row {
  recording: Recording;
  name: string;
  files: (SourceFile & { content: string })[];
}

type Measure = (name: string) => Promise<number[]>;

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
  const measure = memoize(async (name: string) => {
    const paths = filesOfSource(sources.findAudio(name)).map(({ path }) => path);
    return (await inspectAudio(paths, name, [])).audio?.parts.map(({ seconds }) => seconds) ?? [];
  });
  const mayBeUncut = Object.values(study.file.asr).every(({ covers }) => covers);
  const earlier = new Map<string, Row[]>();
  const found: Problem[] = [];
  for (const row of await rowsOf(sources, recordings, sounds)) {
    const contents = uniq(row.files.map(({ content }) => content));
    const problems = [contents.length < row.files.length ? repeatedFile(row) : undefined];
    for (const other of uniq(contents.flatMap((content) => earlier.get(content) ?? []))) {
      for (const [own, theirs] of await sharedUses(row, other, measure)) problems.push(clash(own, theirs, mayBeUncut));
    }
    for (const content of contents) earlier.set(content, [...(earlier.get(content) ?? []), row]);
    const worst = problems.find((problem) => problem?.severity === 'error') ?? problems.find(Boolean);
    if (worst) found.push({ ...worst, file: study.file.cohort, place: row.recording.place });
  }
  return found;
}

async function rowsOf(
  sources: SourceFiles,
  recordings: Recording[],
  sounds: ReadonlyMap<string, string>,
): Promise<Row[]> {
  const rows = recordings.flatMap((recording) => {
    const { audio: name } = recording;
    return name ? { recording, name, files: filesOfSource(sources.findAudio(name)) } : [];
  });
  const contents = await contentKeys(
    sources,
    rows.flatMap(({ files }) => files),
    sounds,
  );
  const withContent = (file: SourceFile): Row['files'][number] => ({
    ...file,
    content: contents.get(file.path) ?? file.path,
  });
  return rows.map((row) => ({ ...row, files: row.files.map(withContent) }));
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

/** Rows of the same files share one clock. Any others are compared file by file, for which their lengths are needed. */
async function sharedUses(row: Row, other: Row, measure: Measure): Promise<[Use, Use][]> {
  const soundOf = ({ files }: Row): string => JSON.stringify(files.map(({ content }) => content));
  if (soundOf(row) === soundOf(other)) return [[wholeUse(row), wholeUse(other)]];
  const [own, theirs] = [await usesByContent(row, measure), await usesByContent(other, measure)];
  return [...own].flatMap(([content, use]): [Use, Use][] => {
    const theirUse = theirs.get(content);
    return theirUse ? [[use, theirUse]] : [];
  });
}

function wholeUse({ recording, name }: Row): Use {
  return { recording, name, start: recording.start ?? 0, end: recording.end ?? Infinity };
}

/** A file that the cut does not reach has an empty use. */
async function usesByContent(row: Row, measure: Measure): Promise<Map<string, Use>> {
  const { recording, start, end } = wholeUse(row);
  const lengths = row.files.length === 1 ? [Infinity] : await measure(row.name);
  const uses = new Map<string, Use>();
  let offset = 0;
  for (const [index, { content, name }] of row.files.entries()) {
    const seconds = lengths[index] ?? 0;
    uses.set(content, { recording, name, start: Math.max(0, start - offset), end: Math.min(seconds, end - offset) });
    offset += seconds;
  }
  return uses;
}

function repeatedFile({ recording, name }: Row): Problem {
  return {
    severity: 'error',
    code: 'audio-part-repeated',
    message: `${describeRecording(recording)} has the same sound twice in ${name}.`,
    cure: 'Name each file of the recording once.',
  };
}

function clash(use: Use, otherUse: Use, mayBeUncut: boolean): Problem | undefined {
  const [row, other] = [use.recording, otherUse.recording];
  const apart = row.channel !== undefined && other.channel !== undefined && row.channel !== other.channel;
  const overlap = Math.min(use.end, otherUse.end) - Math.max(use.start, otherUse.start);
  const isUncut = ({ start, end }: Recording): boolean => !start && end === undefined;
  const bothHear = use.end > use.start && otherUse.end > otherUse.start;
  const sameSpeech = !apart && bothHear && (overlap > OVERLAP_SECONDS || isUncut(row) || isUncut(other));
  const both = `${describeRecording(row)} and ${describeRecording(other)} (${other.place})`;
  const file = use.name === otherUse.name ? use.name : `${use.name} and its copy ${otherUse.name}`;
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
    if (mayBeUncut) return undefined;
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
