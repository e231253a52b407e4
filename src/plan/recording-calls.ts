import { memoize } from 'es-toolkit/function/memoize';
import { once } from 'es-toolkit/function/once';
import { InputError } from '../errors.js';
import { type ArtifactRecord, type CallIdentity, coversSession, type Purpose } from '../metadata/records.js';
import type { Part } from '../protocol/parts.js';
import { type ViewSettings, viewSettingsOf } from '../stage1-acquire/view-settings.js';
import type { PreparedCall } from '../stage2-score/call-record.js';
import type { ConditionPrompt, HashedQuestion, Questions } from '../stage2-score/question.js';
import type { Cell } from '../study/cell.js';
import { describeRecording, idOf } from '../study/recording.js';
import { renderView } from '../views/render.js';
import type { View } from '../views/view.js';
import { type OpenStudy, scorerAndPrompt } from './open-study.js';
import type { PlannedRecording } from './plan.js';

interface CallChoice {
  cell: Cell;
  repeat: number;
  /** One of those that `parts` gives. */
  part: Part | undefined;
  purpose?: Purpose;
  /** A probe's edited view, in place of the artifact's own. */
  view?: View;
}

/** Writes out the calls on one artifact. Planning and scoring both come through here, so they cannot differ. */
export class RecordingCalls {
  private readonly questions: Questions;
  private readonly settings: ViewSettings;
  private readonly artifact = once(() => this.opened.store.readArtifact(this.record));

  constructor(
    private readonly opened: OpenStudy,
    private readonly planned: Pick<PlannedRecording, 'recording' | 'form'>,
    private readonly record: ArtifactRecord,
  ) {
    this.questions = opened.questionsOn(planned.form);
    // A case can outlive its ASR system's place in the study.
    const stored = {
      format: record.outcome.transcriptFormat,
      covers: coversSession(record) ? ('session' as const) : undefined,
    };
    this.settings = viewSettingsOf(opened.asr.get(record.asr) ?? stored, planned.recording);
  }

  /** The part of each call that a scorer makes under a condition. */
  parts(condition: string): (Part | undefined)[] {
    return this.questions.partsUnder(this.promptOf(condition));
  }

  /** What every scorer is asked under a condition. */
  question(condition: string, part: Part | undefined): HashedQuestion {
    return this.askerUnder(condition)(part);
  }

  identity(choice: CallChoice, question = this.questionOf(choice)): CallIdentity {
    const { cell, repeat, purpose = 'grid' } = choice;
    return {
      recording: idOf(this.planned.recording),
      cell,
      artifact: this.record.outcome.sha256,
      ...question.identity,
      settings: this.questions.settingsOf(scorerAndPrompt(this.opened, cell).scorer),
      repeat,
      purpose,
    };
  }

  prepare(choice: CallChoice): PreparedCall {
    const { recording, form } = this.planned;
    const { scorer, prompt } = scorerAndPrompt(this.opened, choice.cell);
    const hashed = this.questionOf(choice);
    const { identity, ...question } = hashed;
    return {
      identity: this.identity(choice, hashed),
      promptVersion: this.questions.versionOf(prompt).promptVersion,
      promptParts: this.questions.promptPartsOf(recording, prompt, this.settings),
      lock: this.opened.lock.stampOf(recording, choice.cell),
      scorer,
      question,
      form,
    };
  }

  /** What a condition shows of the artifact. */
  view(condition: string): View {
    const { recording, asr, outcome } = this.record;
    const artifact = this.artifact();
    try {
      return renderView(outcome.transcriptFormat, artifact, { ...this.promptOf(condition), ...this.settings });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const about = `${describeRecording(recording)} by ${asr}`;
      const { study } = this.opened;
      const row = { file: study.file.cohort, place: this.planned.recording.place };
      const where =
        this.settings.cut && error.code !== 'view-unavailable' ? row : study.locate('conditions', condition);
      throw new InputError(
        error.problems.map((problem) => ({ ...problem, ...where, message: `${about}: ${problem.message}` })),
      );
    }
  }

  /** The transcript's own segments, whatever the conditions show. */
  passages(): View['passages'] {
    const choice = { view: 'native' as const, omit: [], ...this.settings };
    return renderView(this.record.outcome.transcriptFormat, this.artifact(), choice).passages;
  }

  /** A condition's view is rendered once, and so is each part's prompt. */
  private readonly askerUnder = memoize((condition: string) => {
    const view = this.view(condition);
    return memoize((part: Part | undefined) => this.questionAbout(condition, view, part));
  });

  private questionOf({ cell, view, part }: CallChoice): HashedQuestion {
    return view ? this.questionAbout(cell.condition, view, part) : this.question(cell.condition, part);
  }

  private questionAbout(condition: string, view: View, part: Part | undefined): HashedQuestion {
    return this.questions.about(this.planned.recording, this.promptOf(condition), view, part);
  }

  private promptOf(condition: string): ConditionPrompt {
    return this.opened.prompts.get(condition)!;
  }
}
