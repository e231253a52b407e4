import { InputError, type Problem } from '../../errors.js';
import { itemsToRule } from '../../evaluation/score-sheet/queue.js';
import type { OpenStudy } from '../../plan/open-study.js';
import type { ScorePlan } from '../../plan/plan.js';
import { StudyReviewSet } from '../../review/service/review-set/study-set.js';
import type { Filters } from '../../study/filters.js';
import { counted } from '../../wording/figures.js';
import { NO_REFERENCES, settleStudy } from './settled-study.js';

export interface GatheredReview {
  plan: ScorePlan;
  reviewSet: StudyReviewSet;
  warnings: Problem[];
}

/** The review of a study with `use`: its flagged items and its spot check. */
export async function gatherFlagged(
  opened: OpenStudy,
  options: Filters & { disagreements?: number },
): Promise<GatheredReview> {
  const misplaced = (['asr', 'scorer', 'condition', 'disagreements'] as const).find(
    (key) => options[key] !== undefined,
  );
  if (misplaced) {
    throw new InputError({
      code: 'needs-reference',
      message: `The study has "use", so the review is of that system's flagged items, and --${misplaced} does not apply.`,
      cure: "Leave it out, or add --with-reference to review the disagreements with the clinicians' scores.",
    });
  }
  const { outcomes, tasks } = await settleStudy(opened, options);
  const flagged = itemsToRule(tasks, opened.study.file.spotCheck);
  const warnings = [...opened.erasures];
  const waiting = tasks.flatMap(({ recordings }) => recordings).filter(({ awaitsCalls }) => awaitsCalls).length;
  if (waiting > 0) {
    const message = `The system has yet to score ${counted(waiting, 'recording')}, so more items may come.`;
    const cure = 'Finish with `earwitness freeze` and `earwitness score`.';
    warnings.push({ severity: 'warning', code: 'calls-to-run', message, cure });
  }
  return { plan: outcomes.plan, reviewSet: new StudyReviewSet(outcomes, NO_REFERENCES, { flagged }), warnings };
}
