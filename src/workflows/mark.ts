import { InputError } from '../errors.js';
import { inspectStudy } from '../plan/open-study.js';
import type { RunningApp } from '../review/server/listen.js';
import { serveMark } from '../review/server/mark-server.js';
import { CutEditor } from '../review/service/cut-editor.js';
import { filtersOf } from '../study/filters.js';
import { type ErasureWarnings, warningsOf } from './steps/erasures.js';
import type { StudyOptions } from './steps/options.js';

export interface MarkOptions extends StudyOptions {
  participant?: string[];
  /** 0 is any that is free. */
  port?: number;
}

export interface RunningMark extends RunningApp, ErasureWarnings {
  sessions: number;
}

/** Starts the app that cuts sessions into tasks. It plans nothing, so it works on a study that `check` still refuses. */
export async function mark(options: MarkOptions = {}): Promise<RunningMark> {
  const opened = await inspectStudy(options);
  const { study } = opened;
  const { participant } = filtersOf(study, { participant: options.participant });
  const editor = new CutEditor(study, participant);
  const sessions = await editor.sessions();
  if (sessions.length === 0) {
    const cure = "Add a row for each session, with the participant, any one of its tasks and the recording's path.";
    const message = 'No row names any audio.';
    throw new InputError({ code: 'nothing-to-mark', file: study.file.cohort, message, cure });
  }
  return { ...(await serveMark(study.dir, editor, options.port)), sessions: sessions.length, ...warningsOf(opened) };
}
