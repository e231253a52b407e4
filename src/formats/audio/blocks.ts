/** A few milliseconds of decoded sound, with the time at which its file says that it is heard. */
export interface Block {
  seconds: number;
  channels: number;
  /** 16-bit little-endian samples, interleaved. */
  bytes: Buffer;
}

const SEGMENT = 0x18538067;
const TRACKS = 0x1654ae6b;
const TRACK = 0xae;
const AUDIO = 0xe1;
const CHANNELS = 0x9f;
const CLUSTER = 0x1f43b675;
const CLUSTER_TIME = 0xe7;
const SIMPLE_BLOCK = 0xa3;
const PARENTS = new Set([SEGMENT, TRACKS, TRACK, AUDIO, CLUSTER]);

/**
 * Reads the one PCM track of the Matroska stream that ffmpeg writes for us, as many blocks at a time as have come.
 * A WAV stream would hold the same samples without their times.
 */
export async function* readBlocks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Block[]> {
  let pending: Buffer = Buffer.alloc(0);
  let channels = 1;
  let clusterMs = 0;
  for await (const chunk of chunks) {
    pending = pending.length > 0 ? Buffer.concat([pending, chunk]) : chunk;
    const blocks: Block[] = [];
    let at = 0;
    for (let element = elementAt(pending, at); element; element = elementAt(pending, at)) {
      const { id, body, end } = element;
      at = end;
      if (id === CHANNELS) channels = numberIn(pending, body, end);
      if (id === CLUSTER_TIME) clusterMs = numberIn(pending, body, end);
      if (id !== SIMPLE_BLOCK) continue;
      // A block starts with its track, its time in the cluster and its flags.
      const seconds = (clusterMs + pending.readInt16BE(body + 1)) / 1000;
      blocks.push({ seconds, channels, bytes: pending.subarray(body + 4, end) });
    }
    pending = pending.subarray(at);
    yield blocks;
  }
}

/** Undefined where it has not all come yet. A parent ends where its children begin. */
function elementAt(bytes: Buffer, at: number): { id: number; body: number; end: number } | undefined {
  const size = at + widthAt(bytes, at);
  const body = size + widthAt(bytes, size);
  if (body > bytes.length) return undefined;
  const id = numberIn(bytes, at, size);
  if (PARENTS.has(id)) return { id, body, end: body };
  const withoutMarker = bytes.readUInt8(size) & (0xff >> (body - size));
  const end = body + numberIn(bytes, size + 1, body, withoutMarker);
  return end > bytes.length ? undefined : { id, body, end };
}

/** The leading zeros of an id or a size say how many more bytes it takes. */
function widthAt(bytes: Buffer, at: number): number {
  return Math.clz32(bytes[at] ?? 0) - 23;
}

function numberIn(bytes: Buffer, from: number, to: number, leading = 0): number {
  let number = leading;
  for (let at = from; at < to; at++) number = number * 256 + bytes.readUInt8(at);
  return number;
}
