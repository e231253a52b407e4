import type { JSX } from 'preact';
import type { Clip } from '../../service/recording-review.js';
import type { MarkApi } from '../../service/sessions.js';
import { useKeys } from '../keys.js';
import { useLeaveGuard } from '../leaving.js';
import { Button, Heading, Trouble, useLoaded } from '../parts.js';
import { usePlayback } from '../player/playback.js';
import { type Band, Player } from '../player/player.js';
import { whose } from '../words.js';
import type { Edges, SessionCuts } from './session-cuts.js';
import { SearchableTranscript } from './session-transcript.js';
import { TaskTable } from './task-table.js';
import { useZoom, ZoomBar } from './zoom.js';

interface Props {
  api: MarkApi;
  clipOf: (key: string) => Promise<Clip<Blob>>;
  cuts: SessionCuts;
  next: string;
}

const NUDGE_SECONDS = 0.1;
const EDGE_SECONDS = 5;

export function SessionPage({ api, clipOf, cuts, next }: Props): JSX.Element {
  const { session } = cuts;
  const { key } = session;
  const playback = usePlayback();
  const { value: clip, error: unheard } = useLoaded(key, () => clipOf(key));
  const { value: guide, error: unread } = useLoaded(key, () => api.guide({ key }));
  const sound = clip && 'bytes' in clip ? clip : undefined;
  cuts.seconds = sound?.seconds;
  cuts.proposals = guide?.proposals ?? [];
  const zoom = useZoom(sound?.seconds ?? 1);

  const markHere = (edge: keyof Edges): void => sound && cuts.move({ [edge]: playback.audio.currentTime });
  const chosenEdges = (): Edges => cuts.rows[cuts.chosen]?.edges ?? {};
  const hear = (): void => playback.play(chosenEdges().start ?? 0, chosenEdges().end);
  const hearEnd = (): void => {
    const { end } = chosenEdges();
    if (end !== undefined) playback.play(Math.max(0, end - EDGE_SECONDS), end);
  };
  useLeaveGuard((link) => cuts.leave(link));
  useKeys({
    b: () => markHere('start'),
    e: () => markHere('end'),
    r: hear,
    l: hearEnd,
    u: () => cuts.undo(),
    ',': () => playback.seek(playback.audio.currentTime - NUDGE_SECONDS),
    '.': () => playback.seek(playback.audio.currentTime + NUDGE_SECONDS),
    Enter: () => cuts.leave(next),
  });

  const bands = bandsOf(cuts);
  const failures = cuts.rows.flatMap(({ task, error }) => (error ? `${task}: ${error}` : []));
  const blocked = cuts.blocksLeaving && `Not saved yet: ${cuts.unsaved.join(', ')}. Save it, or press U to drop it.`;
  const troubles = [unheard, clip && 'absent' in clip && clip.absent, unread, ...failures, blocked];
  return (
    <>
      <div class="spread">
        <div>
          <Heading title={`Participant ${whose(session)}`} />
          <p class="muted">Choose a task by its number. Press B where the examiner begins it, and E where it ends.</p>
        </div>
        <Button hint="Enter" onPress={() => cuts.leave(next)}>
          {next === '#' ? 'Finish' : 'Next session'}
        </Button>
      </div>
      <Trouble message={troubles.filter(Boolean).join('\n')} />
      <Player
        playback={playback}
        sound={sound}
        isAbsent={!sound && (unheard ?? clip) !== undefined}
        bands={bands}
        height={110}
        window={zoom.window}
        below={sound && <ZoomBar zoom={zoom} bands={bands} playback={playback} />}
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
        <Button hint="L" kind="quiet" disabled={!sound} onPress={hearEnd}>
          Its end
        </Button>
        <Button hint="U" kind="quiet" disabled={!cuts.canUndo} onPress={() => cuts.undo()}>
          Undo
        </Button>
      </Player>
      <div class={guide?.transcript ? 'marking beside' : 'marking'}>
        <div>
          <TaskTable cuts={cuts} />
          {guide?.transcript && guide.withoutOpening.length > 0 && (
            <p class="muted">
              To have a cut proposed for {guide.withoutOpening.join(', ')}, write the examiner's first instruction under{' '}
              <code>opening</code> in the protocol, and start again.
            </p>
          )}
          <p class="muted">
            {session.audio}. ← and → move 2 seconds, or 15 with Shift; the comma and the full stop, a tenth. You can
            also click the waveform, and drag the chosen task's edges.
          </p>
        </div>
        {guide?.transcript && <SearchableTranscript transcript={guide.transcript} playback={playback} />}
      </div>
    </>
  );
}

function bandsOf(cuts: SessionCuts): Band[] {
  return cuts.rows.flatMap(({ task, position, edges, draft, proposed }): Band[] => {
    const { start } = edges;
    if (start === undefined) return [];
    const end = Math.max(start + 0.2, edges.end ?? 0);
    const isChosen = position === cuts.chosen;
    const resize = (from: number, to: number): void =>
      cuts.move(Math.abs(from - start) > Math.abs(to - end) ? { start: from } : { end: to });
    const tone = draft || proposed ? 'guess' : isChosen ? 'sure' : 'other';
    const label = proposed ? `${task}?` : task;
    return [
      {
        id: `task-${position}${isChosen ? '-chosen' : ''}`,
        start,
        end,
        tone,
        label,
        onResize: isChosen ? resize : undefined,
      },
    ];
  });
}
