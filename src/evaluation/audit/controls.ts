import { uniq } from 'es-toolkit/array/uniq';
import type { CallState, PlannedResult, PlannedTask, ScoredRecording, ScorePlan } from '../../plan/plan.js';
import { type Part, splitIntoParts } from '../../protocol/parts.js';
import type { References } from '../../references/references.js';
import { sessionKeyOf } from '../../study/recording.js';
import { counted, percent, whole } from '../../wording/figures.js';
import type { CellEvaluation, Evaluation } from '../evaluation.js';
import { agrees, comparedItems, type RecordingOutcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { readOutcomes } from '../outcomes/read.js';
import type { CallEvidence } from '../outcomes/read-call.js';
import { Ledger } from '../rulings/ledger.js';
import { evaluateOutcomes } from '../statistics/evaluate-outcomes.js';
import { copyOfItems, flatReply, partOfReply, repliesByTotal, uncertainReply } from './made-up-replies.js';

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
type Script = { row: RecordingOutcomes; content: string | null }[];
type Scripts = Record<'copying' | 'guessing', Script>;

/** The recordings that the controls run on. */
interface Bench {
  task: TaskOutcomes;
  rows: RecordingOutcomes[];
  run: (script: Script) => Promise<CellEvaluation>;
}

const CELL = { asr: 'control', scorer: 'control', condition: 'control' };
const TIME_OUT = { reason: 'timeout', message: 'A made-up failure.' };

/** Passes made-up replies, in memory, through the study's own protocols, references and evaluation. */
export async function runControls(
  { outcomes: { plan, tasks }, references }: Evaluation & { references: References },
  mostRecordings: number,
): Promise<ControlResult[]> {
  const results: ControlResult[] = [];
  for (const task of tasks) {
    const referenced = task.recordings.filter((row) => referencesOf(row).length > 0);
    const pool = referenced.length > 0 ? referenced : task.recordings;
    if (pool.length === 0) continue;
    const stride = Math.max(1, Math.ceil(pool.length / mostRecordings));
    const rows = pool.filter((_, place) => place % stride === 0);
    const run: Bench['run'] = (script) => evaluateScript(plan, task.planned, references, script);
    results.push(...(await controlTask({ task, rows, run }, references)));
  }
  return results;
}

async function controlTask(bench: Bench, references: References): Promise<ControlResult[]> {
  const { task, rows, run } = bench;
  const result = (code: ControlResult['code'], script: Script, passed: boolean, message: string): ControlResult => {
    const status = script.length === 0 ? 'skipped' : passed ? 'passed' : 'tripped';
    return { code, task: task.task, status, recordings: script.length, message };
  };
  const failing = rows.map((row) => ({ row, content: null }));
  const uncertain = rows.map((row) => ({ row, content: uncertainReply(row.form) }));
  const { copying, guessing } = task.basis === 'totals' ? totalScripts(bench) : itemScripts(bench, references);
  const [failed, abstained] = [await run(failing), await run(uncertain)];
  const copied = copying.length > 0 ? await run(copying) : undefined;
  const guessed = guessing.length > 0 ? await run(guessing) : undefined;
  const value = ({ figures }: CellEvaluation, name: string): number | null => figures.get(name)?.value ?? null;
  const wrong = (cell: CellEvaluation): number => cell.wrong.numerator ?? 0;
  const at = (cell: CellEvaluation): string => `at ${percent(cell.coverage.value)} coverage`;
  const zeros = rows.flatMap(referencesOf).filter((points) => points === 0).length;
  const rated = rows.some((row) => referencesOf(row).length > 0);
  const unreached = rows.length - copying.length;
  const gap = unreached > 0 ? ` No reply could be made up for ${counted(unreached, 'total')}.` : '';
  const uncopied = rated
    ? "No reply could be made up that gives the reference's totals."
    : 'There is no reference to copy.';
  const isNothing = (earned: number | null): boolean => (rated ? earned === 0 : !earned);
  return [
    result(
      'control-copy',
      copying,
      copied?.agreementAll.value === 1,
      copied
        ? `Copying the reference earns ${percent(copied.agreementAll.value)} agreement ${at(copied)}.${gap}`
        : uncopied,
    ),
    result(
      'control-failing',
      failing,
      [failed.coverage.value, failed.agreementAll.value, value(failed, 'G')].every(isNothing) &&
        !value(failed, 'validity'),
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
function itemScripts({ task, rows }: Bench, references: References): Scripts {
  const points = rows.flatMap(referencesOf);
  if (points.length === 0) return { copying: [], guessing: [] };
  const sessions = references.tasks.get(task.task)?.sessions;
  const end = points.some((given) => given < task.scale.max) ? 'most' : 'fewest';
  const hasWrongAnswer = ({ form }: RecordingOutcomes): boolean =>
    form.shape === 'list' || form.labels.some((label) => label.points < task.scale.max);
  const canErr = end === 'most' || rows.some(hasWrongAnswer);
  const copyOf = ({ form, recording }: RecordingOutcomes): string =>
    copyOfItems(form, sessions?.get(sessionKeyOf(recording))?.primary);
  return {
    copying: rows.map((row) => ({ row, content: copyOf(row) })),
    guessing: canErr ? rows.map((row) => ({ row, content: flatReply(row.form, end) })) : [],
  };
}

/** The guesser gives everyone one total, which is wrong for at least one of them. */
function totalScripts({ task, rows }: Bench): Scripts {
  const scripts: Scripts = { copying: [], guessing: [] };
  for (const form of uniq(rows.map((row) => row.form))) {
    const own = rows
      .filter((row) => row.form === form)
      .flatMap((row) => referencesOf(row).map((total) => ({ row, total })));
    const totals = own.map(({ total }) => total);
    const replies = repliesByTotal(form, totals);
    const guess = [...replies].find(([total]) => totals.some((reference) => !agrees(task, total, reference)))?.[1];
    for (const { row, total } of own) {
      const copy = replies.get(total);
      if (copy) scripts.copying.push({ row, content: copy });
      if (guess) scripts.guessing.push({ row, content: guess });
    }
  }
  return scripts;
}

function referencesOf(recording: RecordingOutcomes): number[] {
  return comparedItems(recording).flatMap(({ reference, leftOut }) => (leftOut ? [] : (reference ?? [])));
}

/**
 * A call can fail with a record, as a final refusal, or with none. Failing calls take each way in turn.
 * Where the study has parts, the replies come in its smallest, so that their assembly is checked too.
 */
async function evaluateScript(
  plan: ScorePlan,
  task: PlannedTask,
  references: References,
  script: Script,
): Promise<CellEvaluation> {
  const itemsPerCall = Math.min(...plan.conditions.map((condition) => condition.itemsPerCall ?? Infinity));
  const recordings = script.map(({ row, content }, place): ScoredRecording => {
    const id = String(place);
    const state: CallState =
      content === null && place % 2 === 0 ? { state: 'failed', id, failure: TIME_OUT } : { state: 'recorded', id };
    const evidence = { asr: CELL.asr, state: 'pending' } as const;
    const [first, ...later] = splitIntoParts(row.form, itemsPerCall);
    const calls: PlannedResult['calls'] = [{ ...state, part: first }, ...later.map((part) => ({ ...state, part }))];
    return { ...row, results: [{ cell: CELL, repeat: 1, evidence, calls }] };
  });
  const madeUp: ScorePlan = { ...plan, repeats: 1, subgroups: [], tasks: [{ ...task, cells: [CELL], recordings }] };
  const outcomes = await readOutcomes(madeUp, references, {
    call: ({ id, part }) => madeUpCall(script[Number(id)]!.content, part),
    rulings: new Ledger(),
  });
  return evaluateOutcomes(outcomes, { intervals: false }).tasks[0]!.cells[0]!;
}

function madeUpCall(content: string | null, part?: Part): CallEvidence {
  if (content === null) return { outcome: { kind: 'refused', ...TIME_OUT } };
  return {
    outcome: { kind: 'reply', content: part ? partOfReply(content, part) : content, refusal: null, finishReason: null },
  };
}
