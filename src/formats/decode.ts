import { maxBy } from 'es-toolkit/array/maxBy';
import { iconv, jschardet } from './libraries.js';

const WIDE_UNICODE = ['utf-16', 'utf-16-le', 'utf-16-be', 'utf-32'];

/** A dash or an apostrophe in Windows-1252 is a letter in MacRoman, which is far rarer, so it must win clearly. */
const MAC_ROMAN_PRIOR = 0.85;

export interface DecodedBytes {
  /** With LF line ends and no byte order mark. */
  text: string;
  /** As iconv-lite names it. */
  encoding: string;
}

/**
 * Reads bytes as Unicode, or in the likeliest of these older encodings. UTF-8 may have stray bytes, but fewer than
 * `straysPerAccent` for each whole character beyond ASCII.
 */
export function decodeBytes(
  bytes: Uint8Array,
  older: readonly [string, ...string[]],
  straysPerAccent = 1,
): DecodedBytes {
  const asUtf8 = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString();
  if (isMostlyWhole(asUtf8, straysPerAccent)) return { text: withPlainLines(asUtf8), encoding: 'utf-8' };
  const { chardet } = jschardet();
  const options = { includeEncodings: [...WIDE_UNICODE, ...older], maxBytes: bytes.length + 1, ignoreThreshold: true };
  const likeliest = maxBy(chardet.detectAll(bytes, options), ({ encoding, confidence }) =>
    encoding === 'MacRoman' ? confidence * MAC_ROMAN_PRIOR : confidence,
  );
  // It names no encoding for text with control characters, as CHAT's time marks are.
  const encoding = likeliest?.encoding?.toLowerCase() ?? older[0];
  return { text: withPlainLines(iconv().decode(bytes, encoding)), encoding };
}

/** jschardet rules UTF-8 out at one stray byte, and would garble every accent around it. */
function isMostlyWhole(text: string, straysPerAccent: number): boolean {
  if (text.includes('\0')) return false;
  const strays = text.match(/\uFFFD/g)?.length ?? 0;
  if (strays === 0 || text.startsWith('\uFEFF')) return true;
  const accents = text.match(/[\x80-\uFFFC]/g)?.length ?? 0;
  return strays < accents * straysPerAccent;
}

function withPlainLines(text: string): string {
  return text.replace(/^\uFEFF+/, '').replace(/\r\r?\n|\r/g, '\n');
}
