import { readFileSync } from 'node:fs';
import { InputError } from '../../src/errors.js';
import { parseYaml } from '../../src/formats/yaml.js';
import { buildBatteries } from '../../src/protocol/battery.js';
import { formOf } from '../../src/protocol/form.js';
import { buildProtocol, filesNamedBy, protocolSchema } from '../../src/protocol/protocol.js';
import { batterySchema } from '../../src/protocol/schema.js';
import { validateReply } from '../../src/protocol/validate.js';

export const RIGHT_WRONG = { correct: { points: 1 }, incorrect: { points: 0 } };

export const targets = (count, more = (_index) => ({})) =>
  Array.from({ length: count }, (_, index) => ({ target: `word${index + 1}`, ...more(index) }));

/** A two-item test, with any of its keys replaced. */
export function makeProtocol(keys = {}, tables = {}) {
  const file = {
    format: 1,
    name: 'Test',
    shape: 'items',
    labels: RIGHT_WRONG,
    items: [{ target: 'kettle' }, { target: 'ladder' }],
    ...keys,
  };
  return buildProtocol(protocolSchema.parse(file), new Map(Object.entries(tables)));
}

export const makeForm = (keys = {}, tables = {}) => formOf(makeProtocol(keys, tables));

/** Each problem of a protocol, as `place: message cure`. */
export function problemsOf(keys, tables = {}) {
  try {
    makeProtocol(keys, tables);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message.split('\n');
  }
}

export const READY = new URL('../../templates/protocols/', import.meta.url);

export function readyProtocol(name) {
  const read = (file) => readFileSync(new URL(file, READY), 'utf8');
  const { value } = parseYaml(read(`${name}.yaml`), protocolSchema, name);
  const lines = (path) =>
    read(path)
      .split('\n')
      .map((line) => [line]);
  return buildProtocol(value, new Map(filesNamedBy(value).map(({ path }) => [path, lines(path)])));
}

export const validate = (form, reply) =>
  validateReply(form, {
    content: typeof reply === 'string' ? reply : JSON.stringify(reply),
    refusal: null,
    finishReason: 'stop',
  });

const blank = (form) => ({
  reason: null,
  confidence: null,
  ...Object.fromEntries(form.facets.map(({ name }) => [name, null])),
});
const keysOf = (one) => (typeof one === 'string' ? { decision: one } : one);

/** A reply on the wire. Each decision is a label, or the keys that differ from the usual. */
export const itemsReply = (form, decisions) => ({
  items: decisions.map((one, index) => ({ item: index + 1, heard: null, ...blank(form), ...keysOf(one) })),
});

export const listReply = (form, entries, outcome = entries.length > 0 ? 'listed' : 'nothing') => ({
  entries: entries.map((one) => ({
    heard: 'a word',
    ...(form.items.length > 0 && { target: null }),
    ...blank(form),
    ...keysOf(one),
  })),
  outcome,
});

/** Scores as a plain object: a number where exact, else [lower, upper]. */
export const plain = (scores) =>
  Object.fromEntries(
    [...scores].map(([name, range]) => [name, range && (range.exact ? range.lower : [range.lower, range.upper])]),
  );

/** A battery named `b` over these protocols, by task. The cohort has the columns `drawing` and `years`. */
export function makeBattery(scores, protocols) {
  const parts = { tasks: new Map(Object.entries(protocols)), columns: ['drawing', 'years'], suggest: () => '' };
  const [battery] = buildBatteries({ b: batterySchema.parse({ scores }) }, parts, (_path, message) => {
    throw new Error(message);
  });
  return battery;
}
