import { partition } from 'es-toolkit/array/partition';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CountedEntry, ItemAnswers, ShownDecision } from '../../service/recording-review.js';
import { Button, Dialog, Trouble, useLoaded } from '../parts.js';
import type { Playback } from '../player/playback.js';
import { decisionWords, DIRECTIONS, plain, scorerName, ATTRIBUTION_WORDS } from '../words.js';
import type { ItemProps, ReviewContext } from './context.js';

/** In a larger grid, the cells with nothing to look at are folded away. */
const MOST_UNFOLDED = 6;

export function Decisions({ review, page, playback, answers }: ItemProps & { answers: ItemAnswers }): JSX.Element {
  const [reading, setReading] = useState<number>();
  const { decisions, reference } = answers;
  const read = reading === undefined ? undefined : decisions[reading];
  const cells = decisions.map(({ cell }) => cell);
  const nameOf = ({ cell }: ShownDecision): string => `${scorerName(cell, cells)}, reading ${cell.asr}`;
  const show = (decision: ShownDecision): JSX.Element => {
    const { direction, heard, quotationAbsent, reason, confidence, facets, fault, suggestion, entries } = decision;
    const remarks = [
      (direction === 'harsh' || direction === 'lenient') && DIRECTIONS[direction],
      confidence !== null && `${Math.round(confidence * 100)}% sure`,
      ...facets.map(([name, value]) => `${plain(name)}: ${value}`),
      suggestion && `Suggested cause: ${ATTRIBUTION_WORDS[suggestion].toLowerCase()}`,
    ];
    return (
      <div class="judge" key={nameOf(decision)}>
        <span>
          {scorerName(decision.cell, cells)} <small>reading {decision.cell.asr}</small>
        </span>
        <div>
          <p>
            <strong class={direction && `tag ${direction}`}>{decisionWords(decision)}</strong>
          </p>
          {decision.recorded && page.showsReplies && (
            <Button kind="quiet" onPress={() => setReading(decisions.indexOf(decision))}>
              Prompt and reply
            </Button>
          )}
        </div>
        <div>
          <p>
            {heard !== null && <q dir="auto">{heard}</q>}{' '}
            {quotationAbsent && <span class="warn">These words are not in the transcript. </span>}
            <bdi>{reason ?? fault}</bdi>
          </p>
          {entries && <Entries entries={entries} playback={playback} />}
          <small>{remarks.filter(Boolean).join(' · ')}</small>
        </div>
      </div>
    );
  };
  const [flagged, rest] = partition(decisions, ({ direction }) => direction !== undefined);
  const [decided, failed] = partition(rest, ({ points }) => points !== null);
  const agreeing =
    reference.points === null ? "with no clinician's score to compare with" : 'that do not differ from the clinician';
  const fold = (some: ShownDecision[], summary: string): JSX.Element | JSX.Element[] =>
    decisions.length <= MOST_UNFOLDED || some.length < 2 ? (
      some.map(show)
    ) : (
      <details>
        <summary>
          {some.length} {summary}
        </summary>
        {some.map(show)}
      </details>
    );
  return (
    <section>
      <h2>The scorers</h2>
      {flagged.sort((a, b) => Number(a.points === null) - Number(b.points === null)).map(show)}
      {fold(decided, agreeing)}
      {fold(failed, 'whose call failed or was not made')}
      {!page.showsReplies && (
        <small>Prompts and replies appear once you have scored this recording's other items.</small>
      )}
      {read && (
        <Dialog title={`Prompt and reply: ${nameOf(read)}`} onClose={() => setReading(undefined)}>
          <Exchange review={review} id={page.item.id} cell={decisions.indexOf(read)} />
        </Dialog>
      )}
    </section>
  );
}

/** What a total was counted from. An answer that earned nothing is struck through, with the reason. */
function Entries({ entries, playback }: { entries: CountedEntry[]; playback: Playback }): JSX.Element {
  return (
    <ul class="entries">
      {entries.map(({ text, label, counts, reason, at }, index) => (
        <li key={index} title={reason ?? undefined} onClick={() => at !== undefined && playback.play(at)}>
          {counts ? (
            <bdi>{text}</bdi>
          ) : (
            <span class="warn">
              <s dir="auto">{text}</s> {plain(label).toLowerCase()}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

function Exchange({ review, id, cell }: { review: ReviewContext; id: string; cell: number }): JSX.Element {
  const { value, error } = useLoaded(id, () => review.api.exchange({ reviewer: review.asking.reviewer, id, cell }));
  if (!value) return <Trouble message={error} />;
  const sides = {
    'What the scorer was given': value.messages.map(({ content }) => content).join('\n\n'),
    'What it replied': value.reply,
  };
  return (
    <div class="columns">
      {Object.entries(sides).map(([title, text]) => (
        <section key={title}>
          <h3>{title}</h3>
          <pre tabIndex={0}>{text}</pre>
        </section>
      ))}
    </div>
  );
}
