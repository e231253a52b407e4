import type { Problem } from '../../errors.js';

// What holds of the models on OpenAI's own host.

/** What is sure to fit in a request, whatever the sound. FLAC of noise is no smaller than WAV. */
const SECONDS_OF_UPLOAD = { auto: 4000, opus: 4000, flac: 810, wav: 810 };
/** The GPT-4o models refuse more than 1,400 s, and an encoder adds a little. */
const SECONDS_OF_GPT_4O = 1399;
const ENDING_MODELS = /^(?:whisper-1|gpt-4o-(?:mini-)?transcribe(?:-.*)?)$/;

export function longestCutOf(model: string, upload: keyof typeof SECONDS_OF_UPLOAD): number {
  return Math.min(SECONDS_OF_UPLOAD[upload], model.startsWith('gpt-4o-') ? SECONDS_OF_GPT_4O : Infinity);
}

/** A column cannot be finished with another model, so a cohort that is still being recorded should not start on these. */
export function endOfServiceWarnings(model: string): Problem[] {
  if (!ENDING_MODELS.test(model)) return [];
  const message = `OpenAI has announced 26 February 2027 as the end of ${model}. Recordings not frozen by then never can be.`;
  const cure = 'Its successor is gpt-transcribe, which gives no speakers and no times.';
  return [{ severity: 'warning', code: 'model-ending', message, cure }];
}
