import { groupBy } from 'es-toolkit/array/groupBy';
import { partition } from 'es-toolkit/array/partition';
import { uniq } from 'es-toolkit/array/uniq';
import { sumBy } from 'es-toolkit/math/sumBy';
import { z } from 'zod';
import { coversSession } from '../metadata/records.js';
import type { PlannedAsr, PlannedScorer } from '../plan/plan.js';
import type { Condition } from '../study/study.js';
import { counted, listed, whole } from '../wording/figures.js';
import { describeSeal, fullestSeal } from './custody.js';
import { describeEarlierVersions } from './prompt-versions.js';
import type { Report } from './report.js';
import { splitConditionsOf } from './split-conditions.js';
import { subsetsOf } from './subsets.js';
import type { Usage } from './usage.js';

export type Sentences = (string | false | undefined)[];

const VIEWS: Record<Condition['view'], string> = {
  native: 'the recogniser’s own segments',
  words: 'the recogniser’s words, one by one',
  text: 'the transcript’s text alone',
};

const KINDS: Partial<Record<string, string>> = {
  import: 'imported transcripts',
  command: 'the study’s own program',
  lexical: 'word matching',
};

const HASH = /[\da-f]{32}/;
const withTemperature = z.object({ params: z.object({ temperature: z.number() }) });

export function describeTranscription({ usage, study, tasks, warnings, flow }: Report): Sentences {
  const untranscribed = sumBy(
    flow.tasks.flatMap((task) => task.untranscribed),
    ({ recordings }) => recordings,
  );
  const [people, recognisers] = partition(study.asr, ({ human }) => human);
  const own = usage.filter(({ stage }) => stage === 'asr');
  const sessions = study.asr.filter(coversSession).map(labelOf);
  const called = own.filter(({ provider }) => provider !== 'import');
  return [
    recognisers.length > 0 &&
      `Each recording was transcribed once by ${listed(recognisers.map((system) => describeSystem(system, own)))}${describeDates(called)}.`,
    sessions.length > 0 &&
      `For ${listed(sessions)}, one transcript held the whole session, and scorers were shown each segment that touched the task’s cut.`,
    warnings.some(({ code }) => code === 'whole-session') &&
      'Where a task had no cut, they were shown the whole session.',
    people.length > 0 && `Human transcripts (${listed(people.map(labelOf))}) were scored in the same way.`,
    ...people.map((person) => describeSubsets(person, tasks)),
    untranscribed > 0 &&
      `${counted(untranscribed, 'transcript was', 'transcripts were')} not obtained, and counted as undecided.`,
    called.length > 0 && 'Earwitness gave no recogniser the test’s targets.',
    'Transcripts were stored unedited before they were scored.',
  ];
}

export function describeScoring(report: Report): Sentences {
  const { usage, study, tasks, promptVersions, blindingDoubts, seals } = report;
  const own = usage.filter(({ stage }) => stage === 'scorer');
  const [baselines, models] = partition(study.scorers, ({ baseline }) => baseline);
  const describe = (scorers: PlannedScorer[], kind: string): string | [] =>
    scorers.length > 0
      ? `${counted(scorers.length, kind)}: ${listed(scorers.map((one) => describeSystem(one, own)))}`
      : [];
  const scorers = [describe(models, 'model'), describe(baselines, 'built-in baseline')].flat();
  const context = uniq(tasks.flatMap(({ protocol }) => protocol.context));
  const earlier = describeEarlierVersions(promptVersions);
  const triedOn = Math.max(0, ...promptVersions.flatMap(({ current, participants }) => (current ? [] : participants)));
  const seal = fullestSeal(seals);
  return [
    scorers.length > 0 && `Transcripts were scored${describeDates(own)} by ${scorers.join('; and by ')}.`,
    describeTemperatures(models),
    `For each transcript${study.conditions.length > 1 ? ' and condition' : ''}, every scorer received the same prompt, which held the test’s rules${context.length > 0 ? `, the session’s ${listed(context)} where a test needs it,` : ''} and ${describeConditions(report)}.`,
    blindingDoubts.length === 0 && 'Scorers were blind to the reference scores.',
    ...models.map((scorer) => describeBatches(scorer, own)),
    describeParts(report),
    earlier && `We had tried ${earlier}, on at most ${counted(triedOn, 'participant')}.`,
    study.repeats > 1 && `Each call was made ${study.repeats} times; all figures but repeatability use the first.`,
    'A scorer could abstain. A reply that broke the required format was counted as invalid, and was neither repaired nor asked for again.',
    seal && `${describeSeal(seal)}.`,
  ];
}

