import { InputError, type Problem } from '../errors.js';
import type { KeptCase } from '../evaluation/cases/case-log.js';
import type { Retrial } from '../evaluation/cases/retrial.js';
import { agrees } from '../evaluation/outcomes/outcomes.js';
import { suggest } from '../formats/nearest.js';
import { openStudy } from '../plan/open-study.js';
import { selects } from '../study/filters.js';
import { type CaseFilters, findCase, openLog, selectCases } from './steps/case-log.js';
import { DerivedCalls } from './steps/derived-calls.js';
import type { RunOptions } from './steps/options.js';
import type { StageResult } from './steps/stage.js';

export interface ReplayOptions extends Omit<RunOptions & CaseFilters, 'scorer'> {
  /** The scorer to run the cases on. */
  scorer: string;
  /** Only the cases that these scorers got wrong. */
  from?: string[];
  /** The condition, and so the prompt and view, to run them under. By default each case's own, as it is now. */
  under?: string;
  /** Only these cases. */
  ids?: string[];
}

export interface ReplayedCase extends Pick<KeptCase, 'id' | 'recording' | 'item' | 'cell' | 'tag'> {
  /** `resolved`: by today's reference the kept decision is right. `skipped`: it cannot be run, and `why` says why. */
  result: Retrial['result'] | 'resolved' | 'skipped';
  why?: string;
  before: Pick<KeptCase, 'decision' | 'points'>;
  /** Today's where the study has one, and else the kept one. */
  reference: number;
  now?: Retrial;
}

export interface ReplayResult {
  scorer: string;
  /** Every case is fixed or resolved. */
  ok: boolean;
  counts: Record<'fixed' | 'stillWrong' | 'changed' | 'failed' | 'skipped' | 'resolved', number>;
  cases: ReplayedCase[];
  calls: StageResult;
  warnings: Problem[];
}

/** Runs the kept cases on a scorer. The calls are always new, since what serves a name can change while its settings do not. */
export async function replayCases({ scorer, from, under, ids = [], ...options }: ReplayOptions): Promise<ReplayResult> {
  const opened = await openStudy(options);
  const chosen = named('--scorer', scorer, opened.scorers);
  if (under !== undefined) named('--under', under, opened.prompts);
  const log = await openLog(opened);
  const derived = new DerivedCalls(log);
  const selected = ids.length > 0 ? ids.map((id) => findCase(log, id)) : selectCases(log, { ...options, scorer: from });
  if (selected.length === 0) {
    const message = 'There is no case to replay, so nothing would be checked.';
    throw new InputError({ code: 'no-cases', message, cure: '`earwitness cases` lists those that are kept.' });
  }
  const pending = selected.map((kept): (() => ReplayedCase) => {
    const { id, recording, item, cell, tag, decision, points, reference } = kept;
    const about = { id, recording, item, cell, tag, before: { decision, points }, reference };
    const skipped = (why: string) => (): ReplayedCase => ({ ...about, result: 'skipped', why });
    const placed = derived.place(kept);
    if (typeof placed === 'string') return skipped(placed);
    const { terms } = placed;
    about.reference = terms.reference;
    if (kept.standing === 'resolved' || agrees(terms, terms.points, terms.reference))
      return () => ({ ...about, result: 'resolved' });
    const condition = under ?? cell.condition;
    const declared = opened.study.conditions.find(({ name }) => name === condition);
    if (!declared) return skipped('the study no longer has its condition; name another with --under');
    if (!selects(declared.asr, cell.asr)) return skipped('that condition does not apply to its ASR system');
    const unable = chosen.cannotJudge?.(opened.questionsOn(terms.form).brief, terms.form.labels);
    if (unable) return skipped(unable);
    const call = { cell: { asr: cell.asr, scorer, condition }, edit: { name: 'none' }, fresh: 1 };
    const judge = derived.add(placed, { ...call, purpose: 'replay' });
    return () => {
      const now = judge();
      return { ...about, result: now.result, now };
    };
  });
  const calls = await derived.run(options);
  const cases = pending.map((finish) => finish());
  const count = (wanted: ReplayedCase['result']): number => cases.filter(({ result }) => result === wanted).length;
  const counts = {
    fixed: count('fixed'),
    stillWrong: count('still-wrong'),
    changed: count('changed'),
    failed: count('failed'),
    skipped: count('skipped'),
    resolved: count('resolved'),
  };
  return { scorer, ok: counts.fixed + counts.resolved === cases.length, counts, cases, calls, warnings: log.warnings };
}

function named<T>(option: string, name: string, known: ReadonlyMap<string, T>): T {
  const found = known.get(name);
  if (found) return found;
  const message = `${option} names "${name}", which study.yaml does not have.`;
  throw new InputError({ code: 'bad-option', message, cure: suggest(name, [...known.keys()], 'choices') });
}
