import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type * as Library from '@huggingface/transformers';
import type * as Onnx from 'onnxruntime-node';
import { InputError } from '../../errors.js';
import type { OpenContext } from '../call.js';
import { cachePath, packagePath } from '../package.js';
import { runProgram } from '../processes/program.js';

export type Transformers = typeof Library;

const NAME = '@huggingface/transformers';

/**
 * The path of the library, for a model's process to load. npm silently leaves it out where its install script cannot
 * reach the internet, so it is then installed into the cache with no scripts, which only CUDA needs.
 */
export async function findTransformers(context: OpenContext): Promise<string> {
  return installedTransformers() ?? (await install(cachedCopy(), context));
}

/** The library's path, where it needs no installing. */
export function installedTransformers(): string | undefined {
  return entryFrom(packagePath()) ?? entryFrom(cachedCopy().dir);
}

/** Loads the library so that it reads local folders only: pass it `Weights.dir` as the model. For a model's process. */
export function loadTransformers(entry: string): Transformers {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  // Where Node has this type, ONNX Runtime 1.30 holds 16-bit floats in it and then takes them to have no bytes.
  Reflect.deleteProperty(globalThis, 'Float16Array');
  const library = createRequire(entry)(entry) as Transformers;
  Object.assign(library.env, { allowRemoteModels: false, allowLocalModels: true, useFSCache: false });
  return library;
}

/** The ONNX Runtime that the library uses. For a model's process, after `loadTransformers`. */
export function loadRuntime(entry: string): { onnx: typeof Onnx; version: string } {
  const onnx = createRequire(entry)('onnxruntime-node') as typeof Onnx;
  return { onnx, version: onnx.env.versions.node ?? onnx.env.versions.common };
}

interface CachedCopy {
  version: string;
  dir: string;
}

function cachedCopy(): CachedCopy {
  const manifest = createRequire(import.meta.url)(packagePath('package.json')) as {
    optionalDependencies: Record<typeof NAME, string>;
  };
  const version = manifest.optionalDependencies[NAME];
  const dir = resolve(cachePath('libraries', `transformers-${version}-${process.platform}-${process.arch}`));
  return { version, dir };
}

function entryFrom(dir: string): string | undefined {
  try {
    const entry = createRequire(join(dir, 'package.json')).resolve(NAME);
    createRequire(entry).resolve('onnxruntime-node');
    return entry;
  } catch {
    return undefined;
  }
}

async function install({ version, dir }: CachedCopy, { signal, notify }: OpenContext): Promise<string> {
  notify(`${NAME} was not installed with Earwitness. Installing ${version} into the cache, once (about 480 MB).`);
  const staging = `${dir}.${randomUUID()}.partial`;
  try {
    await mkdir(staging, { recursive: true });
    await writeFile(
      join(staging, 'package.json'),
      JSON.stringify({ private: true, dependencies: { [NAME]: version } }),
    );
    // `npm run` and `npx` pass their own settings down, and these must not redirect the install.
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--global=false', '--include=optional'];
    await runProgram(['npm', 'install', '--prefix', staging, ...flags], { cwd: staging, signal });
    await rename(staging, dir);
  } catch {
    // Another process may have finished first.
    signal.throwIfAborted();
  } finally {
    await rm(staging, { recursive: true, force: true }).catch(() => {});
  }
  const entry = entryFrom(dir);
  if (entry) return entry;
  throw new InputError({
    code: 'transformers-missing',
    message: `Local models need ${NAME}, and npm could not install it into the cache.`,
    cure: `Where Earwitness is installed, run "npm install --ignore-scripts ${NAME}@${version}"; or run "earwitness models pull" where npm's registry can be reached and copy the cache here (EARWITNESS_CACHE).`,
  });
}
