import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import * as library from '../src/index.js';
import { defineScorer, studySchema } from '../src/plan/providers.js';
import { isAllowed } from '../src/runtime/http/hosts.js';
import { ROOT } from './support/study.js';

const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const anchors = (text) =>
  [...text.matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('every link in %s leads somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchors(read(target)).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("each block of a study file in the docs can be pasted, and lists its scorers' hosts", () => {
  const blocks = pages
    .flatMap((page) => [...read(page).matchAll(/^```yaml\n([^]*?)^```/gm)].map(([, text]) => text))
    .filter((text) => /^(asr|scorers):/m.test(text));
  expect(blocks.length).toBeGreaterThan(10);
  for (const text of blocks) {
    const { data, error } = studySchema.safeParse({ format: 1, tasks: {}, asr: {}, ...parse(text) });
    expect(error, text).toBeUndefined();
    for (const { url } of Object.values(data.scorers).map(defineScorer))
      if (url) expect(isAllowed(url, data.allowHosts), text).toBe(true);
  }
});

test('the library exports the functions that the docs list, and its errors, and nothing else', () => {
  const table = read('docs/commands.md').split('## Filters')[0];
  const listed = [...table.matchAll(/\| ([^|]*)\|$/gm)].flatMap(([, cell]) =>
    [...cell.matchAll(/`(\w+)`/g)].map(([, name]) => name),
  );
  expect(Object.keys(library).sort()).toEqual([...listed, 'EarwitnessError', 'EvidenceError', 'InputError'].sort());
});
