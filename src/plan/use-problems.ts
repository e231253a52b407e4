import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Problem } from '../errors.js';
import type { Form } from '../protocol/form.js';
import type { Questions } from '../stage2-score/question.js';
import type { Scorer } from '../stage2-score/scorer.js';
import type { Study } from '../study/study.js';
import { cellsUsedBy } from '../study/use.js';
import { whyCannotJudge } from './unjudged.js';

/** What `use` asks of a scorer that it cannot do. */
export function useProblems(
  study: Study,
  scorers: ReadonlyMap<string, Scorer>,
  questionsOn: (form: Form) => Questions,
): Problem[] {
  const problems: Problem[] = [];
  for (const [task, system] of study.use ?? []) {
    const forms = study.protocols.get(task)?.forms ?? [];
    for (const { scorer: name } of cellsUsedBy(system)) {
      const scorer = scorers.get(name);
      const reason = scorer && whyCannotJudge(scorer, forms, questionsOn);
      if (!reason) continue;
      problems.push({
        severity: 'error',
        code: 'bad-use',
        ...study.locate('use', 'tasks', task),
        message: `The scorer "${name}" cannot judge the task "${task}". ${reason}`,
        cure: `Give that task a system of its own under use.tasks, or list the other tasks there.`,
      });
    }
    if (system.reviewBelow !== undefined && scorers.get(system.cell.scorer)?.baseline) {
      problems.push({
        severity: 'warning',
        code: 'no-confidence',
        ...study.locate('use', 'reviewBelow'),
        message: `The scorer "${system.cell.scorer}" gives no confidence, so reviewBelow flags every item.`,
        cure: 'Leave reviewBelow out, and name a second system with checkWith.',
      });
    } else if (
      system.reviewBelow !== undefined &&
      forms.some(({ shape, items }) => shape === 'list' && items.length > 0)
    ) {
      problems.push({
        severity: 'warning',
        code: 'no-confidence',
        ...study.locate('use', 'reviewBelow'),
        message: `In "${task}" a word that was not recalled has no confidence, so reviewBelow flags every such word.`,
        cure: 'If that is too many, set reviewBelow to false for it under use.tasks, and name a second ASR system with checkWith.',
      });
    }
  }
  return uniqBy(problems, ({ message }) => message);
}
