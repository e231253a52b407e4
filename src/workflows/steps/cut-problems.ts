import { uniqBy } from 'es-toolkit/array/uniqBy';
import { collectProblems, type Problem, type ProblemInput } from '../../errors.js';
import { readBytes } from '../../formats/text.js';
import { hasArtifact } from '../../metadata/records.js';
import { type Named, type OpenStudy, selected } from '../../plan/open-study.js';
import { evidenceBy, type FreezePlan, recordingsOf } from '../../plan/plan.js';
import type { Slot } from '../../plan/session-work.js';
import type { AsrSystem } from '../../stage1-acquire/provider.js';
import type { AsrWork } from '../../stage1-acquire/queue.js';
import { sessionRecordOf } from '../../stage1-acquire/sessions.js';
import { viewSettingsOf } from '../../stage1-acquire/view-settings.js';
import { selects } from '../../study/filters.js';
import { describeRecording } from '../../study/recording.js';
import { maxTranscriptBytes } from '../../views/inspect.js';
import { renderView, timeSpanOf } from '../../views/render.js';

/** A cut is marked by ear, and a transcriber's times are no finer. */
const SLACK_SECONDS = 2;
/** Whisper pads its last window to this, and a loop can run on through the padding. */
const WHISPER_WINDOW_SECONDS = 30;

/** Cuts that cannot be applied to a session's transcript, and imported transcripts that ignore their row's cut. */
export async function cutProblems(opened: OpenStudy, plan: FreezePlan, works: AsrWork[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const system of selected(opened.asr, plan.filters.asr)) {
    const work = works.find(({ name }) => name === system.name);
    for (const slot of evidenceBy(system.name, recordingsOf(plan))) {
      const found = await (system.covers ? unusableCut(opened, system, slot, work) : ignoredCut(opened, system, slot));
      const { recording } = slot;
      for (const { message, ...problem } of found) {
        const where = { file: opened.study.file.cohort, place: recording.place };
        const about = `${describeRecording(recording)} by ${system.name}`;
        problems.push({ severity: 'error', ...problem, ...where, message: `${about}: ${message}` });
      }
    }
  }
  return problems;
}

async function unusableCut(
  opened: OpenStudy,
  system: Named<AsrSystem>,
  slot: Slot,
  work?: AsrWork,
): Promise<ProblemInput[]> {
  const settings = viewSettingsOf(system, slot.recording);
  if (!settings.cut) return [];
  const bytes = await transcriptOf(opened, system, slot, work);
  if (!bytes) return system.kind === 'recogniser' && slot.state !== 'no-source' ? foreseen(system, settings.cut) : [];
  const problems: Problem[] = [];
  for (const condition of opened.study.conditions.filter(({ asr }) => selects(asr, system.name))) {
    const found: Problem[] = [];
    await collectProblems(found, () => renderView(system.format, bytes, { ...condition, ...settings }));
    // Intake and planning report a transcript that cannot be shown at all.
    const uncut = { ...condition, speakers: settings.speakers };
    if (found.length > 0 && (await collectProblems([], () => renderView(system.format, bytes, uncut))))
      problems.push(...found);
  }
  if (problems.length > 0) return uniqBy(problems, ({ message }) => message);
  const span = await collectProblems([], () => timeSpanOf(system.format, bytes, settings));
  const { start = 0, end = Infinity } = settings.cut;
  if (!span || (start <= span.end && end >= span.start)) return [];
  const message = `The cut lies outside the transcript, which runs from ${span.start} to ${span.end} s, so scorers are shown nothing.`;
  const cure = "Check the row's start and end, and that the transcript's times count from the start of the recording.";
  return [{ severity: 'warning', code: 'cut-outside-transcript', message, cure }];
}

/** What is known of a transcript before it is paid for. */
function foreseen({ format, untimed }: AsrSystem, { section }: { section?: string }): ProblemInput[] {
  if (section !== undefined && format !== 'chat') {
    const message = 'The row names a section and no times, and only CHAT has sections.';
    return [
      { code: 'cut-unavailable', message, cure: 'Give the row its start and end, by hand or with `earwitness mark`.' },
    ];
  }
  if (format !== 'text' && !untimed) return [];
  const cure = 'Choose a model or format that gives times, or take "covers: session" off so that the audio is cut.';
  return [{ code: 'cut-unavailable', message: 'Its transcripts have no times, so they cannot be cut.', cure }];
}

/** A task's own transcript counts from the start of its cut, or from that of the recording. This one fits neither way. */
async function ignoredCut(opened: OpenStudy, system: Named<AsrSystem>, slot: Slot): Promise<ProblemInput[]> {
  const { start = 0, end } = slot.recording;
  const bytes = system.kind === 'import' && end !== undefined && (await transcriptOf(opened, system, slot));
  if (!bytes) return [];
  const choice = { view: 'native', omit: [], ...viewSettingsOf(system, slot.recording) } as const;
  const view = await collectProblems([], () => renderView(system.format, bytes, choice));
  const timed = (view?.passages ?? []).flatMap(({ start: from, end: to, text }) =>
    typeof from === 'number' && text.trim() ? { from, to: to ?? from } : [],
  );
  const overrun = system.format.startsWith('whisper') ? WHISPER_WINDOW_SECONDS : SLACK_SECONDS;
  const liesWithin = (first: number, last: number): boolean =>
    timed.every(({ from, to }) => to >= first - SLACK_SECONDS && from <= last + overrun);
  if (liesWithin(0, end - start) || liesWithin(start, end)) return [];
  const isFrozen = slot.state === 'frozen';
  return [
    {
      severity: isFrozen ? 'warning' : 'error',
      code: 'transcript-outside-cut',
      message: `The transcript runs outside its cut of ${start} to ${end} s, and scorers are shown all of it.`,
      cure: `If the file holds the whole session, add "covers: session" to this ASR system${isFrozen ? ', under a new name' : ''}. Otherwise correct the row's start and end.`,
    },
  ];
}

/** The bytes that a row has frozen or is about to, where they exist. */
async function transcriptOf(
  { store, sources }: OpenStudy,
  system: AsrSystem,
  slot: Slot,
  work?: AsrWork,
): Promise<Uint8Array | undefined> {
  if (slot.state === 'frozen') return collectProblems([], () => store.readArtifact(slot.record));
  const session = work?.stored.find(({ rows }) => rows.includes(slot.recording));
  const record = work && session && sessionRecordOf(store, work, session.key, slot.recording);
  if (record && hasArtifact(record)) return store.readArtifact(record);
  const file = system.kind === 'import' && slot.state !== 'no-source' && sources.fileOf(slot.recording, system);
  return file
    ? collectProblems([], () => readBytes(file.path, file.name, maxTranscriptBytes(system.format)))
    : undefined;
}
