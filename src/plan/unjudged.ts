import type { Form } from '../protocol/form.js';
import type { Questions } from '../stage2-score/question.js';
import type { Scorer } from '../stage2-score/scorer.js';
import { listed } from '../wording/figures.js';

/** Why a scorer cannot judge a test. It must be able to judge every form, so the reason names those that it cannot. */
export function whyCannotJudge(
  scorer: Scorer,
  forms: readonly Form[],
  questionsOn: (form: Form) => Questions,
): string | undefined {
  const reasons = forms.map((form) => scorer.cannotJudge?.(questionsOn(form).brief, form.labels));
  const reason = reasons.find(Boolean);
  if (!reason || reasons.every(Boolean)) return reason;
  const names = forms.filter((_, place) => reasons[place]).map(({ name }) => name);
  return `${reason} That goes for the ${names.length > 1 ? 'forms' : 'form'} ${listed(names)}: delete any that you do not use.`;
}
