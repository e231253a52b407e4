import { memoize } from 'es-toolkit/function/memoize';
import { type JsonObject, sha256OfValue } from '../artifacts/hash.js';
import { hashMessages } from '../metadata/layout.js';
import type { CallRecord, Message } from '../metadata/records.js';
import { type Brief, briefOf, promptFields } from '../protocol/brief.js';
import { contractSchema } from '../protocol/contract.js';
import type { Form } from '../protocol/form.js';
import { contextOf } from '../study/context.js';
import type { Recording } from '../study/recording.js';
import type { View, ViewChoice } from '../views/view.js';
import { buildMessages } from './prompt/build.js';
import type { Template } from './prompt/template.js';
import type { Question, Scorer } from './scorer.js';

/** A condition, ready to render. */
export interface ConditionPrompt extends ViewChoice {
  template: Template;
}

/** A question with the hashes that a call's identity takes from it. */
export interface HashedQuestion extends Question {
  hashes: { messages: string; contract: string };
}

export const NO_EVIDENCE: View = { text: '', passages: [] };

/** The questions that can be asked about one form. What they all share is worked out once. */
export class Questions {
  /** The brief with no recording's context in it. */
  readonly brief: Brief;
  private readonly schema: JsonObject;
  private readonly contract: string;

  constructor(private readonly form: Form) {
    this.brief = briefOf(form);
    this.schema = contractSchema(this.brief);
    this.contract = sha256OfValue(this.schema);
  }

  /** What every scorer of one recording, ASR system and condition is asked. */
  about(recording: Recording, { template }: ConditionPrompt, view: View): HashedQuestion {
    const { schema, contract } = this;
    const brief = this.briefFor(recording);
    const messages = buildMessages(template, brief, view);
    return { messages, brief, view, schema, hashes: { messages: hashMessages(messages), contract } };
  }

  /** A scorer's identity on this form. */
  readonly settingsOf = memoize((scorer: Scorer): JsonObject => scorer.identity(this.brief));

  /** What tells one wording of a prompt from another, whatever the evidence. */
  readonly versionOf = memoize(({ template, view, omit }: ConditionPrompt) => ({
    promptVersion: sha256OfValue([buildMessages(template, this.brief, NO_EVIDENCE), view, omit, this.contract]),
    template: short(template),
    protocol: short([promptFields(this.brief), this.contract]),
    view: short([view, omit]),
  }));

  promptPartsOf(recording: Recording, prompt: ConditionPrompt): CallRecord['promptParts'] {
    const { template, protocol, view } = this.versionOf(prompt);
    return { template, protocol, view, context: short(this.briefFor(recording).context) };
  }

  private briefFor(recording: Recording): Brief {
    const { context } = this.form;
    return context.length === 0 ? this.brief : briefOf(this.form, contextOf(recording, context));
  }
}

/** A rough count: four bytes a token. */
export function estimateTokens(messages: readonly Message[]): number {
  return Math.ceil(messages.reduce((bytes, { content }) => bytes + Buffer.byteLength(content), 0) / 4);
}

function short(value: unknown): string {
  return sha256OfValue(value).slice(0, 12);
}
