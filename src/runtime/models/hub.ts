import { join } from 'node:path';
import type { ListFileEntry } from '@huggingface/hub';
import type { OpenContext } from '../call.js';
import { type HubFile, isInPlace, PartialFile } from './cached-files.js';
import { HubConnection } from './hub-connection.js';
import { type HubModel, modelUnavailable, OFFLINE_CURE } from './hub-faults.js';

export type { HubModel };

/** Files from this size up are announced. */
const SLOW_BYTES = 5e6;

/**
 * Makes these files of a folder, and their tensors, the hub's. Each appears whole or not at all, so processes may do
 * this at the same time.
 */
export async function downloadModelFiles(
  model: HubModel,
  files: readonly string[],
  dir: string,
  context: OpenContext,
): Promise<void> {
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw modelUnavailable(model, 'it is not whole in the cache and HF_HUB_OFFLINE is set', OFFLINE_CURE);
  }
  const hub = await HubConnection.open(model, context);
  try {
    const listed = await listModel(hub);
    const wanted = files.flatMap((file) => withTensors(model, file, listed));
    for (const file of wanted) await download(hub, file, dir, context);
  } finally {
    await hub.close();
  }
}

export function dataFileName(graph: string, part: number): string {
  return `${graph}_data${part === 0 ? '' : `_${part}`}`;
}

/** The list says which files exist and gives their hashes, so that no refusal is ever taken for an absence. */
async function listModel(hub: HubConnection): Promise<Map<string, ListFileEntry>> {
  const { listFiles } = await import('@huggingface/hub');
  const listed = new Map<string, ListFileEntry>();
  await hub.retrying(undefined, async (request) => {
    for await (const entry of listFiles({ ...request, recursive: true })) listed.set(entry.path, entry);
  });
  return listed;
}

/** A graph comes after its tensors, so that its presence means that the model is whole. */
function withTensors(model: HubModel, name: string, listed: ReadonlyMap<string, ListFileEntry>): HubFile[] {
  const names: string[] = [];
  while (listed.has(dataFileName(name, names.length))) names.push(dataFileName(name, names.length));
  return [...names, name].map((path) => {
    const entry = listed.get(path);
    const hash = entry?.lfs?.oid ?? entry?.oid;
    if (entry && hash !== undefined) return { path, size: entry.size, hash };
    const cure =
      'Name an ONNX export for transformers.js (the onnx-community and Xenova accounts keep them) that has this precision, or a folder that holds one.';
    throw modelUnavailable(model, `the hub has no ${path} for it`, cure);
  });
}

async function download(hub: HubConnection, file: HubFile, dir: string, { notify }: OpenContext): Promise<void> {
  const { downloadFile } = await import('@huggingface/hub');
  const { path, size, hash } = file;
  const partial = new PartialFile(dir, file);
  const megabytes = (bytes: number): number => Math.round(bytes / 1e6);
  await hub.retrying(partial, async (request) => {
    if (await isInPlace(join(dir, path), file)) return;
    await partial.extend(async (from) => {
      const resumed = from > 0 ? `, from ${megabytes(from)} MB` : '';
      if (size >= SLOW_BYTES) notify(`Downloading ${request.repo}: ${path} (${megabytes(size)} MB${resumed})`);
      // Left to ask for these itself, the library would want headers that mirrors do not send.
      const downloadInfo = { url: hub.urlOf(path), size, etag: hash };
      return (await downloadFile({ ...request, path, downloadInfo }))?.slice(from).stream() ?? [];
    });
    await partial.finish();
  });
}
