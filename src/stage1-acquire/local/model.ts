import type { JsonObject } from '../../artifacts/hash.js';
import type { ProblemInput } from '../../errors.js';
import type { HeardWindow } from './transcribe.js';
import type { LocalSettings } from './settings.js';

/** One local ASR system: all in which Whisper and a CTC model differ. */
export interface LocalModel {
  settings: LocalSettings & { language?: string };
  precision: string | JsonObject;
  windowSeconds: number;
  /** A short window takes as long as a full one. */
  padsWindows: boolean;
  /** The built script that calls `serveEngine`, and what it is told beyond an `EngineSetup`. */
  worker: string;
  setup: object;
  /** The files that it needs, given the folder with its `config.json`, if that is here yet. */
  files(dir: string | undefined): Promise<string[]>;
  /** Reads the folder's JSON files, and throws an `InputError` where they are not those of such a model. */
  inspect(dir: string): Promise<(language: string | undefined) => ProblemInput | undefined>;
  artifactOf(windows: HeardWindow[]): object;
}
