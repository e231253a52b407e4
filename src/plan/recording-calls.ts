import { memoize } from 'es-toolkit/function/memoize';
import { once } from 'es-toolkit/function/once';
import { InputError } from '../errors.js';
import type { ArtifactRecord, CallIdentity, Purpose } from '../metadata/records.js';
import type { PreparedCall } from '../stage2-score/call-record.js';
import type { HashedQuestion, Questions } from '../stage2-score/question.js';
import type { Cell } from '../study/cell.js';
import { describeRecording, idOf } from '../study/recording.js';
import { renderView } from '../views/render.js';
import type { View } from '../views/view.js';
import { type OpenStudy, partsOf } from './open-study.js';
import type { PlannedRecording } from './plan.js';

interface CallChoice {
  cell: Cell;
  repeat: number;
  purpose?: Purpose;
  /** A probe's edited view, in place of the artifact's own. */
  view?: View;
}

/** Writes out the calls on one artifact. Planning and scoring both come through here, so they cannot differ. */
export class RecordingCalls {
  private readonly questions: Questions;
  private readonly artifact = once(() => this.opened.store.readArtifact(this.record));

  constructor(
    private readonly opened: OpenStudy,
    private readonly planned: Pick<PlannedRecording, 'recording' | 'form'>,
    private readonly record: ArtifactRecord,
  ) {
    this.questions = opened.questionsOn(planned.form);
  }

  /** What every scorer is asked under a condition. */
  readonly question = memoize((condition: string) => this.questionAbout(condition, this.view(condition)));

  identity(choice: CallChoice, { hashes } = this.questionOf(choice)): CallIdentity {
    const { cell, repeat, purpose = 'grid' } = choice;
    return {
      recording: idOf(this.planned.recording),
      cell,
      artifact: this.record.outcome.sha256,
      ...hashes,
      settings: this.questions.settingsOf(partsOf(this.opened, cell).scorer),
      repeat,
      purpose,
    };
  }

  prepare(choice: CallChoice): PreparedCall {
    const { recording, form } = this.planned;
    const { scorer, prompt } = partsOf(this.opened, choice.cell);
    const hashed = this.questionOf(choice);
    const { hashes, ...question } = hashed;
    return {
      identity: this.identity(choice, hashed),
      promptVersion: this.questions.versionOf(prompt).promptVersion,
      promptParts: this.questions.promptPartsOf(recording, prompt),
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
      return renderView(outcome.transcriptFormat, artifact, this.opened.prompts.get(condition)!);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const about = `${describeRecording(recording)} by ${asr}`;
      const where = this.opened.study.locate('conditions', condition);
      throw new InputError(
        error.problems.map((problem) => ({ ...problem, ...where, message: `${about}: ${problem.message}` })),
      );
    }
  }

  private questionOf({ cell, view }: CallChoice): HashedQuestion {
    return view ? this.questionAbout(cell.condition, view) : this.question(cell.condition);
  }

  private questionAbout(condition: string, view: View): HashedQuestion {
    return this.questions.about(this.planned.recording, this.opened.prompts.get(condition)!, view);
  }
}
