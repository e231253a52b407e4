import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/errors.js';
import { briefOf } from '../../src/protocol/brief.js';
import { buildProtocol, protocolSchema } from '../../src/protocol/protocol.js';
import { CallFailure } from '../../src/runtime/failure.js';
import { readChatReply } from '../../src/stage2-score/chat/completion.js';
import { buildMessages } from '../../src/stage2-score/prompt/build.js';
import { parseTemplate } from '../../src/stage2-score/prompt/template.js';
import { NAMING } from '../support/study.js';

const SEEDED = { seed: 1, numRuns: 500 };
const brief = briefOf(buildProtocol(protocolSchema.parse(NAMING)).forms[0]);
const textOf = (...pieces) =>
  fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 3 }))).map((all) => all.join(''));

test('any template is refused with a message, or puts the evidence in whole', () => {
  const property = fc.property(textOf('{{', '}}', '{{evidence}}', '{{contract}}', '{{ items }}', '\n'), (text) => {
    try {
      const [{ content }] = buildMessages(parseTemplate(text, 'prompt.md'), brief, { text: 'SPEECH', passages: [] });
      expect(content).toContain('<transcript>\nSPEECH\n</transcript>');
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  fc.assert(property, SEEDED);
});

test('any transcript stands unchanged between tags that it does not hold', () => {
  const template = parseTemplate('{{evidence}}{{contract}}', 'prompt.md');
  const property = fc.property(
    textOf('</transcript>', '</transcript-1>', '</TRANSCRIPT-2>', '<', '{{items}}', '$&'),
    (text) => {
      const [{ content }] = buildMessages(template, brief, { text, passages: [] });
      const [, tag] = /^<(.*?)>/.exec(content);
      expect(content.startsWith(`<${tag}>\n${text}\n</${tag}>`)).toBe(true);
      expect(text.toLowerCase()).not.toContain(`</${tag}>`);
    },
  );
  fc.assert(property, SEEDED);
});

test('any body is a failed call, or a reply that is kept whole', () => {
  const or = (shape) =>
    fc.oneof({ weight: 4, arbitrary: shape }, { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 1 }) });
  const token = fc.record({ token: textOf('"decision"', ':"', 'cor', '"'), logprob: fc.double({ max: 0 }) });
  const choice = fc.record({
    finish_reason: or(fc.constant('stop')),
    message: or(
      fc.record({ content: or(fc.string()), refusal: or(fc.constant(null)), tool_calls: or(fc.constant(null)) }),
    ),
    logprobs: or(fc.record({ content: fc.array(token) })),
  });
  let replies = 0;
  const property = fc.property(or(fc.record({ choices: or(fc.array(or(choice))), usage: fc.jsonValue() })), (value) => {
    const body = JSON.stringify(value);
    try {
      const wire = { status: 200, body: Buffer.from(body) };
      expect(readChatReply({ logprobs: true }, { messages: [], brief }, wire).reply.body).toBe(body);
      replies++;
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
    }
  });
  fc.assert(property, SEEDED);
  expect(replies).toBeGreaterThan(100);
});
