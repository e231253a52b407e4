import { posix, resolve } from 'node:path';
import { readTable } from '../formats/table.js';
import { readText } from '../formats/text.js';
import { readYaml } from '../formats/yaml.js';
import {
  buildProtocol,
  filesNamedBy,
  type NamedFile,
  type Protocol,
  type ProtocolFile,
  protocolSchema,
  type Tables,
} from '../protocol/protocol.js';

/** What a protocol was built from. */
export interface ProtocolSource {
  written: ProtocolFile;
  tables: Tables;
}

/** Reads a protocol with the item tables and word lists that it names. */
export async function readProtocol(dir: string, file: string): Promise<{ protocol: Protocol; source: ProtocolSource }> {
  const { value, placeOf } = await readYaml(resolve(dir, file), protocolSchema, file);
  const tables = new Map<string, string[][]>();
  for (const { path, kind } of filesNamedBy(value)) {
    const written = path.replaceAll('\\', '/');
    const shownAs = /^(\/|\w:)/.test(written) ? written : posix.join(posix.dirname(file), written);
    tables.set(path, await readNamed(kind, resolve(dir, shownAs), shownAs));
  }
  const protocol = buildProtocol(value, tables, (keys) => ({ file, place: placeOf(keys) }));
  return { protocol, source: { written: value, tables } };
}

async function readNamed(kind: NamedFile['kind'], path: string, shownAs: string): Promise<string[][]> {
  if (kind === 'words') return (await readText(path, shownAs)).split('\n').map((line) => [line]);
  const { sheets } = await readTable(path, shownAs);
  const rows: string[][] = [];
  for (const row of sheets.find((sheet) => !sheet.hidden && sheet.rows.length > 0)?.rows ?? []) {
    rows[row.number - 1] = Array.from(row.cells, (cell) => cell?.text ?? '');
  }
  return Array.from(rows, (row: string[] | undefined) => row ?? []);
}
