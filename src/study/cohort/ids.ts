import { uniqBy } from 'es-toolkit/array/uniqBy';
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
  const duplicates = withEarlierTwin(recordings, keyOf).map(({ recording, first }) => ({
    code: 'cohort-duplicate',
    place: recording.place,
    message: `${describeRecording(recording)} is also in ${first.place}.`,
    cure: 'Remove one row, or give this one its own visit or a higher take.',
  }));
  return [...duplicates, ...findSimilarIds(recordings, 'participant'), ...findSimilarIds(recordings, 'visit')];
}

function findSimilarIds(recordings: readonly Recording[], column: 'participant' | 'visit'): ProblemInput[] {
  const spellings = uniqBy(recordings, (recording) => recording[column]);
  return withEarlierTwin(spellings, (recording) => looseId(recording[column])).map(({ recording, first }) => ({
    code: 'cohort-similar-ids',
    place: recording.place,
    message: `The ${column} "${recording[column]}" differs from "${first[column]}" (${first.place}) only in case, spaces or leading zeros.`,
    cure: 'Spell them alike if they are the same, or else make them differ more.',
  }));
}

function withEarlierTwin(
  recordings: readonly Recording[],
  key: (recording: Recording) => string,
): { recording: Recording; first: Recording }[] {
  const firsts = new Map<string, Recording>();
  return recordings.flatMap((recording) => {
    const first = firsts.get(key(recording));
    if (!first) firsts.set(key(recording), recording);
    return first ? { recording, first } : [];
  });
}
