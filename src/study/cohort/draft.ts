import { extname, isAbsolute, relative, resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { groupBy } from 'es-toolkit/array/groupBy';
import { uniq } from 'es-toolkit/array/uniq';
import { InputError, type Problem } from '../../errors.js';
import { findCopies } from '../../formats/copy-names.js';
import { type Captures, compileKnownPattern, listFiles, placeholdersOf } from '../../formats/name-pattern.js';
import { listSome } from '../../formats/nearest.js';

const MAX_DEPTH = 8;
const MEDIA =
  /\.(wav|wave|mp3|m4a|aac|flac|ogg|oga|opus|wma|webm|mp4|m4v|mov|mkv|avi|wmv|aif|aiff|amr|3gp|caf|dss|ds2)$/i;
const TRANSCRIPT = /\.(vtt|srt|cha|docx|txt|json)$/i;
const ORDER = ['participant', 'task', 'visit', 'take'];

export interface CohortDraft {
  /** The text of cohort.csv. */
  csv: string;
  /** The tasks that the names hold, in order of appearance. */
  tasks: string[];
  recordings: number;
  /** The names hold no task, so each recording has a row for every task. */
  uncut: boolean;
  /** Recordings whose names do not fit the pattern, from the folder. */
  unmatched: string[];
  /** Recordings that are left out as a sync tool's or a file manager's copies. */
  copies: string[];
  warnings: Problem[];
}

/**
 * Drafts a cohort from the names of the recordings in a folder, or of its transcripts where it has no audio. The pattern may span folders, and may leave out the
 * extension. Each placeholder becomes a column. `tasks` are those that the study is known to have. Where
 * the pattern names none, each recording is a whole session, with a row for each. `otherwise` is the pattern to try
 * where no name fits.
 */
export async function draftCohort(
  folder: string,
  pattern: string,
  studyDir: string,
  tasks: readonly string[] = [],
  otherwise?: string,
): Promise<CohortDraft> {
  const everyTask = tasks.length > 0 ? tasks : ['naming'];
  const refuse = (message: string, cure: string): never => {
    throw new InputError({ code: 'cohort-pattern', message, cure });
  };
  // The cohort's headers may be in any case, so {Task} is the task and no subgroup.
  const shape = pattern
    .replaceAll('\\', '/')
    .replace(/\{(participant|task|visit|take|audio)\}/gi, (name) => name.toLowerCase());
  const named = placeholdersOf(shape);
  if (!named.includes('participant') || named.includes('audio') || named.length > 6) {
    const cure = 'Write it as in "{participant}_{task}", with up to six placeholders and no {audio}.';
    refuse(`The pattern "${pattern}" cannot be used: it must hold {participant}.`, cure);
  }
  const files = await listFiles(folder, MAX_DEPTH).catch(() =>
    refuse(`The folder "${folder}" cannot be read.`, 'Check its name and its permissions.'),
  );
  const hasAudio = files.some((file) => MEDIA.test(file));
  const kind = hasAudio ? MEDIA : TRANSCRIPT;
  const media = files.filter((file) => kind.test(file));
  if (media.length === 0)
    refuse(`The folder "${folder}" holds no recordings or transcripts.`, 'Name the folder that holds them.');

  const known = { task: (text: string): boolean => tasks.some((it) => it.toLowerCase() === text.toLowerCase()) };
  const matcher = (forms: Captures): ((name: string) => Captures | undefined) =>
    compileKnownPattern(shape, known, { any: '[^/]', forms: { take: '\\d+', ...forms } });
  // In P-01-naming the number is part of the id, and not of the task.
  const [likely, possible] = [matcher({ task: '\\p{L}[^/]*?' }), matcher({})];
  const matches = (file: string): Captures | undefined => {
    const tail = file.split('/').slice(-shape.split('/').length).join('/');
    const name = kind.test(shape) ? tail : tail.slice(0, -extname(tail).length);
    return likely(name) ?? possible(name);
  };
  const copies = findCopies(media, matches, (key, value) => key === 'task' && known.task(value));
  const rows: (Captures & { task: string })[] = [];
  const unmatched: string[] = [];
  for (const file of media.filter((name) => !copies.has(name))) {
    const found = matches(file);
    const audio = pathFrom(studyDir, resolve(folder, file));
    if (found)
      rows.push(...(found.task === undefined ? everyTask : [found.task]).map((task) => ({ ...found, task, audio })));
    else unmatched.push(file);
  }
  if (rows.length === 0 && otherwise) return draftCohort(folder, otherwise, studyDir, tasks);
  if (rows.length === 0) refuse(`No recording fits "${pattern}".`, `Their names are ${listSome(media, 5)}.`);

  // P1_naming and P2_Naming are one task. Two would also share a protocol file where case does not count.
  const spellings = [...tasks, ...rows.map((row) => row.task)];
  for (const row of rows) row.task = spellings.find((it) => it.toLowerCase() === row.task.toLowerCase()) ?? row.task;

  const standard = ORDER.filter((name) => name === 'task' || named.includes(name));
  const header = uniq([...standard, 'audio', ...named]);
  // Excel reads accents only after a byte order mark.
  const csv = stringify([
    header,
    ...rows.map((row) => header.map((name) => (name === 'audio' && !hasAudio ? '' : row[name]))),
  ]);
  return {
    csv: /[^\n -~]/.test(csv) ? `\uFEFF${csv}` : csv,
    tasks: uniq(rows.map((row) => row.task)),
    recordings: rows.length,
    uncut: !named.includes('task'),
    unmatched,
    copies: [...copies.keys()],
    warnings: clashWarnings(rows, pattern),
  };
}

/** Files that became one recording show that the pattern misses part of their names, or that a session is in parts. */
function clashWarnings(rows: Captures[], pattern: string): Problem[] {
  const byRecording = groupBy(rows, (row) => JSON.stringify(ORDER.map((name) => row[name])));
  const clashing = Object.values(byRecording).filter((own) => own.length > 1);
  const [first, second] = clashing[0] ?? [];
  if (!first || !second) return [];
  const files = uniq(clashing.flat().map(({ audio }) => audio)).length;
  const message = `By the pattern "${pattern}", ${files} files share a participant, task and visit with another, such as ${first.audio} and ${second.audio}.`;
  const cure =
    'If folders or other parts of the names tell them apart, delete the new study and give a --pattern such as "{participant}/visit{visit}". ' +
    'If they are one recording in parts, give them one row, as a.wav|b.wav.';
  return [{ severity: 'warning', code: 'cohort-duplicate', file: 'cohort.csv', message, cure }];
}

/** A spreadsheet would run a name that starts with a sign as a formula. */
function pathFrom(studyDir: string, path: string): string {
  const from = relative(resolve(studyDir), path).replaceAll('\\', '/');
  return !isAbsolute(from) && /^[=+\-@]/.test(from) ? `./${from}` : from;
}
