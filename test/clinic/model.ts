import { range } from 'es-toolkit/math/range';
import { ASIDE, PICTURES, UNITS, WORDS } from './story.js';

/**
 * A model that knows only its prompt, and credits a target that anybody says in the transcript. It makes one slip: it
 * skips item 100 in Nova's transcript of the visit with the aside.
 */
export function replyTo(prompt) {
  const [, transcript] = /<transcript>\n([^]*)\n<\/transcript>/.exec(prompt);
  const isSaid = (target) => transcript.includes(target);
  const judged = (heard, decision) => ({ heard, reason: null, decision, confidence: 0.95 });
  if (prompt.includes('Five words')) {
    const entries = WORDS.filter(isSaid).map((word) => ({
      ...judged(word, 'correct'),
      target: WORDS.indexOf(word) + 1,
    }));
    return JSON.stringify({ entries, outcome: entries.length > 0 ? 'listed' : 'nothing' });
  }
  const targets = prompt.includes('Long naming') ? PICTURES : UNITS;
  const [, first, last] = /one object for each item from (\d+) to (\d+)/.exec(prompt);
  const slips = isSaid(ASIDE.text) && transcript.includes('"utterances"');
  const items = range(Number(first), Number(last) + 1)
    .filter((item) => !(slips && item === 100))
    .map((item) => {
      const target = targets[item - 1];
      return { item, ...(isSaid(target) ? judged(target, 'correct') : judged(null, 'incorrect')) };
    });
  return JSON.stringify({ items });
}
