import { uniq } from 'es-toolkit/array/uniq';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { JsonObject } from '../artifacts/hash.js';
import { coversSession } from '../metadata/records.js';
import type { Runtime } from '../metadata/records.js';
import type { Condition } from '../study/study.js';
import { counted, decimal, listed, percent, whole } from '../wording/figures.js';
import { countOf } from './featured.js';
import { NO_CAUSE } from './headline.js';
import type { Report, ReportTask } from './report.js';
import { splitConditionsOf } from './split-conditions.js';
import { subsetsOf } from './subsets.js';
import type { Usage } from './usage.js';

const VIEWS: Record<Condition['view'], string> = {
  native: 'the recogniser’s own segments',
  words: 'the recogniser’s words, one by one',
  text: 'the transcript’s text alone',
};

/** A draft of a paper's methods, paragraph by paragraph, with nothing in it that the records do not hold. */
export function methodsOf(report: Report): string[] {
  const paragraphs = [describeFlow, describeTranscription, describeScoring, describeReferences, describeAnalysis];
  return paragraphs.map((describe) => describe(report).filter(Boolean).join(' '));
}

type Sentences = (string | false | undefined)[];

function describeFlow({ participants, tasks, omissions, filtered, study }: Report): Sentences {
  const recordings = sumBy(tasks, (task) => task.recordings);
  const describeTask = ({ protocol, recordings }: ReportTask): string =>
    `${whole(recordings)} of “${protocol.name}”${protocol.forms.length > 1 ? ` in ${protocol.forms.length} forms` : ''}`;
  const flow = omissions.filter(({ code }) => ['excluded', 'withdrawn', 'old-takes', 'unlisted'].includes(code));
  return [
    study.notice,
    `We analysed ${counted(recordings, 'recording')} of ${counted(participants, 'participant')} with Earwitness ${study.software}: ${listed(tasks.map(describeTask))}.`,
    ...flow.map(({ text }) => text),
    flow.length === 0 && 'No recording was excluded or retaken, and nobody withdrew.',
    filtered,
  ];
}

function describeTranscription({ usage, study, tasks, seals, warnings }: Report): Sentences {
  const systems = usage.filter(({ stage }) => stage === 'asr');
  const human = study.asr.filter((system) => system.human).map(({ name }) => name);
  const sessions = systems.filter(coversSession).map(({ name }) => name);
  const decoders = uniq(systems.flatMap((system) => system.decoders));
  const seconds = Math.max(0, ...systems.map(({ audioSeconds }) => audioSeconds));
  return [
    `Recordings were transcribed, once each, by ${listed(systems.map(describeSystem))}.`,
    sessions.length > 0 &&
      `For ${listed(sessions)}, one transcript held the whole session, and scorers were shown each segment that touched the task’s cut.`,
    warnings.some(({ code }) => code === 'whole-session') &&
      'Where a task had no cut, they were shown the whole session.',
    human.length > 0 && `The study declares ${listed(human)} to be made by a person, and not by a recogniser.`,
    ...tasks.flatMap((task) =>
      subsetsOf(task).map(
        ({ asr, recordings, of }) =>
          `In ${task.task}, ${asr} covered ${whole(recordings)} of ${whole(of)} recordings; it was measured, and compared with each ASR system, on those alone.`,
      ),
    ),
    decoders.length > 0 && `The audio (${decimal(seconds / 60, 1)} minutes) was decoded with ${listed(decoders)}.`,
    'Earwitness gave no recogniser the targets. Each transcript was stored unedited, under its SHA-256.',
    ...seals.map(
      ({ digest, sealedAt, covered, records }) =>
        `A seal made on ${sealedAt.slice(0, 10)} (SHA-256 ${digest}) lists ${covered === records ? 'all' : `${whole(covered)} of`} the ${counted(records, 'record')} behind this report.`,
    ),
    seals.length === 0 && 'The evidence has not been sealed.',
  ];
}

function describeScoring(report: Report): Sentences {
  const { usage, study, tasks, promptVersions } = report;
  const scorers = usage.filter(({ stage }) => stage === 'scorer');
  const context = uniq(tasks.flatMap(({ protocol }) => protocol.context));
  const earlier = promptVersions.filter(({ current }) => !current);
  const called = usage.filter(({ calls, fromFiles }) => fromFiles !== calls);
  const machines = uniq(called.flatMap(({ runtimes }) => runtimes.map(describeMachine)));
  return [
    `Transcripts were scored by ${listed(scorers.map(describeSystem))}.`,
    `Scorers were shown ${listed(study.conditions.map(describeCondition))}.`,
    'For one ASR system and condition, every scorer received the same messages.',
    `These held the protocol and the transcript${context.length > 0 ? `, with the session’s ${listed(context)} where a protocol needs it` : ''}, and no reference score.`,
    ...scorers.map(describeBatches),
    describeParts(report),
    earlier.length === 0
      ? 'The records hold no earlier version of a prompt.'
      : `The records hold ${counted(earlier.length, 'earlier prompt version')}, each tried on at most ${counted(Math.max(...earlier.map((one) => one.participants)), 'participant')}.`,
    study.repeats > 1 && `Each call was made ${study.repeats} times; all figures but repeatability use the first.`,
    'A scorer could abstain. A reply that broke the output contract was counted as invalid, and was neither repaired nor asked for again; only calls that gave no reply were retried.',
    machines.length > 0 &&
      `Calls were made from ${machines.length > 3 ? `${machines.length} kinds of machine, among them ${machines[0]}` : listed(machines)}.`,
  ];
}

