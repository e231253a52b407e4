import { describeChanges } from '../metadata/changes.js';
import type { Inventory } from '../metadata/inventory.js';
import { folderNameOf, isHashName, recordFolderPath } from '../metadata/layout.js';
import type { CallRecord, PromptParts } from '../metadata/records.js';
import { briefOf } from '../protocol/brief.js';
import { plainBriefOf, versionOf } from '../stage2-score/question.js';
import { describeCell } from '../study/cell.js';
import { contextOf } from '../study/context.js';
import { selects } from '../study/filters.js';
import { keyOf } from '../study/recording.js';
import { settingsOf } from './calls.js';
import type { OpenStudy } from './open-study.js';
import type { Plan, PlannedRecording, PlannedTask, SupersededCalls } from './plan.js';

const CELL_LEFT = { why: 'cell' } as const;
const EARLIER_PROMPT = { why: 'prompt', detail: 'an earlier prompt, on recordings outside this plan' } as const;

const PART_NAMES: Record<keyof PromptParts, string> = {
  template: 'the prompt file',
  protocol: "the protocol's wording",
  view: 'the view',
  context: 'a context value',
};

/**
 * The stored calls on the plan's recordings that it no longer asks for, and why. `beyond` adds the calls with an earlier
 * prompt on recordings outside the plan, such as a development set: they too are prompt versions that were tried.
 */
export function findSuperseded(
  opened: OpenStudy,
  inventory: Inventory,
  plan: Pick<Plan, 'tasks' | 'filters'>,
  beyond: boolean,
): SupersededCalls[] {
  const all = plan.tasks.flatMap((task) => task.recordings);
  const recordings = new Map(all.map((planned) => [keyOf(planned.recording), planned]));
  const current = new Set(all.flatMap(({ calls }) => calls.flat().map((call) => ('id' in call ? call.id : ''))));
  const folders = beyond ? inventory.folders : new Set(all.map(({ recording }) => folderNameOf(recording.participant)));
  const groups = new Map<string, Omit<SupersededCalls, 'participants'> & { participants: Set<string> }>();
  for (const folderName of folders) {
    for (const id of inventory.names(folderName, 'calls').filter((name) => !current.has(name) && isHashName(name))) {
      const record = opened.store.files.read<CallRecord>(`${recordFolderPath(folderName, 'calls')}/${id}.json`, 'call');
      if (!record) continue;
      const { recording, cell } = record.identity;
      const task = plan.tasks.find(({ name }) => name === recording.task);
      const { asr, scorer, condition } = plan.filters;
      if (!task || !selects(asr, cell.asr) || !selects(scorer, cell.scorer) || !selects(condition, cell.condition))
        continue;
      const planned = recordings.get(keyOf(recording));
      if (!planned && (!beyond || hasCurrentPrompt(opened, task, record))) continue;
      const inGrid = task.cells.some((known) => describeCell(known) === describeCell(cell));
      const why = !inGrid ? CELL_LEFT : planned ? whySuperseded(opened, planned, record) : EARLIER_PROMPT;
      const heading = { task: recording.task, cell, ...why, promptVersion: record.promptVersion };
      const key = JSON.stringify(heading);
      const group = groups.get(key) ?? { ...heading, calls: 0, participants: new Set() };
      groups.set(key, group);
      group.calls++;
      group.participants.add(recording.participant);
    }
  }
  return [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => ({ ...group, participants: [...group.participants].sort() }));
}

function hasCurrentPrompt(
  { wordings }: OpenStudy,
  { protocol }: PlannedTask,
  { identity, promptVersion }: CallRecord,
): boolean {
  const wording = wordings.get(identity.cell.condition);
  return protocol.forms.some(
    (form) => wording && versionOf(wording, form, plainBriefOf(form)).promptVersion === promptVersion,
  );
}

function whySuperseded(
  opened: OpenStudy,
  { recording, form }: PlannedRecording,
  { identity, promptParts }: CallRecord,
): Pick<SupersededCalls, 'why' | 'detail'> {
  const { scorer, condition } = identity.cell;
  const brief = briefOf(form, contextOf(recording, form.context));
  const now = versionOf(opened.wordings.get(condition)!, form, brief).promptParts;
  const parts = (Object.keys(PART_NAMES) as (keyof PromptParts)[]).filter((part) => now[part] !== promptParts[part]);
  const settings = describeChanges(identity.settings, settingsOf(opened.scorers.get(scorer)!, form));
  const wording = parts.length > 0 && `${parts.map((part) => PART_NAMES[part]).join(' and ')} changed`;
  if (wording) return { why: 'prompt', detail: [wording, settings].filter(Boolean).join('; ') };
  if (settings) return { why: 'settings', detail: settings };
  if (identity.repeat > opened.study.file.repeats) return { why: 'repeats' };
  return { why: 'prompt', detail: 'its messages differ' };
}
