import { createHash } from 'node:crypto';
import { collectProblems, type Problem, type ProblemInput } from '../../errors.js';
import { channelProblem, type Cut, extentProblem, samplesIn, toMono } from './cut.js';
import { findFfmpeg } from './find-ffmpeg.js';
import { timingWarnings } from './gaps.js';
import { readSource, type SourceFacts } from './source.js';
import { type Clock, type Frames, SAMPLE_RATE } from './timeline.js';

export interface CutToInspect extends Cut {
  /** Where the cut is written, for messages: `cohort.csv row 7`. */
  place?: string;
}

export interface AudioInspection {
  problems: Problem[];
  /** Absent where the file cannot be decoded. `pcmSha256` is the same for a copy with other tags. */
  audio?: { seconds: number; channels: number; pcmSha256: string };
}

/** 60 dB below full scale. */
const SILENT_PEAK = 33;
/** Of the energy that the mix of unrelated channels would have: 13 dB less. */
const CANCELLED_SHARE = 0.05;

/** Decodes a file once, and finds every problem with it and its cuts. It throws only where there is no ffmpeg. */
export async function inspectAudio(
  path: string,
  shownAs: string,
  cuts: readonly CutToInspect[] = [{}],
  { signal, clock }: { signal?: AbortSignal; clock?: Clock } = {},
): Promise<AudioInspection> {
  await findFfmpeg();
  const meters = cuts.map((cut) => new Meter(cut));
  const digest = createHash('sha256');
  const measure = (frames: Frames): void => {
    digest.update(frames.samples);
    for (const meter of meters) meter.add(frames);
  };
  const refusals: Problem[] = [];
  const facts = await collectProblems(refusals, () => readSource(path, measure, { signal, clock }));
  const locate = (problem: ProblemInput, place?: string): Problem => ({
    severity: 'error',
    ...problem,
    file: shownAs,
    ...(place && { place }),
  });
  if (!facts) return { problems: refusals.map((problem) => locate(problem, cuts[0]?.place)) };
  const { frames, channels } = facts.timeline;
  return {
    problems: [
      ...fileWarnings(facts).map((problem) => locate(problem)),
      ...(clock === 'samples' ? [] : timingWarnings(facts.timeline)).map((problem) => locate(problem)),
      ...meters.flatMap((meter) => cutProblems(meter, facts).map((problem) => locate(problem, meter.cut.place))),
    ],
    audio: { seconds: frames / SAMPLE_RATE, channels, pcmSha256: digest.digest('hex') },
  };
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

function cutProblems(meter: Meter, facts: SourceFacts): ProblemInput[] {
  const { cut } = meter;
  const { channels } = facts.timeline;
  const misfits = [channelProblem(cut, channels), extentProblem(cut, facts)].filter((found) => !!found);
  if (misfits.length > 0) return misfits;
  const audible = meter.peakOfAnyChannel >= SILENT_PEAK;
  const unrelatedMix = meter.meanChannelEnergy / channels;
  if (cut.channel === undefined && audible && meter.energy < CANCELLED_SHARE * unrelatedMix) {
    const message = 'The channels cancel each other when mixed, leaving near silence.';
    return [{ code: 'audio-channels-cancel', message, cure: 'Set channel to 1 or 2.' }];
  }
  if (meter.peak >= SILENT_PEAK) return [];
  const what = cut.channel === undefined ? 'The audio' : `Channel ${cut.channel}`;
  const cure = audible ? 'Another channel has sound.' : 'Listen to it; a reason in the exclude column leaves it out.';
  return [
    { severity: 'warning', code: 'audio-silent', message: `${what} is silent: it never reaches -60 dBFS.`, cure },
  ];
}

/** The level of one cut as a recogniser would get it, and of the channels that it comes from. */
class Meter {
  peak = 0;
  energy = 0;
  peakOfAnyChannel = 0;
  meanChannelEnergy = 0;

  constructor(readonly cut: CutToInspect) {}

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
