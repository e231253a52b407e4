import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { compact } from 'es-toolkit/array/compact';
import { memoize } from 'es-toolkit/function/memoize';
import { sha256OfFile } from '../../../artifacts/hash.js';
import { InputError } from '../../../errors.js';
import { playableClip } from '../../../formats/audio.js';
import { type AudioSource, clockOf, fileHashesOf } from '../../../metadata/records.js';
import { audioFilesOf } from '../../../study/cohort/audio-files.js';
import type { Recording } from '../../../study/recording.js';
import type { Clip } from '../recording-review.js';
import { Recent } from './recent.js';

export interface SoundFile {
  recording: Pick<Recording, 'audio' | 'start' | 'end' | 'channel'>;
  /** What a recogniser was given. The clip is that cut of that file by that clock, or nothing. */
  frozen?: AudioSource;
}

interface FileVersion {
  path: string;
  version: string;
}

/** Turns a study's recordings into sound that any browser plays. The latest are kept in memory, and none on disk. */
export class Clips {
  private readonly clips: Recent<Promise<Clip<Buffer>>>;
  private readonly hashOf = memoize((file: FileVersion) => sha256OfFile(file.path).catch(() => undefined), {
    getCacheKey: ({ version }) => version,
  });
  private readonly stop = new AbortController();

  constructor(
    private readonly dir: string,
    kept = 1,
  ) {
    this.clips = new Recent(kept);
  }

  async get({ recording, frozen }: SoundFile): Promise<Clip<Buffer>> {
    if (!recording.audio) return { absent: 'The study has no audio for this recording.' };
    const path = audioFilesOf(this.dir, recording.audio).map((name) => resolve(this.dir, name));
    const files = compact(await Promise.all(path.map(versionOf)));
    if (files.length < path.length) return { absent: 'The audio file is no longer where the study says it is.' };
    if (frozen) {
      const hashes = await Promise.all(files.map((file) => this.hashOf(file)));
      if (hashes.includes(undefined)) return { absent: 'The audio file cannot be opened.' };
      if (hashes.join() !== fileHashesOf(frozen).join())
        return { absent: 'The audio file has changed since it was transcribed, so it is not played.' };
    }
    const { start, end, channel } = frozen ?? recording;
    const clock = frozen && clockOf(frozen);
    const key = JSON.stringify([files, start, end, channel, clock]);
    return this.clips.get(key, () =>
      playableClip({ path, start, end, channel, clock }, this.stop.signal).catch((error: unknown) => {
        this.clips.forget(key);
        if (error instanceof InputError) return { absent: `The audio cannot be played. ${error.problems[0]!.message}` };
        throw error;
      }),
    );
  }

  close(): void {
    this.stop.abort();
  }
}

async function versionOf(path: string): Promise<FileVersion | undefined> {
  const file = await stat(path).catch(() => undefined);
  return file?.isFile() ? { path, version: JSON.stringify([path, file.size, file.mtimeMs]) } : undefined;
}
