import type { ProblemInput } from '../../errors.js';
import { Inventory } from '../../metadata/inventory.js';
import { sortCohort } from '../../plan/cohort.js';
import type { OpenStudy } from '../../plan/open-study.js';
import type { Evidence, FreezePlan, ScoredRecording } from '../../plan/plan.js';
import { selectRecordings, selects } from '../../study/filters.js';
import { listed } from '../../wording/figures.js';

/** Something that `show` would print of a recording, and why there is none. */
export interface Absence {
  of: 'artifact' | 'prompt' | 'reply';
  message: string;
}

/** The prompts and replies that the plan does not hold at all. */
export function absencesOf(plan: FreezePlan, { recording, evidence }: ScoredRecording): Absence[] {
  if (evidence.length === 0) {
    const message = 'study.yaml has no ASR system.';
    return (['artifact', 'prompt', 'reply'] as const).map((of) => ({ of, message }));
  }
  const byAsr = evidence.flatMap((own): Absence[] => {
    if (plan.conditions.some((condition) => selects(condition.asr, own.asr))) {
      return own.state === 'frozen' ? [] : [{ of: 'prompt', message: whyNoTranscript(own) }];
    }
    const message = `No condition${plan.filters.condition ? ' that --condition names' : ''} applies to ${own.asr}.`;
    return (['prompt', 'reply'] as const).map((of) => ({ of, message }));
  });
  const unjudged = plan.leftOut.unjudged
    .filter(({ task, scorer }) => task === recording.task && selects(plan.filters.scorer, scorer))
    .map(({ task, scorer, reason }) => `${scorer} cannot judge ${task}. ${reason}`);
  const byScorer = plan.scorers.length > 0 ? unjudged : ['study.yaml has no scorer.'];
  return [...byAsr, ...byScorer.map((message): Absence => ({ of: 'reply', message }))];
}

export function whyNoTranscript(evidence: Exclude<Evidence, { state: 'frozen' }>): string {
  switch (evidence.state) {
    case 'pending':
      return `${evidence.asr} has not been run on it: run \`earwitness freeze\`.`;
    case 'no-source':
      return `${evidence.asr} has no audio or file to read for it; \`earwitness check\` names what is missing.`;
    case 'failed':
      return `${evidence.asr} was tried and gave no transcript. ${evidence.failure.message}`;
  }
}

export function whyNoRecording({ study, store }: OpenStudy, { filters }: FreezePlan): Omit<ProblemInput, 'code'> {
  if (study.recordings.length === 0) return { message: 'The cohort has no rows.' };
  const rows = selectRecordings(study.recordings, filters);
  if (rows.length === 0) {
    const given = (['participant', 'task', 'where'] as const).flatMap((name) => filters[name]?.join(' or ') ?? []);
    return { message: `No row of the cohort has ${listed(given)}.` };
  }
  const { excluded, replaced } = sortCohort(study, new Inventory(store.files).withdrawn);
  const [left] = excluded.filter((row) => rows.includes(row));
  if (left) return { message: `The cohort excludes ${left.participant} ${left.task}: ${left.exclude}` };
  if (replaced.some((row) => rows.includes(row))) return { message: 'A higher take replaces that recording.' };
  return { message: 'That participant is withdrawn, and their evidence is erased.' };
}
