import { countBy } from 'es-toolkit/array/countBy';
import { uniq } from 'es-toolkit/array/uniq';
import type { JSX } from 'preact';
import { percent, whole } from '../../../wording/figures.js';
import { CONFIDENT, PAGE_SIZE, type QueuePageData, type ReviewProgress, type Rulings } from '../../service/pages.js';
import type { QueueRow } from '../../service/recording-review.js';
import type { QueueFilter } from '../../service/requests.js';
import { useKeys } from '../keys.js';
import { Button, go, Heading, linkTo, ListTable, Trouble, useLoaded } from '../parts.js';
import { DIRECTIONS, plain, pointsWords, scoreWords, ATTRIBUTION_WORDS, QUEUE_WORDS, whose } from '../words.js';
import type { ReviewContext } from './context.js';

export function QueuePage({ review, offset }: { review: ReviewContext; offset: number }): JSX.Element {
  const { api, asking, overview, links } = review;
  const load = (): Promise<QueuePageData> => api.queue({ ...asking, offset });
  const { value: queue, error, loading } = useLoaded(JSON.stringify([asking, offset]), load);
  const resume = (): unknown => !loading && queue?.resume && go(links.item(queue.resume));
  useKeys({ Enter: resume });
  const open = overview.mode === 'open';
  const { participant } = asking.filter;
  return (
    <main class="page">
      <div class="spread">
        <div>
          <Heading title={open ? 'Items to review' : 'Items to score blind'} />
          <p class="muted">{QUEUE_WORDS[overview.mode]}</p>
        </div>
        {queue && <ProgressBar progress={queue.progress} />}
        {queue?.resume && (
          <Button hint="Enter" kind="primary" onPress={resume}>
            {queue.progress.done > 0 ? 'Carry on' : 'Start'}
          </Button>
        )}
      </div>
      <Trouble message={error} />
      {queue && queue.progress.total > 0 && queue.progress.done === queue.progress.total && (
        <p class="notice good">
          You have ruled on every item here. Thank you.{' '}
          {review.outbox ? 'Now save your rulings to a file, and send that file back.' : 'Everything is saved.'}
        </p>
      )}
      {queue && queue.seenBefore > 0 && (
        <p class="notice">
          An earlier review showed you the scores for {queue.seenBefore} of these items. Your rulings on those are kept,
          but do not count as blind.
        </p>
      )}
      <Filters review={review} />
      {participant && (
        <p>
          <a href={links.participant(participant)}>See all of {participant}'s scores side by side</a>
        </p>
      )}
      {queue?.matching === 0 && (
        <p class="notice">
          {Object.keys(asking.filter).length > 0 ? 'No item fits these filters.' : 'There is nothing to review.'}
        </p>
      )}
      {queue && queue.matching > 0 && <Rows review={review} queue={queue} offset={offset} />}
      {overview.notice && <small>{overview.notice}</small>}
    </main>
  );
}

export function ProgressBar({ progress: { done, total } }: { progress: ReviewProgress }): JSX.Element {
  return (
    <label class="progress">
      <span>
        {whole(done)} of {whole(total)} done
      </span>
      <progress value={done} max={total || 1} />
    </label>
  );
}

