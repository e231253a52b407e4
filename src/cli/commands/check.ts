import type { Command } from 'commander';
import { counted } from '../../wording/figures.js';
import type { CheckResult } from '../../workflows/check.js';
import type { PlanOptions, PlanResult } from '../../workflows/plan.js';
import type { GridOptions } from '../../workflows/steps/options.js';
import { EXIT, parseAmount, perform, studyCommand, withFilters } from '../command.js';
import { afterCheck, afterPlan } from '../next-step.js';
import { fixedMoney, print, printProblems, table } from '../print.js';
import { describeLabels } from '../print-labels.js';
import { printSampleSizes } from '../print-sample-size.js';
import { roughDuration } from '../progress.js';
import { describeSplits, sumUpOutOfDate } from '../print-stage.js';

export function addCheckCommand(program: Command): void {
  withFilters(studyCommand(program, 'check', 'find every problem in the inputs, before anything is spent')).action(
    (options: GridOptions & { json?: boolean }) =>
      perform(options, {
        run: async (interaction) => (await import('../../workflows/check.js')).check({ ...options, ...interaction }),
        print: printCheck,
        next: afterCheck,
        exitCode: ({ ok, evidenceAtFault }) => (ok ? EXIT.done : evidenceAtFault ? EXIT.damaged : EXIT.badInput),
      }),
  );
}

export function addPlanCommand(program: Command): void {
  withFilters(studyCommand(program, 'plan', 'count the calls, their cost, and what would leave the machine'))
    .optionsGroup('How many participants, taking what is scored so far as a pilot:')
    .option('--precision <share>', 'for a 95% interval of agreement this wide either way, such as 0.03', parseAmount)
    .option('--contrast <name>', 'to show this contrast of contrasts.csv, such as nova-whisper')
    .option('--difference <share>', "its true size, such as 0.05 (default: the pilot's)", parseAmount)
    .option('--power <chance>', 'the chance of showing it (default: 0.8)', parseAmount)
    .action((options: PlanOptions & { json?: boolean }) =>
      perform(options, {
        run: async (interaction) => (await import('../../workflows/plan.js')).plan({ ...options, ...interaction }),
        print(result) {
          printPlan(result);
          if (result.sampleSize) printSampleSizes(result.sampleSize);
        },
        next: afterPlan,
      }),
    );
}

function printCheck({ problems, participants, recordings, context, labels, hosts, programs }: CheckResult): void {
  printProblems(problems, { all: true });
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  print(
    ...describeLabels(labels),
    ...context.map(({ task, columns }) => `Context: the prompts of ${task} hold the cohort's ${columns.join(', ')}.`),
    ...hosts.map(({ name, host }) => `Host: ${name} sends to ${host}.`),
    ...programs.map(
      ({ name, program, agreed }) => `Program: ${name} runs ${program}${agreed ? '' : ' (you will be asked first)'}`,
    ),
    `${counted(recordings, 'recording')} of ${counted(participants, 'participant')}: ${counted(errors, 'error')}, ${counted(problems.length - errors, 'warning')}.`,
  );
}

function printPlan({ asr, scorers, calls, parts, cost, sends, batchFiles, outOfDate, warnings }: PlanResult): void {
  printProblems(warnings);
  const price = (system: { cost: number | null; host: string | null }): string =>
    system.cost === null ? (system.host ? 'no price' : '-') : fixedMoney(system.cost);
  const toCall = [...asr, ...scorers].filter((system) => system.calls > 0);
  const unpriced = toCall.filter((system) => system.cost === null && system.host).map(({ name }) => name);
  const priced = toCall.some((system) => system.cost !== null)
    ? `, for about ${fixedMoney(cost)} by the study's prices`
    : '';
  const asrRows = asr.map((system) => {
    const minutes = Math.round(system.audioSeconds / 6) / 10;
    return [system.name, system.calls, system.done, minutes, price(system)];
  });
  const scorerRows = scorers.map((system) => {
    const { name, calls, done, promptTokens, replyTokens } = system;
    return [name, calls, done, promptTokens, replyTokens, price(system)];
  });
  print(
    ...table(['ASR system', 'to do', 'done', 'audio minutes', 'cost'], asrRows),
    '',
    ...table(['scorer', 'to do', 'done', 'prompt tokens', 'reply tokens', 'cost'], scorerRows),
    '',
    `${counted(calls, 'call')} to make${priced}.`,
    ...asr.map(describeEstimate),
    ...describeSplits(parts),
    ...scorers.map(describeCaching),
    unpriced.length > 0 && `The study gives no price for ${unpriced.join(', ')}, so that cost is not counted.`,
    scorers.some(({ promptTokens }) => promptTokens > 0) && 'Tokens are estimates, without any reasoning tokens.',
    ...sends.map(describeSend),
    ...(batchFiles ?? []).map(
      ({ name, data, calls }) =>
        `Batch files would hold ${data} in ${counted(calls, 'call')} (${name}). They go where you take them; allowHosts does not apply.`,
    ),
    !batchFiles && !sends.some(({ leavesMachine }) => leavesMachine) && 'Nothing would leave this machine.',
  );
  sumUpOutOfDate(outOfDate);
}

function describeSend({ host, role, data, calls, name, allowed }: PlanResult['sends'][number]): string {
  const what = `${data} in ${counted(calls, 'call')}`;
  const send = {
    server: `${host} would get ${what} (${name})`,
    proxy: `The proxy ${host} would carry ${what} (${name})`,
    forwarded: `${name} is a cloud model, so ${host} would get ${what}`,
  }[role];
  return `${send}${allowed ? '.' : ', but allowHosts does not list it.'}`;
}

function describeCaching({ name, costIfCached }: PlanResult['scorers'][number]): string | false {
  return (
    costIfCached !== undefined &&
    `If its server caches the opening that prompts share, ${name} costs about ${fixedMoney(costIfCached)}.`
  );
}

function describeEstimate({ name, estimate }: PlanResult['asr'][number]): string | false {
  if (!estimate) return false;
  if (estimate.seconds === null) return `${name} could not be timed. ${estimate.reason}`;
  const processes = counted(estimate.processes, 'process', 'processes');
  return `${name} would take about ${roughDuration(estimate.seconds * 1000)} on this machine, in ${processes}.`;
}
