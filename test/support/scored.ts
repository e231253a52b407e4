import { freeze, score } from '../../src/index.js';
import { makeStudy, NAMING } from './study.js';

/** A frozen study whose one scorer is named `a`. */
export async function frozenWith(scorer, { study = {}, ...rest } = {}) {
  const made = makeStudy({ study: { scorers: { a: scorer }, ...study }, ...rest });
  await freeze({ study: made.dir });
  return made;
}

/** The same, scored once. `record` is the first call's. */
export async function scoredWith(scorer, options = {}) {
  const study = await frozenWith(scorer, options);
  const notices = [];
  const result = await score({ study: study.dir, onNotice: (notice) => notices.push(notice) });
  return { study, result, notices, record: study.records('call')[0] };
}

/** The files of a naming test with so many items. */
export function namingOf(count, protocol = {}) {
  const items = Array.from({ length: count }, (_, index) => ({ target: `thing ${index + 1}` }));
  return { 'protocols/naming.yaml': { ...NAMING, items, ...protocol } };
}

/** The keywords in a schema that Anthropic and Azure refuse, and Gemini on a long test. */
export function boundsIn(schema) {
  return JSON.stringify(schema).match(/"(minItems|maxItems|minimum|maximum)":\d/g) ?? [];
}
