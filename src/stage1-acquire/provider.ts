import type { z } from 'zod';
import type { JsonObject } from '../artifacts/hash.js';
import type { Problem, ProblemInput } from '../errors.js';
import type { AudioPath, Clock } from '../formats/audio.js';
import type { DecodedAudio } from '../metadata/records.js';
import type { Resources } from '../runtime/attempt.js';
import type { AttemptContext, Endpoint, OpenContext } from '../runtime/call.js';
import type { RecordingId } from '../study/recording.js';
import type { TranscriptFormat, ViewName } from '../views/view.js';

/** A kind of ASR system. Its module loads no SDK and no model until `open`. */
export interface AsrProvider<Settings = never> {
  /** A strict object whose `provider` is a literal. */
  schema: z.ZodType<Settings>;
  define(settings: Settings): AsrSystem;
}

export type AsrSystem = RecognisingSystem | ImportingSystem;

interface SystemBase {
  /** The settings that decide what is transcribed, defaults filled in, with `provider`. No URL, limit, price or absolute path. */
  identity: JsonObject;
  format: TranscriptFormat;
  /** The views that its replies can give. */
  views: readonly ViewName[];
  /** Its replies are known to hold no times. */
  untimed?: boolean;
  human: boolean;
  /** Its plain text has speakers' labels. That changes its views and not its artifacts, so it is no part of `identity`. */
  speakers?: 'labelled';
  /** It transcribes the whole recording once, and a row's cut belongs to the view. */
  covers?: 'session';
}

export interface ImportingSystem extends SystemBase {
  kind: 'import';
  /** The file that holds a recording's transcript, as a path from the study folder. */
  fileOf(recording: RecordingId & { audio?: string }): string;
}

export interface RecognisingSystem extends SystemBase, Endpoint {
  kind: 'recogniser';
  pricePerMinute?: number;
  /** The longest cut that one call can take. */
  maxSeconds?: number;
  /** Problems that can be found without a call, beyond keys, hosts and programs. `languages` are the cohort's. */
  check?(context: OpenContext, languages: readonly string[]): Promise<Problem[]>;
  /** Gets its weights, and says where they are. */
  pull?(context: OpenContext): Promise<string>;
  open(context: OpenContext): Promise<Recogniser>;
  /** Times a local model on a little of these cuts, and says how long all would take. It downloads and keeps nothing. */
  estimate?(cuts: readonly MeasuredCut[], context: OpenContext): Promise<FreezeEstimate>;
}

export interface MeasuredCut extends AudioInput {
  seconds: number;
}

/** On this machine. */
export type FreezeEstimate = { seconds: number; processes: number } | { seconds: null; reason: string };

/** All that a recogniser learns of a recording. Nothing of the protocol or the participant fits in it. */
export interface AudioInput {
  /** Absolute. It is for the decoder alone, and goes to no server and no program. */
  path: AudioPath;
  start?: number;
  end?: number;
  channel?: number;
  clock?: Clock;
  /** The cohort's language, which overrides the system's. */
  language?: string;
}

export interface Recogniser {
  /** Throws a `CallFailure` where there is no reply. */
  transcribe(audio: AudioInput, context: AttemptContext): Promise<Transcription>;
  close(): Promise<void>;
}

export interface Transcription {
  /** The artifact. */
  bytes: Uint8Array;
  decoded: DecodedAudio;
  modelVersion: string | null;
  engine?: JsonObject;
  resources?: Resources;
  /** What the user should know of a reply that is kept all the same. */
  warnings?: ProblemInput[];
}
