import { sumBy } from 'es-toolkit/math/sumBy';
import { faultOfFinish } from '../../protocol/finish-reasons.js';
import { cellNamer, counted, whole } from '../../wording/figures.js';
import type { CellEvaluation, TaskEvaluation } from '../evaluation.js';
import { callsOf, firstResult, repeatsOf } from '../outcomes/lookup.js';
import { type CallOutcome, comparedOutcomes, type Result, type TaskOutcomes } from '../outcomes/outcomes.js';
import { type AuditFinding, type CheckCode, finding, MOST_EXAMPLES, replyExample } from './findings.js';
import { cellTitleOf } from './score-matrix.js';

/** An honest scorer misquotes now and then, as when it drops a filler. */
const HONEST_MISQUOTES = 0.02;
/** A scorer with this share of invalid replies has lost more to their form than most differences between scorers. */
const MANY_INVALID = { share: 0.1, replies: 2 };

/** One thing to look for in a cell's calls. */
interface ReplyCheck {
  code: CheckCode;
  shownBy: (call: CallOutcome, result: Result) => boolean;
  /** The message, given how many calls show it. */
  describe: (calls: number) => string;
}

/** What the replies show with no reference: broken contracts, truncation, invented quotations, credit for nothing. */
export function replyFindings({ outcomes: task, cells }: TaskEvaluation): AuditFinding[] {
  return cells.flatMap((judged) => {
    const { cell } = judged;
    const made = task.recordings.flatMap((recording) =>
      repeatsOf(recording, cell).flatMap((result) => result.calls.map((call) => ({ recording, result, call }))),
    );
    return [...contractChecks(task, judged), ...evidenceChecks(task, judged)].flatMap(({ code, shownBy, describe }) => {
      const found = made.filter(({ call, result }) => shownBy(call, result));
      if (found.length === 0) return [];
      const examples = found
        .slice(0, MOST_EXAMPLES)
        .map(({ recording, call }) => replyExample(recording, cell, call, { note: call.fault?.reason }));
      return finding(code, describe(found.length), { task: task.task, cells: [cell], examples });
    });
  });
}

function contractChecks(task: TaskOutcomes, judged: CellEvaluation): ReplyCheck[] {
  const { cell, unranked, faults } = judged;
  const title = cellTitleOf(task, judged);
  const shownBy = ({ status }: CallOutcome): boolean => status === 'invalid';
  if (unranked?.why === 'not-scorable') {
    const message = `${title} is not scorable: ${unranked.message} It is not ranked, and its items stay in every denominator.`;
    return [{ code: 'not-scorable', shownBy, describe: () => message }];
  }
  const breaches = faults.filter(({ status }) => status === 'invalid');
  const [commonest] = breaches;
  const invalid = sumBy(breaches, ({ calls }) => calls);
  const firstCalls = callsOf(task.recordings.map((recording) => firstResult(recording, cell)));
  const replies = invalid + firstCalls.filter(({ status }) => status === 'valid').length;
  if (!commonest || invalid < Math.max(MANY_INVALID.replies, MANY_INVALID.share * replies)) return [];
  const message = `${title} breaks the contract in ${whole(invalid)} of ${whole(replies)} replies, most often as ${commonest.reason}. It is ranked, but lost those items to their form and not to its judgement.`;
  return [{ code: 'contract-broken', shownBy, describe: () => message }];
}

function evidenceChecks(task: TaskOutcomes, { cell, figures }: CellEvaluation): ReplyCheck[] {
  const name = cellNamer(task.cells)(cell);
  const { value: absent, denominator: quotations } = figures.get('quotationAbsent') ?? {};
  const misquotesOften = !!absent && absent >= HONEST_MISQUOTES * (quotations ?? 0);
  return [
    {
      code: 'truncated',
      shownBy: ({ summary }) => faultOfFinish(summary?.finishReason) === 'truncated',
      describe: (calls) => `${name} had ${counted(calls, 'reply', 'replies')} cut off at the token limit.`,
    },
    {
      code: 'truncated',
      shownBy: ({ summary }) => Boolean(summary?.promptShortfall),
      describe: (calls) =>
        `The server of ${name} counted far fewer prompt tokens than were sent in ${counted(calls, 'call')}, so it may have cut the evidence.`,
    },
    {
      code: 'quotation-absent',
      shownBy: (call, result) => misquotesOften && misquotes(call, result),
      describe: () => `${whole(absent)} of the ${whole(quotations)} quotations by ${name} are not in the transcript.`,
    },
    {
      code: 'credit-on-empty',
      shownBy: (call, result) => result.emptyTranscript && call === firstToCredit(result),
      describe: (calls) => `${name} found answers in ${counted(calls, 'transcript')} with no words.`,
    },
  ];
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
