import { uniq } from 'es-toolkit/array/uniq';
import { InputError } from '../../errors.js';
import type { Outcomes } from '../../evaluation/outcomes/outcomes.js';
import { readOutcomes } from '../../evaluation/outcomes/read.js';
import { outdatedIn } from '../../evaluation/rulings/excerpt.js';
import { Ledger } from '../../evaluation/rulings/ledger.js';
import { ReviewLog } from '../../evaluation/rulings/log.js';
import { type SettledTask, settleTasks } from '../../evaluation/score-sheet/settle-cohort.js';
import { planFreezing } from '../../plan/freeze-plan.js';
import type { OpenStudy } from '../../plan/open-study.js';
import { planScoring } from '../../plan/score-plan.js';
import type { References } from '../../references/references.js';
import type { Cell } from '../../study/cell.js';
import { type Filters, filtersOf, selects } from '../../study/filters.js';
import { STUDY_FILE } from '../../study/study.js';
import { cellsUsedBy } from '../../study/use.js';

export const NO_REFERENCES: References = { tasks: new Map(), workbooks: [], warnings: [] };

/** What the used system decided, with the rulings applied. It plans no other cell, and opens no reference. */
export async function settleStudy(
  opened: OpenStudy,
  options: Filters = {},
): Promise<{ outcomes: Outcomes; tasks: SettledTask[] }> {
  const { study } = opened;
  if (!study.use) {
    const message = 'The study does not say which system scores its cohort.';
    const cure = 'Add a line such as "use: { asr: NAME, scorer: NAME, reviewBelow: 0.8 }".';
    throw new InputError({ code: 'no-use', file: STUDY_FILE, message, cure });
  }
  const filters = filtersOf(study, options);
  const used = [...study.use].filter(([task]) => selects(filters.task, task));
  if (used.length === 0) {
    const cure = `It scores ${[...study.use.keys()].join(', ')}.`;
    throw new InputError({ code: 'bad-filter', message: '--task names no task that "use" scores.', cure });
  }
  const cells = used.flatMap(([, system]) => cellsUsedBy(system));
  const namesOf = (factor: keyof Cell): string[] => uniq(cells.map((cell) => cell[factor]));
  const grid = { asr: namesOf('asr'), scorer: namesOf('scorer'), condition: namesOf('condition') };
  const plan = planScoring(opened, planFreezing(opened, { ...filters, ...grid, task: used.map(([task]) => task) }));
  const rulings = new Ledger(new ReviewLog(study.dir).readAll(), outdatedIn(plan.tasks));
  const outcomes = await readOutcomes(plan, NO_REFERENCES, { rulings });
  return { outcomes, tasks: settleTasks(outcomes, rulings) };
}
