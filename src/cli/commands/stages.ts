import type { Command } from 'commander';
import type { RunOptions } from '../../workflows/steps/options.js';
import { perform, studyCommand, withCallOptions, withFilters } from '../command.js';
import { afterRun, afterStage } from '../next-step.js';
import { printRun, runExitCode } from '../print-run.js';
import { printStage, stageExitCode } from '../print-stage.js';

const SHARD = ['--shard <i/n>', 'do only the i-th of n even parts, counted from 1'] as const;

export function addFreezeCommand(program: Command): void {
  withFilters(
    withCallOptions(studyCommand(program, 'freeze', 'stage 1: transcribe each recording once for each ASR system')),
  )
    .option(...SHARD)
    .action((options: RunOptions) =>
      perform(options, {
        run: async (interaction) => (await import('../../workflows/freeze.js')).freeze({ ...options, ...interaction }),
        print: printStage,
        next: afterStage,
        exitCode: stageExitCode,
      }),
    );
}

export function addScoreCommand(program: Command): void {
  withFilters(withCallOptions(studyCommand(program, 'score', 'stage 2: put each frozen transcript to each scorer')))
    .option(...SHARD)
    .action((options: RunOptions) =>
      perform(options, {
        run: async (interaction) => (await import('../../workflows/score.js')).score({ ...options, ...interaction }),
        print: printStage,
        next: afterStage,
        exitCode: stageExitCode,
      }),
    );
}

export function addRunCommand(program: Command): void {
  withFilters(withCallOptions(studyCommand(program, 'run', 'freeze, score and evaluate')))
    .option('--out <dir>', 'where to write the report (default: reports in the study)')
    .action((options: RunOptions) =>
      perform(options, {
        run: async (interaction) => (await import('../../workflows/run.js')).run({ ...options, ...interaction }),
        print: printRun,
        next: afterRun,
        exitCode: runExitCode,
      }),
    );
}
