import { posix } from 'node:path';
import JSZip from 'jszip';
import { InputError } from '../../errors.js';
import { decodeText, MIB } from '../text.js';
import { xmlParser } from '../xml.js';

const MAX_UNZIPPED_BYTES = 100 * MIB;
const MAX_PARTS = 20_000;

export interface XlsxPackage {
  zip: JSZip;
  /** Worksheets only, in the order of their tabs. */
  sheets: { name: string; hidden: boolean; part: string; xml: string }[];
  sharedStrings?: string;
  styles?: string;
  date1904: boolean;
  /** The program that wrote it asked for its formulas to be calculated on opening. */
  awaitsCalculation: boolean;
}

type Attributes = Record<string, string | undefined>;

/** What is read of the parts that list a workbook's sheets and where they lie. */
interface IndexXml {
  Relationships?: { Relationship?: Attributes[] };
  workbook?: { sheets?: { sheet?: Attributes[] }; workbookPr?: Attributes; calcPr?: Attributes };
}

const parser = xmlParser(['sheet', 'Relationship'], { removeNSPrefix: true });

/** Unzips the parts of a workbook that hold cell values, within the limit. */
export async function openPackage(bytes: Buffer, shownAs: string): Promise<XlsxPackage> {
  const zip = await JSZip.loadAsync(bytes);
  const entries = new Map(Object.values(zip.files).map((entry) => [normalName(entry.name), entry]));
  let budget = entries.size > MAX_PARTS ? -1 : MAX_UNZIPPED_BYTES;
  const textOf = async (entry: JSZip.JSZipObject): Promise<string> => {
    const part = await unzip(entry, budget, shownAs);
    budget -= part.length;
    return decodeText(part);
  };
  const read = async (name: string | undefined): Promise<string | undefined> => {
    const entry = name === undefined ? undefined : entries.get(normalName(name));
    return entry && textOf(entry);
  };
  const readIndex = async (name: string): Promise<IndexXml> => parser.parse((await read(name)) ?? '') as IndexXml;
  const relationsOf = async (part: string): Promise<Attributes[]> => {
    const folder = posix.dirname(part);
    const { Relationships } = await readIndex(posix.join(folder, '_rels', `${posix.basename(part)}.rels`));
    const relations = Relationships?.Relationship ?? [];
    return relations.map((it) => ({ ...it, Target: posix.resolve('/', folder, it.Target ?? '').slice(1) }));
  };
  const targetOf = (relations: Attributes[], type: string): string | undefined =>
    relations.find((relation) => relation.Type?.endsWith(`/${type}`))?.Target;

  const main = targetOf(await relationsOf(''), 'officeDocument') ?? 'xl/workbook.xml';
  const workbook = main.endsWith('.xml') ? (await readIndex(main)).workbook : undefined;
  if (!workbook) throw otherKindOfZip([...entries.keys()], shownAs);

  const relations = await relationsOf(main);
  const sheets: XlsxPackage['sheets'] = [];
  for (const { id, name = '', state = 'visible' } of workbook.sheets?.sheet ?? []) {
    const relation = relations.find(({ Id }) => Id === id);
    if (relation && !relation.Type?.endsWith('/worksheet')) continue;
    const entry = relation?.Target === undefined ? undefined : entries.get(normalName(relation.Target));
    if (!entry) throw new Error('A sheet is missing');
    sheets.push({ name, hidden: state !== 'visible', part: entry.name, xml: await textOf(entry) });
  }
  return {
    zip,
    sheets,
    sharedStrings: await read(targetOf(relations, 'sharedStrings') ?? 'xl/sharedStrings.xml'),
    styles: await read(targetOf(relations, 'styles')),
    date1904: /^(1|true)$/.test(workbook.workbookPr?.date1904 ?? ''),
    awaitsCalculation: /^(1|true)$/.test(workbook.calcPr?.fullCalcOnLoad ?? ''),
  };
}

/** Counts the bytes as they come, since the sizes that a zip file declares need not be true. */
function unzip(entry: JSZip.JSZipObject, budget: number, shownAs: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const stream = entry.nodeStream();
    stream.on('error', reject).on('end', () => resolve(Buffer.concat(chunks)));
    stream.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= budget) chunks.push(chunk);
      else {
        stream.pause();
        const message = `Once unzipped, the workbook is larger than the limit of ${MAX_UNZIPPED_BYTES / MIB} MiB.`;
        const cure = 'Save the sheets that are needed as a new workbook, or as CSV.';
        reject(new InputError({ code: 'workbook-too-large', file: shownAs, message, cure }));
      }
    });
  });
}

function normalName(name: string): string {
  return name.replaceAll('\\', '/').replace(/^\//, '').toLowerCase();
}

function otherKindOfZip(names: string[], shownAs: string): InputError {
  const kinds: [RegExp, string][] = [
    [/^content\.xml$/, 'an OpenDocument (.ods) file'],
    [/^xl\/workbook\.bin$/, 'a binary Excel (.xlsb) workbook'],
    [/\.iwa$/, 'an Apple Numbers file'],
    [/^word\//, 'a Word document'],
  ];
  const kind = kinds.find(([mark]) => names.some((name) => mark.test(name)))?.[1] ?? 'a zip file with no workbook';
  return new InputError({
    code: 'workbook-format',
    file: shownAs,
    message: `This is ${kind}, which cannot be read.`,
    cure: 'Open the table in Excel or LibreOffice, choose Save As, and pick "Excel Workbook (.xlsx)" or CSV.',
  });
}
