import { type JsonObject, sha256, sha256OfValue } from '../artifacts/hash.js';
import type { CallRecord, Message, PromptParts } from '../metadata/records.js';
import { type Brief, briefOf, promptFields } from '../protocol/brief.js';
import { contractSchema } from '../protocol/contract.js';
import type { Form } from '../protocol/form.js';
import { contextOf } from '../study/context.js';
import type { Recording } from '../study/recording.js';
import type { View, ViewChoice } from '../views/view.js';
import { buildMessages } from './prompt/build.js';
import type { Template } from './prompt/template.js';
import type { Question } from './scorer.js';

/** A condition, ready to render. */
export interface Wording extends ViewChoice {
  template: Template;
}

/** A question with the hashes that a call's identity takes from it. */
export interface HashedQuestion extends Question {
  hashes: { messages: string; contract: string };
}

interface Terms {
  brief: Brief;
  schema: JsonObject;
  contract: string;
  versions: WeakMap<Wording, { promptVersion: string; parts: Omit<PromptParts, 'context'> }>;
}

export const NO_EVIDENCE: View = { text: '', passages: [] };

const termsByForm = new WeakMap<Form, Terms>();

/** What every scorer of one recording, ASR system and condition is asked. */
export function questionOf(template: Template, form: Form, recording: Recording, view: View): HashedQuestion {
  const { schema, contract, ...terms } = termsOf(form);
  const brief = form.context.length === 0 ? terms.brief : briefOf(form, contextOf(recording, form.context));
  const messages = buildMessages(template, brief, view);
  return { messages, brief, view, schema, hashes: { messages: hashMessages(messages), contract } };
}

/** The brief with no recording's context in it. */
export function plainBriefOf(form: Form): Brief {
  return termsOf(form).brief;
}

/** What tells one wording of a prompt from another, whatever the evidence. */
export function versionOf(
  wording: Wording,
  form: Form,
  asked: Brief,
): Pick<CallRecord, 'promptVersion' | 'promptParts'> {
  const { brief, contract, versions } = termsOf(form);
  let version = versions.get(wording);
  if (!version) {
    const { template, view, omit } = wording;
    const promptVersion = sha256OfValue([buildMessages(template, brief, NO_EVIDENCE), view, omit, contract]);
    const parts = {
      template: short(template),
      protocol: short([promptFields(brief), contract]),
      view: short([view, omit]),
    };
    versions.set(wording, (version = { promptVersion, parts }));
  }
  return { promptVersion: version.promptVersion, promptParts: { ...version.parts, context: short(asked.context) } };
}

export function hashMessages(messages: readonly Message[]): string {
  return sha256(JSON.stringify(messages.map(({ role, content }) => ({ role, content }))));
}

/** A rough count: four bytes a token. */
export function estimateTokens(messages: readonly Message[]): number {
  return Math.ceil(messages.reduce((bytes, { content }) => bytes + Buffer.byteLength(content), 0) / 4);
}

function termsOf(form: Form): Terms {
  let terms = termsByForm.get(form);
  if (!terms) {
    const brief = briefOf(form);
    const schema = contractSchema(brief);
    termsByForm.set(form, (terms = { brief, schema, contract: sha256OfValue(schema), versions: new WeakMap() }));
  }
  return terms;
}

function short(value: unknown): string {
  return sha256OfValue(value).slice(0, 12);
}
