import { timingOf } from '../metadata/declarations.js';
import { Inventory } from '../metadata/inventory.js';
import { callIdOf, folderNameOf } from '../metadata/layout.js';
import { formOf } from '../protocol/form.js';
import { VERSION } from '../runtime/package.js';
import { plainBriefOf } from '../stage2-score/question.js';
import type { Cell } from '../study/cell.js';
import {
  filtersOf,
  selectRecordings,
  selects,
  sortCohort,
  type SortedCohort,
  unmatchedValues,
  type Filters,
} from '../study/filters.js';
import { idOf, keyOf, type Recording, type RecordingId, sessionKeyOf } from '../study/recording.js';
import type { GridOptions } from '../workflows/steps/options.js';
import { RecordingCalls, settingsOver } from './calls.js';
import { FrozenEvidence } from './evidence.js';
import { type OpenStudy, openStudy } from './open-study.js';
import type { LeftOut, Plan, PlannedCall, PlannedRecording, PlannedTask } from './plan.js';
import { findSuperseded } from './superseded.js';

/**
 * How far planning goes. `evidence` leaves each recording's calls empty, and `calls` leaves `leftOut.superseded` empty.
 * `history` fills that for the planned recordings, and `whole-history` adds the prompts that were tried on any others.
 */
export type Depth = 'evidence' | 'calls' | 'history' | 'whole-history';

/** All the work that a study asks for, and how far it has got. It calls no model and opens no reference. */
export async function planStudy(options: GridOptions): Promise<Plan> {
  return buildPlan(await openStudy(options), options, 'whole-history');
}

export function buildPlan(
  opened: OpenStudy,
  options: Filters,
  depth: Depth = 'history',
  inventory = new Inventory(opened.store.files),
): Plan {
  const { study } = opened;
  const filters = filtersOf(study, options);
  const cohort = sortCohort(study, inventory.withdrawn);
  const selected = selectRecordings(cohort.current, filters);
  const asrNames = [...opened.asr.keys()].filter((name) => selects(filters.asr, name));
  const frozen = new FrozenEvidence(opened, inventory, asrNames);
  const unjudged = findUnjudged(opened);
  const tasks = [...study.protocols]
    .filter(([name]) => selects(filters.task, name))
    .map(([name, protocol]): PlannedTask => {
      const recordings = selected
        .filter(({ task }) => task === name)
        .map((recording) => ({
          recording,
          form: formOf(protocol, recording.form),
          evidence: Object.fromEntries(asrNames.map((asr) => [asr, frozen.of(recording, asr)])),
          calls: [],
        }));
      return {
        name,
        protocol,
        protocolFile: study.file.tasks[name]!,
        cells: cellsOf(opened, name, unjudged, filters),
        recordings,
      };
    });
  frozen.checkSpellings(selected);
  frozen.refuseConflicts();
  for (const { cells, recordings } of depth === 'evidence' ? [] : tasks) {
    for (const planned of recordings) planned.calls = planCalls(opened, inventory, cells, planned);
  }

  const countCells = (only: Filters): number =>
    new Set(
      [...study.protocols.keys()].flatMap((task) =>
        cellsOf(opened, task, unjudged, only).map((cell) => JSON.stringify(cell)),
      ),
    ).size;
  return {
    dir: study.dir,
    title: study.file.title,
    notice: study.file.notice,
    software: VERSION,
    tasks,
    asr: asrNames.map((name) => {
      const { human, identity } = opened.asr.get(name)!;
      return { name, provider: study.file.asr[name]!.provider, human, settings: identity };
    }),
    scorers: [...opened.scorers]
      .filter(([name]) => selects(filters.scorer, name))
      .map(([name, scorer]) => {
        const settings = settingsOver(
          scorer,
          tasks.filter(({ cells }) => cells.some((cell) => cell.scorer === name)),
        );
        return { name, provider: study.file.scorers[name]!.provider, baseline: scorer.baseline, settings };
      }),
    conditions: study.conditions.filter(({ name }) => selects(filters.condition, name)),
    repeats: study.file.repeats,
    subgroups: study.subgroups,
    validInput: study.file.validInput,
    validInputTiming: timingOf(opened.store.files, study.file.validInput),
    filters,
    leftOut: {
      excluded: cohort.excluded.map((recording) => ({ recording: idOf(recording), reason: recording.exclude! })),
      withdrawnParticipants: inventory.withdrawn.size,
      ...findDeparted(cohort, frozen),
      filtered: {
        participants: countParticipants(cohort.current) - countParticipants(selected),
        recordings: cohort.current.length - selected.length,
        cells: countCells({}) - countCells(filters),
      },
      unjudged,
      superseded: depth.endsWith('history')
        ? findSuperseded(opened, inventory, { tasks, filters }, depth === 'whole-history')
        : [],
    },
    warnings: [...opened.problems, ...unmatchedValues(study, filters)],
  };
}

