import { Store } from '../../metadata/store.js';
import type { Evaluation } from '../evaluation.js';
import {
  type AssistanceSettings,
  batteryAssistance,
  type TaskAssistance,
  taskAssistance,
} from '../flags/assistance.js';
import { lengthsIn } from '../flags/lengths.js';
import type { Outcomes, TaskOutcomes } from '../outcomes/outcomes.js';
import type { LockAccount } from './lock-account.js';
import { asTestSetRows, onTestSet, testSetFigures, useAsLocked } from './test-set.js';

/** What a study says of putting a system to use: a clinician's share of the work, and the test of what was locked. */
export interface UseEvaluation {
  /** More rows of `figures.csv`. */
  figures: Evaluation['figures'];
  /** On the whole cohort, in the order of the tasks. */
  assistance: TaskAssistance[];
}

export function evaluateUse(
  { plan, tasks }: Outcomes,
  batteries: TaskOutcomes[],
  account?: LockAccount,
): UseEvaluation {
  const secondsOf = lengthsIn(new Store(plan.dir));
  const withPlans = batteries.flatMap((outcomes) => {
    const planned = plan.batteries?.find(({ name }) => name === outcomes.task);
    return planned ? { outcomes, planned } : [];
  });
  const assist = (own: TaskOutcomes[], ofBatteries: typeof withPlans, settings: AssistanceSettings): UseEvaluation => {
    const found = own.map((task) => taskAssistance(task, settings));
    const totals = ofBatteries.flatMap((battery) => batteryAssistance(battery, own, settings));
    return {
      figures: [...found.flatMap(({ figures }) => figures), ...totals],
      assistance: found.map(({ assistance }) => assistance),
    };
  };

  const locked = account && useAsLocked(plan.use, account);
  const isAllTestSet = ({ recordings }: TaskOutcomes): boolean =>
    recordings.every(({ recording }) => account?.testSet.has(recording.participant));
  const beforehand = new Set(
    tasks.filter((task) => locked?.has(task.task) && isAllTestSet(task)).map(({ task }) => task),
  );
  const whole = assist(tasks, withPlans, {
    use: plan.use,
    secondsOf,
    candidates: true,
    isChosenBeforehand: (task) => beforehand.has(task),
  });
  if (!account) return whole;

  const isTested = ({ cells, recordings }: TaskOutcomes): boolean => cells.length > 0 && recordings.length > 0;
  const tested = tasks.map((task) => onTestSet(task, account)).filter(isTested);
  const testedBatteries = withPlans
    .map(({ outcomes, planned }) => ({ planned, outcomes: onTestSet(outcomes, account, planned) }))
    .filter(({ outcomes }) => isTested(outcomes));
  const rows = [
    ...[...tested, ...testedBatteries.map(({ outcomes }) => outcomes)].flatMap(testSetFigures),
    ...assist(tested, testedBatteries, { use: locked, secondsOf, candidates: false, isChosenBeforehand: () => true })
      .figures,
  ];
  return { ...whole, figures: [...whole.figures, ...asTestSetRows(rows, account)] };
}
