import { isAlias, isMap, isScalar, isSeq, type Pair, type ParsedNode, type Scalar, visit, type YAMLMap } from 'yaml';
import type { Shape } from './shape.js';
import { BACKSLASH, MAX_NESTING, type Mistake, type Syntax, TOO_DEEP, yamlError } from './syntax.js';

const MAX_VALUES = 100_000;
const CURLY_QUOTED = /^(?:[“”„]([^“”„]*)[“”]|‘([^‘]*)’)$/;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)$/;

export type KeyPath = readonly PropertyKey[];

/** One key or list entry of the file. */
export interface YamlEntry {
  line: number;
  shape: Shape;
  value?: unknown;
  /** A mistake was already reported here. */
  faulty?: boolean;
  children: Map<string, YamlEntry>;
}

export interface Built {
  value: unknown;
  mistakes: Mistake[];
  entryAt: (path: KeyPath) => YamlEntry | undefined;
  /** The line of a key path, or of the nearest parent that the file has. */
  lineOf: (path: KeyPath) => number;
}

type Node = ParsedNode | null;

/** Turns the parsed file into plain values. The schema decides what an unquoted `007`, `1.10` or `no` is. */
export function buildValue(syntax: Syntax, shape: Shape, shownAs: string): Built {
  const { contents } = syntax.document;
  const root: YamlEntry = { line: syntax.lineAt(contents?.range[0] ?? 0), shape, children: new Map() };
  const builder = new Builder(syntax, shownAs);
  const entryAt = (path: KeyPath): YamlEntry | undefined =>
    path.reduce<YamlEntry | undefined>((entry, key) => entry?.children.get(String(key)), root);
  const lineOf = (path: KeyPath): number => entryAt(path)?.line ?? lineOf(path.slice(0, -1));
  return { value: builder.build(contents, root, 0), mistakes: builder.mistakes, entryAt, lineOf };
}

/** JavaScript lists keys such as "2", "1", "0" in rising order. Only a proxy can list them as they were declared. */
export function keepDeclaredOrder(value: unknown, built: Built, path: KeyPath = []): unknown {
  const children = built.entryAt(path)?.children;
  if (typeof value !== 'object' || value === null || !children || Object.isFrozen(value)) return value;
  const members = value as Record<string, unknown>;
  const declared = [...children.keys()].filter((key) => Object.hasOwn(members, key));
  for (const key of declared) members[key] = keepDeclaredOrder(members[key], built, [...path, key]);
  const listed = Object.keys(members);
  if (!declared.some((key, index) => /^\d+$/.test(key) && listed[index] !== key)) return value;
  return new Proxy(members, {
    ownKeys: (target) => [...new Set([...declared.filter((key) => key in target), ...Reflect.ownKeys(target)])],
  });
}

class Builder {
  readonly mistakes: Mistake[] = [];
  private readonly anchored = new Map<unknown, Node | undefined>();
  private values = 0;

