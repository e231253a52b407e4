import { resolve } from 'node:path';
import { uniq } from 'es-toolkit/array/uniq';
import { collectProblems, EvidenceError, hasErrors, type Problem } from '../errors.js';
import { encodingWarnings } from '../formats/text.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { findFreezeWork } from '../plan/freeze-work.js';
import { inspectStudy, type OpenStudy } from '../plan/open-study.js';
import { type FreezePlan, recordingsOf } from '../plan/plan.js';
import { planScoring } from '../plan/score-plan.js';
import { lockWarnings } from '../plan/study-lock.js';
import { buildProtocol, protocolSchema } from '../protocol/protocol.js';
import { layOutRedcap } from '../report/score-sheet/redcap.js';
import { destinationsOf } from '../runtime/http/destinations.js';
import { hostOf } from '../runtime/http/hosts.js';
import { hasConsent, showProgram } from '../runtime/processes/consent.js';
import { crowdedSubgroups } from '../study/crowded-subgroups.js';
import { filtersOf, unmatchedValues } from '../study/filters.js';
import { countParticipants } from '../study/recording.js';
import { type Study, STUDY_FILE } from '../study/study.js';
import { batteryProblems } from './steps/battery-problems.js';
import { type CohortLabel, cohortLabels } from './steps/cohort-labels.js';
import { cutProblems } from './steps/cut-problems.js';
import { unshownExamples } from './steps/example-problems.js';
import { absentSources, intakeProblems } from './steps/intake-problems.js';
import { oldClockWarnings } from './steps/old-clock.js';
import type { GridOptions, Interaction } from './steps/options.js';
import { promptLeaks } from './steps/prompt-leaks.js';
import { systemProblems, systemsCalled } from './steps/readiness.js';
import { replyLengthProblems } from './steps/reply-length.js';

export interface CheckResult {
  /** No problem is an error. */
  ok: boolean;
  /** An error is about stored evidence, not about the inputs alone. */
  evidenceAtFault: boolean;
  problems: Problem[];
  participants: number;
  recordings: number;
  /** The cohort columns that reach prompts, by the protocols' own declaration. */
  context: { task: string; columns: string[] }[];
  /** The speakers' labels in the transcripts, and what becomes of each. They may be names: do not store them. */
  labels: CohortLabel[];
  hosts: { name: string; host: string }[];
  programs: { name: string; program: string; agreed: boolean }[];
}

