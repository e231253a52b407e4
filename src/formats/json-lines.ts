import { decodeText, readBytes } from './text.js';

/** A line that is not blank, numbered from 1. */
export interface JsonLine {
  number: number;
  bytes: Buffer;
}

/**
 * The lines of a JSON Lines file, not yet decoded: a file that was cut off inside a character must spoil that line
 * alone. JSON is UTF-8, but PowerShell saves a download as UTF-16, with a mark.
 */
export async function readJsonLines(path: string, shownAs: string, maxBytes: number): Promise<JsonLine[]> {
  const stored = await readBytes(path, shownAs, maxBytes);
  const isUtf16 = ['fffe', 'feff'].includes(stored.toString('hex', 0, 2));
  const utf8 = isUtf16 ? Buffer.from(decodeText(stored)) : stored;
  return utf8
    .toString('latin1')
    .split(/\r*\n|\r/)
    .map((line, index) => ({ number: index + 1, bytes: Buffer.from(line, 'latin1') }))
    .filter(({ bytes }) => bytes.toString().trim() !== '');
}
