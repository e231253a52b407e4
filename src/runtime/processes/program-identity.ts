import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, type Stats, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

const SAMPLE_BYTES = 256 * 2 ** 20;

export const WEIGHTS_FILE = /\.(gguf|safetensors|bin|llamafile|onnx|pt)$/i;
export const SCRIPT_OR_WEIGHTS_FILE = new RegExp(
  `\\.(py|[cm]?[jt]s|sh|r|rb|pl|jl|jar|ps1)$|${WEIGHTS_FILE.source}`,
  'i',
);

/** An argument list with each absolute path cut to its last part, so that it is the same on another machine. */
export function portableProgram(program: readonly string[]): string[] {
  return program.map((argument) =>
    argument.replace(/^(-[\w-]+=)?(?:\/|[A-Za-z]:[\\/]|\\\\)(?:.*[\\/])?(?=[^\\/]+[\\/]?$)/, '$1'),
  );
}

/**
 * One hash of the files of a kind that an argument list names, and of the weights in the folders that it names.
 * Undefined where there are none. A folder can hold hundreds of gigabytes, so each of its files counts by its end.
 */
export async function hashNamedFiles(
  dir: string,
  program: readonly string[],
  kind: RegExp,
): Promise<string | undefined> {
  const parts = program
    .map((argument) => resolve(dir, argument.replace(/^-[\w-]+=/, '')))
    .flatMap((path) => {
      const status = statusOf(path);
      if (!status?.isDirectory()) return status && kind.test(path) ? [{ path, start: 0 }] : [];
      const inside = readdirSync(path)
        .filter((name) => WEIGHTS_FILE.test(name))
        .sort();
      return inside.map((name) => ({
        path: join(path, name),
        start: Math.max(0, statSync(join(path, name)).size - SAMPLE_BYTES),
      }));
    });
  if (parts.length === 0) return undefined;
  const digest = createHash('sha256');
  for (const { path, start } of parts) {
    for await (const chunk of createReadStream(path, { start, highWaterMark: 1 << 22 })) digest.update(chunk as Buffer);
  }
  return `sha256:${digest.digest('hex')}`;
}

/** Most arguments are no paths, and some could not be. */
function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
