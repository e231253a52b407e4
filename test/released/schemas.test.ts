// Holds what release 0.1.0 had. Its lists, in test/fixtures/release-0.1.0, are never regenerated: see pinned.ts.
import { expect, test } from 'vitest';
import { studyAt, temporaryFolder } from '../support/study.js';
import { KeyPaths } from './key-paths.js';
import { lostSinceRelease } from './pinned.js';

test('the JSON Schemas accept every released key and choice, and require none that was optional', async () => {
  const study = studyAt(temporaryFolder());
  await study.cli(['init']);
  const paths = new KeyPaths();
  for (const name of ['study', 'protocol', 'references']) {
    noteMembers(paths, name, JSON.parse(study.read(`schemas/${name}.schema.json`)));
  }
  expect(lostSinceRelease('schemas', paths.found)).toEqual([]);
});

/** `*` stands for the keys that the researcher names, and `(whisper)` for the provider whose settings these are. */
function noteMembers(paths: KeyPaths, path: string, { properties = {}, required = [], additionalProperties }) {
  const provider = properties.provider?.const;
  const place = provider ? `${path}(${provider})` : path;
  for (const [key, schema] of Object.entries(properties)) {
    noteKey(paths, place, key, schema);
    if (!required.includes(key)) paths.note(place, `${key}:optional`);
  }
  if (additionalProperties) noteKey(paths, place, '*', additionalProperties);
}

function noteKey(paths: KeyPaths, path: string, key: string, schema) {
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) return alternatives.forEach((alternative) => noteKey(paths, path, key, alternative));
  const choices = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  const types = choices?.map((choice) => `=${choice}`) ?? [schema.type ?? 'any'].flat();
  for (const type of types) paths.note(path, `${key}:${type}`);
  for (const element of [schema.items ?? []].flat()) noteKey(paths, path, `${key}[]`, element);
  if (schema.type === 'object') noteMembers(paths, `${path}.${key}`, schema);
}
