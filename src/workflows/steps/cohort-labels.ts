import { uniqBy } from 'es-toolkit/array/uniqBy';
import { collectProblems, type Problem } from '../../errors.js';
import { readBytes } from '../../formats/text.js';
import { type Named, type OpenStudy, selected } from '../../plan/open-study.js';
import { evidenceBy, type FreezePlan, recordingsOf } from '../../plan/plan.js';
import type { Slot } from '../../plan/session-work.js';
import type { AsrSystem } from '../../stage1-acquire/provider.js';
import { describeRecording } from '../../study/recording.js';
import { maxTranscriptBytes } from '../../views/inspect.js';
import { labelsIn } from '../../views/labels/list.js';
import type { LabelUse } from '../../views/reader.js';
import { isTextFormat } from '../../views/readers.js';
import { counted } from '../../wording/figures.js';

/** One distinct label among an ASR system's transcripts. */
export interface CohortLabel extends Omit<LabelUse, 'line'> {
  asr: string;
  /** How many transcripts hold it, and how often in all. */
  transcripts: number;
  uses: number;
  /** The first transcript that holds it; where it is doubtful, the first in which it is. */
  example: string;
}

interface LabelledTranscript {
  name: string;
  isFrozen: boolean;
  uses: LabelUse[];
}

/** The labels in each import, and in the captions or text that a program wrote. The commonest come first. */
export async function cohortLabels(
  opened: OpenStudy,
  plan: FreezePlan,
): Promise<{ labels: CohortLabel[]; warnings: Problem[] }> {
  const labels: CohortLabel[] = [];
  const warnings: Problem[] = [];
  const systems = selected(opened.asr, plan.filters.asr);
  for (const system of systems.filter(({ kind, format }) => kind === 'import' || isTextFormat(format))) {
    const transcripts: LabelledTranscript[] = [];
    const nameOf = ({ recording }: Slot): string =>
      opened.sources.fileOf(recording, system)?.name ?? describeRecording(recording);
    const slots = evidenceBy(system.name, recordingsOf(plan));
    // The tasks of a session share one transcript.
    for (const slot of system.covers ? uniqBy(slots, nameOf) : slots) {
      // Intake and planning report a transcript that cannot be read.
      const uses = await collectProblems([], () => usesIn(opened, system, slot));
      transcripts.push({ name: nameOf(slot), isFrozen: slot.state === 'frozen', uses: uses ?? [] });
    }
    labels.push(...tallyLabels(system.name, transcripts));
    warnings.push(...warnOfFrozenNames(opened, system, transcripts));
  }
  return { labels, warnings };
}

function tallyLabels(asr: string, transcripts: readonly LabelledTranscript[]): CohortLabel[] {
  const labels = new Map<string, CohortLabel>();
  for (const { name: example, uses } of transcripts) {
    const seen = new Set<CohortLabel>();
    for (const { label, becomes, doubtful } of uses) {
      const key = JSON.stringify([label, becomes]);
      const tally = labels.get(key) ?? { asr, label, becomes, doubtful, transcripts: 0, uses: 0, example };
      labels.set(key, tally);
      if (doubtful && !tally.doubtful) Object.assign(tally, { doubtful, example });
      if (!seen.has(tally)) tally.transcripts++;
      seen.add(tally);
      tally.uses++;
    }
  }
  return [...labels.values()].sort((a, b) => b.transcripts - a.transcripts);
}

/** Intake warns of a file that is about to be frozen. A name in one that is frozen already reaches a scorer just the same. */
function warnOfFrozenNames(
  { study }: OpenStudy,
  { name, format, speakers }: Named<AsrSystem>,
  transcripts: readonly LabelledTranscript[],
): Problem[] {
  const mayShowName = ({ becomes, doubtful }: LabelUse): boolean => becomes === 'shown' && doubtful;
  const affected = transcripts.filter(({ isFrozen, uses }) => isFrozen && uses.some(mayShowName));
  const [first] = affected;
  if (!first) return [];
  const message = `What could be a speaker's name reaches the scorer in ${counted(affected.length, 'frozen transcript')} of "${name}", such as ${first.name}.`;
  const cure =
    format === 'text' && !speakers
      ? 'If these are labels, add "speakers: labelled" to this ASR system, and they will be numbered.'
      : "If it is a name, remove it from the file and raise that row's take. `check` lists the labels.";
  return [{ severity: 'warning', code: 'speaker-names', ...study.locate('asr', name), message, cure }];
}

async function usesIn({ store, sources }: OpenStudy, system: Named<AsrSystem>, slot: Slot): Promise<LabelUse[]> {
  const { format, speakers } = system;
  if (slot.state === 'frozen') return labelsIn(format, store.readArtifact(slot.record), speakers);
  const file = system.kind === 'import' && slot.state !== 'no-source' && sources.fileOf(slot.recording, system);
  return file ? labelsIn(format, await readBytes(file.path, file.name, maxTranscriptBytes(format)), speakers) : [];
}
