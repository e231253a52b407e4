import type { Problem } from '../errors.js';
import { describeRecording, hasTimes, type Recording } from '../study/recording.js';
import type { Study } from '../study/study.js';
import type { ImportingSystem } from './provider.js';
import { filesOfSource, type SourceFiles } from './sources.js';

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
    if (system.covers && isOneSession(other, recording)) return [];
    const message = `${describeRecording(other)} and ${describeRecording(recording)} would both import ${file.name}.`;
    const whole = isOneSession(other, recording) ? ' If one file holds all the tasks, add "covers: session".' : '';
    const cure = system.covers
      ? 'A session is one recording of one visit. Give each a file of its own, and put {visit} or {audioName} in files.'
      : `Give each recording a file of its own, and put {task} and {visit} in files.${whole}`;
    return [{ severity: 'error', code: 'shared-transcript', ...study.locate('asr', name, 'files'), message, cure }];
  });
}

/** Times in two different recordings cannot both be times in one transcript. */
function isOneSession(one: Recording, other: Recording): boolean {
  const hasTwoClocks = one.audio && other.audio && one.audio !== other.audio && [one, other].some(hasTimes);
  return one.participant === other.participant && one.visit === other.visit && !hasTwoClocks;
}

/** A recording in several files has one transcript, named after the first. One for each file would be read in part. */
export function splitImports(
  study: Study,
  name: string,
  system: ImportingSystem,
  sources: SourceFiles,
  recordings: Recording[],
): Problem[] {
  return recordings.flatMap((recording): Problem[] => {
    const parts = recording.audio ? filesOfSource(sources.findAudio(recording.audio)) : [];
    const [first, ...later] = parts.map((part) => sources.find(system.fileOf({ ...recording, audio: part.name })));
    const unread = later.find(({ path, bytes }) => bytes !== undefined && path !== first?.path);
    if (!first || !unread) return [];
    const message = `${describeRecording(recording)} is in ${parts.length} files, and "${name}" would import only ${first.name}, not ${unread.name}.`;
    const cure = `Put the whole transcript in ${first.name}, with times that run on, and move ${unread.name} away.`;
    return [
      { severity: 'error', code: 'split-transcript', file: study.file.cohort, place: recording.place, message, cure },
    ];
  });
}
