import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Stretch } from '../../service/recording-review.js';

/** A stretch no longer than this is heard whole: guessing at a part of it would save little, and may miss. */
const SHORT_SECONDS = 30;
const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];

let speed = 1;

/** One audio element, which can play a stretch and stop at its end. */
export class Playback {
  readonly audio = new Audio();
  private until = Infinity;
  private readonly listeners = new Set<() => void>();
  private timer?: number;

  constructor() {
    const tell = (): void => {
      if (this.audio.currentTime >= this.until) this.pause();
      for (const listener of this.listeners) listener();
    };
    for (const name of ['seeking', 'ratechange', 'timeupdate']) this.audio.addEventListener(name, tell);
    for (const name of ['play', 'pause', 'emptied']) {
      this.audio.addEventListener(name, () => {
        clearInterval(this.timer);
        if (!this.audio.paused) this.timer = window.setInterval(tell, 80);
        tell();
      });
    }
    this.changeSpeed(0);
  }

  play(from?: number, until = Infinity): void {
    if (!this.audio.src) return;
    if (from !== undefined) this.audio.currentTime = from;
    this.until = until;
    // A browser refuses to play before the first key or click. The Play button is then still there.
    this.audio.play().catch(() => undefined);
  }

  pause(): void {
    this.until = Infinity;
    this.audio.pause();
  }

  toggle(): void {
    if (this.audio.paused) this.play();
    else this.pause();
  }

  /** Moving by hand lifts the stop at the end of the stretch. */
  seek(seconds: number): void {
    this.until = Infinity;
    this.audio.currentTime = Math.max(0, seconds);
  }

  changeSpeed(steps: number): void {
    speed = SPEEDS[SPEEDS.indexOf(speed) + steps] ?? speed;
    this.audio.playbackRate = this.audio.defaultPlaybackRate = speed;
  }

  watch(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function usePlayback(): Playback {
  const playback = useMemo(() => new Playback(), []);
  useLayoutEffect(() => {
    document.body.append(playback.audio);
    return () => {
      playback.pause();
      playback.audio.remove();
    };
  }, []);
  return playback;
}

/** Something read off the audio element. The component is drawn again only when it changes. */
export function useWatched<T extends string | number | boolean>(
  playback: Playback,
  read: (audio: HTMLAudioElement) => T,
): T {
  const [, setValue] = useState<T>();
  useLayoutEffect(() => playback.watch(() => setValue(read(playback.audio))));
  return read(playback.audio);
}

/** A stretch in seconds, inside a recording of this length. One that starts past the end says nothing, so it is all of it. */
export function spanOf({ start, end, share = [0, 1] }: Stretch, seconds: number): { start: number; end: number } {
  if (start >= seconds) return { start: 0, end: seconds };
  const last = Math.min(end ?? seconds, seconds);
  const first = start < last ? start : Math.max(0, last - 5);
  if (last - first <= SHORT_SECONDS) return { start: first, end: last };
  return { start: first + (last - first) * share[0], end: first + (last - first) * share[1] };
}
