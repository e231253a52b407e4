import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { codeOf, InputError, type Problem } from '../errors.js';
import { decodeBytes } from './decode.js';
import { iconv } from './libraries.js';

export const MIB = 1024 * 1024;
const MAX_TEXT_BYTES = 64 * MIB;

/** Offered to the detector so that such a file is refused, and not read as Western text. */
const OTHER_SCRIPTS = ['windows-1251', 'shift_jis', 'gb18030', 'big5', 'euc-kr'];
/** An accent or a quotation mark in UTF-8, as Windows-1252 and MacRoman show it. */
const GARBLED_UTF8 = /[a-z](Ã[¡-¿]|√\S)|â€|‚Ä/;

/** A text file in any usual encoding, with LF line ends and no byte order mark. */
export async function readText(path: string, shownAs: string, maxBytes: number = MAX_TEXT_BYTES): Promise<string> {
  return decodePlainText(await readBytes(path, shownAs, maxBytes), shownAs);
}

export function decodeText(bytes: Uint8Array): string {
  return decodeBytes(bytes, westernFor(bytes)).text;
}

/** Text in the encoding, byte order mark and line ends of an earlier version of its file. */
export function encodeLike(text: string, earlier: Buffer, shownAs: string): Buffer {
  const named = decodeBytes(earlier, westernFor(earlier)).encoding;
  // These two names leave the byte order to the mark, and iconv-lite would write its own.
  const encoding = /^utf-(16|32)$/.test(named) ? `${named}${earlier[0] === 0xff ? 'le' : 'be'}` : named;
  const before = iconv().decode(earlier, encoding, { stripBOM: false });
  const whole =
    (before.startsWith('\uFEFF') ? '\uFEFF' : '') + text.replaceAll('\n', /\r\n?|\n/.exec(before)?.[0] ?? '\n');
  const bytes = iconv().encode(whole, encoding, { addBOM: false });
  if (decodeText(bytes) === text) return bytes;
  const message = `The file is in ${encoding}, which cannot hold the new text.`;
  throw new InputError({ code: 'file-unwritable', file: shownAs, message, cure: 'Save it as UTF-8 first.' });
}

/** As `decodeText`, but refuses what is not plain text, and an encoding that could only be guessed at. */
export function decodePlainText(bytes: Buffer, shownAs: string): string {
  const { text, encoding } = decodeBytes(bytes, [...westernFor(bytes), ...OTHER_SCRIPTS]);
  const refuse = (code: string, message: string): never => {
    throw new InputError({
      code,
      file: shownAs,
      message,
      cure: 'Save it as plain text in UTF-8 ("CSV UTF-8" in Excel).',
    });
  };
  if (text.startsWith('{\\rtf')) refuse('not-text', 'This is rich text (RTF).');
  if (text.includes('\0')) refuse('not-text', 'The file holds zero bytes (NUL), so it is damaged or is not text.');
  const isMixed = encoding === 'utf-8' ? !isUtf8(bytes) : !encoding.startsWith('utf') && GARBLED_UTF8.test(text);
  if (isMixed || !/^(utf|windows-1252|macroman)/.test(encoding)) {
    refuse(
      'text-encoding',
      'The file mixes encodings, or is in an old one for another script, such as Windows-1251 or GBK.',
    );
  }
  return text;
}

/** An encoding older than Unicode cannot be told for certain, so the user is told which one was taken. */
export async function encodingWarnings(path: string, shownAs: string): Promise<Problem[]> {
  const bytes = await readBytes(path, shownAs, MAX_TEXT_BYTES);
  const { encoding } = decodeBytes(bytes, westernFor(bytes));
  if (encoding.startsWith('utf')) return [];
  const message = `The file is not Unicode, so it was read as ${encoding === 'macroman' ? 'MacRoman' : 'Windows-1252'}.`;
  const cure = 'Save it as UTF-8, so that no accent or dash can be misread.';
  return [{ severity: 'warning', code: 'encoding-guessed', file: shownAs, message, cure }];
}

/** Only a Mac's programs end lines with CR alone. */
function westernFor(bytes: Uint8Array): [string, ...string[]] {
  return bytes.includes(0x0d) && !bytes.includes(0x0a) ? ['macroman'] : ['windows-1252', 'macroman'];
}

/** A whole file, with a message for each usual reason that it cannot be read. */
export async function readBytes(path: string, shownAs: string, maxBytes: number): Promise<Buffer> {
  try {
    const found = await spellingOnDisk(path);
    const status = await stat(found);
    if (!status.isFile()) {
      const message = status.isDirectory() ? 'This is a folder, not a file.' : 'This is not an ordinary file.';
      throw new InputError({ code: 'not-a-file', file: shownAs, message });
    }
    if (status.size > maxBytes) {
      const message = `The file is larger than the limit of ${maxBytes / MIB} MiB.`;
      throw new InputError({ code: 'file-too-large', file: shownAs, message, cure: 'Check that it is the right one.' });
    }
    return await readFile(found);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const code = codeOf(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') {
      const cure = 'Check its name and its folder.';
      throw new InputError({ code: 'file-missing', file: shownAs, message: 'There is no such file.', cure });
    }
    throw new InputError({
      code: 'file-unreadable',
      file: shownAs,
      message: `The file cannot be read (${code ?? 'unknown error'}).`,
      cure: 'Check its permissions, and close any program that has it open.',
    });
  }
}

/** macOS writes accents in file names as two code points and keyboards type them as one. Linux tells the two apart. */
export async function spellingOnDisk(path: string): Promise<string> {
  const cut = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
  const spellings = new Set([path]);
  for (const form of ['NFC', 'NFD']) {
    spellings.add(path.normalize(form)).add(path.slice(0, cut) + path.slice(cut).normalize(form));
  }
  if (spellings.size === 1) return path;
  for (const spelling of spellings) if (await stat(spelling).catch(() => undefined)) return spelling;
  return path;
}
