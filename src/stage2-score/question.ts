import { memoize } from 'es-toolkit/function/memoize';
import { type JsonObject, sha256OfValue } from '../artifacts/hash.js';
import { hashMessages } from '../metadata/layout.js';
import type { CallIdentity, CallRecord, Message } from '../metadata/records.js';
import { type Brief, briefOf, promptFields } from '../protocol/brief.js';
import { contractSchema } from '../protocol/contract.js';
import type { Form } from '../protocol/form.js';
import { isSplit, type Part, splitIntoParts } from '../protocol/parts.js';
import { contextOf } from '../study/context.js';
import type { Recording } from '../study/recording.js';
import { RENDERING_VERSION, type View, type ViewChoice } from '../views/view.js';
import { buildMessages } from './prompt/build.js';
import { openingOf } from './prompt/opening.js';
import type { Template } from './prompt/template.js';
import type { Question, Scorer } from './scorer.js';

/** A condition, ready to render. */
export interface ConditionPrompt extends ViewChoice {
  template: Template;
  itemsPerCall?: number;
}

/** A question, with what a call's identity takes from it. */
export interface HashedQuestion extends Question {
  identity: Pick<CallIdentity, 'messages' | 'contract' | 'part' | 'itemsPerCall'>;
}

/** What the questions on one part share, or those on the whole test. */
interface Terms extends Pick<Question, 'brief' | 'schema'> {
  /** The hash of the schema. */
  contract: string;
}

export const NO_EVIDENCE: View = { text: '', passages: [] };

/** The questions that can be asked about one form. What they all share is worked out once. */
export class Questions {
  /** The brief with no recording's context in it. */
  readonly brief: Brief;

  constructor(private readonly form: Form) {
    this.brief = briefOf(form);
  }

  /** What every scorer of one recording, ASR system and condition is asked, in one of the condition's parts. */
  about(recording: Recording, prompt: ConditionPrompt, view: View, part: Part | undefined): HashedQuestion {
    const itemsPerCall = this.itemsPerCallUnder(prompt);
    if (Boolean(part) !== Boolean(itemsPerCall)) throw new Error('A call was not asked in the parts of its condition.');
    const { schema, contract, ...terms } = this.termsOf(part);
    const brief = this.withContext(terms.brief, recording);
    const messages = buildMessages(prompt.template, brief, view);
    const identity = { messages: hashMessages(messages), contract, ...(part && { part, itemsPerCall }) };
    return { messages, opening: this.openingUnder(prompt, part), brief, view, schema, identity };
  }

  /** How every recording's message starts under a condition. */
  openingUnder(prompt: ConditionPrompt, part: Part | undefined): string {
    return this.openingsUnder(prompt)(this.termsOf(part).brief);
  }

  /** The part of each call that a recording takes under a condition. */
  readonly partsUnder = memoize(({ itemsPerCall }: ConditionPrompt) => splitIntoParts(this.form, itemsPerCall));

  /** Undefined where the condition leaves this form whole, so that its calls are those of a study without the key. */
  itemsPerCallUnder({ itemsPerCall }: ConditionPrompt): number | undefined {
    return isSplit(this.form, itemsPerCall) ? itemsPerCall : undefined;
  }

  /** A scorer's identity on this form. */
  readonly settingsOf = memoize((scorer: Scorer): JsonObject => scorer.identity(this.brief));

  /** What tells one wording of a prompt from another, whatever the evidence. The first part stands for them all. */
  readonly versionOf = memoize((prompt: ConditionPrompt) => {
    const { template, view, omit } = prompt;
    const { brief, contract } = this.termsOf(this.partsUnder(prompt)[0]);
    return {
      promptVersion: sha256OfValue([buildMessages(template, brief, NO_EVIDENCE), view, omit, contract]),
      template: short(template),
      protocol: short([promptFields(this.brief), this.termsOf(undefined).contract, ...(this.brief.examples ?? [])]),
      view: short([view, omit]),
    };
  });

  promptPartsOf(
    recording: Recording,
    prompt: ConditionPrompt,
    { cut, speakers }: Pick<ViewChoice, 'cut' | 'speakers'>,
  ): CallRecord['promptParts'] {
    const { template, protocol, view } = this.versionOf(prompt);
    return {
      template,
      protocol,
      view,
      context: short(this.withContext(this.brief, recording).context),
      cut: cut && short(cut),
      speakers,
      rendering: RENDERING_VERSION,
    };
  }

  private readonly termsOf = memoize(
    (part: Part | undefined): Terms => {
      const brief = part ? { ...this.brief, part } : this.brief;
      const schema = contractSchema(brief);
      return { brief, schema, contract: sha256OfValue(schema) };
    },
    { getCacheKey: (part) => JSON.stringify(part) },
  );

  private readonly openingsUnder = memoize(({ template }: ConditionPrompt) =>
    memoize((brief: Brief) => openingOf(template, brief)),
  );

  private withContext(brief: Brief, recording: Recording): Brief {
    const { context } = this.form;
    return context.length === 0 ? brief : { ...brief, ...briefOf(this.form, contextOf(recording, context)) };
  }
}

/** A rough count: four bytes a token. */
export function estimateTokens(messages: readonly Message[]): number {
  return Math.ceil(messages.reduce((bytes, { content }) => bytes + Buffer.byteLength(content), 0) / 4);
}

function short(value: unknown): string {
  return sha256OfValue(value).slice(0, 12);
}
