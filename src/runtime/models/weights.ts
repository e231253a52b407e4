import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix, resolve, win32 } from 'node:path';
import { sortBy } from 'es-toolkit/array/sortBy';
import { sumBy } from 'es-toolkit/math/sumBy';
import { z } from 'zod';
import { InputError, type ProblemInput } from '../../errors.js';
import type { OpenContext } from '../call.js';
import { cachePath } from '../package.js';
import { isDamaged } from './cached-files.js';
import { downloadModelFiles, type HubModel } from './hub.js';
import { type ModelFile, readModelFiles } from './model-files.js';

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

/**
 * Finds a model's files, downloading those that the cache lacks or holds in part, and hashes them. Once they are whole,
 * it uses no network.
 */
export async function getWeights(model: string, files: readonly string[], context: OpenContext): Promise<Weights> {
  const { dir, hub, absent, problem } = locateWeights(model, files, context.dir);
  if (problem) throw new InputError(problem);
  if (hub && absent.length > 0) await downloadModelFiles(hub, absent, dir, context);
  let found = await readModelFiles(dir, files);
  const broken = hub ? await brokenAmong(dir, found) : [];
  if (hub && broken.length > 0) {
    await downloadModelFiles(hub, broken, dir, context);
    found = await readModelFiles(dir, files);
  }
  const lacking = found.flatMap(({ lacks }) => lacks);
  if (lacking.length > 0) {
    const message = `The model ${modelIdentity(model)} lacks ${lacking.join(', ')}, which its graph needs.`;
    throw new InputError({ code: 'model-missing', message, cure: 'Name a whole ONNX export for transformers.js.' });
  }
  const digest = createHash('sha256');
  for (const { name, sha256 } of sortBy(found, ['name'])) digest.update(`${sha256}  ${name}\n`);
  return { dir, version: `sha256:${digest.digest('hex')}`, bytes: sumBy(found, ({ bytes }) => bytes) };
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

/** The files to fetch again. A graph and its tensors go together, since they must be of one revision. */
async function brokenAmong(dir: string, files: readonly ModelFile[]): Promise<string[]> {
  const broken = new Set<string>();
  for (const { name, sha256, owner, lacks } of files) {
    if (lacks.length > 0 || (await isDamaged(dir, name, sha256))) broken.add(owner);
  }
  return [...broken];
}
