import { zip } from 'es-toolkit/array/zip';
import { inPart } from '../../protocol/parts.js';
import { itemResults, type Scores, scoresOfReply } from '../../protocol/scores.js';
import type { Judgement } from '../../protocol/validate.js';
import { hasWords, holdsQuotation } from '../../views/quotation.js';
import type { View } from '../../views/view.js';
import {
  type CallOutcome,
  exactly,
  type ItemOutcome,
  type ListEntry,
  mainScoreOf,
  type PlannedItem,
  type RecordingOutcomes,
  type Result,
  type Status,
} from './outcomes.js';
import type { ReadCall } from './read-call.js';

/** What a result's calls were asked about. */
export type Asked = Pick<RecordingOutcomes, 'form' | 'items' | 'total'>;

/** A result, apart from its place in the grid. */
type Answer = Omit<Result, 'cell' | 'repeat'>;

/**
 * Puts a result together from its calls. One that gave no valid reply voids its own items alone, and the scores are
 * worked out over all that is left. With no view, quotations are not checked.
 */
export function assembleResult(asked: Asked, read: readonly ReadCall[], view?: View): Answer {
  const { form } = asked;
  const [first, ...later] = read.map(({ call }): CallOutcome => call);
  if (!first) throw new Error('A result has no call.');
  const calls: Result['calls'] = [first, ...later];
  const annotate = <T extends ItemOutcome | ListEntry>(judged: T, { heard, facets }: Judgement): T => {
    if (form.facets.length > 0) judged.facets = facets;
    if (view && heard !== null && !holdsQuotation(view, heard)) judged.quotationAbsent = true;
    return judged;
  };
  const items = read.flatMap(({ call, reply }) => {
    const own = inPart(asked.items, call.part);
    if (!reply) return own.map((planned) => blank(planned, call, call.status));
    return zip(own, itemResults(form, reply)).map(([planned, judgement]) => {
      const { decision, points, heard, reason, confidence } = judgement;
      const status = points === null ? 'uncertain' : 'decided';
      return annotate<ItemOutcome>({ planned, call, status, decision, points, heard, reason, confidence }, judgement);
    });
  });
  const replies = read.flatMap(({ reply }) => reply ?? []);
  const list = replies.find((reply) => reply.shape === 'list');
  const entries = list?.entries.map((entry) => {
    const { heard, decision, target, reason, confidence } = entry;
    return annotate<ListEntry>({ heard, decision, target, reason, confidence }, entry);
  });
  const scores = scoresOfReply(form, ...replies);
  const total = asked.total && totalOf(asked.total, calls, scores);
  const emptyTranscript = view !== undefined && !hasWords(view);
  return {
    calls,
    items,
    total,
    entries,
    scores,
    emptyTranscript,
    ...(list?.outcome === 'uncertain' && { isListOpen: true }),
  };
}

/** A total stands despite a lost part that cannot change it, such as one past a stop rule. */
function totalOf(planned: PlannedItem, calls: Result['calls'], scores: Scores): ItemOutcome {
  const points = exactly(mainScoreOf(scores));
  const valid = calls.find(({ status }) => status === 'valid');
  if (valid && points !== null) return { ...blank(planned, valid, 'decided'), points };
  const call = calls.find(({ status }) => status !== 'valid') ?? calls[0];
  return blank(planned, call, call.status === 'valid' ? 'uncertain' : call.status);
}

function blank(planned: PlannedItem, call: CallOutcome, status: Status): ItemOutcome {
  return { planned, call, status, decision: null, points: null, heard: null, reason: null, confidence: null };
}