function Filters({ review: { overview, asking } }: { review: ReviewContext }): JSX.Element {
  const { tasks, cells, items, participants } = overview.choices;
  const same = (values: string[]): [string, string][] => values.map((value) => [value, value]);
  const states = {
    waiting: 'To do',
    done: 'Done',
    ...(overview.mode !== 'blind-packet' && { differing: 'Reviewers differ' }),
  };
  const bands = { high: `${percent(CONFIDENT, 0)} or more`, low: `Under ${percent(CONFIDENT, 0)}`, none: 'None given' };
  const all: [key: keyof QueueFilter, label: string, options: [string, string][], safeWhenBlind?: true][] = [
    ['task', 'Task', same(tasks), true],
    ['participant', 'Participant', same(participants)],
    ['item', 'Item', same(items)],
    ['cell', 'Transcript and scorer', cells.map((cell) => [cell, cell.replaceAll('|', ' · ')])],
    ['direction', 'Direction', Object.entries(DIRECTIONS)],
    ['suggestion', 'Suggested cause', Object.entries(ATTRIBUTION_WORDS)],
    ['confidence', 'Confidence', Object.entries(bands)],
    ['state', 'State', Object.entries(states), true],
  ];
  // Working through one participant or item would leave a blind sample that is no longer random.
  const offered = all.filter(([, , , safeWhenBlind]) => overview.mode === 'open' || safeWhenBlind);
  return (
    <div class="filters" role="search" aria-label="Filters">
      {offered.map(([key, label, options]) => (
        <div key={key}>
          <label for={`filter-${key}`}>{label}</label>
          <select
            id={`filter-${key}`}
            value={asking.filter[key] ?? ''}
            onChange={({ currentTarget }) => go(linkTo({ ...asking.filter, [key]: currentTarget.value }))}
          >
            <option value="">All</option>
            {options.map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </div>
      ))}
    </div>
  );
}

function Rows({ review, queue, offset }: { review: ReviewContext; queue: QueuePageData; offset: number }): JSX.Element {
  const { links, asking, overview } = review;
  const open = overview.mode === 'open';
  const answerHeaders = open ? ['Clinician', 'Systems', 'Suggested cause'] : [];
  const turn = (by: number): string => linkTo({ ...asking.filter, offset: Math.max(0, offset + by) || undefined });
  return (
    <>
      <ListTable headers={['Item', 'Participant', 'Task', ...answerHeaders, 'Your ruling']}>
        {queue.rows.map(({ id, recording, answers, rulings, ...row }) => (
          <tr key={id}>
            <td>
              <ItemLink {...row} href={links.item(id)} />
            </td>
            <td>
              <a href={links.participant(recording.participant)}>{whose(recording)}</a>
            </td>
            <td>{recording.task}</td>
            {open && answers && <AnswerCells {...answers} />}
            <td>
              <OwnRuling rulings={rulings} />
            </td>
          </tr>
        ))}
      </ListTable>
      <nav class="row pager" aria-label="Pages of the queue">
        {offset > 0 && <a href={turn(-PAGE_SIZE)}>Earlier items</a>}
        <span class="muted">
          {Math.min(offset + 1, queue.matching)} to {Math.min(offset + PAGE_SIZE, queue.matching)} of{' '}
          {whole(queue.matching)}
        </span>
        {offset + PAGE_SIZE < queue.matching && <a href={turn(PAGE_SIZE)}>Later items</a>}
      </nav>
    </>
  );
}

function AnswerCells({ reference, cells, flags }: Required<QueueRow>['answers']): JSX.Element {
  const counts = countBy(flags, ({ direction }): string => direction);
  const tags = Object.entries(DIRECTIONS).map(([direction, words]) => {
    const count = counts[direction];
    return count && <span key={direction} class={`tag ${direction}`}>{`${words}: ${count} of ${cells}`}</span>;
  });
  const attributions = flags.flatMap(({ suggestion }) => (suggestion ? ATTRIBUTION_WORDS[suggestion] : []));
  return (
    <>
      <td>{reference === null ? 'No score' : pointsWords(reference)}</td>
      <td>{tags}</td>
      <td>{uniq(attributions).join(', ')}</td>
    </>
  );
}

/** The number stands apart, since a target may be digits too. */
export function ItemLink({ item, target, href }: { item: number | null; target: string; href?: string }): JSX.Element {
  const name = <bdi>{item === null ? plain(target) : target}</bdi>;
  return (
    <>
      {item !== null && <span class="ordinal">{item}</span>}
      {href ? <a href={href}>{name}</a> : name}
    </>
  );
}

export function OwnRuling({ rulings: { own, others, differ } }: { rulings: Rulings }): JSX.Element {
  return (
    <>
      {own && <strong>{scoreWords(own.score)} </strong>}
      {differ ? (
        <span class="tag uncertain">Reviewers differ</span>
      ) : (
        others.length > 0 && (
          <span class="muted">
            {own ? 'Also ruled' : 'Ruled'} by {others.map(({ reviewer }) => reviewer).join(', ')}
          </span>
        )
      )}
    </>
  );
}
