import { chatServer, completion, transcriptOf } from './chat-server.js';

/**
 * A model that reads its decisions from the transcript, where each item is a mark such as `1@0.9`: correct, at that
 * confidence. `0` is incorrect and `?` is uncertain. `server.version` is the model version that answers.
 */
export async function markReader() {
  const server = await chatServer((request) => {
    const items = [...transcriptOf(request).matchAll(/([01?])(?:@([\d.]+))?/g)].map(([, mark, confidence], index) => ({
      item: index + 1,
      heard: null,
      reason: null,
      decision: { 1: 'correct', 0: 'incorrect', '?': 'uncertain' }[mark],
      confidence: confidence === undefined ? null : Number(confidence),
    }));
    return completion(JSON.stringify({ items }), { model: marks.version });
  });
  const marks = Object.assign(server, { version: 'model-1' });
  return marks;
}
