import { InputError } from '../errors.js';
import type { ViewName } from './view.js';

/** The transcript breaks its format. The message never quotes it. */
export function unreadable(message: string, details: { place?: string; cure?: string } = {}): InputError {
  return new InputError({ code: 'transcript-unreadable', message, ...details });
}

export function unfinishedJob(): InputError {
  return unreadable('The job had not completed, so this is no transcript.', { cure: 'Fetch its result again.' });
}

export function unavailable(view: ViewName, why: string): InputError {
  return new InputError({
    code: 'view-unavailable',
    message: `This transcript cannot give the ${view} view: ${why}.`,
    cure: "Choose another view, or leave this ASR system out of the condition's asr list.",
  });
}

export function cutUnavailable(why: string, cure: string): InputError {
  return new InputError({ code: 'cut-unavailable', message: `This transcript cannot be cut: ${why}.`, cure });
}
