import { InputError } from '../errors.js';
import { removeOrphanedAudio } from '../formats/audio/scratch.js';
import { suggest } from '../formats/nearest.js';
import { findPersonalFolders, type PersonalFolder } from '../metadata/copies.js';
import { Inventory } from '../metadata/inventory.js';
import { folderNameOf, type PERSONAL_ROOTS, REPORTS_FOLDER } from '../metadata/layout.js';
import type { RecordFiles } from '../metadata/record-files.js';
import { storedSpelling } from '../metadata/respelt-ids.js';
import { copiesOfReports, findReports } from '../metadata/stale-reports.js';
import { eraseRemains, findRemains, hostsThatReceived, readTombstone, writeTombstone } from '../metadata/withdrawal.js';
import { inspectStudy } from '../plan/open-study.js';
import { draftsIn } from '../report/drafts.js';
import { otherReportFolders } from '../report/folders.js';
import { listed } from '../wording/figures.js';
import { type ErasureWarnings, warningsOf } from './steps/erasures.js';
import { agreed, type Interaction, type StudyOptions } from './steps/options.js';
import { findUnreachable, type Unreachable } from './steps/unreachable.js';

export interface WithdrawOptions extends StudyOptions, Interaction {
  participant: string;
}

export interface WithdrawResult extends ErasureWarnings {
  participant: string;
  /** How many files this run erased, by kind. */
  erased: Record<keyof typeof PERSONAL_ROOTS | 'reports', number>;
  /** The copied folders that some of them lay in, from the study folder. */
  copies: string[];
  /** What Earwitness does not own, and the user must see to. */
  unreachable: Unreachable[];
}

/** Erases everything derived from one participant, for good, once the user has agreed. Again, it erases what has come back. */
export async function withdraw(options: WithdrawOptions): Promise<WithdrawResult> {
  const participant = options.participant.trim().normalize();
  const opened = await inspectStudy(options, participant);
  const { files } = opened.store;
  const folderName = folderNameOf(participant);
  const tombstone = readTombstone(files, folderName);
  const folders = findPersonalFolders(files).filter((folder) => folder.folderName === folderName);
  const spelling = tombstone ? undefined : storedSpelling(files, new Inventory(files), participant);
  if (spelling !== undefined) {
    const message = `The records spell "${participant}" as "${spelling}". Nothing was erased.`;
    throw new InputError({ code: 'id-respelt', message, cure: `Did you mean "${spelling}"?` });
  }
  const ids = [...new Set(opened.study.recordings.map((row) => row.participant))];
  if (!tombstone && !ids.includes(participant) && folders.length === 0) {
    const message = `Neither the cohort nor the records have a participant "${participant}".`;
    throw new InputError({ code: 'unknown-participant', message, cure: suggest(participant, ids, 'participants') });
  }
  const hosts = [...new Set([...(tombstone?.hosts ?? []), ...hostsThatReceived(files, folders)])];
  const unreachable = await findUnreachable(opened, participant, hosts);
  // Whoever clears a report that was written elsewhere would not see a hidden draft beside it.
  const drafts = (await otherReportFolders(opened.store)).flatMap((folder) =>
    draftsIn(files.path(folder)).flatMap((name) => files.listDeep(`${folder}/${name}`)),
  );
  if (!tombstone) {
    await requireConsent(options, participant, accountOf(files, folders, [...findReports(files), ...drafts]));
    await writeTombstone(files, participant, hosts);
  }
  const remains = findRemains(files, [folderName], drafts);
  const account = accountOf(files, remains.folders, remains.reports);
  await eraseRemains(files, remains);
  await removeOrphanedAudio();
  return { participant, ...account, unreachable, ...warningsOf(opened) };
}

async function requireConsent(options: Interaction, participant: string, { erased, copies }: Account): Promise<void> {
  const preview =
    `Withdrawing ${participant} erases, for good: ${erased.artifacts} artifacts, ${erased.records} records (prompts and replies), ` +
    `${erased.rulings} files of rulings and ${erased.cases} of cases, and all ${erased.reports} files in ${REPORTS_FOLDER}/.` +
    (copies.length > 0 ? ` Some of them lie in copies: ${listed(copies)}.` : '');
  if (await agreed(options, `${preview}\nErase them?`)) return;
  throw new InputError({
    code: 'needs-consent',
    message: `${preview} Nothing was erased.`,
    cure: 'To go on, add --yes.',
  });
}

type Account = Pick<WithdrawResult, 'erased' | 'copies'>;

function accountOf(files: RecordFiles, folders: PersonalFolder[], reports: string[]): Account {
  const count = (root: PersonalFolder['root']): number =>
    folders.filter((folder) => folder.root === root).flatMap(({ path }) => files.listDeep(path)).length;
  const erased = {
    artifacts: count('artifacts'),
    records: count('records'),
    rulings: count('rulings'),
    cases: count('cases'),
    reports: reports.length,
  };
  const ofReports = copiesOfReports(files).filter((copy) =>
    reports.some((path) => path.startsWith(files.path(`${copy}/`))),
  );
  return { erased, copies: [...folders.filter(({ isCopy }) => isCopy).map(({ path }) => path), ...ofReports] };
}
