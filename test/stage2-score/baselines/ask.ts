import { expect } from 'vitest';
import { briefOf } from '../../../src/protocol/brief.js';
import { validateReply } from '../../../src/protocol/validate.js';
import { holdsQuotation } from '../../../src/views/quotation.js';

export const context = { dir: '.', signal: new AbortController().signal, notify() {} };

/** A baseline's reply to lines of text, to passages or to a view. It must keep the contract and quote only the transcript. */
export async function ask(session, form, transcript) {
  const passages = typeof transcript === 'string' ? transcript.split('\n').map((text) => ({ text })) : transcript;
  const view = Array.isArray(passages) ? { text: '', passages } : passages;
  const answer = await session.answer({ brief: briefOf(form), view }, context);
  const reply = validateReply(form, answer.reply);
  expect(reply.status).toBe('valid');
  const rows = reply.items ?? reply.entries;
  expect(rows.filter(({ heard }) => heard !== null && !holdsQuotation(view, heard))).toEqual([]);
  const signs = rows.map(({ decision }) => ({ correct: '+', incorrect: '-', uncertain: '?' })[decision]).join('');
  return { answer, reply, signs, said: rows.map(({ heard, decision }) => `${heard}:${decision}`) };
}
