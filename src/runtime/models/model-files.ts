import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { dataFileName } from './hub.js';

/** One file of a model, read. */
export interface ModelFile {
  name: string;
  sha256: string;
  bytes: number;
  /** The graph whose tensors it holds, or else its own name. */
  owner: string;
  /** The files of tensors that it names and that are not there. */
  lacks: string[];
}

/** How ONNX writes the key before the name of a tensor's file. A byte with the name's length follows. */
const LOCATION = Buffer.from('\x0a\x08location\x12', 'latin1');
const LONGEST_LOCATION = LOCATION.length + 128;

/** Hashes these files, and the tensors that a large graph keeps beside it in `.onnx_data`, `.onnx_data_1` and so on. */
export async function readModelFiles(dir: string, names: readonly string[]): Promise<ModelFile[]> {
  const files: ModelFile[] = [];
  for (const owner of names) {
    const tensors: string[] = [];
    while (existsSync(join(dir, dataFileName(owner, tensors.length))))
      tensors.push(dataFileName(owner, tensors.length));
    for (const name of [owner, ...tensors]) files.push({ owner, ...(await readModelFile(dir, name)) });
  }
  return files;
}

async function readModelFile(dir: string, name: string): Promise<Omit<ModelFile, 'owner'>> {
  const digest = createHash('sha256');
  const locations = new Set<string>();
  let [bytes, tail]: [number, Buffer] = [0, Buffer.alloc(0)];
  const chunks: AsyncIterable<Buffer> = createReadStream(join(dir, name), { highWaterMark: 1 << 20 });
  for await (const chunk of chunks) {
    digest.update(chunk);
    bytes += chunk.length;
    if (!name.endsWith('.onnx')) continue;
    const seam = Buffer.concat([tail, chunk.subarray(0, LONGEST_LOCATION)]);
    for (const location of [seam, chunk].flatMap(locationsIn)) locations.add(location);
    tail = chunk.subarray(-LONGEST_LOCATION);
  }
  const named = [...locations].map((location) => posix.join(posix.dirname(name), location));
  const lacks = named.filter((file) => file.startsWith(dataFileName(name, 0)) && !existsSync(join(dir, file)));
  return { name, sha256: digest.digest('hex'), bytes, lacks };
}

function locationsIn(bytes: Buffer): string[] {
  const found: string[] = [];
  for (let at = bytes.indexOf(LOCATION); at >= 0; at = bytes.indexOf(LOCATION, at + 1)) {
    const start = at + LOCATION.length + 1;
    const end = start + (bytes[start - 1] ?? 0);
    if (end <= bytes.length) found.push(bytes.toString('utf8', start, end));
  }
  return found;
}
