export interface FileLimits {
  lines: number;
  bytes: number;
}

/** The most that OpenAI's and Azure's Batch APIs take in one file. */
export const BATCH_FILE_LIMITS: FileLimits = { lines: 50_000, bytes: 200_000_000 };

/** Deals lines into as few files as the limits allow, in their order. */
export function splitIntoFiles<Line extends { bytes: number }>(lines: readonly Line[], limits: FileLimits): Line[][] {
  const files: Line[][] = [];
  let bytes = 0;
  for (const line of lines) {
    const last = files.at(-1);
    if (last && last.length < limits.lines && bytes + line.bytes <= limits.bytes) {
      last.push(line);
      bytes += line.bytes;
    } else {
      files.push([line]);
      bytes = line.bytes;
    }
  }
  return files;
}
