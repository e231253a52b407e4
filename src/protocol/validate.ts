import { keysOf, LIST_OUTCOMES, type ListOutcome } from './contract.js';
import { faultOfFinish } from './finish-reasons.js';
import { type Form, UNCERTAIN } from './form.js';
import { bearsOn, inPart, type Part } from './parts.js';
import { parseStrictly } from './strict-json.js';

/** Why a reply is invalid. The codes are stable. */
export const INVALID_REASONS = {
  refusal: 'The model refused, or a content filter stopped it.',
  truncated: 'The reply was cut off.',
  unparsable: "The server could not parse the model's output.",
  'empty-content': 'The reply has no content.',
  'code-fence': 'The JSON is inside a code fence.',
  'text-around-json': 'There is other text before or after the JSON.',
  'not-json': 'The reply is not strict JSON.',
  'duplicate-key': 'An object has the same key twice.',
  'wrong-type': 'A value is of the wrong type.',
  'missing-key': 'A key of the contract is absent.',
  'unknown-key': 'There is a key that the contract does not have.',
  'missing-item': 'An item has no decision.',
  'doubled-item': 'An item has more than one decision.',
  'unknown-item': 'An item or target number is not in the protocol.',
  'item-outside-part': 'An item is not one of those that this call was to decide.',
  'unknown-label': 'A decision is neither a label nor "uncertain".',
  'unknown-facet-value': 'A facet has a value that the protocol does not declare.',
  'confidence-out-of-range': 'A confidence is not between 0 and 1.',
  'unknown-outcome': "A list's outcome is not one of the three.",
  'outcome-contradicted': 'A list says "nothing" and has entries, or says "listed" and has none.',
} as const;

export type InvalidReason = keyof typeof INVALID_REASONS;

/** What a scorer said of one item, or of one entry of a list. */
export interface Judgement {
  heard: string | null;
  reason: string | null;
  /** A label, or `uncertain`. */
  decision: string;
  confidence: number | null;
  /** Each of the form's facets, by name. */
  facets: Readonly<Record<string, string | null>>;
}

export interface Decision extends Judgement {
  item: number;
}

interface Entry extends Judgement {
  target: number | null;
}

export type ValidReply =
  /** The items that were asked for, in the test's order, whatever order the reply had. */
  | { status: 'valid'; shape: 'items'; items: Decision[] }
  | { status: 'valid'; shape: 'list'; outcome: ListOutcome; entries: Entry[] };

export interface InvalidReply {
  status: 'invalid';
  reason: InvalidReason;
  /** Where the first breach is, such as `items[3].decision`, or empty. It never holds the reply's own words. */
  at: string;
}

interface RawReply {
  content: string | null;
  refusal: string | null;
  finishReason: string | null;
}

/** Holds a reply to the contract, or to that of its call's part. Nothing is repaired: the first breach makes the whole reply invalid. */
export function validateReply(
  form: Form,
  { content, refusal, finishReason }: RawReply,
  part?: Part,
): ValidReply | InvalidReply {
  const fault = refusal ? 'refusal' : faultOfFinish(finishReason);
  if (fault) return invalid(fault);
  if (!content?.trim()) return invalid('empty-content');
  const parsed = parseStrictly(content);
  if ('fault' in parsed) return invalid(parsed.fault);
  return form.shape === 'items' ? readItems(form, parsed.value, part) : readList(form, parsed.value);
}

type Fields = Record<string, unknown>;

function readItems(form: Form, reply: unknown, part?: Part): ValidReply | InvalidReply {
  const rows = checkKeys(reply, ['items']) ?? readRows(form, reply as Fields, 'items');
  if ('status' in rows) return rows;
  const first = part?.first ?? 1;
  const items = new Array<Decision | undefined>(inPart(form.items, part).length).fill(undefined);
  for (const [index, row] of rows.entries()) {
    const item = row.item as number;
    if (!bearsOn(part, item)) return invalid('item-outside-part', `items[${index}].item`);
    if (items[item - first]) return invalid('doubled-item', `items[${index}].item`);
    items[item - first] = Object.assign(judgementOf(form, row), { item });
  }
  const absent = items.indexOf(undefined);
  return absent === -1
    ? { status: 'valid', shape: 'items', items: items as Decision[] }
    : invalid('missing-item', `item ${first + absent}`);
}

function readList(form: Form, reply: unknown): ValidReply | InvalidReply {
  const rows = checkKeys(reply, ['entries', 'outcome']) ?? readRows(form, reply as Fields, 'entries');
  if ('status' in rows) return rows;
  const written = (reply as Fields).outcome;
  const outcome = LIST_OUTCOMES.find((known) => known === written);
  if (!outcome) return invalid(typeof written === 'string' ? 'unknown-outcome' : 'wrong-type', 'outcome');
  if (outcome === (rows.length > 0 ? 'nothing' : 'listed')) return invalid('outcome-contradicted', 'outcome');
  const entries = rows.map((row) =>
    Object.assign(judgementOf(form, row), { target: (row.target ?? null) as number | null }),
  );
  return { status: 'valid', shape: 'list', outcome, entries };
}

function readRows(form: Form, reply: Fields, name: string): Fields[] | InvalidReply {
  const rows = reply[name];
  if (!Array.isArray(rows)) return invalid('wrong-type', name);
  const keys = keysOf(form);
  for (const [index, row] of (rows as Fields[]).entries()) {
    const breach = checkKeys(row, keys);
    if (breach) return invalid(breach.reason, `${name}[${index}]${breach.at && `.${breach.at}`}`);
    for (const key of keys) {
      const reason = checkValue(form, key, row[key]);
      if (reason) return invalid(reason, `${name}[${index}].${key}`);
    }
  }
  return rows as Fields[];
}

function checkKeys(value: unknown, keys: string[]): InvalidReply | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return invalid('wrong-type');
  const absent = keys.find((key) => !Object.hasOwn(value, key));
  if (absent) return invalid('missing-key', absent);
  return Object.keys(value).length > keys.length ? invalid('unknown-key') : undefined;
}

function checkValue(form: Form, key: string, value: unknown): InvalidReason | undefined {
  if (value === null) {
    const isRequired = key === 'item' || key === 'decision' || (key === 'heard' && form.shape === 'list');
    return isRequired ? 'wrong-type' : undefined;
  }
  if (key === 'item' || key === 'target') {
    if (!Number.isInteger(value)) return 'wrong-type';
    return form.items[(value as number) - 1] ? undefined : 'unknown-item';
  }
  if (key === 'confidence') {
    if (typeof value !== 'number') return 'wrong-type';
    return value >= 0 && value <= 1 ? undefined : 'confidence-out-of-range';
  }
  if (typeof value !== 'string') return 'wrong-type';
  if (key === 'decision') {
    return value === UNCERTAIN || form.labels.some(({ name }) => name === value) ? undefined : 'unknown-label';
  }
  const facet = form.facets.find(({ name }) => name === key);
  return !facet || facet.values.some(({ name }) => name === value) ? undefined : 'unknown-facet-value';
}

function judgementOf(form: Form, row: Fields): Judgement {
  const facets: Fields = {};
  for (const { name } of form.facets) facets[name] = row[name];
  const { heard, reason, decision, confidence } = row;
  return { heard, reason, decision, confidence, facets } as Judgement;
}

function invalid(reason: InvalidReason, at = ''): InvalidReply {
  return { status: 'invalid', reason, at };
}
