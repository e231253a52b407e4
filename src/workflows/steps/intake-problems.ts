import type { Problem } from '../../errors.js';
import { Inventory } from '../../metadata/inventory.js';
import { sortCohort } from '../../plan/cohort.js';
import { audioRecordOf } from '../../plan/evidence.js';
import { type OpenStudy, selected } from '../../plan/open-study.js';
import { evidenceBy, type FreezePlan, recordingsOf } from '../../plan/plan.js';
import { inspectIntake } from '../../stage1-acquire/intake.js';
import type { AsrWork, FreezeJob } from '../../stage1-acquire/queue.js';
import { sharedAudio } from '../../stage1-acquire/shared-audio.js';
import { sharedImports, splitImports } from '../../stage1-acquire/shared-imports.js';
import { describeRecording, type Recording } from '../../study/recording.js';
import type { Interaction } from './options.js';

/** Everything wrong with the files that are about to be frozen, alone or beside the rest of the cohort. */
export async function intakeProblems(opened: OpenStudy, intakes: AsrWork[], options: Interaction): Promise<Problem[]> {
  const { study, sources, store } = opened;
  const busy = intakes.filter(({ jobs }) => jobs.length > 0);
  const { problems, sounds } = await inspectIntake(study, busy, audioProgress(options), options.signal);
  const { current } = sortCohort(study, new Inventory(store.files).withdrawn);
  if (intakes.some(({ system, jobs, stored }) => system.kind === 'recogniser' && jobs.length + stored.length > 0))
    problems.push(
      ...(await sharedAudio(study, sources, current, new Map([...frozenSounds(opened, current), ...sounds]))),
    );
  for (const { name, system, jobs, stored } of intakes) {
    if (system.kind !== 'import' || jobs.length + stored.length === 0) continue;
    problems.push(...sharedImports(study, name, system, sources, current));
    const waiting = jobs.map(({ recording }) => recording);
    problems.push(...splitImports(study, name, system, sources, waiting));
    for (const job of jobs) problems.push(...(await staleImport(opened, name, job)));
  }
  return problems;
}

export function audioProgress(options: Interaction): (done: number, total: number) => void {
  return (done, total) => options.onProgress?.({ stage: 'check audio', done, failed: 0, total });
}

/** The hash of each whole file's sound that a record holds, so that a pilot does not hide a copy from later checks. */
function frozenSounds(opened: OpenStudy, rows: Recording[]): [path: string, sound: string][] {
  return rows.flatMap((row): [string, string][] => {
    if (!row.audio || row.start || row.end !== undefined || row.channel !== undefined) return [];
    const sound = audioRecordOf(opened, row)?.decoded?.pcmSha256;
    return sound ? [[opened.sources.findAudio(row.audio).path, sound]] : [];
  });
}

/** A new take of other audio, whose imported file is still the last take's: the grid's columns would be two sittings. */
async function staleImport(opened: OpenStudy, name: string, { recording, file }: FreezeJob): Promise<Problem[]> {
  if (recording.take === 1 || !recording.audio) return [];
  const { study, sources, store } = opened;
  const earlier = { ...recording, take: recording.take - 1 };
  const heard = audioRecordOf(opened, earlier);
  const audio = sources.findAudio(recording.audio);
  if (!heard || audio.bytes === undefined || heard.source.sha256 === (await sources.hashOf(audio))) return [];
  if (store.readFreeze(earlier, name)?.source.sha256 !== (await sources.hashOf(file))) return [];
  const message = `${describeRecording(recording)} has other audio than the take before, and "${name}" would import the same ${file.name}.`;
  const cure = 'If it is another sitting, give it a transcript of its own.';
  return [
    { severity: 'warning', code: 'stale-import', file: study.file.cohort, place: recording.place, message, cure },
  ];
}

/** Some recordings may lack a source, and count as missing. Where a whole cohort does, a pattern or a column is wrong. */
export function absentSources({ study, sources, asr }: OpenStudy, plan: FreezePlan): Problem[] {
  const recordings = recordingsOf(plan);
  return selected(asr, plan.filters.asr).flatMap((system): Problem[] => {
    const { name } = system;
    const absent = evidenceBy(name, recordings).filter(({ state }) => state === 'no-source');
    const [first] = absent;
    if (!first) return [];
    const file = sources.fileOf(first.recording, system);
    const lack = file
      ? `no file to import, such as ${file.name}`
      : `no audio, such as ${study.file.cohort} ${first.recording.place}`;
    const all = absent.length === recordings.length && plan.leftOut.filtered.recordings === 0;
    return [
      {
        severity: all ? 'error' : 'warning',
        code: 'no-source',
        ...study.locate('asr', name),
        message: `For "${name}", ${absent.length} of ${recordings.length} recordings have ${lack}.`,
        cure: all
          ? `Correct ${file ? 'its files pattern' : "the cohort's audio column"}.`
          : system.human
            ? 'Its figures are on the recordings that have one.'
            : 'Their items count as missing.',
      },
    ];
  });
}