function describeSubsets(person: PlannedAsr, tasks: Report['tasks']): string | undefined {
  const shares = tasks.flatMap((task) =>
    subsetsOf(task)
      .filter(({ asr }) => asr === person.name)
      .map(({ recordings, of }) => `${whole(recordings)} of ${whole(of)} recordings in ${task.task}`),
  );
  if (shares.length === 0) return undefined;
  return `Those of ${labelOf(person)} covered ${listed(shares)}, and were compared with each recogniser on those alone.`;
}

function labelOf({ name, label }: Pick<PlannedAsr, 'name' | 'label'>): string {
  return label ?? name;
}

/** Its label, with its model and version where the label does not give them. The supplement has hashes and settings. */
function describeSystem(system: PlannedAsr | PlannedScorer, usage: readonly Usage[]): string {
  const used = usage.find(({ name }) => name === system.name);
  const model = typeof system.settings.model === 'string' ? system.settings.model : KINDS[system.provider];
  const label = labelOf(system);
  const versions = (used?.modelVersions ?? []).filter((version) => version !== model && !HASH.test(version));
  const isModelSaid = !model || [label, ...versions].some((text) => text.includes(model));
  const facts = [...(isModelSaid ? [] : [model]), ...versions, ...(used?.dates ? [] : ['not run yet'])];
  return facts.length > 0 ? `${label} (${facts.join(', ')})` : label;
}

function describeDates(usage: readonly Usage[]): string {
  const days = usage.flatMap(({ dates }) => (dates ? [dates.first, dates.last] : [])).sort();
  const [first, last] = [days.at(0), days.at(-1)];
  if (!first) return '';
  return first === last ? ` on ${first}` : ` between ${first} and ${last}`;
}

function describeTemperatures(models: readonly PlannedScorer[]): string | undefined {
  const temperatureOf = ({ settings }: PlannedScorer): string =>
    String(withTemperature.safeParse(settings).data?.params.temperature ?? 'not set');
  const groups = Object.entries(groupBy(models, temperatureOf));
  if (groups.every(([temperature]) => temperature === 'not set')) return undefined;
  const clauses = groups.map(([value, some]) =>
    groups.length > 1 ? `${value} for ${listed(some.map(labelOf))}` : value,
  );
  return `The temperature was ${clauses.join(', and ')}.`;
}

function describeConditions({ study: { conditions, asr: systems } }: Report): string {
  const describe = ({ name, view, omit, asr }: Condition): string => {
    const parts = omit.map((part) => (part === 'speaker' ? 'speakers' : part));
    const shown = `${VIEWS[view]}${parts.length > 0 ? ` without ${parts.join(' or ')}` : ''}`;
    const only = asr ? `, for ${listed(systems.filter((system) => asr.includes(system.name)).map(labelOf))}` : '';
    return conditions.length > 1 ? `${shown} (“${name}”${only})` : shown;
  };
  return `${conditions.length > 1 ? 'either ' : ''}${conditions.map(describe).join(' or ')}`;
}

function describeBatches(scorer: PlannedScorer, usage: readonly Usage[]): string | undefined {
  const { calls, fromFiles } = usage.find(({ name }) => name === scorer.name) ?? {};
  if (!fromFiles) return undefined;
  const share = fromFiles === calls ? 'The calls' : `${whole(fromFiles)} of the ${whole(calls)} calls`;
  return `${share} to ${labelOf(scorer)} were exported as batch files and answered outside Earwitness, and the replies were imported unchanged. Their dates are those of the import, and their latency was not measured.`;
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
