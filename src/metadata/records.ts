import type { JsonObject } from '../artifacts/hash.js';
import type { Cell } from '../study/cell.js';
import type { RecordingId } from '../study/recording.js';

/** The format version of every record, and of the folders that hold them. */
export const RECORD_FORMAT = 1;

export interface Message {
  role: 'system' | 'user';
  content: string;
}

export interface Failure {
  /** Stable and kebab-case: `timeout`, `context-length`. */
  reason: string;
  message: string;
  httpStatus?: number;
}

/** One try at a call. */
export interface Attempt {
  startedAt: string;
  latencyMs: number;
  /** Each host that was sent the request, redirects included. */
  sends: { host: string; bytes: number }[];
  /** Absent on the attempt that was answered. */
  failure?: Failure;
}

/** The software and the machine that made a call. */
export interface Runtime {
  earwitness: string;
  node: string;
  platform: string;
  cpu: string;
  cores: number;
  memoryBytes: number;
  /** What ran the model, as its provider tells it: a library's version, device, precision, threads, a fingerprint. */
  engine?: JsonObject;
}

/** What a local model's own process took. */
export interface Resources {
  loadSeconds?: number;
  peakMemoryBytes?: number;
}

export interface AudioSource {
  kind: 'audio';
  /** Of the whole source file. */
  sha256: string;
  bytes: number;
  start?: number;
  end?: number;
  channel?: number;
  /** The cohort's language for this recording. */
  language?: string;
}

export interface ImportSource {
  kind: 'import';
  sha256: string;
}

/** What the decoder made of the cut. */
export interface DecodedAudio {
  decoder: string;
  pcmSha256: string;
  seconds: number;
}

/** Ties one recording and ASR system to its artifact. */
export interface FreezeRecord {
  format: typeof RECORD_FORMAT;
  kind: 'freeze';
  recording: RecordingId;
  asr: string;
  /** The settings that make this ASR system what it is, with `provider`. */
  settings: JsonObject;
  source: AudioSource | ImportSource;
  decoded?: DecodedAudio;
  /** A refusal that trying again cannot change fills the slot, with no artifact. */
  outcome:
    { kind: 'artifact'; sha256: string; bytes: number; transcriptFormat: string } | ({ kind: 'refused' } & Failure);
  /** The version that answered, or the hash of the local weights. Null where nothing says. */
  modelVersion: string | null;
  cost: number | null;
  runtime: Runtime;
  resources?: Resources;
  frozenAt: string;
  /** The attempts of this run and of earlier ones, oldest first. */
  attempts: Attempt[];
}

export type Purpose = 'grid' | 'probe' | 'replay';

/** Everything that makes a call this call. Its hash is the call's id. */
export interface CallIdentity {
  recording: RecordingId;
  cell: Cell;
  /** The SHA-256 of the artifact, the messages and the contract's schema. */
  artifact: string;
  messages: string;
  contract: string;
  /** The settings that make this scorer what it is, with `provider`. */
  settings: JsonObject;
  repeat: number;
  purpose: Purpose;
}

/** A scorer's answer. Whether it keeps the contract is decided at evaluation. */
export interface Reply {
  /** The reply as returned: a server's whole body, or a program's output. */
  body: string;
  /** Set where the bytes were not UTF-8; `body` is then their base64, and `content` is null. */
  bodyEncoding?: 'base64';
  /** The part that must keep the contract. */
  content: string | null;
  refusal: string | null;
  /** `length` means truncated. */
  finishReason: string | null;
  modelVersion: string | null;
  tokens: { prompt: number | null; completion: number | null };
  /** The server counted far fewer prompt tokens than were sent, so it may have cut the evidence. */
  promptShortfall?: { sentAbout: number; reported: number };
  /** For each decision in the reply, in order: the probability of each label that the server offered. */
  labelProbabilities?: Record<string, number>[];
}

/** A short hash of each thing, but for the artifact, that messages are made from. They say why a call is out of date. */
export interface PromptParts {
  template: string;
  protocol: string;
  view: string;
  context: string;
}

/** One scoring call, whole. */
export interface CallRecord {
  format: typeof RECORD_FORMAT;
  kind: 'call';
  id: string;
  identity: CallIdentity;
  /** The hash of the prompt with no evidence in it: the template, the protocol's wording, the view and the contract. */
  promptVersion: string;
  promptParts: PromptParts;
  /** The messages, and whatever else was sent with them. */
  request: { messages: Message[]; parameters: JsonObject };
  outcome: ({ kind: 'reply' } & Reply) | ({ kind: 'refused' } & Failure);
  /** On a probe or replay: the call that it was made from, and how. */
  derived?: { from: string; edit: JsonObject };
  latencyMs: number;
  cost: number | null;
  runtime: Runtime;
  resources?: Resources;
  finishedAt: string;
  attempts: Attempt[];
}

/** An attempt that gave no reply. It fills no slot. */
export interface AttemptRecord extends Attempt {
  format: typeof RECORD_FORMAT;
  kind: 'attempt';
  recording: RecordingId;
  /** The ASR system's slot or the call's id. */
  slot: string;
}

/** Written before a participant's data first goes to a host in a run. */
export interface SendRecord {
  format: typeof RECORD_FORMAT;
  kind: 'send';
  participant: string;
  host: string;
  data: 'audio' | 'transcript';
  /** The ASR system or scorer. */
  system: string;
  at: string;
}

/** One life of a server that `serve` started. */
export interface ServerRecord extends Resources {
  format: typeof RECORD_FORMAT;
  kind: 'server';
  scorer: string;
  settings: JsonObject;
  runtime: Runtime;
  startedAt: string;
  stoppedAt: string;
}
