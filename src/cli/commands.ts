import type { Command } from 'commander';
import { addAuditCommand } from './commands/audit.js';
import { addBatchCommands } from './commands/batch.js';
import { addCasesCommand } from './commands/cases.js';
import { addCheckCommands } from './commands/check.js';
import { addCompareCommand } from './commands/compare.js';
import { addCustodyCommands } from './commands/custody.js';
import { addDemoCommand, addExampleCommand } from './commands/demo.js';
import { addEvaluateCommand } from './commands/evaluate.js';
import { addInitCommand, addModelsCommand } from './commands/init.js';
import { addLockCommand } from './commands/lock.js';
import { addReferencesCommand } from './commands/references.js';
import { addReviewCommands } from './commands/review.js';
import { addScoresCommand } from './commands/scores.js';
import { addShowCommand } from './commands/show.js';
import { addRunCommand, addStageCommands } from './commands/stages.js';
import { addStatusCommand } from './commands/status.js';
import { addSubmitCommand } from './commands/submit.js';

/** In the order that `--help` lists them. Every command loads all of these, so they import no large library. */
export const COMMANDS: ((program: Command) => void)[] = [
  addDemoCommand,
  addExampleCommand,
  addInitCommand,
  addModelsCommand,
  addCheckCommands,
  addReferencesCommand,
  addStageCommands,
  addBatchCommands,
  addEvaluateCommand,
  addRunCommand,
  addStatusCommand,
  addShowCommand,
  addReviewCommands,
  addAuditCommand,
  addCasesCommand,
  addCompareCommand,
  addLockCommand,
  addScoresCommand,
  addCustodyCommands,
  addSubmitCommand,
];
