import { range } from 'es-toolkit/math/range';
import { z } from 'zod';
import type { JsonObject } from '../artifacts/hash.js';
import { type Clock, CLOCKS } from '../formats/audio/timeline.js';
import { attemptSchema, failureSchema, resourcesSchema } from '../runtime/attempt.js';
import { keyOf } from '../study/recording.js';
import { IMPORT_FORMATS } from '../views/view.js';

/** The version that new records are stamped with. Every earlier one is read too, and no path depends on it. */
export const RECORD_FORMAT = 1;

/** The schema of one kind of record. Those that a study has thousands of are passed to `z.compile`. */
export function recordSchema<Kind extends string, Shape extends z.ZodRawShape>(
  kind: Kind,
  shape: Shape,
): z.ZodObject<{ format: z.ZodLiteral<number>; kind: z.ZodLiteral<Kind> } & Shape> {
  return z.object({ format: z.literal(range(1, RECORD_FORMAT + 1)), kind: z.literal(kind), ...shape });
}

/** A new record of a schema's kind. */
export function stamp<Kind extends string, Fields>(
  schema: { shape: { kind: z.ZodLiteral<Kind> } } & z.ZodType<Fields>,
  fields: NoInfer<Omit<Fields, 'format' | 'kind'>>,
): { format: number; kind: Kind } & Omit<Fields, 'format' | 'kind'> {
  return { format: RECORD_FORMAT, kind: schema.shape.kind.value, ...fields };
}

export const jsonObject = z.custom<JsonObject>((value) => typeof value === 'object' && value !== null);

export const recordingIdSchema = z.object({
  participant: z.string(),
  task: z.string(),
  visit: z.string(),
  take: z.number(),
});
export const cellSchema = z.object({ asr: z.string(), scorer: z.string(), condition: z.string() });

const refusalSchema = z.object({ kind: z.literal('refused'), ...failureSchema.shape });

/** The software and the machine that made a call. */
const runtimeSchema = z.object({
  earwitness: z.string(),
  node: z.string(),
  platform: z.string(),
  cpu: z.string(),
  cores: z.number(),
  memoryBytes: z.number(),
  /** What ran the model, as its provider tells it: a library's version, device, precision, threads, a fingerprint. */
  engine: jsonObject.optional(),
});
export type Runtime = z.infer<typeof runtimeSchema>;

const audioSourceSchema = z.object({
  kind: z.literal('audio'),
  /** Of the whole source file, or of the list of its parts' hashes. */
  sha256: z.string(),
  bytes: z.number(),
  /** The hash of each file in order, where the recording is in several. */
  parts: z.array(z.string()).optional(),
  start: z.number().optional(),
  end: z.number().optional(),
  channel: z.number().optional(),
  /** The cohort's language for this recording. */
  language: z.string().optional(),
  /** What the cut's and the transcript's times count. */
  clock: z.enum(CLOCKS).optional(),
});
export type AudioSource = z.infer<typeof audioSourceSchema>;

/** The hash of each file that was heard, in order. */
export function fileHashesOf({ parts, sha256 }: AudioSource): string[] {
  return parts ?? [sha256];
}

/** Records that name no clock were cut by counting samples. */
export function clockOf({ clock = 'samples' }: AudioSource): Clock {
  return clock;
}

/** What the decoder made of the cut. */
const decodedAudioSchema = z.object({ decoder: z.string(), pcmSha256: z.string(), seconds: z.number() });
export type DecodedAudio = z.infer<typeof decodedAudioSchema>;

const artifactSchema = z.object({
  kind: z.literal('artifact'),
  sha256: z.string(),
  bytes: z.number(),
  transcriptFormat: z.enum(IMPORT_FORMATS),
});

/** Ties one recording and ASR system to its artifact. */
export const freezeRecordSchema = z.compile(
  recordSchema('freeze', {
    recording: recordingIdSchema,
    asr: z.string(),
    /** The settings that make this ASR system what it is, with `provider`. */
    settings: jsonObject,
    source: z.discriminatedUnion('kind', [
      audioSourceSchema,
      z.object({ kind: z.literal('import'), sha256: z.string() }),
    ]),
    decoded: decodedAudioSchema.optional(),
    /** A refusal that trying again cannot change fills the slot, with no artifact. */
    outcome: z.discriminatedUnion('kind', [artifactSchema, refusalSchema]),
    /** The version that answered, or the hash of the local weights. Null where nothing says. */
    modelVersion: z.string().nullable(),
    cost: z.number().nullable(),
    runtime: runtimeSchema,
    resources: resourcesSchema.optional(),
    frozenAt: z.string(),
    /** The attempts of this run and of earlier ones, oldest first. */
    attempts: z.array(attemptSchema),
    /** Where a session was transcribed for another of its tasks: that one. The cost and attempts are of that one call. */
    copiedFrom: recordingIdSchema.optional(),
  }),
);
export type FreezeRecord = z.infer<typeof freezeRecordSchema>;
export type ArtifactRecord = FreezeRecord & { outcome: z.infer<typeof artifactSchema> };

export function hasArtifact(record: FreezeRecord): record is ArtifactRecord {
  return record.outcome.kind === 'artifact';
}

/** Its transcript is of the whole recording, in that recording's times, whatever the row's cut. */
export function coversSession({ settings }: Pick<FreezeRecord, 'settings'>): boolean {
  return settings.covers === 'session';
}

/** A map key that the records of one ASR system's one call share. */
export function transcriptionKeyOf({ recording, copiedFrom }: FreezeRecord): string {
  return keyOf(copiedFrom ?? recording);
}

