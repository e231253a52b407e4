import type { JSX, TargetedSubmitEvent } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../wording/figures.js';
import type { Overview } from '../../service/pages.js';
import type { QueueFilter } from '../../service/requests.js';
import { useKeys } from '../keys.js';
import { recall, remember } from '../memory.js';
import { Button, go, Heading, Key, linkTo, Trouble, useLoaded, useRoute } from '../parts.js';
import type { Backend, Outbox, ReviewContext } from './context.js';
import { Help } from './help.js';
import { ItemPage } from './item-page.js';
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
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onName(event.currentTarget.querySelector('input')?.value.trim() ?? '');
  };
  return (
    <main class="welcome">
      <p class="muted">{overview.title}</p>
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
  const [, setChanges] = useState(0);
  const filter: QueueFilter = Object.fromEntries(
    FILTERS.flatMap((key) => (route.get(key) ? [[key, route.get(key)]] : [])),
  );
  const review: ReviewContext = {
    ...backend,
    overview,
    asking: { reviewer, filter },
    links: {
      queue: linkTo(filter),
      item: (hear) => linkTo({ ...filter, hear }),
      participant: (id) => linkTo({ ...filter, sheets: id }),
    },
    onChange: () => setChanges((changes) => changes + 1),
  };
  useKeys({ q: () => go(review.links.queue), h: () => setHelping(true), '?': () => setHelping(true) });
  const [item, participant] = [route.get('hear'), route.get('sheets')];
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
        {backend.outbox && <SaveToFile outbox={backend.outbox} reviewer={reviewer} />}
        <span class="muted">{reviewer}</span>
        <Button kind="quiet" onPress={onLeave}>
          Not you?
        </Button>
      </header>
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

function SaveToFile({ outbox, reviewer }: { outbox: Outbox; reviewer: string }): JSX.Element {
  const [file, setFile] = useState<{ name: string }>();
  const save = (): void => setFile({ name: outbox.save(reviewer) });
  const unsaved = outbox.unsaved();
  useKeys({ d: save });
  return (
    <>
      <span role="status" class={outbox.kept() ? 'muted' : 'warn'}>
        {!outbox.kept() && 'This browser keeps nothing: save before you close it. '}
        {unsaved > 0
          ? `${counted(unsaved, 'change')} not yet in a file`
          : file && `Send back ${file.name}, from your downloads`}
      </span>
      <Button hint="D" kind={unsaved > 0 ? 'primary' : undefined} onPress={save}>
        Save my rulings to a file
      </Button>
    </>
  );
}
