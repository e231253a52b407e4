import { uniq } from 'es-toolkit/array/uniq';
import type { Problem } from '../../errors.js';
import { Store } from '../../metadata/store.js';
import { counted } from '../../wording/figures.js';
import type { StudyEvaluation } from '../evaluate.js';
import { agreementFindings, canBePerfect } from './agreement-checks.js';
import { alignmentFindings } from './alignment.js';
import { collapseFindings } from './collapse.js';
import { type ControlResult, runControls } from './controls.js';
import { type AuditFinding, type CheckCode, CHECKS, finding } from './findings.js';
import { damageFindings, emptyPlanFindings, planFindings } from './integrity.js';
import { lockFindings } from './lock-checks.js';
import { overlapsOf, raterFindings } from './rater-checks.js';
import { replyFindings } from './reply-checks.js';
import { judgedPairs, matrixOf } from './score-matrix.js';
import { systemFindings } from './system-checks.js';
import { transcriptFindings } from './transcript-checks.js';

/** The answer to "can these numbers be trusted?". Only the findings' examples name participants. */
export interface Audit {
  /** `fail`: the evidence is damaged, or a control failed. `caution`: there are findings to read first. */
  verdict: 'pass' | 'caution' | 'fail';
  /** The verdict in a sentence or two. */
  summary: string;
  /** The gravest first. */
  findings: AuditFinding[];
  checks: { code: CheckCode; kind: AuditFinding['kind']; title: string; status: ControlResult['status'] }[];
  controls: ControlResult[];
}

export interface AuditScope {
  /** What `verify` found. Without it that check is skipped, though every record behind a figure was checked as it was read. */
  integrity?: readonly Problem[];
  /** The controls run on at most so many of a task's recordings, evenly spread. */
  controlRecordings?: number;
}

const CODES = Object.keys(CHECKS) as CheckCode[];
const ABOUT_LOCK: CheckCode[] = ['edited-after-lock', 'locked-again', 'test-set-touched'];
/** These cannot trip, and so cannot pass, until a valid reply meets a reference. */
const ABOUT_AGREEMENT: CheckCode[] = [
  'shifted',
  'inverted',
  'constant',
  'no-better-than-baseline',
  'collapse',
  'lenient',
  'harsh',
];

/** Audits an evaluation from stored records. It calls no model and writes nothing. */
export async function auditEvaluation(
  evaluation: StudyEvaluation,
  { integrity, controlRecordings = 100 }: AuditScope = {},
): Promise<Audit> {
  const { outcomes, plan, tasks } = evaluation;
  const store = new Store(plan.dir);
  const controls = await runControls(evaluation, controlRecordings);
  const matrices = tasks.map(matrixOf);
  const overlaps = outcomes.tasks.flatMap((task) => overlapsOf(task, evaluation.references));
  const findings = [
    ...damageFindings(integrity ?? []),
    ...emptyPlanFindings(plan),
    ...(evaluation.lock ? lockFindings(evaluation.lock) : []),
    ...controls
      .filter(({ status }) => status === 'tripped')
      .map(({ code, task, message }) => finding(code, message, { task })),
    ...tasks.flatMap((task) => [...planFindings(plan, task), ...replyFindings(task)]),
    ...matrices.flatMap((matrix) => [...alignmentFindings(matrix), ...agreementFindings(matrix)]),
    ...raterFindings(overlaps),
    ...collapseFindings(matrices),
    ...systemFindings(outcomes, store),
    ...transcriptFindings(plan, store),
  ];
  const compared = matrices.some((matrix) => matrix.cells.some((cell) => judgedPairs(matrix, cell).length > 0));
  const ran = (code: CheckCode): boolean => {
    if (CHECKS[code][0] === 'control')
      return controls.some((control) => control.code === code && control.status !== 'skipped');
    if (code === 'identical-raters') return overlaps.length > 0;
    if (ABOUT_LOCK.includes(code)) return evaluation.lock !== undefined;
    if (code === 'perfect') return matrices.some(canBePerfect);
    return ABOUT_AGREEMENT.includes(code) ? compared : code !== 'integrity' || integrity !== undefined;
  };
  return auditOf(findings, controls, ran);
}

/** The audit of a study whose evidence is too damaged to evaluate. */
export function auditOfDamage(problems: readonly Problem[]): Audit {
  return auditOf(damageFindings(problems), [], (code) => code === 'integrity');
}

function auditOf(found: AuditFinding[], controls: ControlResult[], ran: (code: CheckCode) => boolean): Audit {
  const rank = ({ severity, code }: AuditFinding): number =>
    CODES.indexOf(code) - (severity === 'error' ? CODES.length : 0);
  const findings = found.toSorted((a, b) => rank(a) - rank(b));
  const tripped = uniq(findings.map(({ code }) => code));
  const checks = CODES.map((code): Audit['checks'][number] => {
    const [kind, title] = CHECKS[code];
    return { code, kind, title, status: tripped.includes(code) ? 'tripped' : ran(code) ? 'passed' : 'skipped' };
  });
  const made = checks.filter(({ status }) => status !== 'skipped').length;
  const tally = `${tripped.length} of ${counted(made, 'check')} tripped (${tripped.join(', ')}).`;
  const atBest = findings.length > 0 ? 'caution' : 'pass';
  const verdict = findings.some(({ severity }) => severity === 'error') ? 'fail' : atBest;
  const summary = {
    fail: `Do not use these numbers: ${tally}`,
    caution: `Read the findings before using these numbers: ${tally}`,
    pass: `The audit found no reason to distrust these numbers: none of ${counted(made, 'check')} tripped.`,
  }[verdict];
  return { verdict, summary, findings, checks, controls };
}
