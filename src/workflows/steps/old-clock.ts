import { memoize } from 'es-toolkit/function/memoize';
import pLimit from 'p-limit';
import { collectProblems, type Problem } from '../../errors.js';
import { firstGapAt } from '../../formats/audio.js';
import { clockOf } from '../../metadata/records.js';
import { heardSources } from '../../plan/evidence.js';
import type { OpenStudy } from '../../plan/open-study.js';
import { availableCores } from '../../runtime/scheduler/limits.js';
import { describeRecording, type Recording, sessionKeyOf } from '../../study/recording.js';
import type { Study } from '../../study/study.js';
import { listed } from '../../wording/figures.js';
import { audioProgress } from './intake-problems.js';
import type { Interaction } from './options.js';

/** Names the recordings whose cut or times would be other by the file's own clock. Audio that is gone cannot tell. */
export async function oldClockWarnings(
  opened: OpenStudy,
  recordings: readonly Recording[],
  options: Interaction,
): Promise<Problem[]> {
  const { study, sources } = opened;
  const suspects = recordings.flatMap((recording) => {
    const heard = heardSources(opened, recording).filter((source) => clockOf(source) === 'samples');
    const file = recording.audio ? sources.findAudio(recording.audio) : undefined;
    return heard.length > 0 && file?.bytes !== undefined ? { recording, file, heard } : [];
  });
  const gapIn = memoize((path: string) => collectProblems([], () => firstGapAt(path, options.signal)));
  let done = 0;
  const found = await pLimit(availableCores()).map(suspects, async ({ recording, file, heard }) => {
    const hash = await sources.hashOf(file);
    const systems = heard.filter(({ sha256 }) => sha256 === hash).map(({ asr }) => asr);
    const gap = (systems.length > 0 ? await gapIn(file.path) : undefined) ?? Infinity;
    audioProgress(options)(++done, suspects.length);
    return gap < (recording.end ?? Infinity) ? [warningOf(study, recording, systems, gap)] : [];
  });
  return found.flat();
}

function warningOf(study: Study, recording: Recording, systems: string[], gap: number): Problem {
  const takes = study.recordings.filter((row) => sessionKeyOf(row) === sessionKeyOf(recording));
  const take = Math.max(...takes.map((row) => row.take)) + 1;
  const isCut = Boolean(recording.start) || recording.end !== undefined;
  const harm = isCut ? 'the cut is not the stretch that a player shows at those times' : 'its later times are early';
  const marked = isCut ? ' If the cut was set with `earwitness mark`, mark it again as that take.' : '';
  return {
    severity: 'warning',
    code: 'old-clock',
    file: study.file.cohort,
    place: recording.place,
    message: `${describeRecording(recording)} was frozen by ${listed(systems)} on the old clock, which skipped the gap at ${gap.toFixed(1)} s in ${recording.audio}, so ${harm}. Other recognisers and review get that same sound.`,
    cure: `To transcribe it by the file's own clock, write ${take} in this row's take column; the old take stays.${marked}`,
  };
}
