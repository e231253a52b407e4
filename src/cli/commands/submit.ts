import type { Command } from 'commander';
import { counted } from '../../wording/figures.js';
import type { SubmitOptions, SubmitResult } from '../../workflows/submit.js';
import { ACCEPT_CHANGES, collect, parseAmount, parseCount, perform, studyCommand, withFilters } from '../command.js';
import { print, printProblems } from '../print.js';

export function addSubmitCommand(program: Command): void {
  withFilters(
    studyCommand(program, 'submit', 'freeze, score and evaluate on Slurm')
      .option('--shards <n>', 'how many parts to split each stage into (default: 4)', parseCount)
      .option('--partition <name>', "Slurm's partition")
      .option('--evaluate-partition <name>', 'another partition for the evaluation, which then takes no GPU')
      .option('--account <name>', "Slurm's account")
      .option('--time <limit>', 'the time limit of each job, such as 4:00:00')
      .option('--mem, --memory <size>', 'the memory of each job, such as 8G')
      .option('--cpus <n>', 'the cores of each job, which local models use', parseCount)
      .option('--gpus <n>', 'the GPUs of each shard, as 1 or a100:1')
      .option('--sbatch <option>', 'any other option, as --sbatch=--qos=long; repeat it for more', collect)
      .option('--max-cost <amount>', 'the most that all the shards together may spend', parseAmount)
      .option(...ACCEPT_CHANGES)
      .option('--dry-run', 'print the scripts, and submit nothing')
      .option('-y, --yes', 'agree to run the programs that the study names'),
  ).action((options: SubmitOptions) =>
    perform(options, {
      run: async (interaction) => (await import('../../workflows/submit.js')).submit({ ...options, ...interaction }),
      print: printSubmission,
    }),
  );
}

function printSubmission({ dryRun, folder, jobs, warnings }: SubmitResult): void {
  printProblems(warnings);
  let after = '';
  for (const { stage, id, shards, script } of jobs) {
    if (dryRun) print(`# sbatch ${after}${folder}/${stage}.sh`, script);
    else print(`${stage}: job ${id}${stage === 'evaluate' ? '' : `, in ${counted(shards, 'shard')}`}`);
    after = `--dependency=afterany:${stage.toUpperCase()}_JOB `;
  }
  print(
    dryRun
      ? '# Nothing was written or submitted.'
      : `The scripts and logs are in ${folder}. \`earwitness status\` follows the jobs.`,
  );
}