/** Finds every problem in a study's inputs. It calls no model, runs no program and opens no reference. */
export async function check(options: GridOptions & Interaction = {}): Promise<CheckResult> {
  const opened = await inspectStudy(options);
  const { study } = opened;
  const problems = [...opened.problems, ...crowdedSubgroups(study)];
  const readable = !hasErrors(problems);
  if (readable) problems.push(...(await guessedEncodings(study)));
  let evidenceAtFault = false;
  const attempt = <Planned>(step: () => Planned): Promise<Planned | undefined> =>
    collectProblems(problems, () => {
      try {
        return step();
      } catch (error) {
        evidenceAtFault ||= error instanceof EvidenceError;
        throw error;
      }
    });

  const plan = await attempt(() => planFreezing(readable ? opened : forIntakeAlone(opened), options));
  let asr: { name: string }[] = [...opened.asr.values()];
  if (plan) {
    const { systems, conflicts } = await findFreezeWork(opened, plan);
    if (conflicts.length > 0) evidenceAtFault = true;
    asr = systems.filter(({ jobs }) => jobs.length > 0 || study.recordings.length === 0);
    problems.push(...conflicts, ...(await intakeProblems(opened, systems, options)), ...absentSources(opened, plan));
    const cuts = await cutProblems(opened, plan, systems);
    problems.push(...cuts, ...plan.warnings.filter(({ code }) => code === 'whole-session'));
    const rows = recordingsOf(plan).map(({ recording }) => recording);
    problems.push(...(await oldClockWarnings(opened, rows, options)));
    if (readable) problems.push(...unmatchedValues(study, filtersOf(study, opened.lock.withoutTestSet(options))));
    if (readable) problems.push(...gridProblems(opened, plan), ...replyLengthProblems(opened, plan));
    if (readable) problems.push(...batteryProblems(study, plan), ...lockWarnings(plan.lock));
    if (readable) problems.push(...(await promptLeaks(opened)), ...unshownExamples(opened, plan));
    if (readable) await collectProblems(problems, () => layOutRedcap(study, plan));
    if (readable && !hasErrors(cuts)) await attempt(() => planScoring(opened, plan));
  }
  const speakers = plan && (await cohortLabels(opened, plan));
  problems.push(...(speakers?.warnings ?? []));
  const called = systemsCalled(opened, { asr, scorers: plan?.scorers ?? [...opened.scorers.values()] });
  problems.push(...(await systemProblems(opened, called, options)));
  const recordings = plan ? recordingsOf(plan).map(({ recording }) => recording) : study.recordings;
  return {
    ok: !hasErrors(problems),
    evidenceAtFault,
    problems,
    participants: countParticipants(recordings),
    recordings: recordings.length,
    context: [...study.protocols].flatMap(([task, { context }]) =>
      context.length > 0 ? { task, columns: context } : [],
    ),
    labels: speakers?.labels ?? [],
    hosts: called.flatMap((system) =>
      destinationsOf(system, study.file.proxy).map(({ url }) => ({ name: system.name, host: hostOf(url) })),
    ),
    programs: called.flatMap(({ name, program }) =>
      program ? { name, program: showProgram(program), agreed: hasConsent(study.dir, program) } : [],
    ),
  };
}

async function guessedEncodings({ dir, file, prompts }: Study): Promise<Problem[]> {
  const written = uniq([STUDY_FILE, file.cohort, ...Object.values(file.tasks), ...prompts.keys()]);
  const texts = written.filter((name) => !/\.xls[xm]$/i.test(name));
  return (await Promise.all(texts.map((name) => encodingWarnings(resolve(dir, name), name)))).flat();
}

/** A broken protocol or form must not hide what is wrong with the audio, so every row is planned under a blank test. */
function forIntakeAlone(opened: OpenStudy): OpenStudy {
  const blank = buildProtocol(
    protocolSchema.parse({
      format: 1,
      name: 'blank',
      shape: 'list',
      labels: { said: { points: 1, meaning: 'Said.' } },
    }),
  );
  const tasks = new Set([...Object.keys(opened.study.file.tasks), ...opened.study.recordings.map(({ task }) => task)]);
  return { ...opened, study: { ...opened.study, protocols: new Map([...tasks].map((task) => [task, blank])) } };
}

function gridProblems({ study }: OpenStudy, plan: FreezePlan): Problem[] {
  const warn = (code: string, keys: string[], message: string, cure?: string): Problem => ({
    severity: 'warning',
    code,
    message,
    cure,
    ...study.locate(...keys),
  });
  const unused = plan.tasks.filter(({ name }) => !study.recordings.some(({ task }) => task === name));
  return [
    ...unused.map(({ name }) =>
      warn('no-recordings', ['tasks', name], `${study.file.cohort} has no row for the task "${name}".`),
    ),
    ...plan.leftOut.unjudged.map(({ task, scorer, reason }) =>
      warn(
        'cannot-judge',
        ['scorers', scorer],
        `"${scorer}" cannot judge the task "${task}", so those cells are not planned. ${reason}` +
          (plan.tasks.some(({ name, cells }) => name === task && cells.length === 0)
            ? ' No other scorer is left for it, so add a language model.'
            : ''),
      ),
    ),
    ...(plan.scorers.length === 0
      ? [warn('no-scorers', ['scorers'], 'The study has no scorer, so it can only be frozen.')]
      : []),
  ];
}
