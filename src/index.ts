/** The library: one function for each command. Each takes that command's flags as options, and returns what `--json` prints. */
export { EarwitnessError, EvidenceError, InputError, type Problem } from './errors.js';
export { type BatchExportOptions, type BatchExportResult, exportBatch } from './workflows/batch-export.js';
export { type BatchImportOptions, type BatchImportResult, importBatch } from './workflows/batch-import.js';
export { check, type CheckResult } from './workflows/check.js';
export { evaluate, type EvaluateOptions, type EvaluateResult } from './workflows/evaluate.js';
export { plan, type PlanOptions, type PlanResult } from './workflows/plan.js';
export { freeze } from './workflows/freeze.js';
export { init, type InitOptions, type InitResult } from './workflows/init.js';
export { lock, type LockResult } from './workflows/lock.js';
export { pullModels, type PullResult } from './workflows/models.js';
export type { GridOptions, Interaction, Progress, RunOptions, StudyOptions } from './workflows/steps/options.js';
export { run, type RunResult } from './workflows/run.js';
export { score, type ScoreResult } from './workflows/score.js';
export { scores, type ScoresOptions, type ScoresResult } from './workflows/scores.js';
export { seal, type SealResult } from './workflows/seal.js';
export { show, type ShownRecording, type ShowOptions } from './workflows/show.js';
export { submit, type SubmitOptions, type SubmitResult } from './workflows/submit.js';
export type { StageResult } from './workflows/steps/stage.js';
export { status, type StatusResult } from './workflows/status.js';
export { verify, type VerifyOptions, type VerifyResult } from './workflows/verify.js';
export { withdraw, type WithdrawOptions, type WithdrawResult } from './workflows/withdraw.js';
export { demo, type DemoOptions, type DemoResult } from './workflows/demo.js';
export { example, type ExampleOptions, type ExampleResult } from './workflows/example.js';
export { mark, type MarkOptions, type RunningMark } from './workflows/mark.js';
export {
  checkReferences,
  draftReferences,
  type MappedWorkbook,
  type ReferencesCheck,
  writeReferenceTemplate,
} from './workflows/references.js';
export {
  type ExportOptions,
  exportPacket,
  type ExportResult,
  importRulings,
  review,
  type ReviewOptions,
  type RunningReview,
} from './workflows/review.js';
export { audit, type AuditOptions, type AuditResult } from './workflows/audit.js';
export { type Case, cases, type CasesOptions, type CasesResult } from './workflows/cases.js';
export { isolateCase, type IsolateOptions, type IsolateResult } from './workflows/isolate.js';
export { replayCases, type ReplayOptions, type ReplayResult } from './workflows/replay.js';
export { compare, type CompareOptions, type CompareResult } from './workflows/compare.js';
