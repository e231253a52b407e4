import type { z } from 'zod';
import type { JsonObject } from '../artifacts/hash.js';
import type { Problem } from '../errors.js';
import type { Message, Reply } from '../metadata/records.js';
import type { Brief } from '../protocol/brief.js';
import type { Label } from '../protocol/form.js';
import type { Resources } from '../runtime/attempt.js';
import type { AttemptContext, Endpoint, OpenContext } from '../runtime/call.js';
import type { WireReply } from '../runtime/http/failures.js';
import type { View } from '../views/view.js';
import type { Price } from './price.js';
import type { ReplyHabit } from './reply-habits.js';

/** A kind of scorer. Its module loads no SDK and no model until `open`. */
export interface ScorerProvider<Settings = never> {
  /** A strict object whose `provider` is a literal. */
  schema: z.ZodType<Settings>;
  define(settings: Settings): Scorer;
}

export interface Scorer extends Endpoint {
  /** A built-in baseline, not a language model. */
  baseline: boolean;
  /** The version of a baseline's matcher. */
  algorithm?: number;
  /** US dollars, or any one currency, per million tokens. */
  price?: Price;
  /** The most tokens that one reply may take, where the settings say, and the key of `params` that says it. */
  replyLimit?: { param: string; tokens: number };
  /**
   * The settings that decide its replies on this test, defaults filled in, with `provider`. A baseline adds its word
   * lists' hash and its algorithm's version. No URL, limit, price, key name or absolute path.
   */
  identity(brief: Brief): JsonObject;
  /** Why it cannot judge this test, if it cannot. The labels' points serve only to tell that. */
  cannotJudge?(brief: Brief, labels: readonly Label[]): string | undefined;
  /** Problems that can be found without a call, beyond keys, hosts and programs. */
  check?(context: OpenContext): Promise<Problem[]>;
  /** The setting that cures a habit of its replies, on its server. */
  cureFor?(habit: ReplyHabit, engine: JsonObject | undefined): string;
  /** Gets its weights, and says where they are. */
  pull?(context: OpenContext): Promise<string>;
  open(context: OpenContext): Promise<ScorerSession>;
  /** It is asked through files, and never opened. */
  batch?: boolean;
  /** Present wherever it could be, so that results can still be imported once `batch` is turned off. */
  batchFormat?(): Promise<BatchFormat>;
}

/** How a scorer's calls are written to a batch file, and their results read. */
export interface BatchFormat {
  url: string;
  /** A request's body, but for its messages. */
  parameters(question: Question): JsonObject;
  /** Throws a `CallFailure` where there is no reply. */
  read(result: WireReply, question: Question): Answer;
}

/** All that a scorer learns of a call. A baseline reads the brief and the view that the messages were rendered from. */
export interface Question {
  messages: Message[];
  /** The start of the first message that is the same for every recording. */
  opening: string;
  brief: Brief;
  view: View;
  /** The contract as a JSON Schema, for a server that enforces it. */
  schema: JsonObject;
}

export interface ScorerSession {
  /** What is sent beside the messages, for the record. */
  parameters?(question: Question): JsonObject;
  /** Throws a `CallFailure` where there is no reply. A reply that breaks the contract is returned like any other. */
  answer(question: Question, context: AttemptContext): Promise<Answer>;
  /** Returns what a server that it started took. */
  close(): Promise<Resources | undefined>;
}

export interface Answer {
  reply: Reply;
  engine?: JsonObject;
  resources?: Resources;
}

/** The most that one reply may hold. */
export const MAX_SCORER_REPLY_BYTES = 32 * 1024 * 1024;

/** A reply that is its content and nothing more, as a program or a baseline gives it. */
export function plainReply(content: string, modelVersion: string | null): Reply {
  const tokens = { prompt: null, completion: null };
  return { body: content, content, refusal: null, finishReason: null, modelVersion, tokens };
}
