import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Clip } from '../../service/recording-review.js';
import type { MarkApi, Session, SessionTask } from '../../service/sessions.js';
import { useKeys } from '../keys.js';
import { Button, go, Heading, ListTable, Trouble, useLoaded } from '../parts.js';
import { usePlayback } from '../player/playback.js';
import { type Band, Player } from '../player/player.js';
import { clock, messageOf, whose } from '../words.js';

interface Props {
  api: MarkApi;
  clipOf: (key: string) => Promise<Clip<Blob>>;
  session: Session;
  next: string;
  onSaved: (session: Session) => void;
}

type Edges = Pick<SessionTask, 'start' | 'end'>;

/** A task as the page has it. `edges` are its draft's where it has one, and otherwise the cohort's. */
interface Row extends SessionTask {
  position: number;
  draft?: Edges;
  edges: Edges;
}

const CLOSE_SECONDS = 30;

export function isCut({ start, end }: Edges): boolean {
  return start !== undefined || end !== undefined;
}

export function SessionPage({ api, clipOf, session, next, onSaved }: Props): JSX.Element {
  const { key, tasks } = session;
  const playback = usePlayback();
  const { value: clip, error: unheard } = useLoaded(key, () => clipOf(key));
  const sound = clip && 'bytes' in clip ? clip : undefined;
  const firstUncut = tasks.findIndex((task) => !isCut(task));
  const [chosen, choose] = useState(Math.max(0, firstUncut));
  /** Edges that are not in the cohort, by the task's position. */
  const [drafts, setDrafts] = useState<Partial<Record<number, Edges>>>({});
  const [earlier, setEarlier] = useState<{ position: number; edges: Edges }[]>([]);
  const [close, setClose] = useState(false);
  const [error, setError] = useState<string>();

  const rows = tasks.map((task, position): Row => {
    const stored = isCut(task) ? { start: task.start ?? 0, end: task.end ?? sound?.seconds } : {};
    return { ...task, position, draft: drafts[position], edges: drafts[position] ?? stored };
  });
  const current = rows[chosen];
  const save = ({ task, position }: Row, edges: Edges | undefined, newTake: boolean): void => {
    if (!isWhole(edges)) return;
    api.cut({ key, task, ...edges, newTake }).then(
      (saved) => {
        onSaved(saved);
        setDrafts((all) => (all[position] === edges ? { ...all, [position]: undefined } : all));
        setError(undefined);
      },
      (failure: unknown) => setError(messageOf(failure)),
    );
  };
  const put = (row: Row, edges: Edges): void => {
    setDrafts((all) => ({ ...all, [row.position]: edges }));
    if (!row.frozen) save(row, edges, false);
  };
  const move = (row: Row, change: Edges): void => {
    const { position, edges } = row;
    if (isWhole(edges)) setEarlier([...earlier, { position, edges }]);
    put(row, { ...edges, ...change });
  };
  const undo = (): void => {
    const last = earlier.at(-1);
    const row = last && rows[last.position];
    if (!row) return;
    setEarlier(earlier.slice(0, -1));
    if (row.frozen) setDrafts({ ...drafts, [row.position]: undefined });
    else put(row, last.edges);
  };
  const inside = (seconds: number): number =>
    Math.floor(Math.min(seconds, sound?.seconds ?? seconds) * 100 + 1e-6) / 100;
  const markHere = (edge: keyof Edges): void => {
    if (sound && current) move(current, { [edge]: inside(playback.audio.currentTime) });
  };
  const hear = (): void => playback.play(current?.edges.start ?? 0, current?.edges.end);
  useKeys({
    ...Object.fromEntries(rows.map(({ position }) => [position + 1, () => choose(position)])),
    b: () => markHere('start'),
    e: () => markHere('end'),
    r: hear,
    u: undo,
    t: () => current && save(current, current.draft, true),
    z: () => setClose(!close),
    Enter: () => go(next),
  });

  const bands = rows.flatMap((row): Band[] => {
    if (row.edges.start === undefined) return [];
    const { start } = row.edges;
    const end = Math.max(start + 0.2, row.edges.end ?? 0);
    const resize = (from: number, to: number): void => move(row, { start: inside(from), end: inside(to) });
    const onResize = row === current ? resize : undefined;
    const tone = row.draft ? 'guess' : row === current ? 'sure' : 'other';
    return [{ id: `task-${row.position}`, start, end, tone, label: row.task, onResize }];
  });
  return (
    <>
      <div class="spread">
        <div>
          <Heading title={`Participant ${whose(session)}`} />
          <p class="muted">Choose a task by its number. Press B where the examiner begins it, and E where it ends.</p>
        </div>
        <Button hint="Enter" onPress={() => go(next)}>
          {next === '#' ? 'Finish' : 'Next session'}
        </Button>
      </div>
      <Trouble message={error ?? unheard ?? (clip && 'absent' in clip ? clip.absent : undefined)} />
      <Player
        playback={playback}
        sound={sound}
        bands={bands}
        height={140}
        window={close ? CLOSE_SECONDS : (sound?.seconds ?? 1)}
      >
        <Button hint="B" kind="primary" disabled={!sound} onPress={() => markHere('start')}>
          Begins here
        </Button>
        <Button hint="E" kind="primary" disabled={!sound} onPress={() => markHere('end')}>
          Ends here
        </Button>
        <Button hint="R" kind="quiet" disabled={!sound} onPress={hear}>
          Hear the task
        </Button>
        <Button hint="U" kind="quiet" disabled={earlier.length === 0} onPress={undo}>
          Undo
        </Button>
        <Button hint="Z" kind="quiet" onPress={() => setClose(!close)}>
          Zoom {close ? 'out' : 'in'}
        </Button>
      </Player>
      <ListTable kind="cuts" headers={['Task', 'Begins', 'Ends', 'State']}>
        {rows.map((row) => {
          const { task, frozen, position, draft, edges } = row;
          return (
            <tr key={task}>
              <td>
                <Button
                  hint={position < 9 ? String(position + 1) : undefined}
                  pressed={position === chosen}
                  onPress={() => choose(position)}
                >
                  {task}
                </Button>
              </td>
              <td>{edges.start === undefined ? '–' : clock(edges.start, 1)}</td>
              <td>{edges.end === undefined ? '–' : clock(edges.end, 1)}</td>
              <td>
                <span role="status" class={frozen || draft ? 'warn' : undefined}>
                  {stateOf(row, rows, error)}{' '}
                </span>
                {frozen && isWhole(draft) && (
                  <Button hint={position === chosen ? 'T' : undefined} onPress={() => save(row, draft, true)}>
                    Save as a new take
                  </Button>
                )}
              </td>
            </tr>
          );
        })}
      </ListTable>
      <p class="muted">
        {session.audio}. The arrow keys move 2 seconds, or 15 with Shift. You can also click the waveform, and drag the
        chosen task's edges.
      </p>
    </>
  );
}

function stateOf({ task, take, frozen, draft, edges }: Row, rows: Row[], error: string | undefined): string {
  if (!isCut(edges)) return frozen ? 'Already transcribed, as the whole recording' : 'Not marked';
  if (edges.start === undefined) return 'Not saved: mark its beginning';
  if (edges.end === undefined) return 'Not saved: mark its end';
  if (!isWhole(edges)) return 'Not saved: it must end after it begins';
  if (draft && frozen) return 'Not saved: the old cut is already transcribed';
  if (draft) return error ? 'Not saved' : 'Saving…';
  const overlaps = ({ start = Infinity, end = -Infinity }: Edges): boolean => start < edges.end && end > edges.start;
  const overlapped = rows.find((other) => other.task !== task && overlaps(other.edges));
  const saved = take > 1 ? `Saved as take ${take}` : 'Saved';
  const state = frozen ? 'Already transcribed. Another cut would be a new take' : saved;
  return overlapped ? `${state}. It overlaps ${overlapped.task}` : state;
}

function isWhole(edges: Edges | undefined): edges is Required<Edges> {
  return edges?.start !== undefined && edges.end !== undefined && edges.end - edges.start >= 0.1;
}
