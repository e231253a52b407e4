import type { Problem } from '../errors.js';
import { suggest } from '../formats/nearest.js';
import type { Protocol } from '../protocol/protocol.js';
import { columnOf, type Recording } from './recording.js';
import type { StudyFile } from './study-file.js';

const IDENTIFYING = /^(participant|audio|cuts|task|visit|take|start|end|channel|exclude|form)$/i;
const PATH =
  /^(\/|~\/|\.\.?[\\/]|[a-z]:[\\/]|\\\\)|:\/\/|^[a-z][\w-]{3,}([\\/][\w-]*[a-z][\w-]*[_\d][\w-]*){2,}$|\.(wav|mp3|m4a|flac|ogg|opus|wma|webm|mp4|mov|aac|aiff?|amr|mkv|avi|txt|json|vtt|srt|cha|csv|xlsx)$/i;
const YEAR = /^(19|20)\d\d$/;

/** The values of the cohort columns that a protocol declares as context, and of no others. */
export function contextOf(recording: Recording, columns: readonly string[]): Record<string, string | undefined> {
  return Object.fromEntries(columns.map((column) => [column, columnOf(recording, column)]));
}

/** Context is the one way from the cohort into a prompt, so it must carry no identifier and no path. */
export function contextProblems(
  study: { file: StudyFile; recordings: Recording[]; columns: string[] },
  task: string,
  protocol: Protocol,
): Problem[] {
  const rows = study.recordings.filter((recording) => recording.task === task && !recording.exclude);
  const available = [...study.columns, 'language'];
  return protocol.context.flatMap((column): Problem[] => {
    const inProtocol = { severity: 'error', file: study.file.tasks[task], place: 'context' } as const;
    if (IDENTIFYING.test(column)) {
      const message = `The column "${column}" identifies a recording, so it cannot be context.`;
      return [
        { ...inProtocol, code: 'context-identifier', message, cure: 'Name only session facts, such as the date.' },
      ];
    }
    if (rows.length > 0 && !available.some((known) => known.toLowerCase() === column.toLowerCase())) {
      const message = `The cohort has no column "${column}".`;
      const cure = `Add it to ${study.file.cohort}. ${suggest(column, available, 'columns that can be context')}`;
      return [{ ...inProtocol, code: 'context-missing', message, cure }];
    }
    const copiesIds = rows.every((row) => columnOf(row, column) === row.participant);
    const leaking = rows.find((row) => copiesIds || leaks(columnOf(row, column) ?? '', row.participant));
    if (!leaking) return [];
    return [
      {
        severity: 'error',
        code: 'context-identifier',
        file: study.file.cohort,
        place: leaking.place,
        message: `The context column "${column}" holds a participant's id or a path, which no prompt may hold.`,
        cure: `Change the value, or take the column out of context in ${study.file.tasks[task]}.`,
      },
    ];
  });
}

/** An id of a few digits alone is not looked for inside a value: the 14 in a date is not participant 14. */
function leaks(value: string, participant: string): boolean {
  const words = (text: string): string =>
    ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+|(?<=\p{N})(?=\p{L})/gu, ' ')} `;
  return (
    PATH.test(value) ||
    (value === participant && participant.length > 3 && !YEAR.test(value)) ||
    (!/^\d{1,4}$/.test(participant) && words(value).includes(words(participant)))
  );
}
