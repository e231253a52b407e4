import { createHash, type Hash } from 'node:crypto';
import { memoize } from 'es-toolkit/function/memoize';
import { collectProblems, type Problem, type ProblemInput } from '../../errors.js';
import { channelProblem, type Cut, extentProblem, frameRange, samplesIn, toMono } from './cut.js';
import { findFfmpeg } from './find-ffmpeg.js';
import { timingWarnings } from './gaps.js';
import { type AudioPath, framesOf, inAudioPart, type AudioPart, type PartPlace, readParts } from './parts.js';
import type { SourceFacts } from './source.js';
import { type Clock, type Frames, SAMPLE_RATE } from './timeline.js';

export interface CutToInspect extends Cut {
  /** Where the cut is written, for messages: `cohort.csv row 7`. */
  place?: string;
}

export interface AudioInspection {
  problems: Problem[];
  /** Absent where a file cannot be decoded. */
  audio?: Sound & { channels: number; parts: Sound[] };
}

interface Sound {
  seconds: number;
  /** The same for a copy with other tags. */
  pcmSha256: string;
}

/** 60 dB below full scale. */
const SILENT_PEAK = 33;
/** Of the energy that the mix of unrelated channels would have: 13 dB less. */
const CANCELLED_SHARE = 0.05;

/** Decodes a recording once, and finds every problem with it and its cuts. It throws only where there is no ffmpeg. */
export async function inspectAudio(
  path: AudioPath,
  shownAs: string,
  cuts: readonly CutToInspect[] = [{}],
  { signal, clock }: { signal?: AbortSignal; clock?: Clock } = {},
): Promise<AudioInspection> {
  await findFfmpeg();
  const gauges = cuts.map((cut) => ({ cut, meterOf: memoize((_part: number) => new Meter(cut)) }));
  const digest = createHash('sha256');
  const digestOf = memoize((_part: number): Hash => createHash('sha256'));
  const measure = (frames: Frames, { number }: PartPlace): void => {
    digest.update(frames.samples);
    digestOf(number).update(frames.samples);
    for (const { meterOf } of gauges) meterOf(number).add(frames);
  };
  const refusals: Problem[] = [];
  const parts = await collectProblems(refusals, () => readParts(path, measure, { signal, clock }));
  const locate = (problem: ProblemInput, place?: string): Problem => ({
    severity: 'error',
    ...problem,
    file: shownAs,
    ...(place && { place }),
  });
  if (!parts) return { problems: refusals.map((problem) => locate(problem, cuts[0]?.place)) };
  const ofFiles = parts.flatMap((part) => {
    const warnings = [...fileWarnings(part), ...(clock === 'samples' ? [] : timingWarnings(part.timeline))];
    return warnings.map((problem) => locate(inAudioPart(part, problem)));
  });
  const ofCuts = gauges.flatMap(({ cut, meterOf }) =>
    cutProblems(cut, parts, meterOf).map((problem) => locate(problem, cut.place)),
  );
  const inspected = parts.map(({ number, timeline }) => ({
    seconds: timeline.frames / SAMPLE_RATE,
    pcmSha256: digestOf(number).digest('hex'),
  }));
  const channels = Math.min(...parts.map(({ timeline }) => timeline.channels));
  const whole = { seconds: framesOf(parts) / SAMPLE_RATE, pcmSha256: digest.digest('hex'), channels };
  return { problems: [...ofFiles, ...ofCuts], audio: { ...whole, parts: inspected } };
}

function fileWarnings({ log, fault }: SourceFacts): ProblemInput[] {
  const warnings: ProblemInput[] = [];
  if (log.audioStreams > 1) {
    warnings.push({
      severity: 'warning',
      code: 'audio-several-streams',
      message: `The file has ${log.audioStreams} audio tracks, and only the first is used.`,
      cure: 'If a speaker is on another track, export the tracks as one recording.',
    });
  }
  if (log.errors > 0 && !fault) {
    warnings.push({
      severity: 'warning',
      code: 'audio-damaged',
      message: 'Parts of the file are damaged and were skipped, so words may be missing and later times early.',
      cure: 'Listen to it, and copy it again from the recorder if you can.',
    });
  }
  return warnings;
}

function cutProblems(cut: Cut, parts: readonly AudioPart[], meterOf: (part: number) => Meter): ProblemInput[] {
  const [first, last] = frameRange(cut);
  const heard = parts.filter((part) => last > part.offset && (part.number === part.of || first < framesOf([part])));
  const misfits = heard.flatMap((part) => {
    const problem = channelProblem(cut, part.timeline.channels);
    return problem ? inAudioPart(part, problem) : [];
  });
  const extent = extentProblem(cut, parts);
  if (extent) misfits.push(extent);
  if (misfits.length > 0) return misfits;
  const cancelled = heard.find(({ number, timeline }) => meterOf(number).cancels(timeline.channels));
  if (cancelled) {
    const message = 'The channels cancel each other when mixed, leaving near silence.';
    return [inAudioPart(cancelled, { code: 'audio-channels-cancel', message, cure: 'Set channel to 1 or 2.' })];
  }
  const meters = heard.map(({ number }) => meterOf(number));
  if (meters.some(({ peak }) => peak >= SILENT_PEAK)) return [];
  const audible = meters.some(({ peakOfAnyChannel }) => peakOfAnyChannel >= SILENT_PEAK);
  const what = cut.channel === undefined ? 'The audio' : `Channel ${cut.channel}`;
  const cure = audible ? 'Another channel has sound.' : 'Listen to it; a reason in the exclude column leaves it out.';
  return [
    { severity: 'warning', code: 'audio-silent', message: `${what} is silent: it never reaches -60 dBFS.`, cure },
  ];
}

/** The level of one cut in one file as a recogniser would get it, and of the channels that it comes from. */
class Meter {
  peak = 0;
  energy = 0;
  peakOfAnyChannel = 0;
  meanChannelEnergy = 0;

  constructor(private readonly cut: Cut) {}

  cancels(channels: number): boolean {
    const unrelatedMix = this.meanChannelEnergy / channels;
    const isMixed = this.cut.channel === undefined;
    return isMixed && this.peakOfAnyChannel >= SILENT_PEAK && this.energy < CANCELLED_SHARE * unrelatedMix;
  }

  add(frames: Frames): void {
    if (channelProblem(this.cut, frames.channels)) return;
    const samples = samplesIn(this.cut, frames);
    const all = levelOf(samples);
    const heard = frames.channels === 1 ? all : levelOf(toMono(samples, frames.channels, this.cut.channel));
    this.peak = Math.max(this.peak, heard.peak);
    this.energy += heard.energy;
    this.peakOfAnyChannel = Math.max(this.peakOfAnyChannel, all.peak);
    this.meanChannelEnergy += all.energy / frames.channels;
  }
}

function levelOf(samples: Int16Array): { peak: number; energy: number } {
  let peak = 0;
  let energy = 0;
  for (let at = 0; at < samples.length; at++) {
    const sample = samples[at]!;
    peak = Math.max(peak, Math.abs(sample));
    energy += sample * sample;
  }
  return { peak, energy };
}
