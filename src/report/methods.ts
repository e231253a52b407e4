import { sumBy } from 'es-toolkit/math/sumBy';
import { counted, listed, points, whole } from '../wording/figures.js';
import { countOf } from './featured.js';
import { NO_CAUSE } from './headline.js';
import { lockSentences } from './lock.js';
import { describeScoring, describeTranscription, type Sentences } from './methods-systems.js';
import type { Report, ReportTask } from './report.js';

/** A draft of a paper's methods, paragraph by paragraph, with nothing in it that the records do not hold. */
export function methodsOf(report: Report): string[] {
  const paragraphs = [describeSample, describeTranscription, describeScoring, describeReferences, describeAnalysis];
  return paragraphs.map((describe) => describe(report).filter(Boolean).join(' '));
}

function describeSample({ flow, tasks, omissions, filtered, study, lock, participants }: Report): Sentences {
  const recordings = sumBy(tasks, (task) => task.recordings);
  const describeTask = ({ protocol, recordings: count }: ReportTask): string =>
    `${whole(count)} of “${protocol.name}”${protocol.forms.length > 1 ? ` in ${protocol.forms.length} forms` : ''}`;
  const retaken = omissions.find(({ code }) => code === 'old-takes')?.count ?? 0;
  const departures = [
    flow.withdrawn > 0 && `${counted(flow.withdrawn, 'participant')} withdrew`,
    flow.excludedRecordings > 0 &&
      `${counted(flow.excludedRecordings, 'recording was', 'recordings were')} excluded${flow.excluded > 0 ? ` (leaving ${counted(flow.excluded, 'participant')} with none)` : ''}`,
    retaken > 0 && `${counted(retaken, 'recording was', 'recordings were')} replaced by a later take`,
  ].filter((clause) => clause !== false);
  return [
    study.notice,
    `We analysed ${counted(recordings, 'recording')} from ${counted(flow.analysed, 'participant')}: ${listed(tasks.map(describeTask))}.`,
    departures.length > 0
      ? `The study had ${counted(flow.enrolled, 'participant')} in all; ${listed(departures)}.`
      : 'No recording was excluded or retaken, and nobody withdrew.',
    filtered,
    ...(lock ? lockSentences(lock, participants) : []),
  ];
}

function describeReferences({ tasks, review }: Report): Sentences {
  const describe = (task: ReportTask): string => {
    const double = countOf(task, 'clinicians.pairs');
    const raters =
      task.raters.primary > 1 && !task.raters.agreement ? `, from ${task.raters.primary} primary raters` : '';
    return `${whole(countOf(task, 'R'))} of ${whole(countOf(task, 'N'))} ${task.basis} in ${task.task}${raters}${double > 0 ? ` (${whole(double)} scored by a second rater)` : ''}`;
  };
  if (tasks.every((task) => countOf(task, 'R') === 0)) return ['No reference scores were available.'];
  const agreed = tasks.flatMap(describeAgreement);
  const rule =
    agreed.length === 0
      ? 'The reference was the primary rater’s score.'
      : `${agreed.join(' ')}${agreed.length < tasks.length ? ' In the other tasks it was the primary rater’s score.' : ''}`;
  const blind = sumBy(review.tasks, (task) => task.blind);
  return [
    `${rule} ${agreed.length > 0 ? 'The reference' : 'It'} covered ${listed(tasks.map(describe))}.`,
    agreed.length > 0 &&
      'Agreement between clinicians, and non-inferiority to them, used the two raters’ own scores and never a reference that they had helped to make.',
    review.reviewed > 0 &&
      `${counted(review.reviewers, 'reviewer')} ruled on ${counted(review.reviewed, 'item')}, ${whole(blind)} of them in a blind sample; rulings changed no reference.`,
  ];
}

function describeAgreement({ task, raters: { agreement } }: ReportTask): string[] {
  if (!agreement) return [];
  const { raters, hasDecider, agreed, disputed, unsettled, completed, incomplete } = agreement;
  const sentences = [
    `In ${task} the reference was the score that ${raters === 2 ? 'two raters both' : `${raters} raters all`} gave${hasDecider ? ', or else a deciding score (a consensus, or one rater’s)' : ''}.`,
    `They agreed on ${counted(agreed, 'score')} and differed on ${whole(disputed)}, of which ${whole(unsettled)} stayed unsettled and had no reference.`,
    completed + incomplete > 0 &&
      `Not all of them gave another ${whole(completed + incomplete)}, of which ${whole(incomplete)} had no reference.`,
  ];
  return [sentences.filter(Boolean).join(' ')];
}

function describeAnalysis({ tasks, batteries, study, contrasts }: Report): Sentences {
  const margins = tasks.flatMap(({ task, outcomes: { margin } }) =>
    margin === undefined ? [] : `${points(margin)} percentage points in ${task}`,
  );
  const cells = tasks.flatMap((task) => task.cells);
  const hasSplit = cells.some(({ split }) => split);
  const hasSubgroups = cells.some(({ subgroups }) => subgroups.some(({ biasPHolm }) => biasPHolm !== null));
  const isCompared = tasks.some((task) => task.cells.length > 1);
  return [
    'The primary outcome was agreement with the reference over all items that had one, with abstentions, invalid replies and failed calls counted against it. We report it beside coverage, the share of planned items that were decided.',
    'Totals were compared by their mean absolute error, bias and ICC(2,1) where both sides were complete; nothing was imputed.',
    ...batteries.map(
      ({ task, account }) =>
        `The battery ${task} was worked out for each visit from ${listed(account.members)}, and a task that was not done was left unresolved.`,
    ),
    hasSplit &&
      'What a scorer lost on the human transcript was counted as the scorer’s share, and the paired difference from that transcript as the recogniser’s.',
    'The 95% intervals, given where at least 10 participants contribute, use a participant bootstrap standard error (2,000 resamples) with a t multiplier, and for proportions the method of Korn and Graubard.',
    isCompared &&
      'Systems were compared by exact participant-level sign-flip tests, with Holm’s adjustment within each family and outcome.',
    hasSubgroups &&
      'The bias of totals in each subgroup was tested by sign flips, with Holm’s adjustment over a system’s subgroups.',
    contrasts.some(({ between }) => between) &&
      'Subgroups were compared with each other by permuting whole participants.',
    margins.length > 0 && `The declared margin for non-inferiority to the clinicians was ${listed(margins)}.`,
    NO_CAUSE,
    `We used Earwitness ${study.software}.`,
  ];
}
