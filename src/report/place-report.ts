import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { publish } from '../artifacts/publish.js';
import { codeOf, InputError } from '../errors.js';
import { INCOMPLETE_NOTICE, REPORT_FILES } from '../metadata/layout.js';

const NOTICE =
  'This report is incomplete: "earwitness evaluate" had not finished putting its files in place. ' +
  'Do not use the files in this folder. Run it again.';
const NOTICE_PAGE = `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Incomplete report</title><h1>Incomplete report</h1><p>${NOTICE}</p></html>
`;

/**
 * Replaces a folder's report by a draft's. No one rename can, so a notice lies in the folder and stands in for the page
 * meanwhile. Every old file leaves before a new one comes, so that even a reader who sees no notice never gets a mix.
 */
export async function placeReport(draft: string, folder: string): Promise<void> {
  const { page } = REPORT_FILES;
  const others = Object.values(REPORT_FILES).filter((name) => name !== page);
  const [notice, aside, noticePage] = [join(folder, INCOMPLETE_NOTICE), join(draft, 'old'), join(draft, 'notice')];
  mkdirSync(aside);
  writeFileSync(noticePage, NOTICE_PAGE);
  const wasWhole = await publish(notice, `${NOTICE}\n`, draft);
  try {
    moveAside(join(folder, page), join(aside, page));
    renameSync(noticePage, join(folder, page));
    for (const name of others) moveAside(join(folder, name), join(aside, name));
  } catch (error) {
    // A file that is held open leaves the old set as it was.
    if (!existsSync(noticePage)) rmSync(join(folder, page), { force: true });
    for (const name of [...others, page].filter((old) => existsSync(join(aside, old))))
      renameSync(join(aside, name), join(folder, name));
    if (wasWhole && codeOf(error) !== 'ENOENT') rmSync(notice, { force: true });
    throw error;
  }
  for (const name of [...others, page]) renameSync(join(draft, name), join(folder, name));
  rmSync(notice, { force: true });
}

export function moveAside(path: string, to: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw inUse(path);
  try {
    renameSync(path, to);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && !existsSync(path)) return;
    throw ['EBUSY', 'EPERM'].includes(codeOf(error) ?? '') ? inUse(path) : error;
  }
}

function inUse(file: string): InputError {
  const message = 'It cannot be replaced. Another program, such as Excel, may have it open.';
  return new InputError({ code: 'report-in-use', file, message, cure: 'Close or move it, and run the command again.' });
}
