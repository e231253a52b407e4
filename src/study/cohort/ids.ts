import type { ProblemInput } from '../../errors.js';
import type { SheetCell } from '../../formats/sheet.js';
import { describeRecording, keyOf, type Recording } from '../recording.js';

/** What is left of an id once a spreadsheet or a typist has had it: `P007`, `p7` and `P 07` give the same. */
export function looseId(id: string): string {
  return id
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^'|\s/g, '')
    .replace(/^\d(\.\d+)?e\+0[0-4]$/, (number) => String(Number(number)))
    .replace(/^(\d+)[.,]0+$/, '$1')
    .replace(/(?<![\d.])0+(?=\d)/g, '');
}

/** Why a cell cannot be trusted as an id, if a spreadsheet has changed it past repair. */
export function mangledId({ text, kind }: SheetCell): ProblemInput | undefined {
  const became = kind === 'date' ? 'a date' : /^\d[.,]\d+E\+\d+$/i.test(text) ? 'a rounded number' : undefined;
  if (!became) return undefined;
  return {
    code: 'id-mangled',
    message: `A spreadsheet has turned this id into ${became}, "${text}".`,
    cure: 'Format the column as Text and type the id again.',
  };
}

/** Rows that are one recording, and ids that a spreadsheet could not keep apart. */
export function findIdClashes(recordings: readonly Recording[]): ProblemInput[] {
  const problems: ProblemInput[] = [];
  const rows = new Map<string, Recording>();
  for (const recording of recordings) {
    const first = rows.get(keyOf(recording));
    if (!first) rows.set(keyOf(recording), recording);
    else {
      problems.push({
        code: 'cohort-duplicate',
        place: recording.place,
        message: `${describeRecording(recording)} is also in ${first.place}.`,
        cure: 'Remove one row, or give this one its own visit or a higher take.',
      });
    }
  }
  for (const column of ['participant', 'visit'] as const) {
    const spellings = new Map<string, Recording>();
    const seen = new Set<string>();
    for (const recording of recordings) {
      const id = recording[column];
      if (seen.size === seen.add(id).size) continue;
      const first = spellings.get(looseId(id));
      if (!first) spellings.set(looseId(id), recording);
      else {
        problems.push({
          code: 'cohort-similar-ids',
          place: recording.place,
          message: `The ${column} "${id}" differs from "${first[column]}" (${first.place}) only in case, spaces or leading zeros.`,
          cure: 'Spell them alike if they are the same, or else make them differ more.',
        });
      }
    }
  }
  return problems;
}
