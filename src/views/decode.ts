import { decodeBytes } from '../formats/decode.js';
import { unreadable } from './unreadable.js';
import type { TranscriptFormat } from './view.js';

export interface DecodedText {
  /** With LF line ends and no BOM. */
  text: string;
  /** The bytes were not Unicode, so Windows-1252 was assumed. */
  guessed: boolean;
}

/** Reads a transcript's bytes as editors save them: UTF-8, UTF-16 or Windows-1252, with any line ends. */
export function decodeTranscript(bytes: Uint8Array, format?: TranscriptFormat): DecodedText {
  // whisper.cpp cuts characters in two between tokens. Such a file is UTF-8 with flaws, not another encoding.
  const { text, encoding } = decodeBytes(bytes, ['windows-1252'], format === 'whisper-cpp' ? Infinity : 1);
  if (text.includes('\0')) throw unreadable('The file is not text.', { cure: 'Save it as plain text in UTF-8.' });
  return { text, guessed: !encoding.startsWith('utf') };
}
