import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Document, isMap, isScalar, isSeq, parseDocument, type YAMLMap, YAMLSeq } from 'yaml';
import { encodeLike, readText } from '../formats/text.js';
import { parseYaml } from '../formats/yaml.js';
import { REFERENCES_FILE, referencesSchema, type ReferenceSource } from './schema.js';

const DRAFT_COMMENTS: Partial<Record<keyof ReferenceSource, string>> = {
  draft: 'Remove this line once you have checked the lines below',
  values: 'Each cell value, to its points or a label. Ask the clinicians: some sheets use 0 for correct',
  missing: 'Check that each of these means "no score"',
  visits: "Each to the cohort's visit; remove those that were not recorded",
};

const OWN_FILES = 'Each participant has a file, with their id in its name';

const STYLE = { lineWidth: 0, doubleQuotedAsJSON: true };

/** Adds sources to references.yaml, and keeps its comments. Where it already maps their workbook, it is left as it is. */
export async function addSources(dir: string, sources: ReferenceSource[], primary?: string): Promise<boolean> {
  const path = join(dir, REFERENCES_FILE);
  const text = existsSync(path) ? await readText(path, REFERENCES_FILE) : 'sources: []\n';
  const { value } = parseYaml(text, referencesSchema, REFERENCES_FILE);
  const document: Document = parseDocument(text);
  if (value.sources.some(({ file }) => sources.some((source) => source.file === file))) return false;

  const held = document.get('sources');
  const list = isSeq(held) ? held : new YAMLSeq();
  list.flow = false;
  list.items.push(...sources.map((source) => sourceNode(document, source)));
  document.set('sources', list);
  if (primary !== undefined && value.primary === undefined) document.set('primary', primary);
  const edited = document.toString(STYLE);
  await writeFile(path, existsSync(path) ? encodeLike(edited, await readFile(path), REFERENCES_FILE) : edited);
  return true;
}

export function formatSources(sources: ReferenceSource[]): string {
  const document = new Document();
  document.contents = document.createNode({ sources: sources.map((source) => sourceNode(document, source)) });
  return document.toString(STYLE);
}

function sourceNode(document: Document, source: ReferenceSource): YAMLMap {
  const node = document.createNode(source, { aliasDuplicateObjects: false }) as YAMLMap;
  for (const { key, value } of node.items) {
    if (isSeq(value) || isMap(value)) value.flow = true;
    const comment = source.draft && isScalar(key) ? DRAFT_COMMENTS[key.value as keyof ReferenceSource] : undefined;
    if (comment) (value as YAMLMap).comment = ` ${comment}`;
  }
  const file = node.get('file', true);
  if (file && source.draft && source.layout === 'file-per-participant') file.comment = ` ${OWN_FILES}`;
  return node;
}