function describeBatches({ name, calls, fromFiles }: Usage): string | undefined {
  if (!fromFiles) return undefined;
  const share = fromFiles === calls ? 'The calls' : `${whole(fromFiles)} of the ${whole(calls)} calls`;
  return `${share} to ${name} were exported as batch files and answered outside Earwitness, and the replies were imported unchanged. Their dates are those of the import, and their latency was not measured.`;
}

function describeParts(report: Report): string | undefined {
  const split = report.tasks.flatMap((task) =>
    [...splitConditionsOf(report, task)].map(
      ([condition, itemsPerCall]) =>
        `${task.task} in parts of ${counted(itemsPerCall, 'item')} (condition ${condition})`,
    ),
  );
  if (split.length === 0) return undefined;
  return `We scored ${listed(split)}. Each call held the whole transcript and every item, and decided one part. An invalid reply voided only that part’s items, and scores were worked out over the assembled parts.`;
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
      ? 'The reference was the primary rater’s score, read only at evaluation.'
      : `The reference was read only at evaluation. ${agreed.join(' ')}${agreed.length < tasks.length ? ' In the other tasks it was the primary rater’s score.' : ''}`;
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
    `In ${task} it was the score that ${raters === 2 ? 'two raters both' : `${raters} raters all`} gave${hasDecider ? ', or else a deciding score (a consensus, or one rater’s)' : ''}.`,
    `They agreed on ${counted(agreed, 'score')} and differed on ${whole(disputed)}, of which ${whole(unsettled)} stayed unsettled and had no reference.`,
    completed + incomplete > 0 &&
      `Not all of them gave another ${whole(completed + incomplete)}, of which ${whole(incomplete)} had no reference.`,
  ];
  return [sentences.filter(Boolean).join(' ')];
}

function describeAnalysis({ tasks, batteries }: Report): Sentences {
  const margins = tasks.flatMap(({ task, outcomes: { margin } }) =>
    margin === undefined ? [] : `${percent(margin)} in ${task}`,
  );
  return [
    'The primary outcome was agreement over all items with a reference, with abstentions, invalid replies and failed calls in the denominator. It is reported beside coverage and wrong decisions.',
    ...batteries.map(
      ({ task, account }) =>
        `The battery ${task} was worked out for each visit from ${listed(account.members)}, and a task that was not done was left unresolved.`,
    ),
    'Totals with undecided items were kept as ranges, and nothing was imputed.',
    'The 95% intervals, given where at least 10 participants contribute, use a participant bootstrap standard error (2,000 resamples) with a t multiplier; those of proportions follow Korn and Graubard.',
    'Cells were compared by exact participant-level sign-flip tests, with Holm’s adjustment within each family and outcome.',
    margins.length > 0 && `The declared margin for non-inferiority to the clinicians was ${listed(margins)}.`,
    NO_CAUSE,
  ];
}

function describeSystem({ name, settings, modelVersions, dates, runtimes, stage, calls }: Usage): string {
  const unsaid = (engine: JsonObject = {}): JsonObject =>
    Object.fromEntries(Object.entries(engine).filter(([key, value]) => settings[key] !== value));
  const engines = uniq(runtimes.flatMap(({ engine }) => describeSettings(unsaid(engine)) || []));
  const facts = [
    describeSettings(settings),
    modelVersions.length > 0 &&
      `${modelVersions.length > 1 ? 'versions' : 'version'} ${listed(modelVersions.map(shorten))}`,
    engines.length > 0 && `run with ${engines.slice(0, 2).join(' or ')}`,
    dates && counted(calls, stage === 'asr' ? 'transcript' : 'call'),
    dates ? (dates.first === dates.last ? `on ${dates.first}` : `from ${dates.first} to ${dates.last}`) : 'not run yet',
  ];
  return `${name} (${facts.filter(Boolean).join('; ')})`;
}

function describeSettings(settings: JsonObject): string {
  const prominence = (key: string): number => ['model', 'provider'].indexOf(key);
  const entries = Object.entries(settings).sort(([a], [b]) => prominence(b) - prominence(a));
  const parts = entries.map(([key, value]) => {
    if (value === undefined || value === null) return '';
    if (typeof value !== 'object') return `${key} ${shorten(String(value))}`;
    if (!Array.isArray(value)) return describeSettings(value);
    return value.length > 0 ? `${key} ${JSON.stringify(value)}` : '';
  });
  return parts.filter(Boolean).join(', ');
}

function describeCondition({ name, view, omit, asr, promptFile, promptSha256 }: Condition): string {
  const omitted =
    omit.length > 0 ? ` without ${omit.map((part) => (part === 'speaker' ? 'speakers' : part)).join(' or ')}` : '';
  return `${VIEWS[view]}${omitted} (condition ${name}${asr ? `, for ${listed(asr)}` : ''}; ${promptFile}, SHA-256 ${shorten(promptSha256)})`;
}

function describeMachine({ cpu, cores, memoryBytes, platform, node }: Runtime): string {
  return `${cpu} (${counted(cores, 'core')}, ${whole(memoryBytes / 2 ** 30)} GiB, ${platform}, Node ${node})`;
}

/** The records and evaluation.json have every hash whole. */
function shorten(text: string): string {
  return text.replace(/\b([\da-f]{12})[\da-f]{52}\b/g, '$1');
}
