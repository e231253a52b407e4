import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type ChatServer, madeUpStudy, startChatServer } from './made-up.js';
import {
  eachBuild,
  type Earwitness,
  earwitness,
  inTurn,
  type Measure,
  measure,
  type Row,
  rowsOf,
  SCRATCH,
} from './measure.js';

const CALLS = 2000;
const SHAPE = { participants: 250, tasks: 4, asr: 2, scorers: 1, conditions: 1, concurrency: 32 } as const;
/** With the protocol and a transcript, this makes about 3 KB. */
const PROMPT = `${'Judge only what was said. '.repeat(27)}\n{{name}}\n{{guidance}}\n{{labels}}\n{{items}}\n{{contract}}\n{{evidence}}\n`;
const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

type Contenders = Record<string, () => Promise<Measure>>;

/** 2,000 different prompts, 32 at once: with no delay, with 200 ms replies, and once they are done. And start-up. */
export async function benchCalls(
  rounds: number,
  { peers, beside }: { peers?: string; beside?: string },
): Promise<Row[]> {
  const server = await startChatServer();
  const frozen = madeUpStudy({ ...SHAPE, prompt: PROMPT }, server.url, beside);
  await earwitness('freeze', '--study', frozen);
  let study = '';
  const scoreAfresh = async (build: Earwitness): Promise<Measure> => {
    cpSync(frozen, (study = mkdtempSync(join(SCRATCH, 'copy-'))), { recursive: true });
    await measure(['sync']);
    return build('score', '--study', study);
  };
  const prompts: string[] = (server.prompts = []);
  await scoreAfresh(earwitness);
  server.prompts = undefined;
  const file = join(SCRATCH, 'prompts.json');
  writeFileSync(file, JSON.stringify(prompts));
  const size = `${(prompts.reduce((sum, prompt) => sum + prompt.length, 0) / prompts.length / 1000).toFixed(1)} KB`;

  const promptfoo = peers === undefined ? undefined : promptfooOn(peers, server, prompts);
  const calling = (contenders: Contenders, calls: number): Contenders =>
    Object.fromEntries(
      Object.entries(contenders).map(([name, run]) => [name, () => counted(server, name, calls, run)]),
    );
  const fresh = {
    ...eachBuild(beside, (build) => () => scoreAfresh(build)),
    'bare loop': () => measure([process.execPath, here('bare-loop.mjs'), server.url, file]),
    ...(promptfoo && { promptfoo: promptfoo.fresh }),
  };
  const inspect = peers === undefined ? undefined : { 'Inspect AI': () => runInspect(peers, server, file) };
  const instant = await inTurn(rounds, calling({ ...fresh, ...inspect }, CALLS));
  server.delayMs = 200;
  const slow = await inTurn(rounds, calling(fresh, CALLS));
  const again = {
    ...eachBuild(beside, (build) => () => build('score', '--study', study)),
    ...(promptfoo && { promptfoo: promptfoo.cached }),
  };
  const done = await inTurn(rounds, calling(again, 0));
  server.close();
  const rows = [
    ...rowsOf(`2,000 calls of ${size}, no delay`, instant, 'cpuSeconds'),
    ...rowsOf('the same, 200 ms replies', slow, 'seconds'),
    ...rowsOf('the same, already done', done, 'seconds'),
  ];
  for (const flag of ['--version', '--help']) {
    const starts = {
      ...eachBuild(beside, (build) => () => build(flag)),
      ...(promptfoo && { promptfoo: () => promptfoo.run(flag) }),
    };
    rows.push(...rowsOf(flag, await inTurn(rounds, starts), 'seconds'));
  }
  return rows;
}

/** A contender that made fewer calls did not do the same work. */
async function counted(server: ChatServer, name: string, calls: number, run: () => Promise<Measure>): Promise<Measure> {
  server.calls = 0;
  const result = await run();
  if (server.calls !== calls) throw new Error(`${name} made ${server.calls} calls, not ${calls}.`);
  return result;
}

function promptfooOn(
  peers: string,
  server: ChatServer,
  prompts: string[],
): Record<'fresh' | 'cached' | 'run', (...args: string[]) => Promise<Measure>> {
  const config = join(SCRATCH, 'promptfoo.json');
  const providers = [{ id: 'openai:chat:model1', config: { apiBaseUrl: server.url, apiKey: 'none' } }];
  writeFileSync(
    config,
    JSON.stringify({ providers, prompts: ['{{text}}'], tests: prompts.map((text) => ({ vars: { text } })) }),
  );
  let home = SCRATCH;
  const off = ['TELEMETRY', 'UPDATE', 'SHARING', 'REMOTE_GENERATION'].map(
    (name) => [`PROMPTFOO_DISABLE_${name}`, '1'] as const,
  );
  const run = (...args: string[]): Promise<Measure> =>
    measure([join(peers, 'node/bin/node'), join(peers, 'promptfoo/node_modules/.bin/promptfoo'), ...args], {
      cwd: home,
      env: { ...Object.fromEntries(off), PROMPTFOO_CONFIG_DIR: home, PROMPTFOO_CACHE_PATH: join(home, 'cache') },
    });
  const cached = (): Promise<Measure> =>
    run('eval', '--config', config, '--max-concurrency', '32', '--no-table', '--no-progress-bar');
  return { run, cached, fresh: () => ((home = mkdtempSync(join(SCRATCH, 'promptfoo-'))), cached()) };
}

function runInspect(peers: string, server: ChatServer, prompts: string): Promise<Measure> {
  const options = [
    '--model',
    'openai-api/bench/model1',
    '--max-connections',
    '32',
    '--display',
    'none',
    '--log-dir',
    join(SCRATCH, 'inspect'),
  ];
  return measure([join(peers, 'inspect/bin/inspect'), 'eval', 'inspect-task.py', ...options], {
    cwd: here('.'),
    env: { PROMPTS: prompts, BENCH_API_KEY: 'none', BENCH_BASE_URL: server.url },
  });
}
