import type { Graphs, DecoderStep } from './graphs.js';
import { FRAMES, HOP } from './mel.js';
import type { GenerationConfig } from './model-config.js';

export interface Decoder {
  graphs: Pick<Graphs, 'listen'>;
  mel(samples: Int16Array): Float32Array;
  config: GenerationConfig;
}

const SAMPLES_PER_TICK = 2 * HOP;
const LAST_TICK = FRAMES / 2;
const MAX_TOKENS = 448;
/** Less than a second past the last complete segment is no reason to listen again. */
const SHORTEST_SEEK_TICKS = 50;

/**
 * Greedy decoding of one window, to text and time tokens. Where Whisper leaves its last segment open, it listens again
 * from there, as the library does. Unlike the library it stops at the end of the audio, and always moves forward.
 * Repeats carry no penalty, since one would erase perseveration.
 */
export async function decodeWindow(decoder: Decoder, samples: Int16Array, start: readonly number[]): Promise<number[]> {
  const firstTime = decoder.config.no_timestamps_token_id + 1;
  const features = decoder.mel(samples);
  const all: number[] = [];
  for (let seek = 0; seek * SAMPLES_PER_TICK < samples.length;) {
    const step = await decoder.graphs.listen(framesFrom(features, 2 * seek));
    const tokens = await decodePass(step, start, decoder.config);
    const isTime = (index: number): boolean => (tokens.at(index) ?? 0) >= firstTime;
    const opened = tokens.findLastIndex((_, index) => index > 0 && isTime(index) && isTime(index - 1));
    const closedAt = opened < 0 || (isTime(-1) && !isTime(-2)) ? 0 : tokens[opened - 1]! - firstTime;
    const again = closedAt >= SHORTEST_SEEK_TICKS && (seek + closedAt) * SAMPLES_PER_TICK < samples.length;
    for (const token of again ? tokens.slice(0, opened) : tokens) {
      all.push(token < firstTime ? token : Math.min(token + seek, firstTime + LAST_TICK));
    }
    seek += again ? closedAt : LAST_TICK;
  }
  return all;
}

/** Whisper pads with zeros after the features have been scaled. */
function framesFrom(features: Float32Array, first: number): Float32Array {
  const rest = new Float32Array(features.length);
  for (let band = 0; band < features.length; band += FRAMES)
    rest.set(features.subarray(band + first, band + FRAMES), band);
  return rest;
}

async function decodePass(step: DecoderStep, start: readonly number[], config: GenerationConfig): Promise<number[]> {
  const tokens: number[] = [];
  while (start.length + tokens.length < MAX_TOKENS) {
    const token = chooseToken(await step(tokens.length === 0 ? start : tokens.slice(-1)), tokens, config);
    if (token === config.eos_token_id) break;
    tokens.push(token);
  }
  return tokens;
}

/** The likeliest token that keeps Whisper's grammar: a time, text, a time, then a time or the end. */
function chooseToken(logits: Float32Array, tokens: readonly number[], config: GenerationConfig): number {
  const firstTime = config.no_timestamps_token_id + 1;
  for (const token of config.suppress_tokens ?? []) logits[token] = -Infinity;
  const time = likeliest(logits, firstTime, logits.length);
  const [last, beforeLast = firstTime] = [tokens.at(-1), tokens.at(-2)];
  if (last === undefined) return time;
  const closed = last >= firstTime && beforeLast < firstTime;
  const other = likeliest(logits, closed ? config.eos_token_id : 0, config.no_timestamps_token_id);
  if (last >= firstTime && !closed) return other;
  let anyTime = 0;
  for (let token = firstTime; token < logits.length; token++) anyTime += Math.exp(logits[token]! - logits[other]!);
  return anyTime > 1 ? time : other;
}

function likeliest(logits: Float32Array, from: number, to: number): number {
  let best = from;
  for (let token = from + 1, top = logits[from]!; token < to; token++) {
    if (logits[token]! > top) top = logits[(best = token)]!;
  }
  if (Number.isNaN(logits[best])) throw new RangeError('The model gave logits that are not numbers.');
  return best;
}
