import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { explainWriteError, publish } from '../../artifacts/publish.js';
import { filesNamedBy, protocolSchema } from '../../protocol/protocol.js';
import { packagePath } from '../../runtime/package.js';
import { DEFAULT_PROMPT } from '../../study/study.js';
import { jsonSchemas } from './schemas.js';

/** What every study has, whatever its tasks. */
export async function layOutStudy(dir: string): Promise<void> {
  try {
    mkdirSync(join(dir, 'references'), { recursive: true });
  } catch (error) {
    throw explainWriteError(error, dir);
  }
  // Git must never change a line end: every stored file is known by its hash.
  const attributes = join(dir, '.gitattributes');
  await publish(attributes, '* -text\n');
  if (!/^\* -text\s*$/m.test(readFileSync(attributes, 'utf8'))) appendFileSync(attributes, '\n* -text\n');
  await publish(join(dir, DEFAULT_PROMPT), readTemplate(DEFAULT_PROMPT));
  for (const [name, schema] of Object.entries(jsonSchemas())) await publish(join(dir, 'schemas', name), schema);
}

/** Copies a ready protocol into a study's `protocols` folder, with the word lists that it names. */
export async function copyProtocol(dir: string, name: string, as = `protocols/${name}.yaml`): Promise<void> {
  const text = readTemplate(`protocols/${name}.yaml`);
  await publish(join(dir, as), withSchema('../schemas/protocol', text));
  for (const { path } of filesNamedBy(protocolSchema.parse(parse(text)))) {
    await publish(join(dir, 'protocols', path), readTemplate(`protocols/${path}`));
  }
}

export function readTemplate(file: string): string {
  return readFileSync(packagePath('templates', file), 'utf8');
}

/** The comment by which editors find a YAML file's schema. */
export function withSchema(schema: string, text: string): string {
  return `# yaml-language-server: $schema=${schema}.schema.json\n${text}`;
}
