import { groupBy } from 'es-toolkit/array/groupBy';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { zip } from 'es-toolkit/array/zip';
import pLimit from 'p-limit';
import { collectProblems, describeProblem, type Problem } from '../errors.js';
import { inspectAudio } from '../formats/audio.js';
import { readBytes } from '../formats/text.js';
import { availableCores } from '../runtime/scheduler/limits.js';
import { selects } from '../study/filters.js';
import { describeRecording, type Recording } from '../study/recording.js';
import type { Study } from '../study/study.js';
import { inspectTranscript, maxTranscriptBytes } from '../views/inspect.js';
import { renderView } from '../views/render.js';
import { type AsrWork, type FreezeJob, rowsServedBy } from './queue.js';
import { filesOfSource } from './sources.js';

export interface IntakeInspection {
  problems: Problem[];
  /** The hash of each decoded file's sound, by its path. */
  sounds: Map<string, string>;
}

/** Opens every file that is about to be frozen, finds what is wrong with each, and notes each cut's length in its job. */
export async function inspectIntake(
  study: Study,
  intakes: AsrWork[],
  onStep: (done: number, total: number) => void,
  signal?: AbortSignal,
): Promise<IntakeInspection> {
  const audioJobs = intakes.flatMap(({ system, jobs }) => (system.kind === 'recogniser' ? jobs : []));
  const readingOf = ({ file, clock }: FreezeJob): string => `${clock} ${file.path}`;
  const readings = uniqBy(audioJobs, readingOf);
  const jobsByReading = groupBy(audioJobs, readingOf);
  const sounds = new Map<string, string>();
  let done = 0;
  const found = await pLimit(availableCores()).map(readings, async (reading) => {
    signal?.throwIfAborted();
    const paths = filesOfSource(reading.file).map(({ path }) => path);
    const jobs = jobsByReading[readingOf(reading)] ?? [];
    const cuts = [...new Set(jobs.flatMap(rowsServedBy))].map(({ start, end, channel, place }) => ({
      start,
      end,
      channel,
      place: `${study.file.cohort} ${place}`,
    }));
    const { problems, audio } = await inspectAudio(paths, reading.file.name, cuts, { clock: reading.clock });
    if (audio) {
      for (const [path, { pcmSha256 }] of zip(paths, audio.parts)) sounds.set(path, pcmSha256);
      for (const job of jobs) job.seconds = job.session ? audio.seconds : secondsOfCut(job.recording, audio.seconds);
    }
    onStep(++done, readings.length);
    return problems;
  });
  const problems = uniqBy(found.flat(), describeProblem);
  for (const intake of intakes) {
    if (intake.system.kind === 'import') await inspectImports(study, intake, problems);
    else problems.push(...tooLong(study, intake, intake.system.maxSeconds));
  }
  return { problems, sounds };
}

export function secondsOfCut({ start = 0, end = Infinity }: Recording, audioSeconds: number): number {
  return Math.min(end, audioSeconds) - start;
}

async function inspectImports(study: Study, { name, system, jobs }: AsrWork, problems: Problem[]): Promise<void> {
  const conditions = study.conditions.filter(({ asr, view }) => selects(asr, name) && system.views.includes(view));
  const { format, speakers } = system;
  for (const { file } of jobs) {
    const bytes = await collectProblems(problems, () => readBytes(file.path, file.name, maxTranscriptBytes(format)));
    if (!bytes) continue;
    const own = inspectTranscript(format, bytes, file.name, speakers);
    for (const condition of own.some(({ severity }) => severity === 'error') ? [] : conditions) {
      await collectProblems(own, () => renderView(format, bytes, { ...condition, speakers }));
    }
    problems.push(...own.map((problem) => ({ ...problem, file: file.name })));
  }
}

function tooLong(study: Study, { name, system, jobs }: AsrWork, maxSeconds = Infinity): Problem[] {
  return jobs
    .filter(({ seconds = 0 }) => seconds > maxSeconds)
    .map(({ recording, seconds = 0 }) => ({
      severity: 'error',
      code: 'audio-too-long',
      file: study.file.cohort,
      place: recording.place,
      message: `${describeRecording(recording)} lasts ${Math.round(seconds)} s, and "${name}" takes at most ${Math.floor(maxSeconds)} s.`,
      cure: `${system.covers ? 'Take "covers: session" off this system, and cut' : 'Cut'} it to the task with start and end.`,
    }));
}
