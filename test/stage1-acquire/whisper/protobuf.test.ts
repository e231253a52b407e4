import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editModel } from '../../../src/stage1-acquire/whisper/onnx.js';
import { parseMessage, writeMessage } from '../../../src/stage1-acquire/whisper/protobuf.js';
import { fuseAttention, keepVocabularyQuantized } from '../../../src/stage1-acquire/whisper/shortcuts.js';

const number = fc.integer({ min: 1, max: 5000 });
const field = fc.oneof(
  fc.tuple(number, fc.bigInt(0n, 2n ** 64n - 1n)),
  fc.tuple(number, fc.uint8Array({ maxLength: 300, size: 'max' }), fc.constant(2)),
  fc.tuple(number, fc.uint8Array({ minLength: 4, maxLength: 4 }), fc.constant(5)),
  fc.tuple(number, fc.uint8Array({ minLength: 8, maxLength: 8 }), fc.constant(1)),
);

test('a message reads back as it was written', () => {
  const property = fc.property(fc.array(field), (message) => {
    expect(parseMessage(new Uint8Array(writeMessage(message)))).toEqual(message);
  });
  fc.assert(property, { seed: 1 });
});

test('any bytes are a message or are called damaged', () => {
  const property = fc.property(fc.uint8Array(), (bytes) => {
    try {
      parseMessage(bytes);
    } catch (error) {
      expect(error.message).toContain('not a whole ONNX file');
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a graph of another shape is left as it is, so that no record names an edit that was not made', () => {
  const node = [
    [1, 'features'],
    [2, 'logits'],
    [4, 'Relu'],
  ];
  const model = writeMessage([[7, [[1, node]]]]);
  expect(editModel(model, () => true)).toBeInstanceOf(Buffer);
  expect(editModel(model, (graph) => fuseAttention(graph, 6))).toBeUndefined();
  expect(editModel(model, keepVocabularyQuantized)).toBeUndefined();
});
