import { type FileHandle, open } from 'node:fs/promises';

/** `short`: the file stops before its container says it should. `overlong`: sound goes on past the declared end. */
export type ContainerFault = 'short' | 'overlong';

const ASF_HEADER = Buffer.from('3026b2758e66cf11', 'hex');
const ASF_FILE_PROPERTIES = Buffer.from('a1dcab8c47a9cf118ee400c00c205365', 'hex');
const LONGEST_OGG_PAGE = 65_307;
/** A header may promise this much more sound than there is: some recorders count the header itself, or a last buffer. */
const WAV_SLACK_SECONDS = 0.1;

/** `frames` is bare MP3 or AAC, and `dictation` is DSS, DS2 or encrypted DS2. */
export type Container = 'wav' | 'ogg' | 'asf' | 'frames' | 'dictation' | 'other';

type FaultFinder = (file: FileHandle, size: number) => Promise<ContainerFault | undefined>;
const FAULT_FINDERS: Partial<Record<Container, FaultFinder>> = { wav: wavFault, ogg: oggFault, asf: asfFault };

/** Tells a container by its first bytes. */
export async function containerOf(path: string): Promise<Container> {
  const head = await withFile(path, (file) => readAt(file, 0, 12));
  const magic = head.toString('latin1');
  if (magic.startsWith('RIFF') && magic.endsWith('WAVE')) return 'wav';
  if (magic.startsWith('OggS')) return 'ogg';
  if (head.subarray(0, 8).equals(ASF_HEADER)) return 'asf';
  if (/^(ID3|\xff[\xe0-\xff])/.test(magic)) return 'frames';
  return /^\p{Cc}(dss|ds2|enc)/u.test(magic) ? 'dictation' : 'other';
}

/** Looks at the containers that ffmpeg decodes without complaint when part of them is missing. */
export async function findContainerFault(path: string): Promise<ContainerFault | undefined> {
  const container = await containerOf(path);
  const faultOf = FAULT_FINDERS[container];
  return faultOf && withFile(path, async (file) => faultOf(file, (await file.stat()).size));
}

async function wavFault(file: FileHandle, size: number): Promise<ContainerFault | undefined> {
  let bytesPerSecond = 0;
  for (let at = 12, chunks = 0; at + 8 <= size && chunks < 1000; chunks++) {
    const header = await readAt(file, at, 20);
    const kind = header.toString('latin1', 0, 4);
    if (kind === 'fmt ' && header.length === 20) bytesPerSecond = header.readUInt32LE(16);
    const length = header.readUInt32LE(4);
    const end = at + 8 + length;
    at = end + (length % 2);
    if (kind !== 'data') continue;
    // A program that writes to a pipe cannot know the length, and puts zero or a number near 2 or 4 GiB.
    if (length === 0 || length >= 0xffff0000 || Math.abs(length - 0x7fff8000) <= 0x8000) return undefined;
    if (end > size + WAV_SLACK_SECONDS * bytesPerSecond) return 'short';
    if (size - at < 32_000) return undefined;
    const next = await readAt(file, at, 8);
    const name = next.toString('latin1', 0, 4);
    const isChunk = /^[\w ]{4}$/.test(name) && at + next.readUInt32LE(4) <= size;
    return isChunk || name.startsWith('ID3') ? undefined : 'overlong';
  }
  return undefined;
}

/** Only a page cut in two counts: some phones never mark their last page as the last. */
async function oggFault(file: FileHandle, size: number): Promise<ContainerFault | undefined> {
  const tail = await readAt(file, Math.max(0, size - LONGEST_OGG_PAGE), LONGEST_OGG_PAGE);
  const page = tail.lastIndexOf('OggS\0');
  if (page < 0) return undefined;
  const table = page + 27;
  const segments = tail[table - 1] ?? 0;
  const end = tail.subarray(table, table + segments).reduce((sum, length) => sum + length, table + segments);
  return end > tail.length ? 'short' : undefined;
}

async function asfFault(file: FileHandle, size: number): Promise<ContainerFault | undefined> {
  const header = await readAt(file, 0, 65_536);
  const at = header.indexOf(ASF_FILE_PROPERTIES);
  if (at < 0 || at + 92 > header.length) return undefined;
  const isBroadcast = header.readUInt32LE(at + 88) & 1;
  return !isBroadcast && Number(header.readBigUInt64LE(at + 40)) > size + 1024 ? 'short' : undefined;
}

async function withFile<T>(path: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path);
  return use(file).finally(() => file.close());
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
