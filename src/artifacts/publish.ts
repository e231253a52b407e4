import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, InputError } from '../errors.js';
import { listFolder } from './files.js';

/** How to take the two steps that wait for the disk's journal. */
export interface Disk {
  create(path: string): number | Promise<number>;
  flush(file: number): void | Promise<void>;
}

/** Off the thread that reads replies. */
const IN_BACKGROUND: Disk = { create: (path) => promisify(fs.open)(path, 'wx'), flush: promisify(fs.fsync) };

/** For a write that a call waits for. In the background, each of its steps would queue behind other calls' replies. */
export const AT_ONCE: Disk = { create: (path) => fs.openSync(path, 'wx'), flush: fs.fsyncSync };

const NO_HARD_LINKS = new Set(['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EMLINK', 'EISDIR', 'EINVAL']);
const CLAIMED = new Set(['ENOTEMPTY', 'EEXIST', 'EPERM']);

/**
 * Writes a file that did not exist, whole or not at all, and durably. The first writer wins: where the file exists it
 * is left as it is, and the result is false. The temporary file lies in `scratch`, so that a kill leaves none beside `path`.
 */
export async function publish(
  path: string,
  data: string | Uint8Array,
  scratch = dirname(path),
  disk = IN_BACKGROUND,
): Promise<boolean> {
  const temporary = join(scratch, `.tmp-${randomUUID()}`);
  try {
    await writeDurably(temporary, data, disk);
    const won = await inFolder(dirname(path), disk, () => link(temporary, path));
    await syncFolder(dirname(path), disk);
    return won;
  } catch (error) {
    if (codeOf(error) === 'EXDEV' && scratch !== dirname(path)) return await publish(path, data);
    throw explainWriteError(error, dirname(path));
  } finally {
    remove(temporary);
  }
}

/** Turns a full disk or a read-only folder into a message with a cure. */
export function explainWriteError(error: unknown, folder: string): unknown {
  const code = codeOf(error) ?? '';
  const cure = 'and run the command again; nothing finished is lost.';
  if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code)) {
    const message = `The disk or your quota is full (${code}).`;
    return new InputError({ code: 'disk-full', file: folder, message, cure: `Free some space ${cure}` });
  }
  // On a read-only disk, Node's recursive mkdir reports ENOENT.
  const cannotMake = code === 'ENOENT' && (error as NodeJS.ErrnoException).syscall === 'mkdir';
  if (cannotMake || ['EROFS', 'EACCES', 'EPERM'].includes(code)) {
    const message = `This folder cannot be written to (${code}).`;
    return new InputError({
      code: 'read-only',
      file: folder,
      message,
      cure: `Make it writable, or copy the study, ${cure}`,
    });
  }
  return error;
}

async function writeDurably(path: string, data: string | Uint8Array, disk: Disk): Promise<void> {
  const file = await inFolder(dirname(path), disk, () => disk.create(path));
  try {
    fs.writeFileSync(file, data);
    await disk.flush(file);
  } finally {
    fs.closeSync(file);
  }
}

/** Runs a step that needs a folder, and makes the folder only if the step misses it. */
async function inFolder<T>(folder: string, disk: Disk, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  const first = fs.mkdirSync(folder, { recursive: true });
  const result = await step();
  for (let made = folder; first && made.length >= first.length; made = dirname(made))
    await syncFolder(dirname(made), disk);
  return result;
}

function link(temporary: string, path: string): boolean {
  try {
    fs.linkSync(temporary, path);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    if (NO_HARD_LINKS.has(codeOf(error) ?? '')) return moveThroughClaim(temporary, path);
    throw error;
  }
}

/**
 * Where there are no hard links. Renaming a file overwrites, but renaming a folder onto one that holds something fails,
 * so a folder that holds the whole file serves as an exclusive claim. Anyone may finish a claim whose writer died. Its
 * file has a name of its own and is listed before `path` is looked at, so a slow finisher cannot move a later claim's.
 */
function moveThroughClaim(temporary: string, path: string): boolean {
  const claim = join(dirname(path), `.claim-${basename(path)}`);
  const carrier = `${temporary}.d`;
  const mine = basename(temporary);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.mkdirSync(carrier);
  try {
    fs.renameSync(temporary, join(carrier, mine));
    const data = fs.readFileSync(join(carrier, mine));
    for (let round = 0; !fs.existsSync(path); round++) {
      try {
        fs.renameSync(carrier, claim);
      } catch (error) {
        const lost = CLAIMED.has(codeOf(error) ?? '') || !fs.existsSync(carrier);
        if (!lost || round > 100) throw error;
      }
      finishClaim(claim, path);
    }
    const wasClaimed = !fs.existsSync(carrier);
    return wasClaimed && data.equals(fs.readFileSync(path));
  } finally {
    fs.rmSync(carrier, { recursive: true, force: true });
  }
}

function finishClaim(claim: string, path: string): void {
  for (const name of listFolder(claim, { hidden: true })) {
    try {
      if (fs.existsSync(path)) fs.unlinkSync(join(claim, name));
      else fs.renameSync(join(claim, name), path);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
  }
  try {
    fs.rmdirSync(claim);
  } catch {
    // Another writer removed it, or holds it now.
  }
}

/** Makes a folder's entries durable, where the platform can. */
async function syncFolder(folder: string, disk: Disk): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = fs.openSync(folder, 'r');
  try {
    await disk.flush(handle);
  } catch (error) {
    if (!['EINVAL', 'ENOTSUP', 'EBADF'].includes(codeOf(error) ?? '')) throw error;
  } finally {
    fs.closeSync(handle);
  }
}

function remove(path: string): void {
  try {
    fs.unlinkSync(path);
  } catch {
    // It was moved or never made, or the write's own error is the one to report.
  }
}
