import { rmSync } from 'node:fs';
import { madeUpStudy, startChatServer } from './made-up.js';
import { eachBuild, earwitness, inTurn, type Measure, type Row, rowsOf } from './measure.js';

const COMMANDS = {
  check: ['check'],
  freeze: ['freeze'],
  plan: ['plan'],
  score: ['score'],
  'score, already done': ['score'],
  status: ['status'],
  show: ['show', 'P1', 'task1'],
  evaluate: ['evaluate'],
  audit: ['audit'],
  seal: ['seal'],
  verify: ['verify'],
  withdraw: ['withdraw', 'P1', '--yes'],
};

/** 100 participants × 15 items × 14 cells: all statistics and the report. */
export async function benchEvaluate(rounds: number, beside?: string): Promise<Row[]> {
  const server = await startChatServer();
  const study = madeUpStudy(
    { participants: 100, tasks: 1, asr: 2, scorers: 7, conditions: 1, concurrency: 8 },
    server.url,
    beside,
  );
  await earwitness('run', '--study', study);
  server.close();
  const results = await inTurn(
    rounds,
    eachBuild(beside, (build) => () => build('evaluate', '--study', study)),
  );
  return rowsOf('evaluate 100 × 15 × 14', results, 'seconds');
}

/** Every command, once, on the usual study (8,400 calls) and on ten times that. */
export async function benchScale(beside?: string): Promise<Row[]> {
  const server = await startChatServer();
  const usual = await runCommands(100, server.url, beside);
  const large = await runCommands(1000, server.url, beside);
  server.close();
  return [...large].flatMap(([command, results]) => {
    const tenth = usual.get(command)!.earwitness!.seconds;
    const growth = `${(results.earwitness!.seconds / tenth).toFixed(1)}× its ${tenth.toFixed(2)} s at a tenth of the size`;
    return rowsOf(`84,000 calls: ${command}`, results, 'seconds').map((row) => ({
      ...row,
      ratio: row.ratio ?? growth,
    }));
  });
}

/** Each build has a study of its own, and they take each command in turn. */
async function runCommands(
  participants: number,
  url: string,
  beside?: string,
): Promise<Map<string, Record<string, Measure>>> {
  const shape = { participants, tasks: 3, asr: 2, scorers: 7, conditions: 2, concurrency: 8 };
  const builds = Object.entries(eachBuild(beside, (build) => ({ build, study: madeUpStudy(shape, url, beside) })));
  const results = new Map<string, Record<string, Measure>>();
  for (const [command, args] of Object.entries(COMMANDS)) {
    const contenders = builds.map(([name, { build, study }]) => [name, () => build(...args, '--study', study)]);
    results.set(command, await inTurn(1, Object.fromEntries(contenders)));
  }
  for (const [, { study }] of builds) rmSync(study, { recursive: true });
  return results;
}
