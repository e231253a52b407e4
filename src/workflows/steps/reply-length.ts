import { maxBy } from 'es-toolkit/array/maxBy';
import { uniq } from 'es-toolkit/array/uniq';
import { Document } from 'yaml';
import type { Problem } from '../../errors.js';
import { type OpenStudy, selected } from '../../plan/open-study.js';
import type { FreezePlan, PlannedTask } from '../../plan/plan.js';
import { splitIntoParts } from '../../protocol/parts.js';
import { TOKENS_PER_DECISION, tokensToAnswer } from '../../stage2-score/cost.js';
import type { Scorer } from '../../stage2-score/scorer.js';
import type { Condition } from '../../study/study.js';
import { whole } from '../../wording/figures.js';

/** A model that skips one item in 250 loses nearly a fifth of its replies at this length. */
const MOST_ITEMS_IN_ONE_CALL = 50;
const SUGGESTED_ITEMS_PER_CALL = 25;

/** Warns where a reply would not fit its scorer's token limit, and where a long test would be safer in parts. */
export function replyLengthProblems(opened: OpenStudy, plan: FreezePlan): Problem[] {
  return plan.tasks.flatMap((task) => plan.conditions.flatMap((condition) => problemsUnder(opened, task, condition)));
}

function problemsUnder(opened: OpenStudy, task: PlannedTask, condition: Condition): Problem[] {
  const { study } = opened;
  const { name, itemsPerCall } = condition;
  const names = uniq(task.cells.filter((cell) => cell.condition === name).map(({ scorer }) => scorer));
  const models = selected(opened.scorers).filter((scorer) => names.includes(scorer.name) && !scorer.baseline);
  const form = maxBy(task.protocol.forms, ({ items }) => items.length);
  if (models.length === 0) return [];

  const [part] = splitIntoParts(form, itemsPerCall);
  const needed = tokensToAnswer({ ...opened.questionsOn(form).brief, part });
  const limitOf = ({ replyLimit }: Scorer): number => replyLimit?.tokens ?? Infinity;
  const fitting = Math.floor(Math.min(...models.map(limitOf)) / TOKENS_PER_DECISION);
  const written = { ...study.file.conditions[name], itemsPerCall: Math.min(fitting, SUGGESTED_ITEMS_PER_CALL) };
  const line = new Document({ [name]: written }, { flow: true }).toString({ lineWidth: 0 }).trim().slice(2, -2);
  const canSplit = form.shape === 'items' && fitting > 0;
  const byLine = `with this line under conditions in study.yaml: ${line}`;

  const tooTight = models.filter((scorer) => limitOf(scorer) < needed);
  if (tooTight.length > 0) {
    return tooTight.map((scorer) => ({
      severity: 'warning',
      code: 'reply-too-long',
      ...study.locate('scorers', scorer.name),
      message: `A reply on the task "${task.name}" under the condition "${name}" takes about ${whole(needed)} tokens, and "${scorer.name}" may write only ${whole(limitOf(scorer))}. A reply that is cut off is invalid.`,
      cure: `Raise ${scorer.replyLimit?.param} in its params.${canSplit ? ` Or ask for fewer items in each call, ${byLine}` : ''}`,
    }));
  }
  // A study that sets the key on any condition has made its choice.
  const hasChosen = study.conditions.some((any) => any.itemsPerCall !== undefined);
  if (hasChosen || !canSplit || form.items.length <= MOST_ITEMS_IN_ONE_CALL) return [];
  const message = `The task "${task.name}" asks for ${form.items.length} items in one reply, and one skipped item makes the whole reply invalid.`;
  const cure = `Score it in parts, ${byLine}`;
  return [{ severity: 'warning', code: 'long-test', ...study.locate('conditions', name), message, cure }];
}
