import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import WaveSurfer from 'wavesurfer.js';
import Regions from 'wavesurfer.js/plugins/regions';
import { clock } from '../../../wording/figures.js';
import type { Clip } from '../../service/recording-review.js';
import { useKeys } from '../keys.js';
import { Button } from '../parts.js';
import { type Playback, useWatched } from './playback.js';

export type Sound = Exclude<Clip<Blob>, { absent: string }>;

export interface Band {
  id: string;
  start: number;
  end: number;
  tone: 'sure' | 'guess' | 'other';
  label?: string;
  /** Its edges can be dragged. */
  onResize?: (start: number, end: number) => void;
}

interface PlayerProps {
  playback: Playback;
  /** Undefined while it loads. */
  sound: Sound | undefined;
  bands: Band[];
  /** How many seconds fit the width. */
  window: number;
  height: number;
  /** The sound could not be had, so none is on its way. */
  isAbsent?: boolean;
  /** What goes between the waveform and the controls. */
  below?: ComponentChildren;
  /** More controls. */
  children?: ComponentChildren;
}

const TONES = { sure: 'rgba(31, 98, 140, 0.16)', guess: 'rgba(196, 132, 20, 0.18)', other: 'rgba(90, 100, 110, 0.12)' };

/** The waveform and its keys, for reviewing and for marking. */
export function Player({
  playback,
  sound,
  bands,
  window,
  height,
  isAbsent,
  below,
  children,
}: PlayerProps): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState<{ sound: Sound; wave: WaveSurfer; regions: ReturnType<typeof Regions.create> }>();
  const ready = drawn?.sound === sound ? drawn : undefined;
  const { audio } = playback;

  useLayoutEffect(() => {
    if (!sound || !container.current) return;
    const url = (audio.src = URL.createObjectURL(sound.bytes));
    const regions = Regions.create();
    // One cough would flatten a quiet voice, so the picture is of the square root.
    const peaks = [sound.peaks.map(Math.sqrt)];
    const wave = WaveSurfer.create({
      container: container.current,
      media: audio,
      peaks,
      duration: sound.seconds,
      height,
      minPxPerSec: container.current.clientWidth / window,
      normalize: true,
      barWidth: 2,
      barGap: 1,
      barMinHeight: 1,
      waveColor: '#7f93a3',
      progressColor: '#4d6678',
      cursorColor: '#b3261e',
      cursorWidth: 2,
      hideScrollbar: true,
      plugins: [regions],
    });
    wave.getWrapper().parentElement?.setAttribute('tabindex', '0');
    wave.on('interaction', (seconds) => playback.play(seconds));
    wave.once('ready', () => setDrawn({ sound, wave, regions }));
    return () => {
      playback.pause();
      wave.destroy();
      audio.removeAttribute('src');
      audio.load();
      URL.revokeObjectURL(url);
    };
  }, [sound]);

  useLayoutEffect(() => {
    if (!ready || !container.current) return;
    const { wave, regions } = ready;
    const minPxPerSec = container.current.clientWidth / window;
    const isZoomed = wave.options.minPxPerSec !== minPxPerSec;
    if (isZoomed) wave.setOptions({ minPxPerSec });
    // The picture holds still under an edge that was just dragged.
    if (isZoomed || !bands.some(({ onResize }) => onResize))
      wave.setScrollTime(Math.max(0, audio.currentTime - window / 3));
    regions.clearRegions();
    for (const { id, start, end, tone, label, onResize } of bands) {
      const content = label ? Object.assign(document.createElement('span'), { textContent: label }) : undefined;
      const resize = onResize !== undefined;
      const region = regions.addRegion({ id, start, end, content, color: TONES[tone], drag: false, resize });
      region.on('update-end', () => onResize?.(region.start, region.end));
    }
  }, [ready, window, JSON.stringify(bands)]);

  const step = (sign: number) => (event: KeyboardEvent) =>
    playback.seek(audio.currentTime + sign * (event.shiftKey ? 15 : 2));
  useKeys({
    ' ': () => playback.toggle(),
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    s: () => playback.changeSpeed(-1),
    f: () => playback.changeSpeed(1),
  });

  const playing = useWatched(playback, ({ paused }) => !paused);
  const speed = useWatched(playback, ({ playbackRate }) => playbackRate);
  const time = useWatched(playback, ({ currentTime }) => clock(currentTime, 1));
  const waiting = isAbsent ? 'No sound' : 'Getting the sound…';
  return (
    <section class="player" aria-label="Recording">
      <div
        class="wave"
        ref={container}
        style={{ height: `${height}px` }}
        role="group"
        aria-label="Waveform"
        data-ready={Boolean(ready)}
      />
      {below}
      <div class="controls">
        <span class="play">
          <Button hint="Space" disabled={!sound} onPress={() => playback.toggle()}>
            {playing ? 'Pause' : 'Play'}
          </Button>
        </span>
        {children}
        <span class="grow" />
        <span class="time">{sound ? `${time} of ${clock(sound.seconds)}` : waiting}</span>
        <Button hint="S" kind="quiet" onPress={() => playback.changeSpeed(-1)}>
          Slower
        </Button>
        <span class="speed">{speed}×</span>
        <Button hint="F" kind="quiet" onPress={() => playback.changeSpeed(1)}>
          Faster
        </Button>
      </div>
    </section>
  );
}
