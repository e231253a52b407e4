import { describeChanges } from '../metadata/changes.js';
import type { Inventory } from '../metadata/inventory.js';
import { folderNameOf, isHashName, recordPath } from '../metadata/layout.js';
import { type CallRecord, callRecordSchema } from '../metadata/records.js';
import { isSameCell } from '../study/cell.js';
import { selectsCell } from '../study/filters.js';
import { keyOf, sessionKeyOf, sortByKey } from '../study/recording.js';
import { type OpenStudy, scorerAndPrompt } from './open-study.js';
import { type PlannedRecording, type PlannedTask, recordingsOf, type ScorePlan, type SupersededCalls } from './plan.js';

/**
 * `all-recordings` adds the calls with an earlier prompt on recordings outside the plan, such as a development set:
 * they too are prompt versions that were tried.
 */
export type HistoryScope = 'planned-recordings' | 'all-recordings';

type Reason = Pick<SupersededCalls, 'why' | 'detail' | 'mended'>;

const EARLIER_PROMPT: Reason = { why: 'prompt', detail: 'an earlier prompt, on recordings outside this plan' };
const OTHER_TRANSCRIPT: Reason = { why: 'prompt', detail: 'made on a transcript that is not the frozen one' };
const MOVED_CUT: Reason = {
  why: 'prompt',
  detail: "the row's cut changed, so the scorer is shown another part of the session",
};
const MENDED_VIEW: Reason = {
  why: 'prompt',
  detail: 'this release of Earwitness mended how these transcripts are shown to the scorer',
  mended: true,
};

const INGREDIENTS = [
  ['template', 'the prompt file'],
  ['protocol', "the protocol's wording"],
  ['view', 'the view'],
  ['context', 'a context value'],
] as const;

/** The stored calls that the plan no longer asks for, and why. */
export function findSuperseded(
  opened: OpenStudy,
  plan: ScorePlan,
  inventory: Inventory,
  scope: HistoryScope,
): SupersededCalls[] {
  const recordings = new Map(recordingsOf(plan).map((planned) => [keyOf(planned.recording), planned]));
  const withForms = opened.study.recordings.filter(({ task }) => opened.study.protocols.get(task)?.forms[1]);
  const forms = new Map(withForms.map((row) => [sessionKeyOf(row), row.form]));
  const groups = new Map<string, Omit<SupersededCalls, 'participants'> & { participants: Set<string> }>();
  for (const record of unplannedCalls(opened, plan, inventory, scope)) {
    const { recording, cell } = record.identity;
    const task = plan.tasks.find(({ name }) => name === recording.task);
    if (!task || !selectsCell(plan.filters, cell)) continue;
    const planned = recordings.get(keyOf(recording));
    if (!planned && (scope === 'planned-recordings' || hasCurrentPrompt(opened, task, record))) continue;
    const inGrid = task.cells.some((known) => isSameCell(known, cell));
    const reason = !inGrid
      ? whyCellLeft(plan, record)
      : planned
        ? whySuperseded(opened, planned, record)
        : EARLIER_PROMPT;
    const { promptVersion, promptParts } = record;
    const wording = `${promptParts.template} ${promptParts.protocol}`;
    const form = forms.get(sessionKeyOf(recording)) ?? '';
    const heading = { task: recording.task, cell, ...reason, promptVersion, wording, form };
    const key = JSON.stringify(heading);
    const group = groups.get(key) ?? { ...heading, calls: 0, participants: new Set() };
    groups.set(key, group);
    group.calls++;
    group.participants.add(recording.participant);
  }
  const sorted = sortByKey([...groups], ([key]) => key);
  return sorted.map(([, group]) => ({ ...group, participants: [...group.participants].sort() }));
}

function* unplannedCalls(
  { store }: OpenStudy,
  plan: ScorePlan,
  inventory: Inventory,
  scope: HistoryScope,
): Generator<CallRecord> {
  const recordings = recordingsOf(plan);
  const calls = recordings.flatMap(({ results }) => results.flatMap((result) => result.calls));
  const current = new Set(calls.map((call) => (call.state === 'no-evidence' ? undefined : call.id)));
  const plannedFolders = new Set(recordings.map(({ recording }) => folderNameOf(recording.participant)));
  for (const folderName of scope === 'all-recordings' ? inventory.folders : plannedFolders) {
    for (const id of inventory.names(folderName, 'calls')) {
      if (current.has(id) || !isHashName(id)) continue;
      const record = store.files.read(recordPath(folderName, 'calls', id), callRecordSchema);
      if (record) yield record;
    }
  }
}

function whyCellLeft({ leftOut }: ScorePlan, { identity: { recording, cell } }: CallRecord): Reason {
  const isUnjudged = leftOut.unjudged.some(({ task, scorer }) => task === recording.task && scorer === cell.scorer);
  return isUnjudged ? { why: 'cell', detail: 'the baseline now cannot judge this task' } : { why: 'cell' };
}

function hasCurrentPrompt(opened: OpenStudy, { protocol }: PlannedTask, record: CallRecord): boolean {
  const prompt = opened.prompts.get(record.identity.cell.condition);
  if (!prompt) return false;
  return protocol.forms.some(
    (form) => opened.questionsOn(form).versionOf(prompt).promptVersion === record.promptVersion,
  );
}

function whySuperseded(opened: OpenStudy, planned: PlannedRecording, { identity, promptParts }: CallRecord): Reason {
  const { scorer, prompt } = scorerAndPrompt(opened, identity.cell);
  const questions = opened.questionsOn(planned.form);
  const evidence = planned.evidence.find(({ asr }) => asr === identity.cell.asr);
  const frozen = evidence?.state === 'frozen' ? evidence : undefined;
  const now = questions.promptPartsOf(planned.recording, prompt, frozen ?? {});
  const changed = INGREDIENTS.filter(([key]) => now[key] !== promptParts[key]).map(([, name]) => name);
  const settings = describeChanges(identity.settings, questions.settingsOf(scorer));
  const wording = changed.length > 0 && `${changed.join(' and ')} changed`;
  const parts = describeNewParts(identity.itemsPerCall, questions.itemsPerCallUnder(prompt));
  if (wording || parts) return { why: 'prompt', detail: [wording, parts, settings].filter(Boolean).join('; ') };
  if (settings) return { why: 'settings', detail: settings };
  if (identity.repeat > opened.study.file.repeats) return { why: 'repeats' };
  // The study asks what it asked before, so the difference lies in what is shown of the transcript.
  if (frozen?.record.outcome.sha256 !== identity.artifact) return OTHER_TRANSCRIPT;
  if (now.cut !== promptParts.cut) return MOVED_CUT;
  if (now.speakers === promptParts.speakers) return MENDED_VIEW;
  return { why: 'prompt', detail: `"speakers: labelled" was ${now.speakers ? 'added' : 'removed'}` };
}

function describeNewParts(before: number | undefined, now: number | undefined): string | undefined {
  if (before === now) return undefined;
  if (before === undefined) return `itemsPerCall now splits the test into parts of ${now}`;
  return now === undefined ? 'itemsPerCall no longer splits the test' : `itemsPerCall changed from ${before} to ${now}`;
}
