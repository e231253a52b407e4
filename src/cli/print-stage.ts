import { partition } from 'es-toolkit/array/partition';
import { counted } from '../wording/figures.js';
import type { ScoreResult } from '../workflows/score.js';
import type { StatusResult } from '../workflows/status.js';
import type { StageResult } from '../workflows/steps/stage.js';
import { EXIT } from './command.js';
import { cellLabel } from './labels.js';
import { fixedMoney, print, printProblems } from './print.js';
import { describeBatchProgress } from './print-batch.js';

const WHY = {
  cell: 'the cell left the study',
  prompt: 'the prompt changed',
  settings: 'the settings changed',
  repeats: 'repeats was lowered',
};

export function printStage(result: StageResult | ScoreResult): void {
  const { stage, done, alreadyDone, failed, refused, notTried, noInput, cost } = result;
  printProblems(result.warnings);
  const parts = [
    stage === 'freeze' ? `${counted(done, 'transcript')} frozen` : `${counted(done, 'call')} made`,
    alreadyDone > 0 && `${alreadyDone} already done`,
    failed > 0 && `${failed} failed`,
    refused > 0 && `${refused} refused for good`,
    notTried > 0 && `${notTried} not tried`,
    noInput > 0 &&
      (stage === 'freeze' ? `${counted(noInput, 'recording')} with no source` : `${noInput} with no frozen transcript`),
    cost > 0 && `cost ${fixedMoney(cost)}`,
  ];
  print(`${stage}: ${parts.filter(Boolean).join(', ')}.`);
  for (const { name, failures, stopped } of result.systems) {
    const others = failures.filter(({ message }) => message !== stopped?.message);
    for (const { calls, reason, message } of others)
      print(`  ${name}: no reply to ${counted(calls, 'call')} (${reason}). ${message}`);
    if (stopped) print(`  ${name} stopped (${stopped.reason}). ${stopped.message}`);
  }
  if ('invalid' in result) {
    for (const { scorer, calls, reason } of result.invalid)
      print(`  ${scorer}: ${counted(calls, 'invalid reply', 'invalid replies')} (${reason}), kept as results.`);
    print(...describeBatchProgress(result.batch));
    sumUpOutOfDate(result.outOfDate);
  }
  if (failed + notTried > 0) print('Run the command again to go on; nothing finished is done twice.');
}

/** Says why a task has more calls than recordings. */
export function describeSplits(parts: StatusResult['parts'] = []): string[] {
  return parts.map(
    ({ task, condition, itemsPerCall, calls }) =>
      `Under the condition ${condition}, ${task} is scored in parts of ${counted(itemsPerCall, 'item')}: up to ${calls} calls for each recording and scorer.`,
  );
}

/** Old calls stay for good, so a command that is run often gives them one line. */
export function sumUpOutOfDate(groups: ScoreResult['outOfDate']): void {
  if (groups.length === 0) return;
  const calls = groups.reduce((sum, group) => sum + group.calls, 0);
  const reasons = new Set(groups.map(({ why, detail }) => detail ?? WHY[why]));
  print(
    `Out of date, and kept: ${counted(calls, 'call')} (${[...reasons].join('; ')}). \`earwitness status\` lists them.`,
  );
}

export function printOutOfDate(groups: ScoreResult['outOfDate']): void {
  const [mended, edited] = partition(groups, (group) => group.mended === true);
  printGroups('Out of date, and kept; undoing the edit brings them back:', edited);
  printGroups('Out of date through no edit of yours, and kept; `earwitness score` makes them again:', mended);
}

function printGroups(heading: string, groups: ScoreResult['outOfDate']): void {
  if (groups.length === 0) return;
  print(heading);
  for (const { task, cell, calls, why, detail } of groups) {
    print(`  ${task} ${cellLabel(cell)}: ${counted(calls, 'call')}, ${detail ?? WHY[why]}.`);
  }
}

/** The gravest status among some stages. */
export function stageExitCode(...results: (StageResult | undefined)[]): number {
  const stages = results.filter((result) => result !== undefined);
  const reasons = stages.flatMap(({ systems }) => systems.map(({ stopped }) => stopped?.reason));
  if (stages.some(({ interrupted }) => interrupted)) return EXIT.interrupted;
  if (reasons.includes('model-version-changed')) return EXIT.damaged;
  return stages.some(({ failed, notTried }) => failed + notTried > 0) ? EXIT.callsFailed : EXIT.done;
}
