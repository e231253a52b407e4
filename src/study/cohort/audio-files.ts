import { existsSync } from 'node:fs';
import { extname, resolve } from 'node:path';

/** The files of a cohort's `audio` cell, in order. `a.wav|b.wav` is two, unless one file has that very name. */
export function audioFilesOf(dir: string, audio: string): string[] {
  const exists = (name: string): boolean =>
    [name, name.normalize('NFC'), name.normalize('NFD')].some((spelling) => existsSync(resolve(dir, spelling)));
  if (!audio.includes('|') || exists(audio)) return [audio];
  const names = audio
    .split('|')
    .map((name) => name.trim().replace(/^"|"$/g, ''))
    .filter(Boolean);
  // A study is still read when its audio is gone, and then only the names can tell.
  const areFiles = names.some(exists) || names.every((name) => extname(name) !== '');
  return areFiles && names.length > 0 ? names : [audio];
}
