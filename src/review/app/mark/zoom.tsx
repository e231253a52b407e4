import type { JSX, TargetedMouseEvent } from 'preact';
import { useState } from 'preact/hooks';
import { clock } from '../../../wording/figures.js';
import { useKeys } from '../keys.js';
import { Button } from '../parts.js';
import { type Playback, useWatched } from '../player/playback.js';
import type { Band } from '../player/player.js';

/** How many seconds fit the width, at each step. */
const WINDOWS = [1800, 600, 240, 90, 30, 10, 4];
const CLOSE_SECONDS = 30;

export interface Zoom {
  window: number;
  seconds: number;
  closer: () => void;
  wider: () => void;
}

export function useZoom(seconds: number): Zoom {
  const [window, setWindow] = useState(Infinity);
  const closer = (): void => setWindow((now) => WINDOWS.find((it) => it < Math.min(now, seconds)) ?? now);
  const wider = (): void => setWindow((now) => WINDOWS.findLast((it) => it > now && it < seconds) ?? Infinity);
  useKeys({
    ...{ '+': closer, '=': closer, ArrowUp: closer, '-': wider, ArrowDown: wider },
    z: () => setWindow((now) => (now === Infinity ? CLOSE_SECONDS : Infinity)),
  });
  return { window: Math.min(window, seconds), seconds, closer, wider };
}

/** The whole recording in one strip, with its cuts and the cursor, however close the waveform is. */
export function ZoomBar({ zoom, bands, playback }: { zoom: Zoom; bands: Band[]; playback: Playback }): JSX.Element {
  const { window, seconds } = zoom;
  const percent = (time: number): string => `${((100 * time) / seconds).toFixed(1)}%`;
  const cursor = useWatched(playback, ({ currentTime }) => percent(currentTime));
  const seek = ({ currentTarget, clientX }: TargetedMouseEvent<HTMLElement>): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    playback.seek(((clientX - left) / width) * seconds);
  };
  return (
    <div class="row zoom">
      <div class="whole grow" aria-hidden="true" title="The whole recording" onClick={seek}>
        {bands.map(({ id, start, end, tone, label }) => (
          <span key={id} class={tone} style={{ left: percent(start), width: percent(end - start) }}>
            {label}
          </span>
        ))}
        <i style={{ left: cursor }} />
      </div>
      <Button hint="+" kind="quiet" onPress={zoom.closer}>
        Zoom in
      </Button>
      <Button hint="-" kind="quiet" disabled={window === seconds} onPress={zoom.wider}>
        Zoom out
      </Button>
      <span class="time">{clock(window)} across</span>
    </div>
  );
}
