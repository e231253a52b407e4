import { z } from 'zod';
import { sha256 } from '../../artifacts/hash.js';
import { PERSONAL_ROOTS, personalFolder } from '../../metadata/layout.js';
import { type RecordFiles, uniqueName } from '../../metadata/record-files.js';
import { recordSchema, stamp, recordingIdSchema, cellSchema } from '../../metadata/records.js';
import { idOf } from '../../study/recording.js';
import type { ValidInput } from '../../study/study-file.js';
import { firstResults, outcomesByItem } from '../outcomes/lookup.js';
import {
  agrees,
  ATTRIBUTIONS,
  comparedItems,
  type RecordingOutcomes,
  type TaskOutcomes,
} from '../outcomes/outcomes.js';
import { judgeInput, TAGS } from './valid-input.js';

/** One wrong decision: a pointer to a call's record, with what the study's editable files said of it at the time. */
const wrongDecisionSchema = z.object({
  id: z.string(),
  recording: recordingIdSchema,
  cell: cellSchema,
  /** The id of the call. Its record holds the input, the reply, the model version, the latency and the machine. */
  call: z.string(),
  /** For a total that was scored in parts: the ids of the other parts' calls. */
  otherCalls: z.array(z.string()).optional(),
  /** Both null for a total. */
  item: z.int().nullable(),
  target: z.string().nullable(),
  decision: z.string().nullable(),
  points: z.number(),
  confidence: z.number().nullable(),
  heard: z.string().nullable(),
  reason: z.string().nullable(),
  reference: z.number(),
  referenceLabel: z.string().optional(),
  attribution: z.enum(ATTRIBUTIONS).optional(),
  /** What each label earned, and how far a total could lie from the reference. */
  labels: z.array(z.tuple([z.string(), z.number()])),
  tolerance: z.number(),
  tag: z.enum(TAGS),
  why: z.array(z.string()),
});
export type WrongDecision = z.infer<typeof wrongDecisionSchema>;

/** What one run added to one participant's log. */
const casesRecordSchema = recordSchema('cases', { keptAt: z.string(), flags: z.array(wrongDecisionSchema) });

export type KeptCase = WrongDecision & { keptAt: string };

/** Every decision of repeat 1 that differs from the reference. */
export function wrongDecisionsOn(row: RecordingOutcomes, task: TaskOutcomes, validInput?: ValidInput): WrongDecision[] {
  const labels = row.form.labels.map(({ name, points }): WrongDecision['labels'][number] => [name, points]);
  const recording = idOf(row.recording);
  const byItem = outcomesByItem(comparedItems(row), firstResults(row));
  return [...byItem].flatMap(([{ item, reference, referenceLabel, leftOut }, outcomes]) =>
    outcomes.flatMap(({ result: { cell, calls }, outcome }): WrongDecision | [] => {
      const { call, decision, points, heard, reason, confidence, attribution } = outcome;
      if (leftOut || reference === null || points === null || agrees(task, points, reference)) return [];
      const { tag, why } = judgeInput(validInput, row.recording, call);
      const id = sha256(`${call.id} ${item}`).slice(0, 12);
      const target = row.form.items.find(({ number }) => number === item)?.target ?? null;
      const others = item === null ? calls.filter((other) => other !== call && other.summary) : [];
      const otherCalls = others.length > 0 ? others.flatMap((other) => other.id ?? []) : undefined;
      // prettier-ignore
      return {
        id, recording, cell, call: call.id!, otherCalls, item, target,
        decision, points, confidence, heard, reason, reference, referenceLabel, attribution,
        labels, tolerance: task.tolerance, tag, why,
      };
    }),
  );
}

/** The kept cases by id, of everyone or of one participant. One that was kept again, with other scores, has the latest. */
export function readKeptCases(files: RecordFiles, participant?: string): Map<string, KeptCase> {
  const folders = participant === undefined ? everyLogFolder(files) : [personalFolder('cases', participant)];
  const kept = new Map<string, KeptCase>();
  for (const folder of folders) {
    for (const { keptAt, flags: decisions } of files.readAll(folder, casesRecordSchema, 'some cases')) {
      for (const wrong of decisions) addCase(kept, wrong, keptAt);
    }
  }
  return kept;
}

function everyLogFolder(files: RecordFiles): string[] {
  const names = files.list(PERSONAL_ROOTS.cases).filter((name) => /^[0-9a-f]+$/.test(name));
  return names.map((name) => `${PERSONAL_ROOTS.cases}/${name}`);
}

/** A case that is known already takes the new scores, and holds on to its first tag and date. */
export function addCase(kept: Map<string, KeptCase>, wrong: WrongDecision, keptAt: string): void {
  const first = kept.get(wrong.id) ?? { ...wrong, keptAt };
  kept.set(wrong.id, { ...wrong, tag: first.tag, why: first.why, keptAt: first.keptAt });
}

/** Whether the log lacks a wrong decision, or has it from before a change of its reference or its points. */
export function isUnkept(kept: ReadonlyMap<string, KeptCase>, wrong: WrongDecision): boolean {
  const scoresOf = ({ points, reference, referenceLabel, labels, tolerance, attribution }: WrongDecision): string =>
    JSON.stringify([points, reference, referenceLabel, labels, tolerance, attribution]);
  const known = kept.get(wrong.id);
  return !known || scoresOf(known) !== scoresOf(wrong);
}

/** Adds to a participant's log. Nothing in it is ever changed. */
export async function appendCases(
  files: RecordFiles,
  participant: string,
  decisions: WrongDecision[],
  keptAt: string,
): Promise<void> {
  const file = `${personalFolder('cases', participant)}/${uniqueName()}.json`;
  await files.writeFor(participant, file, stamp(casesRecordSchema, { keptAt, flags: decisions }));
}
