import type { z } from 'zod';
import { MIB, readText } from './text.js';
import { describeIssues } from './yaml/issues.js';
import { shapeOf } from './yaml/shape.js';
import { parseSyntax, yamlError } from './yaml/syntax.js';
import { buildValue, keepDeclaredOrder, type KeyPath } from './yaml/value.js';

const MAX_YAML_BYTES = 2 * MIB;

export interface YamlFile<T> {
  /** `Object.keys` and `Object.entries` give each map in declared order, even where its keys are numbers. */
  value: T;
  /** The line of a key path, or of the nearest parent that the file has, as a problem's place: `line 4`. */
  placeOf: (path: KeyPath) => string;
}

/** Reads a YAML file that a person typed. It throws an InputError with every mistake, each with its line. */
export async function readYaml<S extends z.ZodType>(
  path: string,
  schema: S,
  shownAs: string,
): Promise<YamlFile<z.output<S>>> {
  return parseYaml(await readText(path, shownAs, MAX_YAML_BYTES), schema, shownAs);
}

export function parseYaml<S extends z.ZodType>(text: string, schema: S, shownAs: string): YamlFile<z.output<S>> {
  const built = buildValue(parseSyntax(text, shownAs), shapeOf(schema), shownAs);
  const result = schema.safeParse(built.value);
  const mistakes = [...built.mistakes, ...(result.success ? [] : describeIssues(result.error.issues, built))];
  if (!result.success || mistakes.length > 0) throw yamlError(shownAs, mistakes);
  return {
    value: keepDeclaredOrder(result.data, built) as z.output<S>,
    placeOf: (path) => `line ${built.lineOf(path)}`,
  };
}
