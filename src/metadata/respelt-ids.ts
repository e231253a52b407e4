import { EvidenceError, type Problem } from '../errors.js';
import { looseId } from '../study/cohort/ids.js';
import type { Recording } from '../study/recording.js';
import type { Inventory } from './inventory.js';
import { folderNameOf, recordPath } from './layout.js';
import type { RecordFiles } from './record-files.js';
import { freezeRecordSchema } from './records.js';
import { readTombstone } from './withdrawal.js';

/**
 * A spreadsheet turns 007 into 7, and to the records that is somebody else: their calls would be paid for again, and a
 * withdrawal would no longer hold. `stored` has the ids that the records name.
 */
export function respeltIds(
  { files, inventory, cohortFile }: { files: RecordFiles; inventory: Inventory; cohortFile: string },
  rows: readonly Recording[],
  stored: Iterable<string>,
): Problem[] {
  const newcomers = rows.filter(({ participant }) => !inventory.folders.has(folderNameOf(participant)));
  if (newcomers.length === 0) return [];
  const spellings = new Map([...new Set(stored)].map((id) => [looseId(id), id]));
  const withdrawn = new Set([...inventory.withdrawn].map((name) => readTombstone(files, name)?.alike));
  const firstRows = new Map(newcomers.toReversed().map((row) => [row.participant, row.place]));
  return [...firstRows].toReversed().flatMap(([id, place]): Problem[] => {
    const known = spellings.get(looseId(id));
    if (known === undefined && !withdrawn.has(folderNameOf(looseId(id)))) return [];
    const [whom, cure] =
      known === undefined
        ? ['a participant who has withdrawn', 'If it is the same person, remove their rows']
        : [
            `"${known}", who has frozen transcripts,`,
            'If it is the same person, spell it as before and format the column as Text',
          ];
    const message = `The participant "${id}" differs from ${whom} only in case, spaces or leading zeros.`;
    const where = { severity: 'error', code: 'id-respelt', file: cohortFile, place } as const;
    return [{ ...where, message, cure: `${cure}. If not, make the ids differ more.` }];
  });
}

/** How the records spell an id that has no folder of its own. A damaged record is passed over. */
export function storedSpelling(files: RecordFiles, inventory: Inventory, id: string): string | undefined {
  if (inventory.folders.has(folderNameOf(id))) return undefined;
  for (const folderName of inventory.folders) {
    for (const slot of inventory.names(folderName, 'frozen')) {
      try {
        const stored = files.read(recordPath(folderName, 'frozen', slot), freezeRecordSchema);
        if (stored && looseId(stored.recording.participant) === looseId(id)) return stored.recording.participant;
        break;
      } catch (error) {
        if (!(error instanceof EvidenceError)) throw error;
      }
    }
  }
  return undefined;
}
