import { cellNamer, counted, whole } from '../../wording/figures.js';
import type { TaskEvaluation } from '../evaluation.js';
import { callsOf, firstResult, repeatsOf } from '../outcomes/lookup.js';
import { type CallOutcome, comparedOutcomes, type Result, type TaskOutcomes } from '../outcomes/outcomes.js';
import { sum } from '../statistics/estimate.js';
import { cellTitleOf } from './cell-items.js';
import { type AuditFinding, type CheckCode, finding, MOST_EXAMPLES, replyExample } from './findings.js';

/** An honest scorer misquotes now and then, as when it drops a filler. */
const HONEST_MISQUOTES = 0.02;
/** A scorer with this share of invalid replies has lost more to their form than most differences between scorers. */
const MANY_INVALID = { share: 0.1, replies: 2 };

/** What the replies show with no reference: broken contracts, truncation, invented quotations, credit for nothing. */
export function replyFindings(task: TaskOutcomes, evaluation: TaskEvaluation): AuditFinding[] {
  return evaluation.cells.flatMap((judged) => {
    const { cell, unranked } = judged;
    const name = cellNamer(task.cells)(cell);
    const repeats = task.recordings.flatMap((recording) =>
      repeatsOf(recording, cell).map((result) => ({ recording, result })),
    );
    const smell = (
      code: CheckCode,
      test: (call: CallOutcome, result: Result) => unknown,
      describe: (calls: number) => string | false,
    ): AuditFinding[] => {
      const found = repeats.flatMap(({ recording, result }) =>
        result.calls.filter((call) => test(call, result)).map((call) => ({ recording, call })),
      );
      const message = found.length > 0 && describe(found.length);
      if (!message) return [];
      const examples = found
        .slice(0, MOST_EXAMPLES)
        .map(({ recording, call }) => replyExample(recording, cell, call, { note: call.fault?.reason }));
      return [finding(code, message, { task: task.task, cells: [cell], examples })];
    };
    const { value, denominator } = judged.figures.get('quotationAbsent')!;
    const [absent, quotations] = [value ?? 0, denominator ?? 0];
    const breaches = judged.faults.filter(({ status }) => status === 'invalid');
    const invalid = sum(breaches.map(({ calls }) => calls));
    const firstCalls = callsOf(task.recordings.map((recording) => firstResult(recording, cell)));
    const replies = invalid + firstCalls.filter(({ status }) => status === 'valid').length;
    return [
      ...smell(
        'contract-broken',
        ({ status }) => status === 'invalid',
        () =>
          unranked?.why !== 'not-scorable' &&
          invalid >= Math.max(MANY_INVALID.replies, MANY_INVALID.share * replies) &&
          `${cellTitleOf(task, judged)} breaks the contract in ${whole(invalid)} of ${whole(replies)} replies, most often as ${breaches[0]!.reason}. It is ranked, but lost those items to their form and not to its judgement.`,
      ),
      ...smell(
        'not-scorable',
        ({ status }) => status === 'invalid',
        () =>
          unranked?.why === 'not-scorable' &&
          `${cellTitleOf(task, judged)} is not scorable: ${unranked.message} It is not ranked, and its items stay in every denominator.`,
      ),
      ...smell(
        'truncated',
        ({ summary }) => summary?.finishReason === 'length',
        (calls) => `${name} had ${counted(calls, 'reply', 'replies')} cut off at the token limit.`,
      ),
      ...smell(
        'truncated',
        ({ summary }) => summary?.promptShortfall,
        (calls) =>
          `The server of ${name} counted far fewer prompt tokens than were sent in ${counted(calls, 'call')}, so it may have cut the evidence.`,
      ),
      ...smell(
        'quotation-absent',
        misquotes,
        () =>
          absent >= HONEST_MISQUOTES * quotations &&
          absent > 0 &&
          `${whole(absent)} of the ${whole(quotations)} quotations by ${name} are not in the transcript.`,
      ),
      ...smell(
        'credit-on-empty',
        (call, result) => result.emptyTranscript && call === firstToCredit(result),
        (calls) => `${name} found answers in ${counted(calls, 'transcript')} with no words.`,
      ),
    ];
  });
}

function misquotes(call: CallOutcome, { entries, items }: Result): boolean {
  if (entries) return entries.some(({ quotationAbsent }) => quotationAbsent);
  return items.some((outcome) => outcome.quotationAbsent && outcome.call === call);
}

/** One call stands for a result that found answers, so that each transcript counts once. */
function firstToCredit(result: Result): CallOutcome | undefined {
  if (result.entries) return result.entries.length > 0 ? result.calls[0] : undefined;
  return comparedOutcomes(result).find(({ points }) => points)?.call;
}
