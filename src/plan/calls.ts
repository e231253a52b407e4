import { canonicalJson, type JsonObject } from '../artifacts/hash.js';
import { InputError } from '../errors.js';
import type { CallIdentity, FreezeRecord, Purpose } from '../metadata/records.js';
import type { Form } from '../protocol/form.js';
import { type HashedQuestion, plainBriefOf, questionOf, versionOf } from '../stage2-score/question.js';
import type { PreparedCall } from '../stage2-score/queue.js';
import type { Scorer } from '../stage2-score/scorer.js';
import type { Cell } from '../study/cell.js';
import { describeRecording, idOf } from '../study/recording.js';
import { renderView } from '../views/render.js';
import type { TranscriptFormat, View } from '../views/view.js';
import type { OpenStudy } from './open-study.js';
import type { PlannedRecording, PlannedTask } from './plan.js';

const settingsByScorer = new WeakMap<Scorer, Map<Form, JsonObject>>();

/** A scorer's identity on one form. A baseline hashes its word lists for it, so it is worked out once. */
export function settingsOf(scorer: Scorer, form: Form): JsonObject {
  const byForm = settingsByScorer.get(scorer) ?? new Map<Form, JsonObject>();
  settingsByScorer.set(scorer, byForm);
  if (!byForm.has(form)) byForm.set(form, scorer.identity(plainBriefOf(form)));
  return byForm.get(form)!;
}

/** A scorer's settings on several tests, for a reader. One that differs between them is given for each. */
export function settingsOver(scorer: Scorer, tasks: PlannedTask[]): JsonObject {
  const each = tasks.flatMap(({ name, protocol }) =>
    protocol.forms.map((form) => ({
      test: form.name ? `${name} ${form.name}` : name,
      settings: settingsOf(scorer, form),
    })),
  );
  const keys = new Set(each.flatMap(({ settings }) => Object.keys(settings)));
  return Object.fromEntries(
    [...keys].map((key) => {
      const same = new Set(each.map(({ settings }) => canonicalJson(settings[key]))).size === 1;
      return [
        key,
        same ? each[0]!.settings[key] : Object.fromEntries(each.map(({ test, settings }) => [test, settings[key]])),
      ];
    }),
  );
}

export interface CallChoice {
  cell: Cell;
  repeat: number;
  purpose?: Purpose;
  /** A probe's edited view, in place of the artifact's own. */
  view?: View;
}

/** Writes out the calls of one recording. Planning and scoring both come through here, so they cannot differ. */
export class RecordingCalls {
  private readonly artifacts = new Map<string, Buffer>();
  private readonly questions = new Map<string, HashedQuestion>();

  constructor(
    private readonly opened: OpenStudy,
    private readonly planned: Pick<PlannedRecording, 'recording' | 'form' | 'evidence'>,
  ) {}

  /** What every scorer is asked. The ASR system must have frozen this recording. */
  question(asr: string, condition: string, view?: View): HashedQuestion {
    const { recording, form } = this.planned;
    const { template } = this.opened.wordings.get(condition)!;
    if (view) return questionOf(template, form, recording, view);
    const key = `${asr}|${condition}`;
    if (!this.questions.has(key))
      this.questions.set(key, questionOf(template, form, recording, this.view(asr, condition)));
    return this.questions.get(key)!;
  }

  identity({ cell, repeat, purpose = 'grid', view }: CallChoice): CallIdentity {
    return {
      recording: idOf(this.planned.recording),
      cell,
      artifact: this.frozen(cell.asr).outcome.sha256,
      ...this.question(cell.asr, cell.condition, view).hashes,
      settings: settingsOf(this.opened.scorers.get(cell.scorer)!, this.planned.form),
      repeat,
      purpose,
    };
  }

  prepare(choice: CallChoice): PreparedCall {
    const { form } = this.planned;
    const { asr, condition } = choice.cell;
    const { hashes, ...question } = this.question(asr, condition, choice.view);
    const version = versionOf(this.opened.wordings.get(condition)!, form, question.brief);
    return { identity: this.identity(choice), ...version, question, form };
  }

  /** What a condition shows of one ASR system's artifact. */
  view(asr: string, condition: string): View {
    const { record, outcome } = this.frozen(asr);
    if (!this.artifacts.has(asr)) this.artifacts.set(asr, this.opened.store.readArtifact(record));
    try {
      const format = outcome.transcriptFormat as TranscriptFormat;
      return renderView(format, this.artifacts.get(asr)!, this.opened.wordings.get(condition)!);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const about = `${describeRecording(record.recording)} by ${asr}`;
      const where = this.opened.study.locate('conditions', condition);
      throw new InputError(
        error.problems.map((problem) => ({ ...problem, ...where, message: `${about}: ${problem.message}` })),
      );
    }
  }

  private frozen(asr: string): {
    record: FreezeRecord;
    outcome: Extract<FreezeRecord['outcome'], { kind: 'artifact' }>;
  } {
    const evidence = this.planned.evidence[asr];
    if (evidence?.state !== 'frozen' || evidence.record.outcome.kind !== 'artifact') throw new Error('No artifact.');
    return { record: evidence.record, outcome: evidence.record.outcome };
  }
}
