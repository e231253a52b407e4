import type { Command } from 'commander';
import { addAuditCommand } from './commands/audit.js';
import { addBatchCommands } from './commands/batch.js';
import { addCasesCommand } from './commands/cases.js';
import { addCheckCommand, addPlanCommand } from './commands/check.js';
import { addCompareCommand } from './commands/compare.js';
import { addCustodyCommands } from './commands/custody.js';
import { addDemoCommand, addExampleCommand } from './commands/demo.js';
import { addEvaluateCommand } from './commands/evaluate.js';
import { addInitCommand, addModelsCommand } from './commands/init.js';
import { addLockCommand } from './commands/lock.js';
import { addReferencesCommand } from './commands/references.js';
import { addMarkCommand, addReviewCommand } from './commands/review.js';
import { addScoresCommand } from './commands/scores.js';
import { addShowCommand } from './commands/show.js';
import { addFreezeCommand, addRunCommand, addScoreCommand } from './commands/stages.js';
import { addStatusCommand } from './commands/status.js';
import { addSubmitCommand } from './commands/submit.js';

/** By the user's job, as `--help` lists them. Every command loads all of these, so they import no large library. */
export const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  'Try it:': [addDemoCommand, addExampleCommand],
  'Freeze a cohort:': [addInitCommand, addMarkCommand, addModelsCommand, addCheckCommand, addFreezeCommand],
  'Run the grid:': [
    addPlanCommand,
    addScoreCommand,
    addRunCommand,
    addStatusCommand,
    addBatchCommands,
    addSubmitCommand,
  ],
  'Read the results:': [
    addReferencesCommand,
    addEvaluateCommand,
    addShowCommand,
    addAuditCommand,
    addCasesCommand,
    addCompareCommand,
  ],
  'Have them reviewed:': [addReviewCommand],
  'Score a new cohort:': [addLockCommand, addScoresCommand],
  'Look after the data:': [addCustodyCommands],
};
