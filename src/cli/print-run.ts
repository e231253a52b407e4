import type { RunResult } from '../workflows/run.js';
import { print } from './print.js';
import { printEvaluation } from './print-evaluation.js';
import { printStage, stageExitCode } from './print-stage.js';

export function printRun({ freeze, score, evaluate }: RunResult): void {
  // Each part repeats the study's own warnings.
  const seen = new Set<string>();
  const isNew = (warning: object): boolean => seen.size < seen.add(JSON.stringify(warning)).size;
  const fresh = <Part extends { warnings: object[] }>(part: Part): Part => ({
    ...part,
    warnings: part.warnings.filter(isNew),
  });
  printStage(fresh(freeze));
  if (score) printStage(fresh(score));
  if (!evaluate) return;
  print('');
  printEvaluation(fresh(evaluate));
}

export function runExitCode({ freeze, score }: RunResult): number {
  return stageExitCode(freeze, score);
}
