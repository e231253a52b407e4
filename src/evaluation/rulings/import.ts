import { uniq } from 'es-toolkit/array/uniq';
import { memoize } from 'es-toolkit/function/memoize';
import { z } from 'zod';
import { canonicalJson } from '../../artifacts/hash.js';
import { collectProblems, hasErrors, InputError, type Problem } from '../../errors.js';
import { readText } from '../../formats/text.js';
import { RecordFiles } from '../../metadata/record-files.js';
import { keyOf } from '../../study/recording.js';
import { type LogEntry, entryId, entrySchema } from './entries.js';
import { itemKeyOf } from './ledger.js';
import { ReviewLog } from './log.js';
import { type Holding, readHoldings, readPacket } from './packets.js';
import { faultOfVerdict } from './verdict.js';

const SAVE_AGAIN = 'Ask the reviewer to open the packet and choose "Save my rulings to a file" again.';

const NOTHING_MERGED: Problem = {
  severity: 'warning',
  code: 'rulings-not-imported',
  message: 'Nothing was imported.',
  cure: 'Keep the files. Those that are not named above can be imported without the others.',
};

const rulingsFileSchema = z.strictObject({
  earwitness: z.literal('rulings'),
  format: z.literal(1),
  packet: entryId,
  entries: z.array(entrySchema),
});

/** What a packet saves. */
export type RulingsFile = z.infer<typeof rulingsFileSchema>;

export interface ImportResult {
  /** Rulings and undos that are new to the study. */
  added: number;
  /** The items that those are about. */
  items: number;
  /** Those that it had already. */
  known: number;
  /** Those about participants who have withdrawn. They are not kept. */
  refused: number;
  reviewers: string[];
  warnings: Problem[];
}

/** Merges the files that packets saved. If any of them has a problem, nothing is merged. */
export async function mergeRulings(dir: string, files: { path: string; shownAs: string }[]): Promise<ImportResult> {
  const log = new ReviewLog(dir);
  const problems: Problem[] = [];
  const result: ImportResult = { added: 0, items: 0, known: 0, refused: 0, reviewers: [], warnings: [] };
  const admitted: LogEntry[][] = [];
  for (const { path, shownAs } of files) {
    const saved = await collectProblems(problems, async () => parseRulings(await readText(path, shownAs), shownAs));
    const checked = saved && (await collectProblems(problems, () => admit(dir, saved, shownAs)));
    if (!checked) continue;
    admitted.push(checked.entries);
    result.refused += checked.refused;
    if (checked.refused === 0) continue;
    const message = `${checked.refused} of its entries are about participants who have withdrawn, and were not imported.`;
    const cure = 'Delete this file, and ask the reviewer to delete their copy and the packet.';
    result.warnings.push({ severity: 'warning', code: 'rulings-withdrawn', file: shownAs, message, cure });
  }
  if (hasErrors(problems)) throw new InputError([...problems, NOTHING_MERGED]);

  // Looks go first, so that an interrupted import cannot leave a ruling looking blind.
  const entries = admitted.flat().sort((a, b) => Number(b.type === 'look') - Number(a.type === 'look'));
  const items = new Set<string>();
  for (const entry of entries) {
    const added = !log.find(entry) && (await log.append(entry));
    if (entry.type === 'look') continue;
    result[added ? 'added' : 'known']++;
    if (added) items.add(itemKeyOf(entry));
  }
  return { ...result, items: items.size, reviewers: uniq(entries.map(({ reviewer }) => reviewer)).sort() };
}

export function parseRulings(text: string, file: string): RulingsFile {
  const refuse = (code: string, message: string, place?: string): InputError =>
    new InputError({ code, file, place, message, cure: SAVE_AGAIN });
  if (/^\s*</.test(text))
    throw refuse('rulings-is-packet', 'This is a web page, such as the packet itself, and holds no rulings.');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw refuse('rulings-unreadable', 'This is not a whole file of rulings: it is not JSON, or it was cut short.');
  }
  const parsed = rulingsFileSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [key, position] = parsed.error.issues[0]?.path ?? [];
  if (key === 'format' && typeof (value as { format: unknown }).format === 'number') {
    const message = 'Another release of Earwitness made this packet.';
    throw new InputError({ code: 'later-format', file, message, cure: 'Import it with the release that exported it.' });
  }
  if (typeof position !== 'number') throw refuse('rulings-unreadable', 'This is not a file that a packet saved.');
  throw refuse('rulings-changed', 'The entry is not as a packet saves it.', `entry ${position + 1}`);
}

/** The entries as the study will keep them. Whether a ruling is blind comes from the study's record, not from the file. */
function admit(dir: string, saved: RulingsFile, file: string): { entries: LogEntry[]; refused: number } {
  const packet = readPacket(dir, saved.packet);
  if (!packet) {
    const message = 'These rulings come from a packet that this study did not export.';
    const cure = 'Import them into the study, or the copy of it, that made the packet.';
    throw new InputError({ code: 'rulings-other-study', file, message, cure });
  }
  const [records, log] = [new RecordFiles(dir), new ReviewLog(dir)];
  const holdingsOf = memoize((participant: string) => readHoldings(dir, packet.id, participant));
  const mode = packet.flagged ? 'flagged' : packet.blind ? 'blind-packet' : 'open';
  const found = { entries: [] as LogEntry[], refused: 0 };
  const problems: Problem[] = [];
  for (const [position, written] of saved.entries.entries()) {
    const { participant } = written.recording;
    if (records.isWithdrawn(participant)) {
      found.refused++;
      continue;
    }
    const holding = holdingsOf(participant).find(({ recording }) => keyOf(recording) === keyOf(written.recording));
    const held = written.type === 'look' ? undefined : holding?.items.find(({ item }) => item === written.item);
    const entry: LogEntry = { ...written, packet: packet.id };
    if (entry.type === 'ruling') Object.assign(entry, { mode, draw: held?.draw, excerpt: holding?.excerpt });
    const isHeld = holding !== undefined && (held !== undefined || entry.type === 'look');
    const message = isHeld ? faultOfEntry(entry, holding, log.find(entry)) : 'The packet did not hold this item.';
    const place = `entry ${position + 1}`;
    if (message) problems.push({ severity: 'error', code: 'rulings-changed', file, place, message, cure: SAVE_AGAIN });
    else found.entries.push(entry);
  }
  if (problems.length > 0) throw new InputError(problems);
  return found;
}

function faultOfEntry(entry: LogEntry, holding: Holding, stored: LogEntry | undefined): string | undefined {
  if (stored && canonicalJson(stored) !== canonicalJson(entry))
    return 'The entry was imported before, and has been edited since.';
  return entry.type === 'ruling' ? faultOfVerdict(entry, { ...holding, item: entry.item }) : undefined;
}
