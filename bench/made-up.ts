import { hash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { SCRATCH } from './measure.js';

const template = (file: string): URL => new URL(`../templates/${file}`, import.meta.url);
const TARGETS = (
  parse(readFileSync(template('protocols/naming.yaml'), 'utf8')) as { items: { target: string }[] }
).items.map(({ target }) => target);

export interface Shape {
  participants: number;
  tasks: number;
  asr: number;
  scorers: number;
  conditions: 1 | 2;
  concurrency: number;
  /** In place of the default prompt. */
  prompt?: string;
}

export interface ChatServer {
  url: string;
  delayMs: number;
  /** The prompts that it has been sent, where it is told to keep them. */
  prompts?: string[];
  calls: number;
  close(): void;
}

/** A study of imported 15-item naming transcripts with a wide reference, scored by a loopback server. */
export function madeUpStudy(shape: Shape, baseUrl: string, beside?: string): string {
  // An older build may not read this one's templates, and a newer one reads the older's.
  const sourceOf = (file: string): string | URL => (beside ? join(beside, 'templates', file) : template(file));
  const dir = mkdtempSync(join(SCRATCH, 'study-'));
  const write = (file: string, text: string): void => writeFileSync(join(dir, file), text);
  const names = (prefix: string, count: number): string[] =>
    Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);
  const [people, tasks, systems] = [
    names('P', shape.participants),
    names('task', shape.tasks),
    names('asr', shape.asr),
  ];
  for (const folder of ['prompts', 'references', ...systems]) mkdirSync(join(dir, folder));
  cpSync(sourceOf('protocols/naming.yaml'), join(dir, 'naming.yaml'));
  write('prompts/default.md', shape.prompt ?? readFileSync(sourceOf('prompts/default.md'), 'utf8'));
  write(
    'cohort.csv',
    `participant,task,audio\n${people.flatMap((id) => tasks.map((task) => `${id},${task},\n`)).join('')}`,
  );
  for (const task of tasks) {
    const rows = people.map((id) => {
      const known = [...hash('sha256', id + task, 'buffer')].slice(0, TARGETS.length).map((byte) => byte > 40);
      for (const asr of systems) {
        const noise = hash('sha256', id + task + asr, 'buffer');
        const lines = TARGETS.map(
          (target, item) => `What is this? It is a ${known[item] && noise[item]! > 15 ? target : 'thing'}.\n`,
        );
        write(`${asr}/${id}-${task}.txt`, `Take ${noise.readUInt32BE(20)}.\n${lines.join('')}`);
      }
      return `${id},${known.map(Number).join()}\n`;
    });
    write(`references/${task}.csv`, `ID,${names('Item ', TARGETS.length).join()}\n${rows.join('')}`);
  }
  const each = <T>(keys: string[], value: (key: string) => T): Record<string, T> =>
    Object.fromEntries(keys.map((key) => [key, value(key)]));
  write(
    'references.yaml',
    stringify({
      sources: tasks.map((task) => ({ file: `references/${task}.csv`, task, participant: 'ID', items: 'Item {n}' })),
    }),
  );
  write(
    'study.yaml',
    stringify({
      format: 1,
      tasks: each(tasks, () => 'naming.yaml'),
      asr: each(systems, (asr) => ({ provider: 'import', format: 'text', files: `${asr}/{participant}-{task}.txt` })),
      scorers: each(names('model', shape.scorers), (model) => ({
        provider: 'openai',
        model,
        baseUrl,
        concurrency: shape.concurrency,
      })),
      conditions: each(['native', 'text'].slice(0, shape.conditions), (view) => ({ view })),
    }),
  );
  return dir;
}

/** A chat server whose models read the transcript, and now and then err or abstain. */
export async function startChatServer(): Promise<ChatServer> {
  const server = createServer((request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => {
      const { model, messages } = JSON.parse(Buffer.concat(chunks).toString()) as {
        model: string;
        messages: { content: string }[];
      };
      const prompt = messages.at(-1)!.content;
      state.calls++;
      state.prompts?.push(prompt);
      const answer = (): void =>
        void response.writeHead(200, { 'content-type': 'application/json' }).end(completionOf(model, prompt));
      if (state.delayMs > 0) setTimeout(answer, state.delayMs);
      else answer();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const state: ChatServer = { url, delayMs: 0, calls: 0, close: () => void server.close() };
  return state;
}

function completionOf(model: string, prompt: string): string {
  const noise = hash('sha256', model + prompt, 'buffer');
  const items = TARGETS.map((target, index) => {
    const said = prompt.includes(`It is a ${target}.`);
    const decision = noise[index]! < 8 ? 'uncertain' : said === noise[index]! > 20 ? 'correct' : 'incorrect';
    return {
      item: index + 1,
      heard: `a ${said ? target : 'thing'}`,
      reason: 'That was the last answer.',
      decision,
      confidence: 0.5 + (noise[index]! >> 4) / 32,
    };
  });
  const tokens = {
    prompt_tokens: prompt.length >> 2,
    completion_tokens: 600,
    total_tokens: 600 + (prompt.length >> 2),
  };
  const message = { role: 'assistant', content: JSON.stringify({ items }) };
  return JSON.stringify({
    id: 'c',
    object: 'chat.completion',
    created: 0,
    model,
    choices: [{ index: 0, message, finish_reason: 'stop' }],
    usage: tokens,
  });
}
