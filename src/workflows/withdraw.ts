import { InputError } from '../errors.js';
import { removeOrphanedAudio } from '../formats/audio/scratch.js';
import { suggest } from '../formats/nearest.js';
import { Inventory } from '../metadata/inventory.js';
import { folderNameOf, PERSONAL_ROOTS, personalFolder, REPORTS_FOLDER } from '../metadata/layout.js';
import { storedSpelling } from '../metadata/respelt-ids.js';
import { hostsThatReceived, readTombstone, withdrawFolder } from '../metadata/withdrawal.js';
import { inspectStudy } from '../plan/open-study.js';
import { agreed, type Interaction, type StudyOptions } from './steps/options.js';
import { findUnreachable, type Unreachable } from './steps/unreachable.js';

export interface WithdrawOptions extends StudyOptions, Interaction {
  participant: string;
}

export interface WithdrawResult {
  participant: string;
  /** How many files were erased, by kind. */
  erased: Record<keyof typeof PERSONAL_ROOTS | 'reports', number>;
  /** What Earwitness does not own, and the user must see to. */
  unreachable: Unreachable[];
}

/** Erases everything derived from one participant, for good, once the user has agreed. */
export async function withdraw(options: WithdrawOptions): Promise<WithdrawResult> {
  const opened = await inspectStudy(options);
  const { files } = opened.store;
  const participant = options.participant.trim().normalize();
  const folderName = folderNameOf(participant);
  const tombstone = readTombstone(files, folderName);
  const count = (root: keyof typeof PERSONAL_ROOTS): number => files.listDeep(personalFolder(root, participant)).length;
  const personal = {
    artifacts: count('artifacts'),
    records: count('records'),
    rulings: count('rulings'),
    cases: count('cases'),
  };
  const spelling = tombstone ? undefined : storedSpelling(files, new Inventory(files), participant);
  if (spelling !== undefined) {
    const message = `The records spell "${participant}" as "${spelling}". Nothing was erased.`;
    throw new InputError({ code: 'id-respelt', message, cure: `Did you mean "${spelling}"?` });
  }
  const ids = [...new Set(opened.study.recordings.map((row) => row.participant))];
  if (!tombstone && !ids.includes(participant) && Object.values(personal).every((number) => number === 0)) {
    const message = `Neither the cohort nor the records have a participant "${participant}".`;
    throw new InputError({ code: 'unknown-participant', message, cure: suggest(participant, ids, 'participants') });
  }
  const hosts = tombstone?.hosts ?? hostsThatReceived(files, folderName);
  const erased = { ...personal, reports: tombstone ? 0 : files.listDeep(REPORTS_FOLDER).length };
  const result = { participant, erased, unreachable: await findUnreachable(opened, participant, hosts) };
  if (tombstone) return result;

  const preview =
    `Withdrawing ${participant} erases, for good: ${erased.artifacts} artifacts, ${erased.records} records (prompts and replies), ` +
    `${erased.rulings} files of rulings and ${erased.cases} of cases, and all ${erased.reports} files in ${REPORTS_FOLDER}/.`;
  if (!(await agreed(options, `${preview}\nErase them?`))) {
    throw new InputError({
      code: 'needs-consent',
      message: `${preview} Nothing was erased.`,
      cure: 'To go on, add --yes.',
    });
  }
  await withdrawFolder(files, participant, hosts);
  await removeOrphanedAudio();
  return result;
}
