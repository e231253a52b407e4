import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Dispatcher } from 'undici';
import { codeOf, InputError } from '../../errors.js';
import type { OpenContext } from '../call.js';

export interface HubModel {
  id: string;
  revision: string;
}

interface Download {
  model: HubModel;
  dir: string;
  dispatcher: Dispatcher;
  context: OpenContext;
}

const ATTEMPTS = 3;
const STALL_MS = 300_000;
const DAY_MS = 86_400_000;
const OFFLINE_CURE =
  'Run "earwitness models pull" where the hub can be reached and copy the cache here (EARWITNESS_CACHE), set HF_ENDPOINT to a mirror, or set model to a folder.';

/** Downloads files into a folder. Each appears whole or not at all, so processes may do this at the same time. */
export async function downloadModelFiles(
  model: HubModel,
  files: readonly string[],
  dir: string,
  context: OpenContext,
): Promise<void> {
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw unavailable(model, 'it is not in the cache and HF_HUB_OFFLINE is set', OFFLINE_CURE);
  }
  const { Agent, EnvHttpProxyAgent } = await import('undici');
  const hasProxy = Object.entries(process.env).some(([name, value]) => value && /^https?_proxy$/i.test(name));
  const dispatcher = new (hasProxy ? EnvHttpProxyAgent : Agent)({ headersTimeout: STALL_MS, bodyTimeout: STALL_MS });
  const download = { model, dir, dispatcher, context };
  try {
    for (const file of files) {
      // A graph comes after its tensors, so that its presence means the model is whole.
      for (let part = 0; file.endsWith('.onnx') && (await fetchFile(download, dataFileName(file, part))) === 200;)
        part++;
      const status = await fetchFile(download, file);
      if (status !== 200) throw refused(model, file, status);
    }
  } finally {
    await dispatcher.destroy();
  }
}

export function dataFileName(graph: string, part: number): string {
  return `${graph}_data${part === 0 ? '' : `_${part}`}`;
}

/** Gives 200 once the file is in place, or the status with which the hub says that it has none for us. */
async function fetchFile(download: Download, file: string): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await transfer(download, file);
    } catch (error) {
      download.context.signal.throwIfAborted();
      const code = codeOf(error) ?? codeOf((error as Error).cause) ?? (error as Error).message;
      if (/^E(NOSPC|DQUOT|ACCES|PERM|ROFS|NOTDIR|EXIST)$/.test(code)) {
        const cure = 'Make room, or set EARWITNESS_CACHE to a folder that can be written.';
        throw unavailable(download.model, `the cache cannot be written (${code})`, cure);
      }
      if (attempt === ATTEMPTS)
        throw unavailable(download.model, `the download of ${file} failed (${code})`, OFFLINE_CURE);
      await new Promise((resume) => setTimeout(resume, 250 * attempt ** 2));
    }
  }
}

async function transfer({ model, dir, dispatcher, context }: Download, file: string): Promise<number> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const endpoint = (HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  let url = new URL(`${endpoint}/${model.id}/resolve/${model.revision}/${file}`);
  const hubOrigin = url.origin;
  let sha256: string | undefined;
  for (let redirects = 0; redirects < 10; redirects++) {
    const { statusCode, headers, body } = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: 'GET',
      headers: HF_TOKEN && url.origin === hubOrigin ? { authorization: `Bearer ${HF_TOKEN}` } : {},
      signal: context.signal,
    });
    // A body that breaks before it is read throws when it is.
    body.on('error', () => {});
    sha256 ??= /\b[0-9a-f]{64}\b/.exec(String(headers['x-linked-etag']))?.[0];
    // A proxy's login page comes with a 200, and must not be cached as a model.
    if (statusCode === 200 && !String(headers['content-type']).startsWith('text/html')) {
      const megabytes = Math.round(Number(headers['content-length']) / 1e6);
      if (megabytes >= 5) context.notify(`Downloading ${model.id}: ${file} (${megabytes} MB)`);
      await save(body, join(dir, file), sha256);
      return 200;
    }
    await body.dump();
    if ([401, 403, 404].includes(statusCode)) return statusCode;
    if (typeof headers.location !== 'string')
      throw new Error(statusCode === 200 ? 'a web page came' : `HTTP ${statusCode}`);
    url = new URL(headers.location, url);
  }
  throw new Error('too many redirects');
}

async function save(body: AsyncIterable<Buffer>, path: string, sha256: string | undefined): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await removeAbandoned(dirname(path));
  const partial = `${path}.${randomUUID()}.partial`;
  const digest = createHash('sha256');
  const file = await open(partial, 'wx');
  try {
    for await (const chunk of body) {
      digest.update(chunk);
      await file.appendFile(chunk);
    }
    await file.sync();
    await file.close();
    if (sha256 !== undefined && digest.digest('hex') !== sha256)
      throw new Error('its hash is not the one the hub gave');
    // Windows will not replace a file that the process which won the race has opened.
    await rename(partial, path).catch((error: unknown) => stat(path).catch(() => Promise.reject(error as Error)));
  } finally {
    await file.close();
    await rm(partial, { force: true });
  }
}

async function removeAbandoned(folder: string): Promise<void> {
  const paths = (await readdir(folder)).filter((name) => name.endsWith('.partial')).map((name) => join(folder, name));
  await Promise.allSettled(paths.map(async (path) => (await stat(path)).mtimeMs < Date.now() - DAY_MS && rm(path)));
}

function refused(model: HubModel, file: string, status: number): InputError {
  const cure = file.endsWith('.onnx')
    ? 'Name an ONNX export for transformers.js (the onnx-community and Xenova accounts keep them) that has this precision, or a folder that holds one.'
    : 'Check its spelling; a private or gated model needs HF_TOKEN. Where the hub is restricted, set model to a folder that holds it, or to one that the hub serves.';
  return unavailable(
    model,
    `the hub has no ${file} for it (HTTP ${status}), and there is no folder of that name`,
    cure,
  );
}

function unavailable({ id }: HubModel, why: string, cure: string): InputError {
  return new InputError({ code: 'model-unavailable', message: `The model ${id} cannot be fetched: ${why}.`, cure });
}
