import { collectProblems } from '../../errors.js';
import { readBytes } from '../../formats/text.js';
import { type Named, type OpenStudy, selected } from '../../plan/open-study.js';
import { type Evidence, evidenceBy, type FreezePlan, recordingsOf } from '../../plan/plan.js';
import type { AsrSystem } from '../../stage1-acquire/provider.js';
import { describeRecording, type Recording } from '../../study/recording.js';
import { maxTranscriptBytes } from '../../views/inspect.js';
import { labelsIn } from '../../views/labels/list.js';
import type { LabelUse } from '../../views/reader.js';
import { isTextFormat } from '../../views/readers.js';

/** One distinct label among an ASR system's transcripts. */
export interface CohortLabel extends Omit<LabelUse, 'line'> {
  asr: string;
  /** How many transcripts hold it, and how often in all. */
  transcripts: number;
  uses: number;
  /** The first transcript that holds it; where it is doubtful, the first in which it is. */
  example: string;
}

/** The labels in each import, and in the captions or text that a program wrote. The commonest come first. */
export async function cohortLabels(opened: OpenStudy, plan: FreezePlan): Promise<CohortLabel[]> {
  const systems = selected(opened.asr, plan.filters.asr);
  const labels = new Map<string, CohortLabel>();
  for (const system of systems.filter(({ kind, format }) => kind === 'import' || isTextFormat(format))) {
    const asr = system.name;
    for (const slot of evidenceBy(asr, recordingsOf(plan))) {
      const example = opened.sources.fileOf(slot.recording, system)?.name ?? describeRecording(slot.recording);
      const counted = new Set<CohortLabel>();
      // Intake and planning report a transcript that cannot be read.
      const uses = await collectProblems([], () => usesIn(opened, system, slot));
      for (const { label, becomes, doubtful } of uses ?? []) {
        const key = JSON.stringify([asr, label, becomes]);
        const tally = labels.get(key) ?? { asr, label, becomes, doubtful, transcripts: 0, uses: 0, example };
        labels.set(key, tally);
        if (doubtful && !tally.doubtful) Object.assign(tally, { doubtful, example });
        if (!counted.has(tally)) tally.transcripts++;
        counted.add(tally);
        tally.uses++;
      }
    }
  }
  const byUse = [...labels.values()].sort((a, b) => b.transcripts - a.transcripts);
  return systems.flatMap(({ name }) => byUse.filter(({ asr }) => asr === name));
}

async function usesIn(
  { store, sources }: OpenStudy,
  system: Named<AsrSystem>,
  slot: Evidence & { recording: Recording },
): Promise<LabelUse[]> {
  const { format, speakers } = system;
  if (slot.state === 'frozen') return labelsIn(format, store.readArtifact(slot.record), speakers);
  const file = system.kind === 'import' && slot.state !== 'no-source' && sources.fileOf(slot.recording, system);
  return file ? labelsIn(format, await readBytes(file.path, file.name, maxTranscriptBytes(format)), speakers) : [];
}
