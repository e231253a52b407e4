import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Document, isMap, isSeq } from 'yaml';
import { InputError } from '../../errors.js';
import { decodeText, encodeLike } from '../../formats/text.js';
import { parseSyntax } from '../../formats/yaml/syntax.js';
import { inspectStudy } from '../../plan/open-study.js';
import { destinationsOf } from '../../runtime/http/destinations.js';
import { apiKeyEnvSetting, baseUrlSetting, isAllowed, isLoopback } from '../../runtime/http/hosts.js';
import { keepConsent } from '../../runtime/processes/consent.js';
import { forwardingOf } from '../../stage2-score/chat/services.js';
import type { OpenAiSettings } from '../../stage2-score/chat/settings.js';
import { STUDY_FILE } from '../../study/study.js';
import { agreed, type Interaction } from './options.js';

/** The demo's longest prompt is about 3,000 tokens, and a full reply about 1,000. */
const CONTEXT_TOKENS = 8192;
/** A small model can loop for ever, and the cap makes that a truncated reply. */
const LOCAL_PARAMS = { temperature: 0, max_tokens: 2048 };

export interface LanguageModelOptions {
  /** A language model to add to the grid, by its name on its server. */
  llm?: string;
  /** The address of a running server that speaks OpenAI's Chat Completions. */
  llmUrl?: string;
  /** In place of `llmUrl`: a model file, for which llama-server is started and stopped. */
  llmGguf?: string;
  /** The environment variable that holds the server's key. */
  llmKeyEnv?: string;
}

type LanguageModel = Pick<OpenAiSettings, 'model' | 'baseUrl' | 'serve' | 'apiKeyEnv'>;

/** The model that the options ask for, if any. Options that make no sense are refused before anything is written. */
export function languageModelOf({ llm, llmUrl, llmGguf, llmKeyEnv }: LanguageModelOptions): LanguageModel | undefined {
  if ([llm, llmUrl, llmGguf, llmKeyEnv].every((option) => option === undefined)) return undefined;
  if (!llm || !scorerName(llm)) refuse("Give the model's name with --llm MODEL.");
  if ((llmUrl === undefined) === (llmGguf === undefined)) {
    refuse('--llm needs either --llm-url URL, for a server that is running, or --llm-gguf FILE, for llama-server.');
  }
  const urlIssue = baseUrlSetting.optional().safeParse(llmUrl).error?.issues[0];
  if (urlIssue) refuse(`--llm-url: ${urlIssue.message}.`);
  const keyIssue = apiKeyEnvSetting.optional().safeParse(llmKeyEnv).error?.issues[0];
  if (keyIssue) refuse(`--llm-key-env: ${keyIssue.message}.`);
  if (llmGguf === undefined) return { model: llm, baseUrl: llmUrl, apiKeyEnv: llmKeyEnv };
  if (!statSync(llmGguf, { throwIfNoEntry: false })?.isFile()) refuse(`--llm-gguf: there is no file ${llmGguf}.`);
  const serve = ['llama-server', '-m', resolve(llmGguf), '-c', String(CONTEXT_TOKENS), '-np', '1', '--port', '{port}'];
  return { model: llm, serve, apiKeyEnv: llmKeyEnv };
}

/** Writes the model into study.yaml as a scorer. Of one that is there already, only the way to reach it changes. */
export async function addLanguageModel(dir: string, wanted: LanguageModel, interaction: Interaction): Promise<void> {
  const { scorers, allowHosts } = (await inspectStudy({ study: dir })).study.file;
  const { model, baseUrl, serve, apiKeyEnv } = wanted;
  const name = scorerName(model);
  const present = Object.hasOwn(scorers, name) ? (scorers[name] as Partial<OpenAiSettings>) : undefined;
  if (present && (present.provider !== 'openai' || present.model !== model)) {
    const message = `The scorer "${name}" is there already, and is not this model.`;
    throw new InputError({ code: 'scorer-exists', file: STUDY_FILE, message, cure: 'Rename that scorer.' });
  }
  const destinations = destinationsOf({ url: baseUrl, forwardsTo: forwardingOf(wanted) });
  const newHosts: string[] = [];
  for (const { url } of destinations)
    if (!isAllowed(url, allowHosts)) newHosts.push(await agreedHost(url, interaction));
  const moved = serve ? !present?.serve?.includes(serve[2]!) : present?.baseUrl !== baseUrl;
  const rekeyed = apiKeyEnv !== undefined && apiKeyEnv !== present?.apiKeyEnv;
  // Naming the file on the command line is the consent. A program that the study names in its place is still asked about.
  if (serve) keepConsent(dir, serve);
  if (newHosts.length === 0 && !moved && !rekeyed) return;

  editStudyFile(dir, (document) => {
    if (newHosts.length > 0)
      document.set('allowHosts', document.createNode([...allowHosts, ...newHosts], { flow: true }));
    const scorer = present ? document.getIn(['scorers', name]) : document.createNode(newScorer(wanted));
    if (!isMap(scorer)) refuse(`The scorer "${name}" is an alias in ${STUDY_FILE}, so change it there.`);
    if (present && moved) {
      // A key that was meant for the old server must not go to the new one.
      for (const key of ['baseUrl', 'serve', 'apiKeyEnv']) scorer.delete(key);
      scorer.set(serve ? 'serve' : 'baseUrl', document.createNode(serve ?? baseUrl));
    }
    if (apiKeyEnv) scorer.set('apiKeyEnv', apiKeyEnv);
    const program = scorer.get('serve');
    if (isSeq(program)) program.flow = true;
    if (!isMap(document.get('scorers'))) document.set('scorers', document.createNode({}));
    document.setIn(['scorers', name], scorer);
  });
  interaction.onNotice?.(`The scorer "${name}" is now in ${STUDY_FILE}. Change its settings, or remove it, there.`);
}

/** Hosted models differ in the parameters that they accept, so they are sent none. */
function newScorer(wanted: LanguageModel): Partial<OpenAiSettings> {
  const local = !wanted.baseUrl || isLoopback(wanted.baseUrl);
  const forLocal = { params: LOCAL_PARAMS, concurrency: 1, timeoutSeconds: 1800 };
  return { provider: 'openai', ...wanted, enforce: 'json_schema', ...(local && forLocal) };
}

async function agreedHost(url: string, interaction: Interaction): Promise<string> {
  const { hostname } = new URL(url);
  const message = `The study's transcripts would be sent to ${hostname}, which allowHosts does not list.`;
  if (await agreed(interaction, `${message} Add it?`)) return hostname;
  throw new InputError({ code: 'host-not-allowed', message, cure: 'To add it, run the command again with --yes.' });
}

/** Keeps the user's comments, order and encoding. */
function editStudyFile(dir: string, edit: (document: Document) => void): void {
  const path = join(dir, STUDY_FILE);
  const before = readFileSync(path);
  const { document } = parseSyntax(decodeText(before), STUDY_FILE);
  edit(document);
  writeFileSync(path, encodeLike(document.toString({ lineWidth: 120 }), before, STUDY_FILE));
}

/** A model's name without the characters that a scorer's name cannot hold, such as the slash of a hub id. */
function scorerName(model: string): string {
  const name = model.replace(/[^\p{L}\p{M}\p{N}_.+:@-]+/gu, '-');
  return Array.from(name)
    .slice(-64)
    .join('')
    .replace(/^[^\p{L}\p{N}]+/u, '');
}

function refuse(message: string): never {
  throw new InputError({ code: 'bad-option', message });
}