/** The tasks that a baseline cannot judge. Those cells are not planned. */
export function findUnjudged({ study, scorers }: OpenStudy): LeftOut['unjudged'] {
  return [...study.protocols].flatMap(([task, { forms }]) =>
    [...scorers].flatMap(([name, scorer]) => {
      const reason = forms.map((form) => scorer.cannotJudge?.(plainBriefOf(form))).find(Boolean);
      return reason ? [{ task, scorer: name, reason }] : [];
    }),
  );
}

function cellsOf(opened: OpenStudy, task: string, unjudged: LeftOut['unjudged'], filters: Filters): Cell[] {
  const judges = (scorer: string): boolean => !unjudged.some((entry) => entry.task === task && entry.scorer === scorer);
  const scorers = [...opened.scorers.keys()].filter((name) => selects(filters.scorer, name) && judges(name));
  const conditions = opened.study.conditions.filter(({ name }) => selects(filters.condition, name));
  return [...opened.asr.keys()]
    .filter((asr) => selects(filters.asr, asr))
    .flatMap((asr) =>
      scorers.flatMap((scorer) =>
        conditions
          .filter((condition) => selects(condition.asr, asr))
          .map(({ name }) => ({ asr, scorer, condition: name })),
      ),
    );
}

function planCalls(opened: OpenStudy, inventory: Inventory, cells: Cell[], planned: PlannedRecording): PlannedCall[][] {
  const { participant } = planned.recording;
  const stored = new Set(inventory.names(folderNameOf(participant), 'calls'));
  const calls = new RecordingCalls(opened, planned);
  return cells.map((cell) =>
    Array.from({ length: opened.study.file.repeats }, (_, index): PlannedCall => {
      if (planned.evidence[cell.asr]?.state !== 'frozen') return { state: 'no-evidence' };
      const id = callIdOf(calls.identity({ cell, repeat: index + 1 }));
      if (stored.has(id)) return { state: 'recorded', id };
      const failure = inventory.attempts(participant, id).at(-1)?.failure;
      return failure ? { state: 'failed', id, failure } : { state: 'pending', id };
    }),
  );
}

/** Recordings that a higher take replaced, and frozen ones that the cohort no longer lists. */
function findDeparted(cohort: SortedCohort, frozen: FrozenEvidence): Pick<LeftOut, 'oldTakes' | 'unlisted'> {
  const accounted = new Set([...cohort.current, ...cohort.excluded].map(keyOf));
  const takes = new Map([...cohort.excluded, ...cohort.current].map((row) => [sessionKeyOf(row), row.take]));
  const others = [...cohort.replaced, ...[...frozen.records.values()].map(({ recording }) => recording)];
  const departed = [...new Map(others.map((recording) => [keyOf(recording), idOf(recording)]))]
    .filter(([key]) => !accounted.has(key))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, recording]) => recording);
  const isOldTake = (recording: RecordingId): boolean => recording.take < (takes.get(sessionKeyOf(recording)) ?? 0);
  return { oldTakes: departed.filter(isOldTake), unlisted: departed.filter((recording) => !isOldTake(recording)) };
}

function countParticipants(recordings: Recording[]): number {
  return new Set(recordings.map(({ participant }) => participant)).size;
}
