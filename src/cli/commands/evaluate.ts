import type { Command } from 'commander';
import type { EvaluateOptions } from '../../workflows/evaluate.js';
import { perform, studyCommand, withFilters } from '../command.js';
import { afterEvaluation } from '../next-step.js';
import { printEvaluation } from '../print-evaluation.js';

export function addEvaluateCommand(program: Command): void {
  withFilters(
    studyCommand(program, 'evaluate', "compare the replies with the clinicians' scores, and write the report"),
  )
    .option('--out <dir>', 'where to write the report (default: reports in the study, or reports/share)')
    .option('--share', 'write a copy with no speech, no participant ids and no restricted items')
    .action((options: EvaluateOptions & { json?: boolean }) =>
      perform(options, {
        run: async () => (await import('../../workflows/evaluate.js')).evaluate(options),
        print: printEvaluation,
        next: afterEvaluation,
      }),
    );
}
