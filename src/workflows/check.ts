import { collectProblems, EvidenceError, hasErrors, type Problem } from '../errors.js';
import { buildPlan } from '../plan/build.js';
import { absentSources, intakeProblems } from '../plan/intake-problems.js';
import { inspectStudy, type OpenStudy } from '../plan/open-study.js';
import type { Plan } from '../plan/plan.js';
import { buildProtocol, protocolSchema } from '../protocol/protocol.js';
import { hostOf } from '../runtime/http/hosts.js';
import { hasConsent, showProgram } from '../runtime/processes/consent.js';
import { findFreezeWork } from './freeze.js';
import type { GridOptions, Interaction } from './steps/options.js';
import { type CalledSystem, systemProblems, systemsCalled } from './steps/readiness.js';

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
  hosts: { name: string; host: string }[];
  programs: { name: string; program: string; agreed: boolean }[];
}

/** Finds every problem in a study's inputs. It calls no model, runs no program and opens no reference. */
export async function check(options: GridOptions & Interaction = {}): Promise<CheckResult> {
  const opened = await inspectStudy(options);
  const { study } = opened;
  const problems = [...opened.problems];
  const readable = !hasErrors(problems);
  let evidenceAtFault = false;
  const planTo = (depth: 'evidence' | 'calls', source: OpenStudy): Promise<Plan | undefined> =>
    collectProblems(problems, () => {
      try {
        return buildPlan(source, options, depth);
      } catch (error) {
        evidenceAtFault ||= error instanceof EvidenceError;
        throw error;
      }
    });

  const plan = await planTo('evidence', readable ? opened : forIntakeAlone(opened));
  let asr = [...opened.asr.keys()];
  if (plan) {
    const { intakes, conflicts } = await findFreezeWork(opened, plan);
    evidenceAtFault ||= conflicts.length > 0;
    asr = intakes.filter(({ jobs }) => jobs.length > 0 || study.recordings.length === 0).map(({ name }) => name);
    problems.push(...conflicts, ...(await intakeProblems(opened, intakes, options)), ...absentSources(opened, plan));
    if (readable) problems.push(...gridProblems(opened, plan));
    if (readable) await planTo('calls', opened);
  }
  const callees = systemsCalled(opened, {
    asr,
    scorers: plan?.scorers.map(({ name }) => name) ?? opened.scorers.keys(),
  });
  problems.push(...(await systemProblems(opened, callees, options)));
  const recordings =
    plan?.tasks.flatMap((task) => task.recordings.map(({ recording }) => recording)) ?? study.recordings;
  return {
    ok: !hasErrors(problems),
    evidenceAtFault,
    problems,
    participants: new Set(recordings.map(({ participant }) => participant)).size,
    recordings: recordings.length,
    context: [...study.protocols].flatMap(([task, { context }]) =>
      context.length > 0 ? { task, columns: context } : [],
    ),
    ...reachOf(opened, callees),
  };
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

function gridProblems({ study }: OpenStudy, plan: Plan): Problem[] {
  const warn = (code: string, keys: string[], message: string, cure?: string): Problem => ({
    ...{ severity: 'warning', code, message, cure },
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
        `"${scorer}" cannot judge the task "${task}", so those cells are not planned. ${reason}`,
      ),
    ),
    ...(plan.scorers.length === 0
      ? [warn('no-scorers', ['scorers'], 'The study has no scorer, so it can only be frozen.')]
      : []),
  ];
}

function reachOf({ study }: OpenStudy, callees: CalledSystem[]): Pick<CheckResult, 'hosts' | 'programs'> {
  return {
    hosts: callees.flatMap(({ name, reach: { url } }) => (url ? { name, host: hostOf(url) } : [])),
    programs: callees.flatMap(({ name, reach: { program } }) =>
      program ? { name, program: showProgram(program), agreed: hasConsent(study.dir, program) } : [],
    ),
  };
}
