import type { UnzipFileInfo } from 'fflate';
import type { InputError } from '../errors.js';
import { fflate, sax } from '../formats/libraries.js';
import { unreadable } from './unreadable.js';

/** Word for the web calls it document2.xml. Comments, headers, footnotes and properties are other parts. */
const BODY_PART = /^word\/document\d*\.xml$/;
const MAX_BODY_BYTES = 64 * 2 ** 20;
const MAX_CHARACTERS = 2_000_000;

/** Tracked deletions and the old place of moved text; pictures and text boxes; a paragraph's style; ruby readings. */
const UNREAD = new Set(['del', 'moveFrom', 'drawing', 'pict', 'object', 'AlternateContent', 'pPr', 'rPrChange', 'rt']);
const CHARACTERS = new Map([
  ['br', '\n'],
  ['cr', '\n'],
  ['tab', '\t'],
  ['noBreakHyphen', '-'],
]);

/** The text in a .docx file's body, as it reads with every tracked change accepted. A table's row is one line. */
export function wordDocumentText(bytes: Uint8Array): string {
  const parser = sax().parser(true);
  const open: string[] = [];
  const pieces: string[] = [];
  let [unreadDepth, isHidden] = [0, false];
  const write = (text: string): void => {
    if (unreadDepth === 0 && !isHidden) pieces.push(text);
  };
  parser.onopentag = ({ name, attributes }) => {
    const element = name.slice(name.indexOf(':') + 1);
    open.push(element);
    if (element === 'altChunk') throw damaged('The document embeds another, which is not read.');
    if (UNREAD.has(element)) unreadDepth++;
    const isOff = Object.values(attributes).some((value) => value === '0' || value === 'false' || value === 'off');
    if (element === 'vanish' && unreadDepth === 0) isHidden = !isOff;
    write(CHARACTERS.get(element) ?? '');
  };
  parser.ontext = parser.oncdata = (text) => {
    if (open.at(-1) === 't') write(text);
  };
  parser.onclosetag = () => {
    const element = open.pop() ?? '';
    if (UNREAD.has(element)) unreadDepth--;
    if (element === 'r' && unreadDepth === 0) isHidden = false;
    if (element === 'p' || element === 'tr') write('\n');
    if (element === 'tc' && unreadDepth === 0 && pieces.at(-1) === '\n') pieces.splice(-1, 1, '\t');
  };
  parser.onerror = () => {
    throw damaged('The Word document is damaged.');
  };
  parser.write(bodyOf(bytes)).close();
  const text = pieces.join('');
  if (text.length <= MAX_CHARACTERS) return text;
  throw unreadable('The document is over the limit of 2 million characters.', {
    cure: 'Check that it is the right one.',
  });
}

function bodyOf(bytes: Uint8Array): string {
  const parts = unzip(bytes, ({ name, originalSize }) => BODY_PART.test(name) && originalSize <= MAX_BODY_BYTES);
  const [body, ...others] = Object.values(parts);
  if (body && others.length === 0) return fflate().strFromU8(body);
  throw damaged(`The file holds no Word document, or one of over ${MAX_BODY_BYTES / 2 ** 20} MiB once unzipped.`);
}

function unzip(bytes: Uint8Array, filter: (file: UnzipFileInfo) => boolean): Record<string, Uint8Array> {
  try {
    return fflate().unzipSync(bytes, { filter });
  } catch {
    throw damaged('The Word document is damaged or cut short.');
  }
}

function damaged(message: string): InputError {
  return unreadable(message, { cure: 'Open it in Word, and save it again as a .docx file.' });
}