  constructor(
    private readonly syntax: Syntax,
    private readonly shownAs: string,
  ) {
    const anchors = new Map<string, Node>();
    visit(syntax.document, {
      Node: (_, node) => {
        if (isAlias(node)) this.anchored.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node as ParsedNode);
      },
    });
  }

  build(written: Node, entry: YamlEntry, depth: number): unknown {
    this.spend(entry, depth);
    const node = this.resolve(written, entry);
    if (isMap(node)) return (entry.value = this.map(node, entry, depth));
    if (!isSeq(node)) return (entry.value = isScalar(node) ? this.scalar(node, entry) : undefined);
    return (entry.value = node.items.map((item, index) => {
      const line = this.syntax.lineAt(startOf(item, node));
      const child: YamlEntry = { line, shape: entry.shape.element(index), children: new Map() };
      entry.children.set(String(index), child);
      const value = this.build(item, child, depth + 1);
      const isWord = value === undefined && isScalar(item) && item.source && child.shape.takes('string');
      return isWord ? (child.value = item.source) : value;
    }));
  }

  private map(node: YAMLMap.Parsed, entry: YamlEntry, depth: number): Record<string, unknown> {
    const pairs = this.pairsOf(node, entry, depth);
    const scalars = [...pairs].flatMap(([key, { value }]) => (isScalar(value) ? [[key, textOf(value)] as const] : []));
    entry.shape = entry.shape.narrow(new Map(scalars));
    const members: Record<string, unknown> = {};
    for (const [key, pair] of pairs) {
      const line = this.syntax.lineAt(pair.key.range[0]);
      const child: YamlEntry = { line, shape: entry.shape.member(key), children: new Map() };
      entry.children.set(key, child);
      const value = this.build(pair.value, child, depth + 1);
      // A known key with nothing after it is as good as absent. Any other is left for the schema to judge.
      if (value !== undefined || !entry.shape.keys.includes(key)) members[key] = value;
    }
    return members;
  }

  private pairsOf(node: YAMLMap.Parsed, entry: YamlEntry, depth: number): Map<string, Pair<ParsedNode, Node>> {
    const pairs = new Map<string, Pair<ParsedNode, Node>>();
    const own = new Map<string, number>();
    for (const pair of node.items) {
      this.spend(entry, depth);
      const line = this.syntax.lineAt(startOf(pair.key, node));
      const note = (code: string, message: string, cure: string): number =>
        this.mistakes.push({ line, code, message, cure });
      const key = isScalar(pair.key) ? textOf(pair.key) : undefined;
      if (key === undefined) {
        note('yaml-key', 'A key must be plain text.', 'Put text that holds braces or brackets in double quotes.');
      } else if (node.flow && pair.value === null) {
        entry.faulty = !own.size;
        note('yaml-flow-comma', ...describeLoneKey(key, own.size > 0));
      } else if (key === '<<') {
        const merged = this.resolve(pair.value, entry);
        for (const part of isSeq(merged) ? merged.items.map((item) => this.resolve(item, entry)) : [merged]) {
          if (!isMap(part)) note('yaml-merge', '"<<" takes the alias of a map.', 'Write "<<: *name".');
          else
            for (const [name, each] of this.pairsOf(part, entry, depth + 1)) pairs.set(name, pairs.get(name) ?? each);
        }
      } else if (key === '__proto__') {
        note('yaml-key', '"__proto__" cannot be a name.', 'Choose another.');
      } else if (own.has(key)) {
        note('yaml-duplicate-key', `"${key}" is already set on line ${own.get(key)}.`, 'Remove or rename one.');
      } else {
        own.set(key, line);
        pairs.set(key, pair);
      }
    }
    return pairs;
  }

  private scalar(node: Scalar.Parsed, entry: YamlEntry): unknown {
    const { shape, line } = entry;
    const text = textOf(node);
    const mistake = typingMistake(node);
    if (mistake) {
      entry.faulty = true;
      this.mistakes.push({ line, ...mistake });
    }
    if (node.value === null) return shape.takes('null') || (shape.open && text !== '') ? null : undefined;
    if (shape.open) return typeof node.value === 'string' ? text : node.value;
    if (typeof node.value === 'number' && shape.takes('number')) {
      const isNumeral = shape.types.includes('number')
        ? DECIMAL.test(text) && !/^0\d/.test(text)
        : /^-?(0|[1-9]\d{0,14})$/.test(text);
      if (isNumeral || !shape.takes('string') || shape.values.length > 0) return node.value;
    }
    if (typeof node.value === 'boolean' && shape.takes('boolean')) return node.value;
    const isFreeText = shape.takes('string') && shape.values.length === 0;
    if (shape.takes('boolean') && !isFreeText && /^(true|yes|on|false|no|off)$/i.test(text)) {
      if (!shape.values.includes(text) || !shape.takes('string')) return /^(true|yes|on)$/i.test(text);
    }
    if (shape.takes('number') && !isFreeText && DECIMAL.test(text)) return Number(text);
    return shape.spell(text);
  }

  private resolve(node: Node, entry: YamlEntry): Node {
    if (!isAlias(node)) return node;
    const target = this.anchored.get(node);
    if (target) return target;
    entry.faulty = true;
    this.mistakes.push({
      line: this.syntax.lineAt(node.range[0]),
      code: 'yaml-alias',
      message: `A value that starts with * is an alias, and no "&${node.source}" stands above it.`,
      cure: 'If it is text, put it in double quotes.',
    });
    return null;
  }

  private spend({ line }: YamlEntry, depth: number): void {
    if (depth > MAX_NESTING) throw yamlError(this.shownAs, { line, ...TOO_DEEP });
    if (++this.values <= MAX_VALUES) return;
    const message = `With its aliases written out, the file has more than ${MAX_VALUES} keys and values.`;
    throw yamlError(this.shownAs, { line, code: 'yaml-too-large', message });
  }
}

/** Whatever their types say, a key can be absent, and a pair that stands alone in a list has no range. */
function startOf(node: Partial<Pick<ParsedNode, 'range'>> | null, parent: ParsedNode): number {
  return (node?.range ?? parent.range)[0];
}

/** A scalar as it was typed, less the curly quotes that a word processor put around it. */
function textOf(node: Scalar): string {
  const text = (node.source ?? String(node.value)).normalize('NFC');
  const quoted = node.type === 'PLAIN' ? CURLY_QUOTED.exec(text) : null;
  return quoted?.[1] ?? quoted?.[2] ?? text;
}

/** What is valid YAML and still not what was meant. */
function typingMistake(node: Scalar.Parsed): Omit<Mistake, 'line'> | undefined {
  const typed = (node.srcToken as { source?: string } | undefined)?.source ?? '';
  const isPath = /^"([A-Za-z]:\\|\.{1,2}\\|[^\s"]*\\[^"]*\.\w{2,8}"$)/.test(typed);
  if (node.type === 'QUOTE_DOUBLE' && isPath && /\\[^\\"ux/]/.test(typed.replaceAll('\\\\', ''))) return BACKSLASH;
  if (node.type === 'PLAIN' && /^[“„][^“”]*$/.test(node.source)) {
    return {
      code: 'yaml-curly-quote',
      message: 'Curly quotes do not quote a value, so this one is cut short.',
      cure: 'Type straight quotes (") in their place.',
    };
  }
  if (node.tag && !node.tag.startsWith('tag:yaml.org')) {
    return { code: 'yaml-tag', message: 'A value that starts with ! is a tag.', cure: 'Put it in double quotes.' };
  }
  return undefined;
}

function describeLoneKey(key: string, followsValue: boolean): [message: string, cure: string] {
  if (/^\w+:\S/.test(key)) return [`"${key}" needs a space after its colon.`, 'Write "key: value".'];
  if (!followsValue) return [`"{${key}}" is read as a map.`, 'Put text that starts with a brace in double quotes.'];
  const cure = /^\d+$/.test(key) ? 'Write a decimal with a point, as in 0.5.' : 'Put that value in double quotes.';
  return [`Between braces a comma ends a value, so "${key}" is cut off from the value before it.`, cure];
}
