import type { JSX } from 'preact';
import { CAUSES } from '../../../evaluation/rulings/causes.js';
import type { ItemPageData, ShownRuling } from '../../service/pages.js';
import type { ReferenceCell } from '../../service/recording-review.js';
import { counted, LEFT_OUT, markWords, plain, scoreWords } from '../words.js';

export function Rule({ page: { sheet, item } }: { page: ItemPageData }): JSX.Element {
  const facts: [string, string | undefined][] = [
    ['Given', item.stimulus],
    ['Also accept', item.accept.join(', ')],
    ['Do not accept', item.reject.join(', ')],
    ['For this item', item.note],
    ['Targets', item.targets?.join(', ')],
    ...sheet.context.map(([name, value]): [string, string] => [plain(name), value]),
    ...sheet.labels.map(({ name, points, meaning }): [string, string] => [
      `${plain(name)}, ${counted(points, 'point')}`,
      meaning,
    ]),
  ];
  return (
    <section>
      <h2>The rule</h2>
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <p key={name}>
            <strong>{name}:</strong> <bdi>{value}</bdi>
          </p>
        ))}
      <p class="guidance" dir="auto">
        {sheet.guidance}
      </p>
    </section>
  );
}

/** What people made of the item: the score sheet, the second rater, and other reviewers. */
export function Clinicians({ page }: { page: ItemPageData }): JSX.Element {
  const { reference, second, leftOut } = page.item.answers!;
  const { others, differ } = page.rulings;
  return (
    <section>
      <h2>On the score sheet</h2>
      <Rater title="Clinician" mark={reference} page={page} />
      {second && <Rater title="Second rater" mark={second} page={page} />}
      {leftOut && <p class="muted">{LEFT_OUT[leftOut]}, so it is not counted in agreement.</p>}
      {others.length > 0 && <h2>Other reviewers {differ && <span class="tag uncertain">Reviewers differ</span>}</h2>}
      {others.map((ruling) => (
        <Reviewer key={ruling.reviewer} ruling={ruling} />
      ))}
    </section>
  );
}

function Rater({ title, mark, page }: { title: string; mark: ReferenceCell; page: ItemPageData }): JSX.Element {
  const { rater, response, note, sessionNote, missing, source } = mark;
  return (
    <div class="judge">
      <span>
        {title} {rater && <span class="muted">({rater})</span>}
      </span>
      <strong>{markWords(mark, page.item.item, page.sheet)}</strong>
      <div>
        {response && (
          <p>
            Wrote <q dir="auto">{response}</q>
          </p>
        )}
        {note && (
          <p>
            Note: <bdi>{note}</bdi>
          </p>
        )}
        {sessionNote && (
          <p>
            On the session: <bdi>{sessionNote}</bdi>
          </p>
        )}
        <small>{[missing && `Missing: ${missing}`, source].filter(Boolean).join('. ')}</small>
      </div>
    </div>
  );
}

function Reviewer({
  ruling: { reviewer, at, score, said, note, causes, blind },
}: {
  ruling: ShownRuling;
}): JSX.Element {
  return (
    <div class="judge">
      <span>{reviewer}</span>
      <strong>{scoreWords(score)}</strong>
      <div>
        {said && (
          <p>
            Heard <q dir="auto">{said}</q>
          </p>
        )}
        {note && (
          <p>
            Note: <bdi>{note}</bdi>
          </p>
        )}
        {causes.length > 0 && <p>{causes.map(({ asr, cause }) => `${asr}: ${CAUSES[cause].name}`).join('. ')}</p>}
        <small>
          {blind && 'Blind, '}
          {new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
        </small>
      </div>
    </div>
  );
}