/** Everything that makes a call this call. Its hash is the call's id. */
const callIdentitySchema = z.object({
  recording: recordingIdSchema,
  cell: cellSchema,
  /** The SHA-256 of the artifact, the messages and the contract's schema. */
  artifact: z.string(),
  messages: z.string(),
  contract: z.string(),
  /** Both are absent unless the test is scored in parts: the items that this call decides, and the most in any part. */
  part: z.object({ first: z.number(), last: z.number() }).optional(),
  itemsPerCall: z.number().optional(),
  /** The settings that make this scorer what it is, with `provider`. */
  settings: jsonObject,
  repeat: z.number(),
  purpose: z.enum(['grid', 'probe', 'replay']),
});
export type CallIdentity = z.infer<typeof callIdentitySchema>;
export type Purpose = CallIdentity['purpose'];

const messageSchema = z.object({ role: z.enum(['system', 'user']), content: z.string() });
export type Message = z.infer<typeof messageSchema>;

/** A scorer's answer. Whether it keeps the contract is decided at evaluation. */
const replySchema = z.object({
  kind: z.literal('reply'),
  /** The reply as returned: a server's whole body, or a program's output. */
  body: z.string(),
  /** Set where the bytes were not UTF-8; `body` is then their base64, and `content` is null. */
  bodyEncoding: z.literal('base64').optional(),
  /** The part that must keep the contract. */
  content: z.string().nullable(),
  refusal: z.string().nullable(),
  /** In the server's own words, which `faultOfFinish` reads. */
  finishReason: z.string().nullable(),
  modelVersion: z.string().nullable(),
  tokens: z.object({
    prompt: z.number().nullable(),
    completion: z.number().nullable(),
    /** Of the prompt's: those that the server read from its cache, and those that it wrote there. */
    cached: z.number().optional(),
    cacheWritten: z.number().optional(),
  }),
  /** The server counted far fewer prompt tokens than were sent, so it may have cut the evidence. */
  promptShortfall: z.object({ sentAbout: z.number(), reported: z.number() }).optional(),
  /** For each decision in the reply, in order: the probability of each label that the server offered. */
  labelProbabilities: z.array(z.record(z.string(), z.number())).optional(),
});
export type Reply = Omit<z.infer<typeof replySchema>, 'kind'>;

/** The lock that was in force on the machine that made a call. */
export const lockStampSchema = z.object({
  id: z.string(),
  /** The lock holds the call's protocol, condition and systems as they were. */
  asLocked: z.boolean(),
  /** The participant had no stored reply, and was in no batch file, when the run came to them. */
  first: z.boolean(),
});
export type LockStamp = z.infer<typeof lockStampSchema>;

/** One scoring call, whole. */
export const callRecordSchema = z.compile(
  recordSchema('call', {
    id: z.string(),
    identity: callIdentitySchema,
    /** The hash of the prompt with no evidence in it: the template, the protocol's wording, the view and the contract. */
    promptVersion: z.string(),
    /** A short hash of each thing, but for the artifact, that messages are made from. They say why a call is out of date. */
    promptParts: z.object({
      template: z.string(),
      protocol: z.string(),
      view: z.string(),
      context: z.string(),
      cut: z.string().optional(),
      /** The ASR system's declaration, and the `RENDERING_VERSION`, which is 1 where a record has none. */
      speakers: z.literal('labelled').optional(),
      rendering: z.number().optional(),
    }),
    /** The messages, and whatever else was sent with them. */
    request: z.object({ messages: z.array(messageSchema), parameters: jsonObject }),
    outcome: z.discriminatedUnion('kind', [replySchema, refusalSchema]),
    /** On a probe or replay: the call that it was made from, and how. */
    derived: z.object({ from: z.string(), edit: jsonObject }).optional(),
    lock: lockStampSchema.optional(),
    /** Where the reply came from a file: the record of the export that asked for it. `finishedAt` is then the import's. */
    batch: z.object({ id: z.string(), exportedAt: z.string() }).optional(),
    /** Null where the reply came from a file. */
    latencyMs: z.number().nullable(),
    cost: z.number().nullable(),
    runtime: runtimeSchema,
    resources: resourcesSchema.optional(),
    finishedAt: z.string(),
    attempts: z.array(attemptSchema),
  }),
);
export type CallRecord = z.infer<typeof callRecordSchema>;

/** A record that has not reached its slot, with its artifact in base64 where it has one. */
export const pendingRecordSchema = recordSchema('parcel', {
  record: z.discriminatedUnion('kind', [freezeRecordSchema, callRecordSchema]),
  artifact: z.string().optional(),
});
export type PendingRecord = z.infer<typeof pendingRecordSchema>;

/** An attempt that gave no reply. It fills no slot. */
export const attemptRecordSchema = recordSchema('attempt', {
  recording: recordingIdSchema,
  /** The ASR system's slot or the call's id. */
  slot: z.string(),
  ...attemptSchema.shape,
});

/** Written before a participant's data first goes to a host. */
export const sendRecordSchema = recordSchema('send', {
  participant: z.string(),
  host: z.string(),
  data: z.enum(['audio', 'transcript']),
  /** The ASR system or scorer. */
  system: z.string(),
  at: z.string(),
});
export type SendRecord = z.infer<typeof sendRecordSchema>;

/** One life of a server that `serve` started. */
export const serverRecordSchema = recordSchema('server', {
  scorer: z.string(),
  settings: jsonObject,
  ...resourcesSchema.shape,
  runtime: runtimeSchema,
  startedAt: z.string(),
  stoppedAt: z.string(),
});
export type ServerRecord = z.infer<typeof serverRecordSchema>;
