import type { JSX } from 'preact';
import { CAUSES } from '../../../evaluation/rulings/causes.js';
import type { ItemPageData, ShownRuling } from '../../service/pages.js';
import type { ItemAnswers, ReferenceCell } from '../../service/recording-review.js';
import { LEFT_OUT, referenceWords, plain, pointsWords, scoreWords } from '../words.js';

export function Rule({ page }: { page: ItemPageData }): JSX.Element {
  const { item } = page;
  const { context, labels, guidance } = page.sheet;
  const facts: [string, string | undefined][] = [
    ['Given', item.stimulus],
    ['Also accept', item.accept.join(', ')],
    ['Do not accept', item.reject.join(', ')],
    ['For this item', item.note],
    ['Targets', item.targets?.join(', ')],
    ...context.map(([name, value]): [string, string] => [plain(name), value]),
    ...labels.map(({ name, points, meaning }): [string, string] => [`${plain(name)}, ${pointsWords(points)}`, meaning]),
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
        {guidance}
      </p>
    </section>
  );
}

/** What people made of the item: the clinician, the second rater, and other reviewers. */
export function Clinicians({ page, answers }: { page: ItemPageData; answers: ItemAnswers }): JSX.Element {
  const { reference, second, behind, leftOut } = answers;
  return (
    <section>
      <h2>On the score sheet</h2>
      <Rater title={behind ? 'Reference' : 'Clinician'} cell={reference} page={page} />
      {behind?.map((cell) => (
        <Rater key={cell.rater} title="Rater" cell={cell} page={page} />
      ))}
      {second && <Rater title="Second rater" cell={second} page={page} />}
      {leftOut && <p class="muted">{LEFT_OUT[leftOut]}, so it is not counted in agreement.</p>}
      <OtherReviewers page={page} />
    </section>
  );
}

export function OtherReviewers({ page }: { page: ItemPageData }): JSX.Element | null {
  const { others, differ } = page.rulings;
  if (others.length === 0) return null;
  return (
    <section>
      <h2>Other reviewers {differ && <span class="tag uncertain">Reviewers differ</span>}</h2>
      {others.map((ruling) => (
        <Reviewer key={ruling.reviewer} ruling={ruling} />
      ))}
    </section>
  );
}

function Rater({ title, cell, page }: { title: string; cell: ReferenceCell; page: ItemPageData }): JSX.Element {
  const { rater, response, note, sessionNote, missing, source } = cell;
  return (
    <div class="judge">
      <span>
        {title} {rater && <span class="muted">({rater})</span>}
      </span>
      <strong>{referenceWords(cell, page.item.item, page.sheet.labels)}</strong>
      <div>
        <Remark lead="Wrote" text={response} quoted />
        <Remark lead="Note:" text={note} />
        <Remark lead="On the session:" text={sessionNote} />
        <small>{[missing && `Missing: ${missing}`, source].filter(Boolean).join('. ')}</small>
      </div>
    </div>
  );
}

function Reviewer({ ruling }: { ruling: ShownRuling }): JSX.Element {
  const { reviewer, at, score, said, note, causes, blind } = ruling;
  return (
    <div class="judge">
      <span>{reviewer}</span>
      <strong>{scoreWords(score)}</strong>
      <div>
        <Remark lead="Heard" text={said} quoted />
        <Remark lead="Note:" text={note} />
        {causes.length > 0 && <p>{causes.map(({ asr, cause }) => `${asr}: ${CAUSES[cause].name}`).join('. ')}</p>}
        <small>
          {blind && 'Blind, '}
          {new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
        </small>
      </div>
    </div>
  );
}

function Remark({ lead, text, quoted }: { lead: string; text?: string; quoted?: boolean }): JSX.Element | null {
  if (!text) return null;
  return (
    <p>
      {lead} {quoted ? <q dir="auto">{text}</q> : <bdi>{text}</bdi>}
    </p>
  );
}
