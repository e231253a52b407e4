import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Clip } from '../../service/recording-review.js';
import type { MarkApi, Session, SessionTask } from '../../service/sessions.js';
import { useKeys } from '../keys.js';
import { Button, go, Heading, Trouble, useLoaded } from '../parts.js';
import { usePlayback } from '../player/playback.js';
import { type Band, Player } from '../player/player.js';
import { clock, whose } from '../words.js';

interface Props {
  api: MarkApi;
  clipOf(key: string): Promise<Clip<Blob>>;
  session: Session;
  next: string;
  onSaved(session: Session): void;
}

type Edges = Pick<SessionTask, 'start' | 'end'>;

const CLOSE_SECONDS = 30;

export function isCut({ start, end }: Edges): boolean {
  return start !== undefined || end !== undefined;
}

export function SessionPage({ api, clipOf, session, next, onSaved }: Props): JSX.Element {
  const { key, tasks } = session;
  const playback = usePlayback();
  const { value: clip, error: unheard } = useLoaded(key, () => clipOf(key));
  const sound = clip && 'bytes' in clip ? clip : undefined;
  const [chosen, choose] = useState(
    Math.max(
      0,
      tasks.findIndex((task) => !isCut(task)),
    ),
  );
  /** Edges that are not in the cohort, by the task's position. */
  const [drafts, setDrafts] = useState<Partial<Record<number, Edges>>>({});
  const [earlier, setEarlier] = useState<{ position: number; edges: Edges }[]>([]);
  const [close, setClose] = useState(false);
  const [error, setError] = useState<string>();

  const edgesOf = (position: number): Edges => {
    const task = tasks[position]!;
    return drafts[position] ?? (isCut(task) ? { start: task.start ?? 0, end: task.end ?? sound?.seconds } : {});
  };
  const save = (position: number, edges: Edges, newTake: boolean): void => {
    if (!isWhole(edges)) return;
    api.cut({ key, task: tasks[position]!.task, ...edges, newTake }).then(
      (saved) => {
        onSaved(saved);
        setDrafts((all) => (all[position] === edges ? { ...all, [position]: undefined } : all));
        setError(undefined);
      },
      (failure: Error) => setError(failure.message),
    );
  };
  const put = (position: number, edges: Edges): void => {
    setDrafts((all) => ({ ...all, [position]: edges }));
    if (!tasks[position]!.frozen) save(position, edges, false);
  };
  const move = (position: number, change: Edges): void => {
    const edges = edgesOf(position);
    if (isWhole(edges)) setEarlier([...earlier, { position, edges }]);
    put(position, { ...edges, ...change });
  };
  const undo = (): void => {
    const last = earlier.at(-1);
    if (!last) return;
    setEarlier(earlier.slice(0, -1));
    if (tasks[last.position]!.frozen) setDrafts({ ...drafts, [last.position]: undefined });
    else put(last.position, last.edges);
  };
  const inside = (seconds: number): number => Math.floor(Math.min(seconds, sound!.seconds) * 100 + 1e-6) / 100;
  const markHere = (edge: keyof Edges): void => {
    if (sound && tasks[chosen]) move(chosen, { [edge]: inside(playback.audio.currentTime) });
  };
  const hear = (): void => playback.play(edgesOf(chosen).start ?? 0, edgesOf(chosen).end);
  const keepAsNewTake = (position: number): void => save(position, drafts[position] ?? {}, true);
  useKeys({
    ...Object.fromEntries(tasks.map((_, position) => [position + 1, () => choose(position)])),
    b: () => markHere('start'),
    e: () => markHere('end'),
    r: hear,
    u: undo,
    t: () => keepAsNewTake(chosen),
    z: () => setClose(!close),
    Enter: () => go(next),
  });

  const bands = tasks.flatMap(({ task }, position): Band[] => {
    const { start, end } = edgesOf(position);
    if (start === undefined) return [];
    const onResize = (from: number, to: number): void => move(position, { start: inside(from), end: inside(to) });
    const tone = drafts[position] ? 'guess' : position === chosen ? 'sure' : 'other';
    return [
      {
        id: `task-${position}`,
        start,
        end: Math.max(start + 0.2, end ?? 0),
        tone,
        label: task,
        onResize: position === chosen ? onResize : undefined,
      },
    ];
  });
  const stateOf = (position: number): string => {
    const [task, edges] = [tasks[position]!, edgesOf(position)];
    if (!isCut(edges)) return task.frozen ? 'Already transcribed, as the whole recording' : 'Not marked';
    if (edges.start === undefined || edges.end === undefined)
      return `Not saved: mark its ${edges.start === undefined ? 'beginning' : 'end'}`;
    if (!isWhole(edges)) return 'Not saved: it must end after it begins';
    if (drafts[position])
      return task.frozen ? 'Not saved: the old cut is already transcribed' : error ? 'Not saved' : 'Saving…';
    const overlapped = tasks.find(
      (_, other) => other !== position && edgesOf(other).start! < edges.end && edgesOf(other).end! > edges.start,
    );
    const saved = task.frozen
      ? 'Already transcribed. Another cut would be a new take'
      : `Saved${task.take > 1 ? ` as take ${task.take}` : ''}`;
    return overlapped ? `${saved}. It overlaps ${overlapped.task}` : saved;
  };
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
      <table class="list cuts">
        <thead>
          <tr>
            <th>Task</th>
            <th>Begins</th>
            <th>Ends</th>
            <th>State</th>
          </tr>
        </thead>
        <tbody>
          {tasks.map(({ task, frozen }, position) => {
            const { start, end } = edgesOf(position);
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
                <td>{start === undefined ? '–' : clock(start, 1)}</td>
                <td>{end === undefined ? '–' : clock(end, 1)}</td>
                <td>
                  <span role="status" class={frozen || drafts[position] ? 'warn' : undefined}>
                    {stateOf(position)}{' '}
                  </span>
                  {frozen && isWhole(drafts[position] ?? {}) && (
                    <Button hint={position === chosen ? 'T' : undefined} onPress={() => keepAsNewTake(position)}>
                      Save as a new take
                    </Button>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <p class="muted">
        {session.audio}. The arrow keys move 2 seconds, or 15 with Shift. You can also click the waveform, and drag the
        chosen task's edges.
      </p>
    </>
  );
}

function isWhole(edges: Edges): edges is Required<Edges> {
  return edges.start !== undefined && edges.end !== undefined && edges.end - edges.start >= 0.1;
}
