import type { JSX } from 'preact';
import type { Clip } from '../../service/recording-review.js';
import type { MarkApi, Session } from '../../service/sessions.js';
import { useKeys } from '../keys.js';
import { Button, go, Heading, Key, linkTo, ListTable, Trouble, useLoaded, useRoute } from '../parts.js';
import { whose } from '../words.js';
import { isCut, SessionPage } from './session-page.js';

export function MarkApp({ api, clipOf }: { api: MarkApi; clipOf: (key: string) => Promise<Clip<Blob>> }): JSX.Element {
  const key = useRoute().get('session');
  const { value: sessions = [], error, set } = useLoaded('sessions', () => api.sessions({}));
  const position = sessions.findIndex((session) => session.key === key);
  const session = sessions[position];
  const next = linkTo({ session: sessions[position + 1]?.key });
  const replace = (saved: Session): void => set(sessions.map((it) => (it.key === saved.key ? saved : it)));
  useKeys({ q: () => go('#') });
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
        {session ? (
          <SessionPage key={key} api={api} clipOf={clipOf} session={session} next={next} onSaved={replace} />
        ) : (
          <Sessions sessions={sessions} />
        )}
      </main>
    </>
  );
}

function Sessions({ sessions }: { sessions: Session[] }): JSX.Element {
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
        {sessions.map((session) => (
          <tr key={session.key}>
            <td>
              <a href={linkTo({ session: session.key })}>{whose(session)}</a>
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
