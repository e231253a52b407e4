import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PassingFault } from './hub-faults.js';

/** A file as the hub lists it. */
export interface HubFile {
  path: string;
  size: number;
  /** The SHA-256 of a large file, and git's SHA-1 of a small one. */
  hash: string;
}

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const SHA_256 = /^[\da-f]{64}$/;
const ABANDONED_MS = 14 * 86_400_000;

/**
 * A download that a later run can take up. It is named after its hash, and each byte is written to its own place, so
 * processes that share it write the same bytes.
 */
export class PartialFile {
  /** How far the last attempt got. */
  reached = 0;
  private readonly path: string;

  constructor(
    private readonly dir: string,
    readonly file: HubFile,
  ) {
    this.path = join(dir, `${file.path}.${file.hash.replace(/\W/g, '').slice(0, 16)}.partial`);
  }

  /** Writes what it lacks. */
  async extend(bytesFrom: (position: number) => Promise<Chunks>): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true });
    const handle = await open(this.path, constants.O_WRONLY | constants.O_CREAT);
    try {
      this.reached = (await handle.stat()).size;
      for await (const chunk of this.reached < this.file.size ? await bytesFrom(this.reached) : []) {
        for (let written = 0; written < chunk.length;) {
          const { bytesWritten } = await handle.write(chunk, written, chunk.length - written, this.reached);
          written += bytesWritten;
          this.reached += bytesWritten;
        }
        if (this.reached > this.file.size) break;
      }
      await handle.sync();
    } finally {
      await handle.close();
    }
    if (this.reached < this.file.size) throw new PassingFault('it ended early');
  }

  /** Puts it in place, if it is what the hub listed. */
  async finish(): Promise<void> {
    const { sha256, isListed } = await hashesOf(this.path, this.file);
    if (!isListed) {
      await this.discard();
      throw new PassingFault('its hash is not the one the hub gave');
    }
    const note = notePath(this.dir, this.file.path);
    await mkdir(dirname(note), { recursive: true });
    await writeFile(note, sha256);
    await rename(this.path, join(this.dir, this.file.path));
    await removeAbandoned(dirname(this.path));
  }

  discard(): Promise<void> {
    return rm(this.path, { force: true });
  }
}

export async function isInPlace(path: string, file: HubFile): Promise<boolean> {
  return existsSync(path) && (await hashesOf(path, file)).isListed;
}

/** Whether a cached file differs from what was downloaded. Release 0.1.0 noted no hashes, and its files are trusted. */
export async function isDamaged(dir: string, file: string, sha256: string): Promise<boolean> {
  const note = notePath(dir, file);
  const noted = existsSync(note) ? await readFile(note, 'utf8') : '';
  return SHA_256.test(noted) && noted !== sha256;
}

function notePath(dir: string, file: string): string {
  return join(dir, '.sha256', file);
}

async function hashesOf(path: string, { size, hash }: HubFile): Promise<{ sha256: string; isListed: boolean }> {
  const content = createHash('sha256');
  const gitObject = SHA_256.test(hash) ? undefined : createHash('sha1').update(`blob ${size}\0`);
  const chunks: AsyncIterable<Buffer> = createReadStream(path, { highWaterMark: 1 << 20 });
  for await (const chunk of chunks) {
    content.update(chunk);
    gitObject?.update(chunk);
  }
  const sha256 = content.digest('hex');
  return { sha256, isListed: (gitObject?.digest('hex') ?? sha256) === hash };
}

async function removeAbandoned(folder: string): Promise<void> {
  const paths = (await readdir(folder)).filter((name) => name.endsWith('.partial')).map((name) => join(folder, name));
  const cutoff = Date.now() - ABANDONED_MS;
  await Promise.allSettled(paths.map(async (path) => (await stat(path)).mtimeMs < cutoff && rm(path)));
}
