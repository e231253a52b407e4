import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText, readText } from '../../src/formats/text.js';
import { decodeTranscript } from '../../src/views/decode.js';
import { folderWith, problemsOf } from '../support/files.js';

const TEXT = 'id,note\nZoë Müller,“cœur” à 5 €\nJosé,l’été\n';

test.each([
  ['utf-8', false],
  ['utf-8', true],
  ['utf-16le', true],
  ['utf-16le', false],
  ['utf-16be', true],
  ['utf-16be', false],
  ['utf-32le', true],
  ['windows-1252', false],
])('%s (byte order mark: %s) with CRLF reads the same as UTF-8 with LF', (encoding, addBOM) => {
  expect(decodeText(iconv.encode(TEXT.replaceAll('\n', '\r\n'), encoding, { addBOM }))).toBe(TEXT);
});

test('an old Mac file, in MacRoman with CR alone, reads the same', () => {
  const text = 'id,site\nJosé,Zürich\nRenée,Besançon\nAnn,St Mary’s\n';
  expect(decodeText(iconv.encode(text.replaceAll('\n', '\r'), 'macintosh'))).toBe(text);
});

test.each(['mild–moderate', 'O’Brien', 'a “quiet” room', 'left—right', 'Zürich', 'groß'])(
  'Windows-1252 whose only sign is in %s reads as typed',
  async (value) => {
    const text = `participant,task,audio,severity\nP1,test,,${value}\n`;
    const bytes = iconv.encode(text.replaceAll('\n', '\r\n'), 'windows-1252');
    expect(await readText(join(folderWith({ a: bytes }), 'a'), 'a')).toBe(text);
    expect(decodeTranscript(bytes)).toEqual({ text, guessed: true });
  },
);

test('a stray byte in a UTF-8 transcript spoils itself alone, and a Windows-1252 one is not taken for such', () => {
  const stray = Buffer.concat([Buffer.from('Una araña, y un árbol.\n'), Buffer.from([0x9c])]);
  expect(decodeTranscript(stray)).toEqual({ text: 'Una araña, y un árbol.\n\uFFFD', guessed: false });
  // These two pairs of bytes happen to be valid UTF-8.
  for (const text of ['Er sagte „groß“.', 'Il dit «\u00a0voilà\u00a0».']) {
    expect(decodeTranscript(iconv.encode(text, 'windows-1252')).text).toBe(text);
  }
});

test('a file is found whichever way the accents of its name are written', async () => {
  const dir = folderWith({ ['é.txt'.normalize('NFD')]: 'found' });
  expect(await readText(join(dir, 'é.txt'), 'é.txt')).toBe('found');
});

test('a missing file, a folder, a binary file and a file past the limit each get their own message', async () => {
  const dir = folderWith({ 'a/b.txt': 'long enough', binary: Buffer.from([1, 0, 0, 2, 0, 0, 0, 3]) });
  const codeOf = async (name: string, limit?: number) =>
    (await problemsOf(() => readText(join(dir, name), name, limit)))[0]?.code;
  expect(await codeOf('none')).toBe('file-missing');
  expect(await codeOf('a')).toBe('not-a-file');
  expect(await codeOf('binary')).toBe('not-text');
  expect(await codeOf('a/b.txt', 4)).toBe('file-too-large');
});

test.each([
  ['Windows-1251', iconv.encode('id,site\nP1,Москва\n', 'windows-1251')],
  ['Shift JIS', iconv.encode('id,site\nP1,東京都大学\n', 'shift_jis')],
  ['UTF-8 with a row of Windows-1252', Buffer.concat([Buffer.from('José\n'), iconv.encode('Zoë\n', 'windows-1252')])],
])('%s is refused, not read as Western text', async (_, bytes) => {
  const path = join(folderWith({ a: bytes }), 'a');
  expect(await problemsOf(() => readText(path, 'a'))).toMatchObject([{ code: 'text-encoding' }]);
});
