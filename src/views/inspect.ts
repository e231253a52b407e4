import { InputError, type Problem, type ProblemInput } from '../errors.js';
import { decodeTranscript } from './decode.js';
import { isRecord, type JsonRecord, parseTranscriptJson } from './json.js';
import { labelsIn } from './labels/list.js';
import { warnOfDoubts } from './labels/uses.js';
import type { Reader } from './reader.js';
import { isTextFormat, JSON_READERS, TEXT_READERS, textReaderOf } from './readers.js';
import { renderView, formatTitleOf, viewsOf } from './render.js';
import { IMPORT_FORMATS, type TranscriptFormat, type ViewChoice } from './view.js';
import { wordDocumentText } from './word-document.js';

const ZIP = /^PK[^\s -\xFF]{2}/;

const DOCUMENTS: [RegExp, string][] = [
  [/^\xD0\xCF.\xE0\xA1\xB1/, 'an old or password-protected Word or Excel file'],
  [/^%PDF-/, 'a PDF'],
  [/^\{\\rtf/, 'rich text (RTF)'],
  [/^(?:RIFF.{4}WAVE|ID3[^ -~]|fLaC\0|OggS\0|.{4}ftyp)/s, 'audio'],
  [/^(?:\xEF\xBB\xBF)?\s*<(?:\?xml|!doctype html|html)/i, 'HTML or XML'],
  [/^(?:\xEF\xBB\xBF)?File type = "ooTextFile/, 'a Praat TextGrid'],
];

/** Twice the most that four hours take: 30 MiB as indented JSON with every word, 4 MiB as captions, and 1 MiB as plain text. */
export function maxTranscriptBytes(format: TranscriptFormat): number {
  if (format === 'text') return 2 * 2 ** 20;
  return (isTextFormat(format) ? 8 : 64) * 2 ** 20;
}

/** Everything wrong with a transcript file. With no error among them, each view that the file has will render. */
export function inspectTranscript(
  format: TranscriptFormat,
  bytes: Uint8Array,
  shownAs: string,
  speakers?: ViewChoice['speakers'],
): Problem[] {
  let found: ProblemInput[];
  try {
    found = inspect(format, bytes, speakers);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    found = error.problems;
  }
  return found.map((problem) => ({ severity: 'error', ...problem, file: shownAs }));
}

/** Throws an `InputError` unless every view that this transcript has can be rendered. */
export function openEveryView(format: TranscriptFormat, bytes: Uint8Array): void {
  for (const view of viewsOf(format)) {
    try {
      renderView(format, bytes, { view, omit: [] });
    } catch (error) {
      if (!(error instanceof InputError) || error.code !== 'view-unavailable') throw error;
    }
  }
}

function inspect(format: TranscriptFormat, bytes: Uint8Array, speakers: ViewChoice['speakers']): ProblemInput[] {
  if (bytes.length > maxTranscriptBytes(format)) {
    const message = `The file is over the limit of ${maxTranscriptBytes(format) / 2 ** 20} MiB for one transcript.`;
    return [{ code: 'transcript-too-large', message, cure: 'Check that `files` names the transcripts.' }];
  }
  const start = String.fromCharCode(...bytes.subarray(0, 64));
  const isZip = ZIP.test(start);
  if (isZip && format !== 'docx') return [looksLike(format, 'docx')];
  const document = DOCUMENTS.find(([signature]) => signature.test(start));
  if (document)
    return [wrongFormat(format, document[1], 'Export the transcript as plain text, WebVTT, .docx or JSON.')];
  const { text, guessed } = isZip ? { text: wordDocumentText(bytes), guessed: false } : decodeTranscript(bytes, format);
  const mismatch = isZip ? undefined : findMismatch(format, text);
  if (mismatch) return [mismatch];
  if (text.trim() === '') {
    const message = 'The file is empty, and will be frozen as a transcript of silence.';
    return [{ severity: 'warning', code: 'transcript-empty', message, cure: 'If its export failed, export it again.' }];
  }
  // Captions are read whole for their warnings, and what can be read has both views.
  if (format !== 'vtt' && format !== 'srt') openEveryView(format, bytes);
  const warnings = isTextFormat(format)
    ? (textReaderOf(format, speakers).warn?.(text) ?? [])
    : [...warnOfDoubts(labelsIn(format, bytes), 'segment'), ...warnOfJson(JSON_READERS[format], text)];
  if (!guessed) return warnings;
  const message = 'The file is not Unicode, so it was read as Windows-1252.';
  const cure = 'If it is in another encoding, save it as UTF-8 before you freeze.';
  return [...warnings, { severity: 'warning', code: 'encoding-guessed', message, cure }];
}

function warnOfJson(reader: Reader<JsonRecord>, text: string): ProblemInput[] {
  const value = reader.warn && parseTranscriptJson(text);
  return (isRecord(value) ? reader.warn?.(value) : undefined) ?? [];
}

function findMismatch(format: TranscriptFormat, text: string): ProblemInput | undefined {
  const trimmed = text.trim();
  if (trimmed === '') {
    // Silence is an empty file in these two formats. The others always have a header or braces.
    if (format === 'text' || format === 'srt') return undefined;
    const message = `The file is empty, which ${formatTitleOf(format)} never is.`;
    return { code: 'wrong-format', message, cure: 'Export it again.' };
  }
  if (!/^(?:\[\s*)?\{\s*["}]/.test(trimmed)) {
    const found = keysOf(TEXT_READERS).find((name) => TEXT_READERS[name].fits(text)) ?? 'text';
    return found === format ? undefined : looksLike(format, found);
  }
  const value = parseTranscriptJson(text);
  if (value === undefined) return wrongFormat(format, 'JSON that is damaged or cut short', 'Export it again.');
  if (isRecord(value)) {
    if (!isTextFormat(format) && JSON_READERS[format].fits(value)) return undefined;
    const found = keysOf(JSON_READERS).find((name) => JSON_READERS[name].fits(value));
    if (found) return looksLike(format, found);
  }
  const cure = `The formats are ${IMPORT_FORMATS.join(', ')}.`;
  return wrongFormat(format, 'JSON that holds no transcript in a known format', cure);
}

function looksLike(declared: TranscriptFormat, found: TranscriptFormat): ProblemInput {
  return wrongFormat(declared, formatTitleOf(found), `If it is the right file, set "format: ${found}".`);
}

function wrongFormat(declared: TranscriptFormat, found: string, cure: string): ProblemInput {
  const message = `The format is declared as ${declared}, but the file looks like ${found}.`;
  return { code: 'wrong-format', message, cure };
}

function keysOf<T extends object>(readers: T): (keyof T)[] {
  return Object.keys(readers) as (keyof T)[];
}
