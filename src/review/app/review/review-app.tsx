import type { JSX, TargetedSubmitEvent } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Overview } from '../../service/pages.js';
import type { QueueFilter } from '../../service/requests.js';
import { useKeys } from '../keys.js';
import { leaveFor, useCloseWarning } from '../leaving.js';
import { recall, remember } from '../memory.js';
import { Button, Heading, Key, linkTo, Trouble, useLoaded, useRedraw, useRoute } from '../parts.js';
import type { Backend, ReviewContext } from './context.js';
import { Drafts } from './drafts.js';
import { Help } from './help.js';
import { ItemPage } from './item-page.js';
import { OutboxBar } from './outbox-bar.js';
import { ParticipantPage } from './participant-page.js';
import { QueuePage } from './queue-page.js';

const FILTERS = ['task', 'cell', 'item', 'participant', 'direction', 'suggestion', 'confidence', 'state'] as const;

export function ReviewApp(backend: Backend): JSX.Element {
  // Clinics share computers, so each new tab asks again, and only offers the last name.
  const [reviewer, setReviewer] = useState(recall('reviewer', 'sessionStorage') ?? '');
  const { value: overview, error } = useLoaded(String(reviewer === ''), () => backend.api.overview({}));
  const name = (given: string): void => {
    remember('reviewer', given);
    remember('reviewer', given, 'sessionStorage');
    setReviewer(given);
  };
  if (!overview) return <main>{error ? <Trouble message={error} /> : <p class="opening">Opening…</p>}</main>;
  if (!reviewer) return <Welcome overview={overview} onName={name} />;
  return <Pages backend={backend} overview={overview} reviewer={reviewer} onLeave={() => name('')} />;
}

function selectAll(input: HTMLInputElement | null): void {
  queueMicrotask(() => {
    input?.focus();
    input?.select();
  });
}

function Welcome({ overview, onName }: { overview: Overview; onName: (name: string) => void }): JSX.Element {
  const cleared = useRoute().has('cleared');
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onName(event.currentTarget.querySelector('input')?.value.trim() ?? '');
  };
  return (
    <main class="welcome">
      <p class="muted">{overview.title}</p>
      {cleared && <p class="notice good">This review is cleared from the browser. You can close it.</p>}
      <Heading title="Who is reviewing?" />
      <p>You will hear a participant's answers, one at a time, and give each your own score.</p>
      <form onSubmit={submit}>
        <label for="name">Your name, which is kept with each ruling</label>
        <div class="row">
          <input
            id="name"
            list="reviewers"
            required
            maxLength={100}
            autoComplete="off"
            defaultValue={recall('reviewer')}
            ref={selectAll}
          />
          <button class="primary">Begin</button>
        </div>
        <datalist id="reviewers">
          {overview.reviewers.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </form>
      {overview.notice && <p class="muted">{overview.notice}</p>}
    </main>
  );
}

interface PagesProps {
  backend: Backend;
  overview: Overview;
  reviewer: string;
  onLeave: () => void;
}

function Pages({ backend, overview, reviewer, onLeave }: PagesProps): JSX.Element {
  const route = useRoute();
  const [helping, setHelping] = useState(false);
  const drafts = useMemo(() => new Drafts(overview, reviewer), [reviewer]);
  // An item that is opened from a participant's page keeps that page in its address, and leads to no one else.
  const [item, participant] = [route.get('hear') ?? undefined, route.get('sheets') ?? undefined];
  const filter: QueueFilter = Object.fromEntries(
    FILTERS.flatMap((key) => (route.get(key) ? [[key, route.get(key)]] : [])),
  );
  const review: ReviewContext = {
    ...backend,
    overview,
    asking: { reviewer, filter: participant ? { ...filter, participant } : filter },
    drafts,
    links: {
      queue: linkTo(filter),
      end: linkTo({ ...filter, sheets: participant }),
      item: (hear) => linkTo({ ...filter, sheets: participant, hear }),
      participant: (id) => linkTo({ ...filter, sheets: id }),
    },
    onChange: useRedraw(),
  };
  useKeys({ q: () => leaveFor(review.links.queue), h: () => setHelping(true), '?': () => setHelping(true) });
  useCloseWarning(() => drafts.list().length > 0);
  const unsaved = drafts.list().filter(({ id }) => id !== item);
  return (
    <>
      <header class="top">
        <strong>{overview.title}</strong>
        {overview.mode !== 'open' && <span class="tag">Blind review</span>}
        <a class="button quiet" href={review.links.queue} aria-keyshortcuts="Q">
          <Key>Q</Key>Queue
        </a>
        <Button hint="H" kind="quiet" onPress={() => setHelping(true)}>
          Help
        </Button>
        <span class="grow" />
        {backend.outbox && <OutboxBar outbox={backend.outbox} review={review} />}
        <span class="muted">{reviewer}</span>
        <Button kind="quiet" onPress={onLeave}>
          Not you?
        </Button>
      </header>
      {unsaved.length > 0 && (
        <p class="notice unsaved">
          Not saved yet:
          {unsaved.map(({ id, title }) => (
            <a key={id} href={linkTo({ ...filter, hear: id })}>
              {title}
            </a>
          ))}
        </p>
      )}
      {item ? (
        <ItemPage review={review} id={item} />
      ) : participant ? (
        <ParticipantPage review={review} participant={participant} />
      ) : (
        <QueuePage review={review} offset={Math.max(0, Math.trunc(Number(route.get('offset'))) || 0)} />
      )}
      {helping && <Help mode={overview.mode} onClose={() => setHelping(false)} />}
    </>
  );
}
