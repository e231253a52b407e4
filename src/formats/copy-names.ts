import { posix } from 'node:path';
import type { Captures } from './name-pattern.js';

/** What a file would be called without the mark that a sync tool or a file manager gave its copy. */
interface Original {
  name: string;
  /** `conflict` is only ever a sync tool's, `copy` is a word that says so, and people also write a `suffix` themselves. */
  mark: 'conflict' | 'copy' | 'suffix';
}

export interface FileCopy extends Original {
  /** The mark fell under a `*`, so both names say the same of participant, task and rater. */
  isAlike: boolean;
}

const CONFLICT = 'conflict|conflit|konflikt|konflik|конфлікт|конфликт|çakış|ristiriit|競合|冲突|衝突|충돌|ขัดแย้ง';
const COPY = [
  ...['copy', 'kopie', 'copie', 'copia', 'cópia', 'còpia', 'kopia', 'kopi', 'kopio', 'kopya', 'másolat', 'salinan'],
  ...['копия', 'копія', 'のコピー', 'コピー', '的副本', '副本', '拷貝', '複製', '복사본', '사본'],
].join('|');
const DEVICE = 'desktop|laptop|notebook|surface|workstation|macbook|imac|mac.?mini|mac.?studio|mbp|\\bpc\\b';

/** Each is tried on a name without its extension. */
const MARKS: [Original['mark'], RegExp][] = [
  // Dropbox, Nextcloud and Seafile; Syncthing and ownCloud; Google Drive.
  [
    'conflict',
    new RegExp(
      ` ?[(（](?=[^()]*(${CONFLICT}))[^()]*(\\([^()]*\\)[^()]*)?\\d{4}-\\d\\d-\\d\\d[^()]*( \\(\\d+\\))?[)）]$`,
      'iu',
    ),
  ],
  [
    'conflict',
    / \(((case|selective sync|whitespace|unicode encoding) conflict|[^()]*conflicted copy)( \(?\d+\)?)?\)$/i,
  ],
  ['conflict', /(\.sync-|_)conflict-\d{8}-\d{6}(-\w+)?$| ?\[conflict( \d+)?\]$/i],
  // Finder, Windows, Linux's file managers, and Google Drive's "Make a copy".
  ['copy', new RegExp(`( [-–—] | |(?=[の的副拷]))(${COPY})( ?\\d+| \\(\\d+\\))?$`, 'iu')],
  ['copy', new RegExp(` \\((another |\\d+\\w\\w )?(${COPY})( \\d+)?\\)$`, 'iu')],
  ['copy', new RegExp(`^(${COPY})( \\(\\d+\\))? (of|von|van|de|di|av|af) `, 'iu')],
  // Dropbox in any other language; Google Drive and browsers; iCloud; OneDrive, with the name of a machine.
  ['suffix', / \([^()]*\p{L}[^()]* \d{4}-\d\d-\d\d[^()]*\)$/u],
  ['suffix', / ?\(\d{1,2}\)$/],
  ['suffix', / ([2-9]|[1-9]\d)$/],
];
const MACHINES = [/^[A-Z][A-Z\d-]{3,17}$/, new RegExp(DEVICE, 'i')];
const MOST_MARKS = 4;

/**
 * The files that fit a pattern only as copies of another name that fits it. `isKnown` tells the participants, tasks and
 * raters that the study itself names, which are never taken for copies.
 */
export function findCopies(
  files: readonly string[],
  matches: (file: string) => Captures | undefined,
  isKnown: (placeholder: string, value: string) => boolean,
): Map<string, FileCopy> {
  const present = new Set(files.flatMap(pathsDownTo).map(comparable));
  const has = (path: string): boolean => present.has(comparable(path));
  const copies = new Map<string, FileCopy>();
  for (const file of files) {
    const own = matches(file);
    if (!own) continue;
    for (const { name, mark, marked, unmarked } of originalPaths(file)) {
      const theirs = matches(name);
      if (!theirs) continue;
      const changed = Object.keys(own).filter((key) => own[key] !== theirs[key]);
      const isAlike = changed.length === 0;
      const namesKnown = (captures: Captures): boolean =>
        !isAlike && changed.every((key) => isKnown(key, captures[key] ?? ''));
      // iCloud's numbers start at 2, so `Rater 2` beside `Rater 1` is one of a series.
      const first = marked.replace(/ \d+(?=(\.\w+)?$)/, ' 1');
      if (namesKnown(own) || (mark === 'suffix' && first !== marked && has(first))) continue;
      const isBeside = has(isAlike ? name : unmarked);
      if (mark === 'conflict' || isBeside || (mark === 'copy' && !isAlike) || namesKnown(theirs)) {
        copies.set(file, { name, mark, isAlike });
        break;
      }
    }
  }
  return copies;
}

/** Whether a name is that of a copy of a file, or of a folder where `original` has no extension. */
export function isCopyOf(name: string, original: string): boolean {
  return originalsOf(name, posix.extname(original)).some((one) => comparable(one.name) === comparable(original));
}

/** A path without the mark on its file or on one of its folders. `marked` and `unmarked` end at that file or folder. */
function originalPaths(file: string): (Original & { marked: string; unmarked: string })[] {
  return pathsDownTo(file).flatMap((marked) => {
    const folder = marked.slice(0, marked.lastIndexOf('/') + 1);
    const originals = originalsOf(marked.slice(folder.length), marked === file ? posix.extname(file) : '');
    return originals.map(({ name, mark }) => {
      return { name: folder + name + file.slice(marked.length), mark, marked, unmarked: folder + name };
    });
  });
}

/** The nearest first, since a copy of a copy has two marks. */
function originalsOf(name: string, extension: string): Original[] {
  if (!comparable(name).endsWith(comparable(extension))) return [];
  const stem = name.slice(0, name.length - extension.length);
  const found = new Map<string, Original['mark']>();
  let stems = [stem.normalize()];
  for (let round = 0; round < MOST_MARKS; round++) {
    const fresh = stems.flatMap(withoutOneMark).filter((one) => one.name !== '' && !found.has(one.name));
    for (const one of fresh) found.set(one.name, found.get(one.name) ?? one.mark);
    stems = [...new Set(fresh.map((one) => one.name))];
  }
  return [...found].map(([original, mark]) => ({ name: original + extension, mark }));
}

function withoutOneMark(stem: string): Original[] {
  const marked = MARKS.filter(([, form]) => form.test(stem));
  const machines = [...stem.matchAll(/-/g)].filter(({ index }) =>
    MACHINES.some((form) => form.test(stem.slice(index + 1))),
  );
  return [
    ...marked.map(([mark, form]) => ({ name: stem.replace(form, ''), mark })),
    ...machines.map(({ index }): Original => ({ name: stem.slice(0, index), mark: 'suffix' })),
  ];
}

function pathsDownTo(file: string): string[] {
  return file.split('/').map((_, place, parts) => parts.slice(0, place + 1).join('/'));
}

function comparable(name: string): string {
  return name.normalize().toLowerCase();
}
