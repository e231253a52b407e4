import { uniq } from 'es-toolkit/array/uniq';
import type { Candidate } from './layout.js';
import { isWrittenLikeName } from './likeness.js';

/**
 * The `Name: ` prefixes of untagged captions that may be names, whatever the rest of the file shows. One `Will: ` cannot be
 * told from one `Kettle: `, and a name in a prompt cannot be taken back, so both are hidden and `check` warns.
 */
export function possibleNames(candidates: readonly Candidate[], cues: number): Candidate[] {
  const prefixes = candidates.filter(({ shape, place }) => shape === 'colon' && place !== 'within-line');
  const ofCues = prefixes.filter(({ place }) => place === 'opens-block');
  const plausible = ofCues.filter(({ likeness }) => likeness !== 'speech').map(({ label }) => label);
  const hasSpeaker = plausible.some(isWrittenLikeName) || uniq(plausible).length < plausible.length;
  // Zoom labels every cue with whatever its user typed, and `Vale` or `Page` is then someone's name.
  const typed = new Set(hasSpeaker && ofCues.length * 2 > cues ? plausible : []);
  const isEveryCue = hasSpeaker && ofCues.length >= cues;
  return prefixes.filter(({ label, likeness, place }) => {
    if (typed.has(label)) return true;
    if (likeness !== 'speech') return isWrittenLikeName(label);
    return isEveryCue && place === 'opens-block' && !/\d/.test(label);
  });
}
