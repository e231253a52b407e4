import { uniqBy } from 'es-toolkit/array/uniqBy';
import { Composer, type CST, type Document, type ErrorCode, Lexer, LineCounter, Parser, type YAMLError } from 'yaml';
import { InputError } from '../../errors.js';

export const MAX_NESTING = 32;

export interface Mistake {
  line: number;
  code: string;
  message: string;
  cure?: string;
}

export interface Syntax {
  document: Document.Parsed;
  lineAt: (offset: number) => number;
}

export const BACKSLASH = {
  code: 'yaml-backslash',
  message: 'Inside double quotes a backslash starts an escape, so this is not read as it is typed.',
  cure: 'Write a path with forward slashes, or put the text in single quotes.',
};

export const TOO_DEEP = { code: 'yaml-too-deep', message: `This is nested deeper than ${MAX_NESTING} levels.` };

/** The parser's errors whose own words mean nothing to someone who does not know YAML's grammar. */
const REWORDED: Partial<Record<ErrorCode, Omit<Mistake, 'line'>>> = {
  TAB_AS_INDENT: { code: 'yaml-tab', message: 'This line is indented with a tab.', cure: 'Indent with spaces.' },
  BAD_DQ_ESCAPE: BACKSLASH,
  BLOCK_AS_IMPLICIT_KEY: {
    code: 'yaml-syntax',
    message: 'This value holds a colon, which starts a new key, or the next line is indented too far.',
    cure: 'Put the value in double quotes, or indent the keys of one level by the same number of spaces.',
  },
  MULTILINE_IMPLICIT_KEY: {
    code: 'yaml-syntax',
    message: 'This line or the next does not line up with its neighbours, or lacks its colon.',
    cure: 'Indent the keys of one level by the same number of spaces, each as "key: value".',
  },
};

/** Parses the text. It throws an InputError with the first syntax error of each line. */
export function parseSyntax(source: string, shownAs: string): Syntax {
  // Text pasted from a web page or a word processor is indented with no-break spaces, or brings its code fence.
  const text = source.replace(/[\u00A0\u202F]/g, ' ').replace(/[\u200B\uFEFF]|^```\w*$/gm, '');
  const counter = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, counter.linePos(offset).line);

  const parser = new Parser(counter.addNewLine);
  const tokens: CST.Token[] = [];
  counter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_NESTING + 2) throw yamlError(shownAs, { line: lineAt(parser.offset), ...TOO_DEEP });
  }
  tokens.push(...parser.end());

  const composer = new Composer({ uniqueKeys: false, keepSourceTokens: true, version: '1.2', schema: 'core' });
  const documents = [...composer.compose(tokens, true, text.length)];
  const lastLine = text.trimEnd().split('\n').length;
  const errors = documents.flatMap((document) => document.errors).slice(0, 200);
  const worded = errors.map((error) => ({ line: Math.min(lineAt(error.pos[0]), lastLine), ...describeError(error) }));
  // A tab puts the lines around it out of step, so their errors would mislead.
  const tabs = worded.filter(({ code }) => code === 'yaml-tab');
  const mistakes = uniqBy(tabs.length > 0 ? tabs : worded, ({ line }) => line);
  if (mistakes.length > 0) throw yamlError(shownAs, mistakes);

  const [document, another] = documents.filter(({ contents }) => contents && contents.range[0] < contents.range[1]);
  if (!document) throw yamlError(shownAs, { line: 1, code: 'yaml-empty', message: 'The file holds no settings.' });
  if (!another) return { document, lineAt };
  const [message, cure] = ['A second YAML document starts here.', 'Remove the "---" line.'];
  throw yamlError(shownAs, { line: lineAt(another.range[0]), code: 'yaml-documents', message, cure });
}

export function yamlError(file: string, mistakes: Mistake | Mistake[]): InputError {
  const inOrder = [mistakes].flat().sort((a, b) => a.line - b.line);
  return new InputError(inOrder.map(({ line, ...rest }) => ({ file, place: `line ${line}`, ...rest })));
}

function describeError({ code, message }: YAMLError): Omit<Mistake, 'line'> {
  const cure =
    'Check the indentation, and that each bracket and quote is closed. Put text with punctuation in straight double quotes.';
  return REWORDED[code] ?? { code: 'yaml-syntax', message: `${message.replace(/\n.*/s, '').slice(0, 120)}.`, cure };
}
