import { collectProblems, hasErrors } from '../../errors.js';
import { type PacketNote, packetsHolding } from '../../evaluation/rulings/packets.js';
import { describeBatchesHolding } from '../../metadata/batches.js';
import { lockIds } from '../../metadata/lock.js';
import { keptReportFolders } from '../../metadata/stale-reports.js';
import { planFreezing } from '../../plan/freeze-plan.js';
import type { OpenStudy } from '../../plan/open-study.js';
import { firstCellOf } from '../../references/rating-scores.js';
import { readReferences } from '../../references/read.js';
import { readReportFolders } from '../../report/folders.js';
import { audioFilesOf } from '../../study/cohort/audio-files.js';
import { promptsQuoting } from './prompt-leaks.js';

/** Something of a participant's that Earwitness does not own. */
export interface Unreachable {
  kind:
    'audio' | 'transcript' | 'cohort' | 'prompt' | 'workbook' | 'service' | 'batch' | 'packet' | 'report' | 'backup';
  what: string;
}

const STARTED_FROM_LOCK = 'any study that was started with init --locked';

/** A fault in any of the files that this looks at is no reason to refuse an erasure. */
export async function findUnreachable(opened: OpenStudy, participant: string, hosts: string[]): Promise<Unreachable[]> {
  const { study, sources, store } = opened;
  const rows = study.recordings.filter((row) => row.participant === participant);
  const imports = [...opened.asr.values()].filter(({ kind }) => kind === 'import');
  const transcripts = rows.flatMap((row) => imports.flatMap((system) => sources.fileOf(row, system) ?? []));
  const packets = (await collectProblems([], () => packetsHolding(study.dir, participant))) ?? [];
  const reports = (await collectProblems([], () => readReportFolders(store))) ?? [];
  const quoting = (await promptsQuoting(opened, rows)).map(({ file, place }) =>
    [file, place].filter(Boolean).join(', '),
  );
  const isLocked = lockIds(store.files).length > 0;
  const found: Record<Unreachable['kind'], string[]> = {
    audio: rows.flatMap(({ audio }) => (audio ? audioFilesOf(study.dir, audio) : [])),
    transcript: transcripts.filter(({ bytes }) => bytes !== undefined).map(({ name }) => name),
    cohort: rows.map(({ place }) => `${study.file.cohort}, ${place}`),
    prompt: [
      ...quoting.map((where) => `${where}, and the stored prompts made from it`),
      ...(isLocked ? quoting.map((where) => `${where}, in ${STARTED_FROM_LOCK}`) : []),
    ],
    workbook: [
      ...((await collectProblems([], () => workbookPlaces(opened, participant))) ?? []),
      'any other workbook rows about them',
    ],
    service: hosts,
    batch: describeBatchesHolding(store.files, participant),
    packet: packets.map(describePacket),
    report: [
      ...reports.map(({ folder, shared }) => `${folder}${shared ? ' (figures only)' : ''}`),
      ...keptReportFolders(store.files),
      // Its prompts may quote them although this study's no longer do.
      ...(isLocked ? [`${STARTED_FROM_LOCK} (figures, and the prompts and protocols as they then were)`] : []),
    ],
    backup: ['copies, backups and git history of this study'],
  };
  return Object.entries(found).flatMap(([kind, all]) =>
    [...new Set(all)].map((what) => ({ kind: kind as Unreachable['kind'], what })),
  );
}

/** Two packets may be given one name on one day. */
function describePacket({ id, name, exportedAt }: PacketNote): string {
  return `${name}, exported ${exportedAt.slice(0, 10)} at ${exportedAt.slice(11, 16)} UTC (packet ${id.slice(0, 8)})`;
}

/** The first cell of each of their ratings. */
async function workbookPlaces(opened: OpenStudy, participant: string): Promise<string[]> {
  if (hasErrors(opened.problems)) return [];
  const { tasks } = await readReferences(planFreezing(opened, { participant: [participant] }));
  return [...tasks.values()]
    .flatMap(({ sessions }) => [...sessions.values()])
    .flatMap(({ primary, second, agreement }) => agreement?.behind ?? [primary, second])
    .flatMap((rating) => (rating && firstCellOf(rating)) ?? [])
    .map(({ file, place }) => `${file}, from ${place}`);
}
