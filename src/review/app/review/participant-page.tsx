import { zip } from 'es-toolkit/array/zip';
import type { JSX } from 'preact';
import type { RuledReview } from '../../service/pages.js';
import type { ItemAnswers, ShownDecision } from '../../service/recording-review.js';
import { Heading, Trouble, useLoaded } from '../parts.js';
import { decisionWords, DIRECTIONS, LEFT_OUT, plain, scorerName, whose } from '../words.js';
import type { ReviewContext } from './context.js';
import { ItemLink, OwnRuling } from './queue-page.js';

/** Where the points went: items down, systems across, and the clinician beside them. */
export function ParticipantPage({ review, participant }: { review: ReviewContext; participant: string }): JSX.Element {
  const { reviewer } = review.asking;
  const { value, error, loading } = useLoaded(participant, () => review.api.participant({ reviewer, participant }));
  return (
    <main class="page">
      <Heading title={`Participant ${participant}`} />
      <p class="muted">
        {review.overview.mode === 'open'
          ? "Points for each item. A shaded box differs from the clinician's score. Choose an item to hear it."
          : 'Only the items of this blind review are here. Choose one to hear it.'}
      </p>
      <Trouble message={error} />
      {!loading && value?.sheets.map((ruled) => <ScoreTable key={ruled.key} review={review} ruled={ruled} />)}
    </main>
  );
}

function ScoreTable({ review, ruled }: { review: ReviewContext; ruled: RuledReview }): JSX.Element {
  const { answers: totals, items, recording, test } = ruled;
  const cells = totals?.cells ?? items.find(({ answers }) => answers)?.answers?.decisions.map(({ cell }) => cell) ?? [];
  const hasSecond = items.some(({ answers }) => answers?.second);
  const raters = cells.length === 0 ? [] : hasSecond ? ['Clinician', 'Second rater'] : ['Clinician'];
  const title = recording.visit || recording.take > 1 ? `${test} (${whose(recording)})` : test;
  const hasTotal = items.some(({ item }) => item === null);
  return (
    <section>
      <h2>{title}</h2>
      <div class="scroll" tabIndex={0} role="group" aria-label={`Scores on ${title}`}>
        <table class="list grid">
          <thead>
            <tr>
              <th>Item</th>
              {raters.map((rater) => (
                <th key={rater} class="number rater">
                  {rater}
                </th>
              ))}
              {cells.map((cell, index) => (
                <th key={index} class="number">
                  {cell.asr}
                  <small>{scorerName(cell, cells)}</small>
                </th>
              ))}
              <th>Your ruling</th>
            </tr>
          </thead>
          <tbody>
            {zip(items, ruled.rulings).map(([item, rulings]) => (
              <tr key={item.id} class={item.item === null ? 'total' : undefined}>
                <th scope="row">
                  <ItemLink {...item} href={item.compared ? review.links.item(item.id) : undefined} />
                  {item.answers?.leftOut && <span class="muted"> {LEFT_OUT[item.answers.leftOut]}</span>}
                </th>
                {item.answers ? (
                  <Points answers={item.answers} hasSecond={hasSecond} />
                ) : (
                  cells.length > 0 && (
                    <td colSpan={raters.length + cells.length} class="number muted">
                      Hidden until you have scored it
                    </td>
                  )
                )}
                <td>
                  <OwnRuling rulings={rulings} />
                </td>
              </tr>
            ))}
            {totals?.scores.slice(hasTotal ? 1 : 0).map(({ name, reference, second, cells: values }, index) => (
              <tr key={name} class={index === 0 && !hasTotal ? 'total' : undefined}>
                <th scope="row">{plain(name)}</th>
                <td class="number rater">{reference || '–'}</td>
                {hasSecond && <td class="number rater">{second || '–'}</td>}
                {values.map((value, position) => (
                  <td key={position} class="number">
                    {value || '–'}
                    <Gap difference={value && reference ? Number(value) - Number(reference) : 0} />
                  </td>
                ))}
                <td />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Points({ answers, hasSecond }: { answers: ItemAnswers; hasSecond: boolean }): JSX.Element {
  const { reference, second, decisions, leftOut } = answers;
  const shown = (decision: ShownDecision): string | number =>
    decision.points ?? (decision.direction ? decisionWords(decision) : '–');
  return (
    <>
      <td class="number rater">{reference.points ?? '–'}</td>
      {hasSecond && <td class="number rater">{second?.points ?? '–'}</td>}
      {decisions.map((decision, index) => (
        <td
          key={index}
          class={`number ${leftOut ? 'muted' : (decision.direction ?? '')}`}
          title={decision.heard ?? decision.fault ?? (decision.direction && DIRECTIONS[decision.direction])}
        >
          {shown(decision)}
          {!leftOut && decision.points !== null && reference.points !== null && (
            <Gap difference={decision.points - reference.points} />
          )}
        </td>
      ))}
    </>
  );
}

function Gap({ difference }: { difference: number }): JSX.Element | null {
  const size = Math.round(Math.abs(difference) * 100) / 100;
  return size ? <span class="gap">{` (${difference > 0 ? '+' : '−'}${size})`}</span> : null;
}
