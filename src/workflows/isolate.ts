import { maxBy } from 'es-toolkit/array/maxBy';
import { uniq } from 'es-toolkit/array/uniq';
import { range } from 'es-toolkit/math/range';
import { InputError, type Problem } from '../errors.js';
import { type Case, readCase, type ReadCase } from '../evaluation/cases/case.js';
import { quotationsFor, type Retrial } from '../evaluation/cases/retrial.js';
import { type Threshold, thresholdOf } from '../evaluation/cases/valid-input.js';
import { type CallRecord, hasArtifact } from '../metadata/records.js';
import { inspectStudy } from '../plan/open-study.js';
import { type Probe, probesOf, type TypedEdit } from '../stage2-score/probes/probes.js';
import { estimateTokens } from '../stage2-score/question.js';
import { holdsQuotation } from '../views/quotation.js';
import { transcriptText } from '../views/render.js';
import type { View } from '../views/view.js';
import {
  type CaseFilters,
  type CaseLog,
  caseDescriber,
  findCase,
  type LoggedCase,
  openLog,
  selectCases,
} from './steps/case-log.js';
import { DerivedCalls, type Placed } from './steps/derived-calls.js';
import type { RunOptions } from './steps/options.js';
import type { StageResult } from './steps/stage.js';

export interface IsolateOptions extends RunOptions, CaseFilters {
  /** By default, the most confident current case that the filters leave. */
  id?: string;
  /** How many times to repeat the identical request. By default 3. */
  repeats?: number;
  /** In place of the study's `validInput.reviewThreshold`. */
  threshold?: number;
  /** The hesitation that probes add. By default "um". */
  filler?: string;
  /** Each is `OLD=NEW`: one word to change, or a stretch to put in other words. */
  word?: string[];
  rephrase?: string[];
}

export interface IsolateResult {
  case: ReadCase;
  /** Why steps 1 and 4 could not be run. */
  notRun?: string;
  /** Model versions that answered, other than the case's own. Their replies are listed, and count in no verdict. */
  otherVersions: string[];
  repeat: { verdict: 'stable' | 'flipping' | 'undetermined'; trials: Retrial[] };
  input: {
    artifact: string;
    /** The view in the prompt, and whether the stored messages hold it byte for byte. Null where its condition is gone or has another view. */
    view: string | null;
    viewInMessages: boolean | null;
    /** Null where the scorer quoted nothing. */
    quotationInView: boolean | null;
    promptTokens: { sentAbout: number; reported: number | null };
  };
  confidence: {
    verdict: 'passes-review' | 'goes-to-review' | 'not-stated';
    value: number | null;
    threshold: Threshold;
  };
  probes: {
    /** `systematic`: most of the built-in probes that got a valid reply are decided wrongly too. `isolated`: half or more are decided rightly. */
    verdict: 'isolated' | 'systematic' | 'undetermined';
    answered: number;
    stillWrong: number;
    trials: (Omit<Probe, 'view'> & { trial?: Retrial })[];
  };
  caveat: string;
  calls: StageResult;
  warnings: Problem[];
}

interface PlannedProbe {
  probe: Omit<Probe, 'view'>;
  judge?: () => Retrial;
}

const MOST_REPEATS = 100;
const CAVEAT = 'These steps say how the error behaves. They claim no root cause, and no probe enters a figure.';

/** Takes one case through four steps: repeat it, show its input, place its confidence, and probe nearby inputs. */
export async function isolateCase(options: IsolateOptions = {}): Promise<IsolateResult> {
  const { repeats = 3, filler = 'um' } = options;
  const typed = checkedEdits(options);
  const log = await openLog(await inspectStudy(options));
  const { store } = log.opened;
  const kept = options.id === undefined ? mostConfident(log, options) : findCase(log, options.id);
  const record = store.readCall(kept.recording, kept.call);
  const frozen = store.readFreeze(kept.recording, kept.cell.asr);
  const derived = new DerivedCalls(log);
  const located = derived.place(kept);
  const found = sameRequest(log, derived, located);
  const placed = typeof found === 'string' ? undefined : found;
  const view = placed ? placed.calls().view(kept.cell.condition) : storedView(log, located, record);
  const repeatCall = { cell: kept.cell, purpose: 'probe', edit: { name: 'none' } } as const;
  const again = placed ? range(1, repeats + 1).map((fresh) => derived.add(placed, { ...repeatCall, fresh })) : [];
  const quotations = placed ? quotationsFor(placed.terms, derived.gridCalls(placed)) : [];
  const probes = placed && view && probesOf({ view, quotations, filler, typed });
  const nearby = probes ? probes.map((probe) => planProbe(derived, placed, probe)) : [];
  const calls = await derived.run(options);
  const described = readCase(store, caseDescriber(log)(kept));
  const declared = thresholdOf(log.opened.study.file.validInput);
  const threshold = options.threshold === undefined ? declared : { value: options.threshold, declared: true };
  const repeated = again.map((judge) => judge());
  const probed = nearby.map(({ probe, judge }) => ({ ...probe, trial: judge?.() }));
  const versions = [...repeated, ...probed.map(({ trial }) => trial)].flatMap((trial) => trial?.modelVersion ?? []);
  const otherVersions = uniq(versions).filter((version) => version !== (described.modelVersion ?? version));
  const counts = ({ modelVersion }: Retrial): boolean => !otherVersions.some((other) => other === modelVersion);
  return {
    case: described,
    otherVersions,
    notRun:
      typeof found === 'string'
        ? `The identical request cannot be made: ${found}. \`earwitness cases replay\` runs it as the study is now.`
        : undefined,
    repeat: repeatStep(described, repeated, counts),
    input: {
      artifact:
        frozen && hasArtifact(frozen)
          ? transcriptText(frozen.outcome.transcriptFormat, store.readArtifact(frozen))
          : '',
      view: view?.text ?? null,
      viewInMessages: view ? described.input.some(({ content }) => content.includes(view.text)) : null,
      quotationInView: view && kept.heard !== null ? holdsQuotation(view, kept.heard) : null,
      promptTokens: tokensOf(record),
    },
    confidence: confidenceStep(described, threshold),
    probes: probeStep(probed, counts),
    caveat: CAVEAT,
    calls,
    warnings: log.warnings,
  };
}

