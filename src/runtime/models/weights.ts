import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix, resolve, win32 } from 'node:path';
import { z } from 'zod';
import { InputError, type ProblemInput } from '../../errors.js';
import type { OpenContext } from '../call.js';
import { cachePath } from '../package.js';
import { dataFileName, downloadModelFiles, type HubModel } from './hub.js';

/** A `model` setting of a local model. */
export const modelSetting = z
  .string()
  .min(1)
  .describe('A Hugging Face id such as owner/name or owner/name@revision, or a folder with the same files.');

export interface Weights {
  /** Absolute. */
  dir: string;
  /** `sha256:` and a hash of the files' names and contents, the same from the hub and from a folder. */
  version: string;
  bytes: number;
}

/** How a `model` setting is stored. A path outside the study keeps only its last name; the weights' hash tells the rest. */
export function modelIdentity(model: string): string {
  const path = posix.normalize(model.replaceAll('\\', '/')).replace(/\/$/, '');
  return win32.isAbsolute(model) || path.startsWith('~/') ? `folder:${posix.basename(path)}` : path;
}

/** Finds a model's files, downloading those that the cache lacks, and hashes them. Once cached, it uses no network. */
export async function getWeights(model: string, files: readonly string[], context: OpenContext): Promise<Weights> {
  const { dir, hub, absent, problem } = locateWeights(model, files, context.dir);
  if (problem) throw new InputError(problem);
  if (hub && absent.length > 0) await downloadModelFiles(hub, absent, dir, context);
  const digest = createHash('sha256');
  let bytes = 0;
  for (const file of files.flatMap((name) => [name, ...dataFilesOf(dir, name)]).sort()) {
    const content = createHash('sha256');
    for await (const chunk of createReadStream(join(dir, file), { highWaterMark: 1 << 20 }))
      content.update(chunk as Buffer);
    bytes += statSync(join(dir, file)).size;
    digest.update(`${content.digest('hex')}  ${file}\n`);
  }
  return { dir, version: `sha256:${digest.digest('hex')}`, bytes };
}

export interface WeightsLocation {
  dir: string;
  /** Set where the model comes from the hub. */
  hub?: HubModel;
  absent: string[];
  /** Set where no download could help. */
  problem?: ProblemInput;
}

/** Where a model's files are or will be, found with no network. A folder wins over a hub id of the same spelling. */
export function locateWeights(model: string, files: readonly string[], studyDir: string): WeightsLocation {
  const folder = resolve(studyDir, model.replaceAll('\\', '/').replace(/^~(?=\/)/, homedir));
  const absentFrom = (dir: string): string[] => files.filter((file) => !existsSync(join(dir, file)));
  const [, id, revision = 'main'] = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/.exec(model) ?? [];
  const isFolder = existsSync(folder) && statSync(folder).isDirectory();
  if (id !== undefined && !isFolder) {
    const dir = cachePath('models', id, revision);
    return { dir: resolve(dir), hub: { id, revision }, absent: absentFrom(dir) };
  }
  const absent = absentFrom(folder);
  if (absent.length === 0) return { dir: folder, absent };
  const name = modelIdentity(model);
  const problem = {
    code: 'model-missing',
    message: isFolder
      ? `The model folder ${name} lacks ${absent.join(', ')}.`
      : `The model ${name} is neither a folder nor a Hugging Face id of the form owner/name.`,
    cure: 'Name an ONNX export for transformers.js. A relative folder starts at the study.',
  };
  return { dir: folder, absent, problem };
}

/** A large graph keeps its tensors beside it, in `.onnx_data`, `.onnx_data_1` and so on. */
function dataFilesOf(dir: string, file: string): string[] {
  const names: string[] = [];
  while (existsSync(join(dir, dataFileName(file, names.length)))) names.push(dataFileName(file, names.length));
  return names;
}
