import { lstatSync, readdirSync } from 'node:fs';
import { relative } from 'node:path';
import { listFolder } from '../artifacts/files.js';
import type { Problem } from '../errors.js';
import { counted } from '../wording/figures.js';
import { isStoredName, PACKET_NOTES_FOLDER, PERSONAL_ROOTS } from './layout.js';
import type { RecordFiles } from './record-files.js';
import { copiesOfReports } from './stale-reports.js';

/** A participant's folder, where the layout has it or where a sync tool or a file manager copied it to. */
export interface PersonalFolder {
  root: keyof typeof PERSONAL_ROOTS;
  folderName: string;
  /** From the study folder. */
  path: string;
  isCopy: boolean;
}

const ROOTS = ['artifacts', 'records', 'rulings', 'cases'] as const;
const FOLDER_NAME = /(?<![0-9a-f])[0-9a-f]{20}(?![0-9a-f])/;

/** Everyone's folders, through copies at every level: `metadata 2/v1 (1)/participants/PERSON copy`. */
export function findPersonalFolders(files: RecordFiles): PersonalFolder[] {
  return ROOTS.flatMap((root) =>
    withCopies(files, PERSONAL_ROOTS[root]).flatMap((parent) =>
      listFolder(files.path(parent)).flatMap((name) => {
        const [folderName] = FOLDER_NAME.exec(name) ?? [];
        const path = `${parent}/${name}`;
        return folderName ? { root, folderName, path, isCopy: path !== `${PERSONAL_ROOTS[root]}/${folderName}` } : [];
      }),
    ),
  );
}

/** A warning for each copy of a stored file or folder, and of `reports`. A copied folder has one for all that it holds. */
export function findStrays(files: RecordFiles): Problem[] {
  const stored = ROOTS.flatMap((root) => {
    const [top = '', version = ''] = PERSONAL_ROOTS[root].split('/');
    const copies = namesLike(files, '.', top).filter((name) => name !== top);
    const holdingRecords = copies.filter((name) => namesLike(files, name, version).length > 0);
    return [...holdingRecords.map((name) => strayFolder(files, name, top)), ...straysIn(files, top)];
  });
  const message = 'This copy of the reports is not kept up to date.';
  const cure = 'It can hold speech, so delete it unless you need it.';
  const reports = copiesOfReports(files).map((file): Problem => {
    return { severity: 'warning', code: 'stray-folder', file, message, cure };
  });
  return [...stored, ...reports];
}

function withCopies(files: RecordFiles, path: string): string[] {
  const [top = '', ...below] = path.split('/');
  return below.reduce(
    (parents, part) => parents.flatMap((parent) => namesLike(files, parent, part).map((name) => `${parent}/${name}`)),
    namesLike(files, '.', top),
  );
}

/** The entries that have one of the layout's words in their name. A link under another name may lead out of the study. */
function namesLike(files: RecordFiles, parent: string, word: string): string[] {
  const holdsWord = new RegExp(`(?<![a-z\\d])${word}(?![a-z\\d])`, 'i');
  return listFolder(files.path(parent)).filter(
    (name) => name === word || (holdsWord.test(name) && lstatSync(files.path(`${parent}/${name}`)).isDirectory()),
  );
}

function straysIn(files: RecordFiles, folder: string): Problem[] {
  if (!files.has(folder)) return [];
  const entries = readdirSync(files.path(folder), { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
  const isOwn = (name: string): boolean => isStoredName(name) || `${folder}/${name}` === PACKET_NOTES_FOLDER;
  const longestFirst = entries
    .map(({ name }) => name)
    .filter(isOwn)
    .sort((a, b) => b.length - a.length);
  return entries.flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (isOwn(entry.name)) return entry.isDirectory() ? straysIn(files, path) : [];
    const original = longestFirst.find((name) => entry.name.includes(name.replace(/\.json$/, '')));
    if (entry.isDirectory()) return strayFolder(files, path, original && `${folder}/${original}`);
    return /[0-9a-f]{20}|\.json$/.test(entry.name) ? strayFile(path, original) : [];
  });
}

function strayFile(file: string, original: string | undefined): Problem {
  const cure = original
    ? 'It can be deleted.'
    : 'Its original is not there: give it that name back if it should count.';
  return { severity: 'warning', code: 'stray-file', file, message: 'This copy of a stored file is not used.', cure };
}

/** Two machines that make one folder at the same time can each leave their own records in one of the two. */
function strayFolder(files: RecordFiles, folder: string, original: string | undefined): Problem {
  const inside = files.listDeep(folder).map((path) => relative(files.path(folder), path));
  const visible = inside.filter((path) => !/(^|[\\/])\./.test(path));
  const lacking = visible.filter((path) => original === undefined || !files.has(`${original}/${path}`)).length;
  const cure =
    lacking > 0
      ? `It holds ${counted(lacking, 'file')} that the original lacks: move those there, and delete the rest.`
      : 'The original has a file of each name in it, so it can be deleted.';
  return {
    severity: 'warning',
    code: 'stray-folder',
    file: folder,
    message: 'This copy of a folder is not read.',
    cure,
  };
}
