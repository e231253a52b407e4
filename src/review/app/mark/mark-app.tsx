import type { JSX } from 'preact';
import type { Clip } from '../../service/recording-review.js';
import { isCut, type MarkApi } from '../../service/sessions.js';
import { useKeys } from '../keys.js';
import { leaveFor, useCloseWarning } from '../leaving.js';
import { Button, go, Heading, Key, linkTo, ListTable, Trouble, useLoaded, useRedraw, useRoute } from '../parts.js';
import { whose } from '../words.js';
import { SessionCuts } from './session-cuts.js';
import { SessionPage } from './session-page.js';

export function MarkApp({ api, clipOf }: { api: MarkApi; clipOf: (key: string) => Promise<Clip<Blob>> }): JSX.Element {
  const key = useRoute().get('session');
  const redraw = useRedraw();
  const { value: all = [], error } = useLoaded('sessions', async () =>
    (await api.sessions({})).map((session) => new SessionCuts(session, api, redraw)),
  );
  const position = all.findIndex(({ session }) => session.key === key);
  const cuts = all[position];
  const next = linkTo({ session: all[position + 1]?.session.key });
  useKeys({ q: () => leaveFor('#') });
  useCloseWarning(() => all.some(({ unsaved }) => unsaved.length > 0));
  return (
    <>
      <header class="top">
        <strong>Earwitness</strong>
        <a class="button quiet" href="#" aria-keyshortcuts="Q">
          <Key>Q</Key>All sessions
        </a>
      </header>
      <main class="page">
        <Trouble message={error} />
        {cuts ? <SessionPage key={key} api={api} clipOf={clipOf} cuts={cuts} next={next} /> : <Sessions all={all} />}
      </main>
    </>
  );
}

function Sessions({ all }: { all: SessionCuts[] }): JSX.Element {
  const sessions = all.map(({ session }) => session);
  const first = sessions.find(({ tasks }) => !tasks.every(isCut)) ?? sessions[0];
  const start = (): void => go(linkTo({ session: first?.key }));
  useKeys({ Enter: start });
  return (
    <>
      <div class="spread">
        <div>
          <Heading title="Sessions to mark" />
          <p class="muted">Listen to each recording, and mark where each task starts and ends.</p>
        </div>
        <Button hint="Enter" kind="primary" disabled={!first} onPress={start}>
          Start
        </Button>
      </div>
      <ListTable headers={['Participant', 'Recording', 'Marked', 'Not marked']}>
        {all.map(({ session, unsaved }) => (
          <tr key={session.key}>
            <td>
              <a href={linkTo({ session: session.key })}>{whose(session)}</a>
              {unsaved.length > 0 && <span class="warn"> Not saved: {unsaved.join(', ')}</span>}
            </td>
            <td>{session.audio}</td>
            {[true, false].map((cut) => (
              <td key={cut}>{session.tasks.flatMap((task) => (isCut(task) === cut ? task.task : [])).join(', ')}</td>
            ))}
          </tr>
        ))}
      </ListTable>
    </>
  );
}
