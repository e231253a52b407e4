/**
 * All audio goes through here. Time is the file's own clock, with its gaps as silence, so a cut is the same stretch to a
 * recogniser, to `check`, to a listener and to a player. Audio that cannot be used throws `InputError`.
 */
export { type AudioCut, type Decoding, decodeCut } from './audio/decode.js';
export { type AudioFormat, withCutFile } from './audio/encode.js';
export { firstGapAt } from './audio/gaps.js';
export { type AudioInspection, type CutToInspect, inspectAudio } from './audio/inspect.js';
export type { AudioPath } from './audio/parts.js';
export { type PlayableClip, playableClip } from './audio/playback.js';
export { type Clock, SAMPLE_RATE } from './audio/timeline.js';
