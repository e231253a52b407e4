import type { ProblemInput } from '../../errors.js';
import { framesOf, inAudioPart, type AudioPart } from './parts.js';
import { type Frames, SAMPLE_RATE } from './timeline.js';

export interface Cut {
  /** Seconds of the source. */
  start?: number;
  end?: number;
  /** From 1. Absent: the mean of all channels. */
  channel?: number;
}

/** Players show whole seconds, so an `end` read off one can lie this far past the last sample. */
const END_TOLERANCE_SECONDS = 1;

export function frameRange({ start = 0, end = Infinity }: Cut): [first: number, last: number] {
  return [Math.round(start * SAMPLE_RATE), Math.round(end * SAMPLE_RATE)];
}

/** The part of these frames that lies in the cut, still interleaved. */
export function samplesIn(cut: Cut, { samples, channels, offset }: Frames): Int16Array {
  const [first, last] = frameRange(cut);
  return samples.subarray(Math.max(0, first - offset) * channels, Math.max(0, last - offset) * channels);
}

/** ffmpeg's own downmix weighs channels by their place in a cinema and drops the fourth of six, so we mix. */
export function toMono(samples: Int16Array, channels: number, channel?: number): Int16Array {
  if (channels === 1) return samples;
  const [from, count] = channel === undefined ? [0, channels] : [channel - 1, 1];
  const mono = new Int16Array(samples.length / channels);
  for (let frame = 0; frame < mono.length; frame++) {
    let sum = 0;
    for (let at = frame * channels + from, end = at + count; at < end; at++) sum += samples[at]!;
    mono[frame] = Math.round(sum / count);
  }
  return mono;
}

export function channelProblem({ channel }: Cut, channels: number): ProblemInput | undefined {
  if (channel === undefined || (channel >= 1 && channel <= channels)) return undefined;
  return {
    code: 'audio-no-channel',
    message: `There is no channel ${channel}: the recording has ${channels === 1 ? 'one' : channels}.`,
    cure: 'Channels count from 1. Leave channel empty to mix them all.',
  };
}

export function extentProblem(cut: Cut, parts: readonly AudioPart[]): ProblemInput | undefined {
  const [first, last] = frameRange(cut);
  const frames = framesOf(parts);
  const seconds = frames / SAMPLE_RATE;
  const fits = first < frames && (cut.end === undefined || cut.end <= seconds + END_TOLERANCE_SECONDS);
  if (last <= first)
    return { code: 'cut-empty', message: 'The cut ends before it starts.', cure: 'Correct start or end.' };
  // What an earlier file has lost would move every time after it.
  const needsLostSound = (part: AudioPart): boolean =>
    part.number < part.of ? last > framesOf([part]) : cut.end === undefined || !fits;
  const faulty = parts.find((part) => part.fault && needsLostSound(part));
  if (faulty) return inAudioPart(faulty, lostSound(faulty));
  if (fits) return undefined;
  const edge = first < frames ? `ends at ${cut.end} s` : `starts at ${cut.start} s`;
  return {
    code: 'cut-beyond-end',
    message: `The cut ${edge}, beyond the end of the recording at ${lengthOf(frames)}.`,
    cure: 'Correct start and end, which are seconds or m:ss.',
  };
}

function lostSound({ fault, timeline, of }: AudioPart): ProblemInput {
  const length = lengthOf(timeline.frames);
  const accept = of === 1 ? 'set end to that time' : 'save it again with "ffmpeg -i OLD NEW.wav"';
  if (fault === 'short') {
    return {
      code: 'audio-truncated',
      message: `The file is truncated: the sound stops at ${length}, and the file says that there is more.`,
      cure: `Copy it again from the recorder. To use what is there, ${accept}.`,
    };
  }
  return {
    code: 'audio-truncated',
    message: `The WAV header ends the sound at ${length}, but the file goes on, as when a recorder loses power.`,
    cure: `Recover the rest with "ffmpeg -ignore_length 1 -i OLD.wav NEW.wav", or ${accept}.`,
  };
}

function lengthOf(frames: number): string {
  return `${(Math.floor((frames / SAMPLE_RATE) * 100) / 100).toFixed(2)} s`;
}
