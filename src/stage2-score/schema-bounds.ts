import type { Json, JsonObject } from '../artifacts/hash.js';

const BOUNDS = ['minItems', 'maxItems', 'minimum', 'maximum'];

/** A contract's schema for a service that refuses limits on counts and numbers. Validation holds a reply to them anyway. */
export function withoutBounds(schema: JsonObject): JsonObject {
  // A facet may be named "maximum", and its value is then a schema.
  const kept = Object.entries(schema).filter(([key, value]) => !(BOUNDS.includes(key) && typeof value === 'number'));
  return Object.fromEntries(kept.map(([key, value]) => [key, value && unbound(value)]));
}

function unbound(value: Json): Json {
  if (Array.isArray(value)) return value.map(unbound);
  return typeof value === 'object' && value !== null ? withoutBounds(value) : value;
}