function planProbe(derived: DerivedCalls, placed: Placed, { view, ...probe }: Probe): PlannedProbe {
  const { id, cell } = placed.kept;
  if (probe.typed && probe.skipped) {
    const message = `A typed edit cannot be made: ${probe.skipped}.`;
    throw new InputError({ code: 'bad-edit', message, cure: `\`earwitness cases show ${id}\` prints the transcript.` });
  }
  const edit = { name: probe.edit, description: probe.description, typed: probe.typed };
  return { probe, judge: view && derived.add(placed, { cell, purpose: 'probe', edit, view }) };
}

function checkedEdits(options: IsolateOptions): TypedEdit[] {
  const { repeats = 1, threshold = 0, filler = 'um', word = [], rephrase = [] } = options;
  const edits = [...word.map((text) => editOf('word', text)), ...rephrase.map((text) => editOf('rephrasing', text))];
  const faults = [
    !(Number.isInteger(repeats) && repeats >= 1 && repeats <= MOST_REPEATS) &&
      `--repeats expects a whole number from 1 to ${MOST_REPEATS}.`,
    !(threshold >= 0 && threshold <= 1) && '--threshold expects a number from 0 to 1.',
    filler.trim() === '' && '--filler expects a word.',
    edits.some(({ from }) => from === '') && '--word and --rephrase expect OLD=NEW, where OLD is in the transcript.',
  ].filter((fault) => fault !== false);
  if (faults.length > 0) throw new InputError(faults.map((message) => ({ code: 'bad-option', message })));
  return edits;
}

/** From `OLD=NEW`. Without an equals sign both sides are empty. */
function editOf(kind: TypedEdit['kind'], text: string): TypedEdit {
  const [, from = '', to = ''] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  return { kind, from: from.trim(), to: to.trim() };
}

function mostConfident(log: CaseLog, options: CaseFilters): LoggedCase {
  const selected = selectCases(log, { ...options, tag: options.tag ?? 'valid' });
  const current = selected.filter(({ standing }) => standing === 'current');
  const first = maxBy(current, ({ confidence }) => confidence ?? -1);
  if (first) return first;
  const message = 'There is no current case to isolate.';
  throw new InputError({ code: 'unknown-case', message, cure: '`earwitness cases` lists the ids.' });
}

/** The study must still write out this very call, messages and settings alike. */
function sameRequest({ opened }: CaseLog, derived: DerivedCalls, placed: Placed | string): Placed | string {
  if (typeof placed === 'string') return placed;
  const { cell, call } = placed.kept;
  if (!opened.scorers.has(cell.scorer)) return 'the study no longer has its scorer';
  if (!opened.prompts.has(cell.condition)) return 'the study no longer has its condition';
  const isSame = derived.gridCalls(placed).some(({ id }) => id === call);
  return isSame ? placed : "its prompt or its scorer's settings have changed";
}

/** After an edit of the prompt or the scorer, today's view is still the case's if the stored messages hold it. */
function storedView({ opened }: CaseLog, located: Placed | string, { request }: CallRecord): View | undefined {
  if (typeof located === 'string') return undefined;
  const { asr, condition } = located.kept.cell;
  const wording = opened.prompts.get(condition);
  if (!wording || !opened.asr.get(asr)?.views.includes(wording.view)) return undefined;
  const view = located.calls().view(condition);
  return request.messages.some(({ content }) => content.includes(view.text)) ? view : undefined;
}

type Counts = (trial: Retrial) => boolean;

function repeatStep({ decision, points }: Case, trials: Retrial[], counts: Counts): IsolateResult['repeat'] {
  const answered = trials.filter((trial) => trial.result !== 'failed' && counts(trial));
  const same = answered.every((trial) => (decision === null ? trial.points === points : trial.decision === decision));
  return { verdict: answered.length === 0 ? 'undetermined' : same ? 'stable' : 'flipping', trials };
}

function tokensOf({ request, outcome }: CallRecord): IsolateResult['input']['promptTokens'] {
  const reported = outcome.kind === 'reply' ? outcome.tokens.prompt : null;
  return { sentAbout: estimateTokens(request.messages), reported };
}

function confidenceStep({ confidence: value }: Case, threshold: Threshold): IsolateResult['confidence'] {
  if (value === null) return { verdict: 'not-stated', value, threshold };
  return { verdict: value >= threshold.value ? 'passes-review' : 'goes-to-review', value, threshold };
}

function probeStep(trials: IsolateResult['probes']['trials'], counts: Counts): IsolateResult['probes'] {
  const answered = trials.flatMap(({ typed, trial }) =>
    typed || !trial || !counts(trial) || trial.status === 'failed' || trial.status === 'invalid' ? [] : trial,
  );
  const stillWrong = answered.filter(({ result, points }) => result !== 'fixed' && points !== null).length;
  const fixed = answered.filter(({ result }) => result === 'fixed').length;
  const half = answered.length / 2;
  const verdict = stillWrong > half ? 'systematic' : fixed > 0 && fixed >= half ? 'isolated' : 'undetermined';
  return { verdict, answered: answered.length, stillWrong, trials };
}
