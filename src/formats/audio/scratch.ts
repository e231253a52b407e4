import { rmSync } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../errors.js';

const PREFIX = `earwitness-audio-${hostname().replace(/\W/g, '')}-`;
const REMOVAL = { recursive: true, force: true, maxRetries: 3 };
const inUse = new Set<string>();
let swept: Promise<void> | undefined;

/** Lends a private temporary folder. It will hold speech, so those of a killed process are removed by the next. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  if (!swept) process.on('exit', () => inUse.forEach((folder) => rmSync(folder, REMOVAL)));
  await (swept ??= removeOrphanedAudio());
  const folder = await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`));
  inUse.add(folder);
  try {
    return await use(folder);
  } finally {
    await rm(folder, REMOVAL);
    inUse.delete(folder);
  }
}

/** Removes the folders that killed processes left on this machine. */
export async function removeOrphanedAudio(): Promise<void> {
  const names = await readdir(tmpdir()).catch(() => []);
  const orphans = names.filter((name) => name.startsWith(PREFIX) && hasEnded(parseInt(name.slice(PREFIX.length))));
  await Promise.allSettled(orphans.map((name) => rm(join(tmpdir(), name), REMOVAL)));
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
