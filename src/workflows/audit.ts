import { EvidenceError, hasErrors } from '../errors.js';
import { type Audit, auditEvaluation, auditOfDamage } from '../evaluation/audit/audit.js';
import type { AuditFinding, Example } from '../evaluation/audit/findings.js';
import { replyTextOf } from '../evaluation/cases/case.js';
import { evaluatePlan } from '../evaluation/evaluate.js';
import type { Store } from '../metadata/store.js';
import { type OpenStudy, openStudy } from '../plan/open-study.js';
import { planStudy } from '../plan/whole-plan.js';
import { type ErasureWarnings, warningsOf } from './steps/erasures.js';
import type { GridOptions } from './steps/options.js';
import { verifyStudy } from './steps/verify-study.js';

export interface AuditOptions extends GridOptions {
  /** Put each example's raw reply in the result. Replies quote speech. */
  replies?: boolean;
}

export interface AuditResult extends Audit, ErasureWarnings {
  findings: (AuditFinding & { examples: (Example & { reply?: string })[] })[];
}

/** Says whether a study's numbers can be trusted, from its stored records. It calls no model and writes nothing. */
export async function audit(options: AuditOptions = {}): Promise<AuditResult> {
  const opened = await openStudy(options);
  return { ...(await auditStudy(opened, options)), ...warningsOf(opened) };
}

async function auditStudy(opened: OpenStudy, options: AuditOptions): Promise<AuditResult> {
  const { problems } = await verifyStudy(opened);
  try {
    const evaluation = await evaluatePlan(planStudy(opened, options));
    const result = await auditEvaluation(evaluation, { integrity: problems, controlRecordings: Infinity });
    if (!options.replies) return result;
    const findings = result.findings.map((found) => ({
      ...found,
      examples: found.examples.map((example) => ({ ...example, reply: replyAt(opened.store, example) })),
    }));
    return { ...result, findings };
  } catch (error) {
    if (!(error instanceof EvidenceError)) throw error;
    return auditOfDamage(hasErrors(problems) ? problems : error.problems);
  }
}

function replyAt(store: Store, { recording, call }: Example): string | undefined {
  return recording && call ? replyTextOf(store.readCall(recording, call)) : undefined;
}
