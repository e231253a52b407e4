import type { PlannedCall, PlannedRecording, PlannedTask, ScoredRecording, ScorePlan } from '../../plan/plan.js';
import type { References } from '../../references/references.js';
import { sessionKeyOf } from '../../study/recording.js';
import { counted, distinct, percent, whole } from '../../wording/figures.js';
import type { CellEvaluation, Evaluation } from '../evaluation.js';
import { agrees, comparedItems, type RecordingOutcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { readOutcomes } from '../outcomes/read.js';
import type { CallEvidence } from '../outcomes/result.js';
import { evaluateOutcomes } from '../statistics/evaluate-outcomes.js';
import { copyOfItems, flatReply, repliesByTotal, uncertainReply } from './made-up-replies.js';

/** What one made-up scorer earned on one task. */
export interface ControlResult {
  code: 'control-copy' | 'control-failing' | 'control-uncertain' | 'control-guessing';
  task: string;
  status: 'passed' | 'tripped' | 'skipped';
  recordings: number;
  /** What it earned, with its coverage, or why it could not be run. */
  message: string;
}

/** A recording, with what a made-up scorer replies to it. Null is a call that fails. */
type Script = { planned: PlannedRecording; content: string | null }[];

/** The recordings that the controls run on. */
interface Bench {
  task: TaskOutcomes;
  members: { planned: PlannedRecording; outcomes: RecordingOutcomes }[];
  run(script: Script): Promise<CellEvaluation>;
}

const CELL = { asr: 'control', scorer: 'control', condition: 'control' };
const TIME_OUT = { reason: 'timeout', message: 'A made-up failure.' };

/** Passes made-up replies, in memory, through the study's own protocols, references and evaluation. */
export async function runControls(
  { outcomes: { plan, tasks }, references }: Evaluation & { references: References },
  mostRecordings: number,
): Promise<ControlResult[]> {
  const results: ControlResult[] = [];
  for (const [place, task] of tasks.entries()) {
    const planned = plan.tasks[place]!;
    const members = task.recordings.map((outcomes, row) => ({ outcomes, planned: planned.recordings[row]! }));
    const referenced = members.filter(({ outcomes }) => referencesOf(outcomes).length > 0);
    const pool = referenced.length > 0 ? referenced : members;
    if (pool.length === 0) continue;
    const stride = Math.max(1, Math.ceil(pool.length / mostRecordings));
    const bench: Bench = {
      task,
      members: pool.filter((_, row) => row % stride === 0),
      run: (script) => evaluateScript(plan, planned, references, script),
    };
    results.push(...(await controlTask(bench, references)));
  }
  return results;
}

async function controlTask(bench: Bench, references: References): Promise<ControlResult[]> {
  const { task, members, run } = bench;
  const result = (code: ControlResult['code'], script: Script, passed: boolean, message: string): ControlResult => {
    const status = script.length === 0 ? 'skipped' : passed ? 'passed' : 'tripped';
    return { code, task: task.task, status, recordings: script.length, message };
  };
  const failing = members.map(({ planned }) => ({ planned, content: null }));
  const uncertain = members.map(({ planned }) => ({ planned, content: uncertainReply(planned.form) }));
  const { copying, guessing } = task.basis === 'totals' ? totalScripts(bench) : itemScripts(bench, references);
  const [failed, abstained] = [await run(failing), await run(uncertain)];
  const copied = copying.length > 0 ? await run(copying) : undefined;
  const guessed = guessing.length > 0 ? await run(guessing) : undefined;
  const value = ({ figures }: CellEvaluation, name: string): number | null => figures.get(name)?.value ?? null;
  const wrong = (cell: CellEvaluation): number => cell.wrong.numerator ?? 0;
  const at = (cell: CellEvaluation): string => `at ${percent(cell.coverage.value)} coverage`;
  const zeros = members.flatMap(({ outcomes }) => referencesOf(outcomes)).filter((points) => points === 0).length;
  const rated = members.some(({ outcomes }) => referencesOf(outcomes).length > 0);
  const unreached = members.length - copying.length;
  return [
    result(
      'control-copy',
      copying,
      copied?.agreementAll.value === 1,
      copied
        ? `Copying the reference earns ${percent(copied.agreementAll.value)} agreement ${at(copied)}.` +
            (unreached > 0 ? ` No reply could be made up for ${counted(unreached, 'total')}.` : '')
        : rated
          ? "No reply could be made up that gives the reference's totals."
          : 'There is no reference to copy.',
    ),
    result(
      'control-failing',
      failing,
      [failed.coverage.value, failed.agreementAll.value, value(failed, 'G')].every((earned) =>
        rated ? earned === 0 : !earned,
      ) && !value(failed, 'validity'),
      `Calls that all fail earn ${counted(value(failed, 'G') ?? 0, 'agreement')} ${at(failed)}, though the reference has ${counted(zeros, 'zero')}.`,
    ),
    result(
      'control-uncertain',
      uncertain,
      value(abstained, 'validity') === 1 && value(abstained, 'agreementAnswered') === null,
      `Always abstaining earns ${percent(value(abstained, 'validity'))} validity, and ${percent(value(abstained, 'agreementAnswered'))} agreement among answered ${at(abstained)}.`,
    ),
    result(
      'control-guessing',
      guessing,
      guessed !== undefined && wrong(guessed) > wrong(abstained),
      guessed
        ? `Guessing shows ${counted(wrong(guessed), 'wrong decision')} ${at(guessed)}, against ${whole(wrong(abstained))} for abstaining.`
        : 'No guess could differ from the reference.',
    ),
  ];
}

/** The guesser gives full points throughout, or none where the reference itself is full throughout. */
function itemScripts({ task, members }: Bench, references: References): Record<'copying' | 'guessing', Script> {
  const points = members.flatMap(({ outcomes }) => referencesOf(outcomes));
  if (points.length === 0) return { copying: [], guessing: [] };
  const { sessions } = references.tasks.get(task.task)!;
  const end = points.some((given) => given < task.scale.max) ? 'most' : 'fewest';
  const { shape, labels } = members[0]!.planned.form;
  const canErr = end === 'most' || shape === 'list' || labels.some((label) => label.points < task.scale.max);
  return {
    copying: members.map(({ planned }) => {
      return { planned, content: copyOfItems(planned.form, sessions.get(sessionKeyOf(planned.recording))?.primary) };
    }),
    guessing: canErr ? members.map(({ planned }) => ({ planned, content: flatReply(planned.form, end) })) : [],
  };
}

/** The guesser gives everyone one total, which is wrong for at least one of them. */
function totalScripts({ task, members }: Bench): Record<'copying' | 'guessing', Script> {
  const scripts: Record<'copying' | 'guessing', Script> = { copying: [], guessing: [] };
  for (const form of distinct(members.map(({ planned }) => planned.form))) {
    const own = members.filter(({ planned, outcomes }) => planned.form === form && referencesOf(outcomes).length > 0);
    const totals = own.map(({ outcomes }) => referencesOf(outcomes)[0]!);
    const replies = repliesByTotal(form, totals);
    const guess = [...replies].find(([total]) => totals.some((reference) => !agrees(task, total, reference)))?.[1];
    for (const [row, { planned }] of own.entries()) {
      const copy = replies.get(totals[row]!);
      if (copy) scripts.copying.push({ planned, content: copy });
      if (guess) scripts.guessing.push({ planned, content: guess });
    }
  }
  return scripts;
}

function referencesOf(recording: RecordingOutcomes): number[] {
  return comparedItems(recording).flatMap(({ reference, leftOut }) => (leftOut ? [] : (reference ?? [])));
}

/** A call can fail with a record, as a final refusal, or with none. Failing calls take each way in turn. */
async function evaluateScript(
  plan: ScorePlan,
  task: PlannedTask,
  references: References,
  script: Script,
): Promise<CellEvaluation> {
  const recordings = script.map(({ planned, content }, row): ScoredRecording => {
    const id = String(row);
    const call: PlannedCall =
      content === null && row % 2 === 0 ? { state: 'failed', id, failure: TIME_OUT } : { state: 'recorded', id };
    return {
      ...planned,
      results: [{ cell: CELL, repeat: 1, evidence: { asr: CELL.asr, state: 'pending' }, calls: [call] }],
    };
  });
  const madeUp: ScorePlan = { ...plan, repeats: 1, subgroups: [], tasks: [{ ...task, cells: [CELL], recordings }] };
  const outcomes = await readOutcomes(madeUp, references, {
    call: ({ id }) => madeUpCall(script[Number(id)]!.content),
  });
  return evaluateOutcomes(outcomes, { intervals: false }).tasks[0]!.cells[0]!;
}

function madeUpCall(content: string | null): CallEvidence {
  if (content === null) return { outcome: { kind: 'refused', ...TIME_OUT } };
  return { outcome: { kind: 'reply', content, refusal: null, finishReason: null } };
}
