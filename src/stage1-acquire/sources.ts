import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { memoize } from 'es-toolkit/function/memoize';
import { sumBy } from 'es-toolkit/math/sumBy';
import { sha256OfFile, sha256OfValue } from '../artifacts/hash.js';
import type { Clock } from '../formats/audio.js';
import type { AudioSource } from '../metadata/records.js';
import { audioFilesOf } from '../study/cohort/audio-files.js';
import type { Recording } from '../study/recording.js';
import type { AsrSystem } from './provider.js';

/** The file that a recording's transcript is made from. */
export interface SourceFile {
  /** As the study names it. */
  name: string;
  path: string;
  /** Absent where there is no such file. */
  bytes?: number;
  /** When it was last written to, as it was found. */
  changedMs?: number;
  /** Where it is one recording in several files. `path` then only tells it from others, and `bytes` is their sum. */
  parts?: SourceFile[];
}

/** The files that a source is read from, in order. */
export function filesOfSource(file: SourceFile): SourceFile[] {
  return file.parts ?? [file];
}

/** Finds and hashes a study's audio and imported files, each once. */
export class SourceFiles {
  readonly find = memoize((name: string) => locate(this.dir, name));
  /** By a cohort's `audio` cell. */
  readonly findAudio = memoize((name: string) =>
    joined(
      name,
      audioFilesOf(this.dir, name).map((part) => this.find(part)),
    ),
  );
  private readonly hashOfPath = memoize(sha256OfFile);

  constructor(private readonly dir: string) {}

  /** Undefined where the cohort names no audio and the system needs some. */
  fileOf(recording: Recording, system: AsrSystem): SourceFile | undefined {
    const audio = recording.audio ? this.findAudio(recording.audio) : undefined;
    if (system.kind !== 'import') return audio;
    const name = system.fileOf({ ...recording, audio: audio && filesOfSource(audio)[0]?.name });
    return name ? this.find(name) : undefined;
  }

  async hashOf({ path, parts }: SourceFile): Promise<string> {
    return parts ? sha256OfValue(await this.hashesOf(parts)) : this.hashOfPath(path);
  }

  /** Whether a file that was hashed is still those bytes. One that has gone since is no other file. */
  async isUnchanged(file: SourceFile): Promise<boolean> {
    if (file.parts) return (await Promise.all(file.parts.map((part) => this.isUnchanged(part)))).every(Boolean);
    const now = locate(this.dir, file.name);
    if (now.bytes === undefined || (now.bytes === file.bytes && now.changedMs === file.changedMs)) return true;
    return now.bytes === file.bytes && (await sha256OfFile(now.path)) === (await this.hashOf(file));
  }

  async describeAudio(recording: Recording, file: SourceFile, clock: Clock): Promise<AudioSource> {
    const parts = file.parts && { parts: await this.hashesOf(file.parts) };
    const sha256 = await this.hashOf(file);
    return { kind: 'audio', sha256, bytes: file.bytes ?? 0, ...parts, ...cutOf(recording), clock };
  }

  private hashesOf(files: readonly SourceFile[]): Promise<string[]> {
    return Promise.all(files.map((file) => this.hashOf(file)));
  }
}

/** What a cohort row says of the part of its audio to transcribe. A start of 0 is no start. */
export function cutOf(row: Partial<Recording>): Pick<AudioSource, 'start' | 'end' | 'channel' | 'language'> {
  const { start, end, channel, language } = row;
  return { start: start || undefined, end, channel, language };
}

function joined(name: string, parts: SourceFile[]): SourceFile {
  const [first, second] = parts;
  if (first && !second) return first;
  const isWhole = parts.every(({ bytes }) => bytes !== undefined);
  const bytes = isWhole ? sumBy(parts, (part) => part.bytes ?? 0) : undefined;
  return { name, path: parts.map(({ path }) => path).join('|'), bytes, parts };
}

/** macOS writes accents in file names as two code points, and a spreadsheet as one. */
function locate(dir: string, name: string): SourceFile {
  for (const spelling of new Set([name, name.normalize('NFC'), name.normalize('NFD')])) {
    const path = resolve(dir, spelling);
    try {
      const status = statSync(path, { throwIfNoEntry: false });
      if (status?.isFile()) return { name, path, bytes: status.size, changedMs: status.ctimeMs };
    } catch {
      // A folder on the way is a file, or is closed to us: there is no such source.
    }
  }
  return { name, path: resolve(dir, name) };
}
