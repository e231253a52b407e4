import { canonicalJson, type JsonObject } from '../artifacts/hash.js';
import { timingOf } from '../metadata/declarations.js';
import { Inventory } from '../metadata/inventory.js';
import { formOf } from '../protocol/form.js';
import { VERSION } from '../runtime/package.js';
import type { Scorer } from '../stage2-score/scorer.js';
import { type Cell, describeCell } from '../study/cell.js';
import { type Filters, filtersOf, selectRecordings, selects, unmatchedValues } from '../study/filters.js';
import { countParticipants, idOf } from '../study/recording.js';
import { planBatteries } from './batteries.js';
import { findDeparted, sortCohort } from './cohort.js';
import { FrozenEvidence } from './evidence.js';
import { type OpenStudy, selected } from './open-study.js';
import type { FreezePlan, LeftOut, PlannedTask } from './plan.js';
import { lockWarnings } from './study-lock.js';
import { uncutSessions } from './uncut-sessions.js';
import { whyCannotJudge } from './unjudged.js';

/** The recordings and cells that a study asks for, and what is frozen. It throws where the two conflict. */
export function planFreezing(
  opened: OpenStudy,
  options: Filters,
  inventory = new Inventory(opened.store.files),
): FreezePlan {
  const { study } = opened;
  const filters = filtersOf(study, options);
  const cohort = sortCohort(study, inventory.withdrawn);
  const rows = selectRecordings(cohort.current, filters);
  const systems = selected(opened.asr, filters.asr);
  const frozen = new FrozenEvidence(opened, inventory, systems);
  const unjudged = findUnjudged(opened);
  const tasks = [...study.protocols]
    .filter(([name]) => selects(filters.task, name))
    .map(([name, protocol]): PlannedTask => {
      const recordings = rows
        .filter(({ task }) => task === name)
        .map((recording) => ({ recording, form: formOf(protocol, recording.form), evidence: frozen.of(recording) }));
      const cells = cellsOf(opened, name, unjudged, filters);
      return { name, protocol, protocolFile: study.file.tasks[name]!, cells, recordings };
    });
  frozen.refuseConflicts(rows);

  const lock = opened.lock.standing();
  const countCells = (only: Filters): number => {
    const cells = [...study.protocols.keys()].flatMap((task) => cellsOf(opened, task, unjudged, only));
    return new Set(cells.map(describeCell)).size;
  };
  const departed = findDeparted(cohort, frozen.recordings());
  return {
    dir: study.dir,
    title: study.file.title,
    notice: study.file.notice,
    software: VERSION,
    tasks,
    ...(study.batteries.length > 0 && {
      batteries: planBatteries(opened, {
        current: cohort.current,
        tasks,
        unjudged,
        cells: cellsOf(opened, '', [], filters),
      }),
    }),
    asr: systems.map(({ name, label, provider, human, identity }) => ({
      name,
      label,
      provider,
      human,
      settings: identity,
    })),
    scorers: selected(opened.scorers, filters.scorer).map((scorer) => {
      const { name, label, provider, baseline } = scorer;
      const judged = tasks.filter(({ cells }) => cells.some((cell) => cell.scorer === name));
      return { name, label, provider, baseline, settings: settingsOver(opened, scorer, judged) };
    }),
    conditions: study.conditions.filter(({ name }) => selects(filters.condition, name)),
    repeats: study.file.repeats,
    columns: study.columns,
    subgroups: study.subgroups,
    use: study.use,
    lock,
    validInput: study.file.validInput,
    validInputTiming: timingOf(opened.store.files, study.file.validInput),
    filters,
    enrolled:
      countParticipants([...cohort.current, ...cohort.excluded, ...departed.unlisted]) + inventory.withdrawn.size,
    leftOut: {
      excluded: cohort.excluded.map((recording) => ({ recording: idOf(recording), reason: recording.exclude })),
      withdrawnParticipants: inventory.withdrawn.size,
      ...departed,
      filtered: {
        participants: countParticipants(cohort.current) - countParticipants(rows),
        recordings: cohort.current.length - rows.length,
        cells: countCells({}) - countCells(filters),
      },
      unjudged,
    },
    warnings: [
      ...opened.problems,
      ...unmatchedValues(study, filters),
      ...lockWarnings(lock),
      ...uncutSessions(
        study,
        systems,
        tasks.flatMap(({ recordings }) => recordings),
      ),
    ],
  };
}

/** The tasks that a baseline cannot judge. Those cells are not planned. */
function findUnjudged({ study, scorers, questionsOn }: OpenStudy): LeftOut['unjudged'] {
  return [...study.protocols].flatMap(([task, { forms }]) =>
    [...scorers.values()].flatMap((scorer) => {
      const reason = whyCannotJudge(scorer, forms, questionsOn);
      return reason ? [{ task, scorer: scorer.name, reason }] : [];
    }),
  );
}

function cellsOf(opened: OpenStudy, task: string, unjudged: LeftOut['unjudged'], filters: Filters): Cell[] {
  const judges = (scorer: string): boolean => !unjudged.some((entry) => entry.task === task && entry.scorer === scorer);
  const scorers = selected(opened.scorers, filters.scorer).filter(({ name }) => judges(name));
  const conditions = opened.study.conditions.filter(({ name }) => selects(filters.condition, name));
  return selected(opened.asr, filters.asr).flatMap(({ name: asr }) => {
    const applying = conditions.filter((condition) => selects(condition.asr, asr));
    return scorers.flatMap(({ name: scorer }) => applying.map(({ name: condition }) => ({ asr, scorer, condition })));
  });
}

/** A scorer's settings on several tests, for a reader. One that differs between them is given for each. */
function settingsOver({ questionsOn }: OpenStudy, scorer: Scorer, tasks: PlannedTask[]): JsonObject {
  const tests = tasks.flatMap(({ name, protocol }) =>
    protocol.forms.map((form) => ({
      name: form.name ? `${name} ${form.name}` : name,
      settings: questionsOn(form).settingsOf(scorer),
    })),
  );
  const merged: JsonObject = {};
  for (const key of new Set(tests.flatMap(({ settings }) => Object.keys(settings)))) {
    const values = tests.map(({ settings }) => settings[key]);
    const differs = new Set(values.map(canonicalJson)).size > 1;
    merged[key] = differs ? Object.fromEntries(tests.map(({ name, settings }) => [name, settings[key]])) : values[0];
  }
  return merged;
}
