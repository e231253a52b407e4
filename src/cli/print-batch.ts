import { counted } from '../wording/figures.js';
import type { BatchImportResult } from '../workflows/batch-import.js';

/** What each scorer that is asked through files waits for, and the command that comes next. */
export function describeBatchProgress(progress: BatchImportResult['batch'] = []): string[] {
  return progress.flatMap(({ scorer, toExport, out }) => [
    ...out.map(
      ({ file, exportedAt, calls }) =>
        `${scorer}: ${counted(calls, 'call')} out in ${file}, exported ${exportedAt.slice(0, 10)}. \`earwitness batch import FILE\` records the results.`,
    ),
    ...(toExport > 0
      ? [
          `${scorer} is asked through files: \`earwitness batch export FILE${out.length > 0 ? ' --new' : ''}\` writes its ${counted(toExport, 'open call')}.`,
        ]
      : []),
  ]);
}
