import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { memoize } from 'es-toolkit/function/memoize';
import { sha256OfFile } from '../artifacts/hash.js';
import type { Clock } from '../formats/audio.js';
import type { AudioSource } from '../metadata/records.js';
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
}

/** Finds and hashes a study's audio and imported files, each once. */
export class SourceFiles {
  readonly find = memoize((name: string) => locate(this.dir, name));
  private readonly hashOfPath = memoize(sha256OfFile);

  constructor(private readonly dir: string) {}

  /** Undefined where the cohort names no audio and the system needs some. */
  fileOf(recording: Recording, system: AsrSystem): SourceFile | undefined {
    const name = system.kind === 'import' ? system.fileOf(recording) : recording.audio;
    return name ? this.find(name) : undefined;
  }

  hashOf({ path }: SourceFile): Promise<string> {
    return this.hashOfPath(path);
  }

  /** Whether a file that was hashed is still those bytes. One that has gone since is no other file. */
  async isUnchanged(file: SourceFile): Promise<boolean> {
    const now = locate(this.dir, file.name);
    if (now.bytes === undefined || (now.bytes === file.bytes && now.changedMs === file.changedMs)) return true;
    return now.bytes === file.bytes && (await sha256OfFile(now.path)) === (await this.hashOf(file));
  }

  async describeAudio(recording: Recording, file: SourceFile, clock: Clock): Promise<AudioSource> {
    return { kind: 'audio', sha256: await this.hashOf(file), bytes: file.bytes ?? 0, ...cutOf(recording), clock };
  }
}

/** What a cohort row says of the part of its audio to transcribe. A start of 0 is no start. */
export function cutOf(row: Partial<Recording>): Pick<AudioSource, 'start' | 'end' | 'channel' | 'language'> {
  const { start, end, channel, language } = row;
  return { start: start || undefined, end, channel, language };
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
