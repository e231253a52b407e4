import { Fragment, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clock } from '../../../wording/figures.js';
import type { Passage } from '../../../views/view.js';
import type { Transcript } from '../../service/recording-review.js';
import { type Playback, useWatched } from '../player/playback.js';
import type { ItemProps } from './context.js';

/** A shorter gap is the ordinary one between turns. */
const SILENCE_SECONDS = 2;

export function Transcripts({ page, playback }: Omit<ItemProps, 'review'>): JSX.Element {
  const { answers, place } = page.item;
  const columns = page.sheet.transcripts.map((transcript, index) => {
    const { name, quoted = [] } = answers?.systems[index] ?? {};
    const title = name === undefined ? `Transcript ${index + 1}` : `Transcript by ${name}`;
    return (
      <Lines
        key={index}
        title={title}
        {...transcript}
        quoted={quoted}
        from={place.start}
        until={place.end}
        playback={playback}
      />
    );
  });
  return <div class="transcripts">{columns}</div>;
}

interface LinesProps extends Transcript {
  title: string;
  /** The passages that a scorer quoted. */
  quoted: number[];
  /** Where the item starts and ends, for when there is no sound to follow. */
  from: number;
  until?: number | null;
  playback: Playback;
  /** A passage to bring into view, wherever the sound is. */
  sought?: number;
  /** A line was clicked. By default, it is played. */
  onPick?: (start: number) => void;
}

export function Lines(props: LinesProps): JSX.Element {
  const {
    title,
    passages,
    absent,
    quoted,
    from,
    until,
    playback,
    sought,
    onPick = (start: number) => playback.play(start),
  } = props;
  const box = useRef<HTMLDivElement>(null);
  const lastBefore = (seconds: number): number =>
    passages.findLastIndex(({ start }) => typeof start === 'number' && start <= seconds);
  const current = useWatched(playback, ({ src, currentTime }) => (src ? lastBefore(currentTime + 0.05) : -1));
  // With no sound to follow, the item's own lines are marked.
  const isInTurn = ({ start }: Passage): boolean =>
    !playback.audio.src && typeof start === 'number' && typeof until === 'number' && start >= from && start < until;
  const centre = (position: number): void => {
    const line = box.current?.querySelector<HTMLElement>(`[data-line="${position}"]`);
    if (box.current && line)
      box.current.scrollTop = line.offsetTop - (box.current.clientHeight - line.offsetHeight) / 2;
  };
  useLayoutEffect(() => centre(current >= 0 ? current : (quoted[0] ?? lastBefore(from))), [current, quoted[0]]);
  useLayoutEffect(() => centre(sought ?? -1), [sought]);

  const isTimed = passages.some(({ start }) => typeof start === 'number');
  const hasSpeakers = passages.some((passage) => speakerOf(passage) !== '');
  let spokenUntil: number | undefined = 0;
  return (
    <section>
      <h2>
        {title}{' '}
        {passages.length > 0 && !isTimed && <span class="muted">has no times, so it cannot follow the sound</span>}
      </h2>
      <div class="lines" ref={box} tabIndex={0} role="group" aria-label={title}>
        {passages.length === 0 && <p class="muted">{absent ?? 'This transcript is empty.'}</p>}
        {passages.map((passage, position) => {
          const { start, end, text } = passage;
          const silence = typeof start === 'number' && spokenUntil !== undefined ? start - spokenUntil : 0;
          spokenUntil = typeof end === 'number' ? Math.max(end, spokenUntil ?? 0) : undefined;
          const words = text.trim() === '' ? <span class="muted">(no words)</span> : text;
          return (
            <Fragment key={position}>
              {silence >= SILENCE_SECONDS && <p class="silence">{Math.round(silence)} seconds with no words</p>}
              <p
                data-line={position}
                aria-current={position === current || isInTurn(passage) || undefined}
                onClick={() => typeof start === 'number' && onPick(start)}
              >
                {isTimed && <span class="at">{typeof start === 'number' ? clock(start) : '?'}</span>}
                {hasSpeakers && <span class="speaker">{speakerOf(passage)}</span>}
                <span dir="auto">{quoted.includes(position) ? <mark>{words}</mark> : words}</span>
              </p>
            </Fragment>
          );
        })}
      </div>
    </section>
  );
}

/** A cluster is a guess at who spoke, so it is shown as the number that it is. */
function speakerOf({ speaker, channel }: Passage): string {
  if (speaker === undefined || speaker === null) return channel === undefined ? '' : `Channel ${channel}`;
  const cluster = /^(?:speaker|spk)?[_ -]?0?(\d+|[A-Z])$/i.exec(String(speaker))?.[1];
  return cluster === undefined ? String(speaker) : `Voice ${cluster}`;
}
