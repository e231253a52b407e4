import { join } from 'node:path';
import { uniq } from 'es-toolkit/array/uniq';
import { memoize } from 'es-toolkit/function/memoize';
import { z } from 'zod';
import { readYaml } from '../formats/yaml.js';
import { Store } from '../metadata/store.js';
import type { FreezePlan, PlannedRecording } from '../plan/plan.js';
import { inspectCohort } from '../study/cohort/cohort.js';
import { looseId } from '../study/cohort/ids.js';
import type { RecordingId } from '../study/recording.js';
import { STUDY_FILE } from '../study/study.js';

const LONGEST_NUMBER = 10;

const frameSchema = z.looseObject({
  cohort: z.string().default('cohort.csv'),
  tasks: z.record(z.string(), z.unknown()),
});

/** A session of the cohort. One that is excluded or filtered out is not planned. */
export interface Listed {
  recording: RecordingId;
  planned?: PlannedRecording;
}

/** A filter must not change whose a row is, so a filtered plan is set back into its whole study. */
export async function readRoster(plan: FreezePlan): Promise<Roster> {
  const { task, participant, where, limit } = plan.filters;
  const excluded = plan.leftOut.excluded.map(({ recording }) => recording);
  const names = plan.tasks.map(({ name }) => name);
  if (!task && !participant && !where && limit === undefined) return new Roster(plan, names, excluded);
  const { value } = await readYaml(join(plan.dir, STUDY_FILE), frameSchema, STUDY_FILE);
  return new Roster(plan, Object.keys(value.tasks), (await inspectCohort(plan.dir, value.cohort)).recordings);
}

/** Who is in the study, and who has withdrawn and must not be named. */
export class Roster {
  private readonly sessions = new Map<string, Listed[]>();
  private readonly everyone = new Set<string>();
  private readonly store: Store;
  /** The study's tasks and batteries, whatever the filters. */
  readonly tasks: string[];
  /** Where the study has one task, a source need not name it. */
  readonly onlyTask?: string;

  constructor(plan: FreezePlan, tasks: string[], unplanned: RecordingId[]) {
    const { batteries = [] } = plan;
    this.tasks = [...tasks, ...batteries.map(({ name }) => name)];
    this.onlyTask = tasks.length === 1 ? tasks[0] : undefined;
    const planned = [...plan.tasks, ...batteries].flatMap(({ recordings }) => recordings);
    for (const it of planned) this.add({ recording: it.recording, planned: it });
    for (const recording of [...unplanned, ...batteries.flatMap((battery) => battery.unplanned)])
      this.add({ recording });
    this.store = new Store(plan.dir);
  }

  /** One for each visit. */
  sessionsOf(task: string, id: string): Listed[] {
    return this.sessions.get(`${task}\n${looseId(id)}`) ?? [];
  }

  has(id: string): boolean {
    return this.everyone.has(looseId(id));
  }

  /** Whether the cohort has the id with as many spaces. */
  spells(id: string): boolean {
    const listed = this.tasks.flatMap((task) => this.sessionsOf(task, id));
    return listed.some(({ recording }) => recording.participant.split(' ').length === id.split(' ').length);
  }

  /** A tombstone holds only a hash of the id, so each spelling that a workbook could have changed is tried. */
  readonly isWithdrawn = memoize((id: string): boolean => {
    const listed = this.tasks.flatMap((task) => this.sessionsOf(task, id));
    const spellings = listed[0] ? [listed[0].recording.participant] : spellingsOf(id);
    return !listed.some(({ planned }) => planned) && spellings.some((it) => this.store.files.isWithdrawn(it));
  });

  private add(listed: Listed): void {
    const { task, participant, visit } = listed.recording;
    const known = this.sessionsOf(task, participant);
    if (known.some(({ recording }) => recording.visit === visit)) return;
    this.sessions.set(`${task}\n${looseId(participant)}`, [...known, listed]);
    this.everyone.add(looseId(participant));
  }
}

function spellingsOf(id: string): string[] {
  const loose = looseId(id);
  const bare = id.replace(/\s/g, '');
  const cases = uniq([id, bare, loose, loose.toUpperCase(), bare.toUpperCase(), bare.toLowerCase()]);
  const padded = Array.from({ length: LONGEST_NUMBER }, (_, index) =>
    cases.map((it) =>
      it.replace(/(?<!\d)\d+(?=\D*$)/, (digits) => digits.replace(/^0+\B/, '').padStart(index + 1, '0')),
    ),
  );
  return uniq([...cases, ...padded.flat()]);
}
