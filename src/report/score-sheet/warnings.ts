import type { Problem } from '../../errors.js';
import type { Estimate } from '../../evaluation/evaluation.js';
import type { CohortFigures } from '../../evaluation/score-sheet/cohort-figures.js';
import { counted, fraction, interval, percent } from '../../wording/figures.js';

type Warning = [applies: unknown, code: string, message: string, cure: string];

const REVIEW = 'Run `earwitness review`.';
const LOOK_INTO_IT =
  'The validation may not describe this cohort. Look for what differs, such as the microphone or the language';

/** What keeps one task's scores from being settled, or from being trusted. */
export function cohortWarnings(figures: CohortFigures): Problem[] {
  const { task, unsettled, spotCheck, unheard, validation, outOfLine } = figures;
  const items = (count: number): string => counted(count, figures.basis === 'totals' ? 'total' : 'item');
  const recordings = (count: number): string => counted(count, 'recording');
  const warnings: Warning[] = [
    [
      outOfLine.wrongAmongUnflagged,
      'error-out-of-line',
      `The spot check found ${describeShare(figures.wrongAmongUnflagged)} wrong, which is more than the validation's ${describeShare(validation?.wrongAmongUnflagged)}.`,
      `${LOOK_INTO_IT}, and raise spotCheck.share to have more heard.`,
    ],
    [
      outOfLine.workload,
      'flags-out-of-line',
      `The share flagged is ${describeShare(figures.workload)}, which is ${outOfLine.workload} than the validation's ${describeShare(validation?.workload)}.`,
      `${LOOK_INTO_IT}.`,
    ],
    [
      figures.awaitingCalls,
      'calls-to-run',
      `The system has yet to score ${recordings(figures.awaitingCalls)}.`,
      'Finish with `earwitness freeze` and `earwitness score`.',
    ],
    [
      figures.outdatedRulings,
      'rulings-outdated',
      `The ruling on ${items(figures.outdatedRulings)} no longer counts, since the recording's cut, section, channel or form has changed.`,
      'Run `earwitness review` to rule again.',
    ],
    [
      unsettled.flagged,
      'items-to-rule',
      `There is no ruling on ${items(unsettled.flagged)} that the system flagged.`,
      REVIEW,
    ],
    [
      figures.basalsInDoubt,
      'basal-in-doubt',
      `In ${recordings(figures.basalsInDoubt)} the system finds no basal, and hears nothing of the item before the start. One wrong decision would then cost all the early items.`,
      'Run `earwitness review`, which holds those decisions.',
    ],
    [
      unsettled.differing,
      'reviewers-differ',
      `Reviewers differ on ${items(unsettled.differing)}.`,
      'In `earwitness review`, the state "Reviewers differ" lists them. One must change their ruling.',
    ],
    [
      unsettled.cannotTell,
      'cannot-tell',
      `The reviewer could not tell on ${items(unsettled.cannotTell)}.`,
      "Another reviewer's score would settle that.",
    ],
    [
      unsettled.unusable,
      'ruling-unusable',
      `The ruling on ${items(unsettled.unusable)} is a label or a total that the protocol cannot give.`,
      'The note in score-items.csv says where. Have the reviewer rule again.',
    ],
    [
      figures.beyondRulings,
      'beyond-rulings',
      `A score of ${recordings(figures.beyondRulings)} stays a range, since it counts what a ruling does not say, such as intrusions or kinds of error.`,
      'Score it by ear if you need it.',
    ],
    [
      spotCheck.waiting,
      'spot-check-unfinished',
      `The spot check has ${items(spotCheck.waiting)} of ${spotCheck.drawn} still to be heard.`,
      REVIEW,
    ],
    [
      spotCheck.share > 0 && spotCheck.drawn === 0 && unheard.items > 0,
      'spot-check-empty',
      `The spot check drew none of the ${items(unheard.items)} that the system decided alone, so its error here is not known.`,
      'Raise spotCheck.share in study.yaml, and run `earwitness review`.',
    ],
  ];
  return warnings
    .filter(([applies]) => applies)
    .map(([, code, message, cure]) => ({ severity: 'warning', code, place: task, message, cure }));
}

/** Such as `4.0% (2 of 50; 95% interval 0.5% to 13.7%)`. */
export function describeShare(share: Estimate | undefined): string {
  if (!share?.denominator) return percent(null);
  const bounds = interval(share, percent);
  return `${percent(share.value)} (${fraction(share)}${bounds && `; 95% interval ${bounds}`})`;
}
