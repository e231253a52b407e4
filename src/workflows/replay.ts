import { InputError, type Problem } from '../errors.js';
import type { KeptCase } from '../evaluation/cases/case-log.js';
import type { Retrial } from '../evaluation/cases/retrial.js';
import { agrees } from '../evaluation/outcomes/outcomes.js';
import { suggest } from '../formats/nearest.js';
import { type OpenStudy, openStudy } from '../plan/open-study.js';
import { selects } from '../study/filters.js';
import { type CaseFilters, findFlag, openLog, selectFlags } from './steps/case-log.js';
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
  requireName('--scorer', scorer, opened.scorers);
  if (under !== undefined) requireName('--under', under, opened.prompts);
  const log = await openLog(opened);
  const derived = new DerivedCalls(log);
  const flags = ids.length > 0 ? ids.map((id) => findFlag(log, id)) : selectFlags(log, { ...options, scorer: from });
  if (flags.length === 0) {
    const message = 'There is no case to replay, so nothing would be checked.';
    throw new InputError({ code: 'no-cases', message, cure: '`earwitness cases` lists those that are kept.' });
  }
  const pending = flags.map((flag): (() => ReplayedCase) => {
    const { id, recording, item, cell, tag, decision, points, reference } = flag;
    const about = { id, recording, item, cell, tag, before: { decision, points }, reference };
    const skipped = (why: string) => (): ReplayedCase => ({ ...about, result: 'skipped', why });
    const placed = derived.place(flag);
    if (typeof placed === 'string') return skipped(placed);
    const { terms } = placed;
    about.reference = terms.reference;
    if (flag.standing === 'resolved' || agrees(terms, terms.points, terms.reference))
      return () => ({ ...about, result: 'resolved' });
    const condition = under ?? cell.condition;
    if (!opened.prompts.has(condition))
      return skipped('the study no longer has its condition; name another with --under');
    const { asr } = opened.study.conditions.find(({ name }) => name === condition)!;
    if (!selects(asr, cell.asr)) return skipped('that condition does not apply to its ASR system');
    const unable = opened.scorers.get(scorer)!.cannotJudge?.(opened.questionsOn(terms.form).brief);
    if (unable) return skipped(unable);
    const judge = derived.add(placed, {
      cell: { asr: cell.asr, scorer, condition },
      purpose: 'replay',
      edit: { name: 'none' },
      fresh: 1,
    });
    return () => {
      const now = judge();
      return { ...about, result: now.result, now };
    };
  });
  const calls = await derived.run(options);
  const cases = pending.map((finish) => finish());
  const count = (wanted: ReplayedCase['result']): number => cases.filter(({ result }) => result === wanted).length;
  const counts = {
    ...{ fixed: count('fixed'), stillWrong: count('still-wrong'), changed: count('changed') },
    ...{ failed: count('failed'), skipped: count('skipped'), resolved: count('resolved') },
  };
  return { scorer, ok: counts.fixed + counts.resolved === cases.length, counts, cases, calls, warnings: log.warnings };
}

function requireName(flag: string, name: string, known: OpenStudy['scorers' | 'prompts']): void {
  if (known.has(name)) return;
  const message = `${flag} names "${name}", which study.yaml does not have.`;
  throw new InputError({ code: 'bad-option', message, cure: suggest(name, [...known.keys()], 'choices') });
}
