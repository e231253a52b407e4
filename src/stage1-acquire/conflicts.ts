import { readFileSync } from 'node:fs';
import { sha256 } from '../artifacts/hash.js';
import type { Problem } from '../errors.js';
import { describeChanges } from '../metadata/changes.js';
import { clockOf, coversSession, fileHashesOf, type FreezeRecord } from '../metadata/records.js';
import { describeRecording, type Recording } from '../study/recording.js';
import type { Study } from '../study/study.js';
import { counted } from '../wording/figures.js';
import type { AsrSystem } from './provider.js';
import { cutOf, filesOfSource, type SourceFile, type SourceFiles } from './sources.js';

/** A frozen recording, with what the study says of it now. */
export interface FrozenSlot {
  recording: Recording;
  system: AsrSystem;
  record: FreezeRecord;
}

/** An ASR system's name stands for the settings that it first froze with. */
export function settingsConflict(study: Study, record: FreezeRecord, system: AsrSystem): Problem | undefined {
  const changes = describeChanges(record.settings, system.identity);
  if (!changes) return undefined;
  return {
    severity: 'error',
    code: 'asr-changed',
    ...study.locate('asr', record.asr),
    message: `The ASR system "${record.asr}" has frozen transcripts, and its settings changed: ${changes}.`,
    cure: 'Put the settings back, or give the new ones a new name.',
  };
}

/** What can be told without reading audio: a changed cut or imported file. A source that is gone is no change. */
export function sourceConflict(study: Study, sources: SourceFiles, slot: FrozenSlot): Problem | undefined {
  const { recording, system, record } = slot;
  const file = sources.fileOf(recording, system);
  if (record.source.kind === 'import') {
    const changed = file?.bytes !== undefined && sha256(readFileSync(file.path)) !== record.source.sha256;
    return changed ? conflict(study, slot, 'import-changed', `the imported file ${file.name} changed`) : undefined;
  }
  const times = system.covers || coversSession(record) ? { start: undefined, end: undefined } : {};
  const changes = describeChanges(cutOf({ ...record.source, ...times }), cutOf({ ...recording, ...times }));
  return changes ? conflict(study, slot, 'cut-changed', `its cut changed: ${changes}`) : undefined;
}

/** Reads the whole of each audio file that is still there. */
export async function audioConflict(
  study: Study,
  sources: SourceFiles,
  slot: FrozenSlot,
): Promise<Problem | undefined> {
  const { source } = slot.record;
  const file = sources.fileOf(slot.recording, slot.system);
  if (source.kind !== 'audio' || !file) return undefined;
  const change = await audioChange(sources, file, fileHashesOf(source));
  return change === undefined ? undefined : conflict(study, slot, 'audio-changed', change);
}

async function audioChange(sources: SourceFiles, file: SourceFile, frozen: string[]): Promise<string | undefined> {
  const parts = filesOfSource(file);
  if (parts.every(({ bytes }) => bytes === undefined)) return undefined;
  if (parts.length !== frozen.length) return `its audio was ${counted(frozen.length, 'file')} and is now ${file.name}`;
  for (const [index, part] of parts.entries()) {
    if (part.bytes === undefined) continue;
    const hash = await sources.hashOf(part);
    if (hash === frozen[index]) continue;
    return frozen.includes(hash) ? `the order of its audio ${file.name} changed` : `its audio ${part.name} changed`;
  }
  return undefined;
}

/** Two machines that saw different files under one name can each have frozen their own. */
export function mixedAudio(
  study: Study,
  recording: Recording,
  [first, ...others]: FreezeRecord[],
): Problem | undefined {
  if (!first) return undefined;
  const odd = others.find((other) => other.source.sha256 !== first.source.sha256 || heardOtherCuts(first, other));
  return odd && conflict(study, { recording, record: odd }, 'audio-changed', `${first.asr} froze it from other audio`);
}

/** Lossy formats decode differently in different versions of ffmpeg, so only one version's samples can be compared. */
function heardOtherCuts(one: FreezeRecord, other: FreezeRecord): boolean {
  if (one.source.kind !== 'audio' || other.source.kind !== 'audio' || !one.decoded || !other.decoded) return false;
  const comparable = one.decoded.decoder === other.decoded.decoder && coversSession(one) === coversSession(other);
  return (
    comparable && clockOf(one.source) !== clockOf(other.source) && one.decoded.pcmSha256 !== other.decoded.pcmSha256
  );
}

function conflict(
  study: Study,
  { recording, record }: Omit<FrozenSlot, 'system'>,
  code: string,
  what: string,
): Problem {
  return {
    severity: 'error',
    code,
    file: study.file.cohort,
    place: recording.place,
    message: `${describeRecording(recording)} is frozen by ${record.asr}, and ${what}.`,
    cure: `Put it back, or write ${recording.take + 1} in this row's take column; the old take stays.`,
  };
}
