import type { Command } from 'commander';
import { counted } from '../../wording/figures.js';
import type { StudyOptions } from '../../workflows/steps/options.js';
import type { VerifyOptions, VerifyResult } from '../../workflows/verify.js';
import type { WithdrawResult } from '../../workflows/withdraw.js';
import { EXIT, perform, studyCommand } from '../command.js';
import { print, printProblems, table } from '../print.js';

export function addCustodyCommands(program: Command): void {
  studyCommand(program, 'verify', 'check every hash and seal, and that all scorers got the same evidence')
    .option('--seal <digest>', 'a published digest that the study must hold')
    .option('--lock <digest>', 'a published lock that the study must hold')
    .action((options: VerifyOptions & { json?: boolean }) =>
      perform(options, {
        run: async () => (await import('../../workflows/verify.js')).verify(options),
        print: printVerify,
        next: ({ ok }) => ({
          advice: ok
            ? '`earwitness audit` tests the numbers themselves.'
            : 'see to each fault, and run `earwitness verify` again.',
        }),
        exitCode: ({ ok }) => (ok ? EXIT.done : EXIT.damaged),
      }),
    );

  studyCommand(program, 'seal', "print one digest of the study's evidence, for a preregistration")
    .option('--list', 'print each sealed file with its hash, and nothing else')
    .action((options: StudyOptions & { json?: boolean; list?: boolean }) =>
      perform(options, {
        run: async () => (await import('../../workflows/seal.js')).seal(options),
        print({ digest, file, listing, participants, transcripts, calls }) {
          const held = `${counted(transcripts, 'transcript')} and ${counted(calls, 'call')} of ${counted(participants, 'participant')}`;
          if (options.list) print(listing.trimEnd());
          else print(digest, `Sealed ${held}. The list is in ${file}.`);
        },
        next: () =>
          options.list
            ? undefined
            : { advice: 'publish the digest. `earwitness verify --seal DIGEST` checks a study against it.' },
      }),
    );

  studyCommand(program, 'withdraw <participant>', 'erase everything derived from a participant')
    .option('-y, --yes', 'do not ask first')
    .action((participant: string, options: StudyOptions & { json?: boolean }) =>
      perform(options, {
        run: async (interaction) =>
          (await import('../../workflows/withdraw.js')).withdraw({ ...options, ...interaction, participant }),
        print: printWithdrawal,
      }),
    );
}

function printVerify({
  ok,
  problems,
  artifacts,
  records,
  calls,
  sameEvidenceGroups,
  seals,
  locks = [],
}: VerifyResult): void {
  printProblems(problems);
  print(
    ...seals.map(
      (seal) =>
        `Seal ${seal.digest} of ${seal.sealedAt.slice(0, 10)}: ${seal.ok ? 'holds' : 'BROKEN'}; ` +
        `${counted(seal.intact, 'file')} intact, ${seal.withdrawn} withdrawn, ${seal.added} added since.`,
    ),
    ...locks.map(
      ({ digest, lockedAt, inForce }) =>
        `Lock ${digest} of ${lockedAt.slice(0, 10)}: ${inForce ? 'in force' : 'replaced by a later one'}.`,
    ),
    ok
      ? `Verified ${counted(artifacts, 'transcript')} and ${counted(records, 'record')}. In ${counted(calls, 'call')} on ${counted(sameEvidenceGroups, 'prompt')}, every scorer got the same messages.`
      : `Not verified: ${counted(problems.filter(({ severity }) => severity === 'error').length, 'fault')}.`,
  );
}

function printWithdrawal({ participant, erased, copies, unreachable }: WithdrawResult): void {
  const files = Object.entries(erased).map(([kind, number]) => `${number} in ${kind}`);
  const rows = unreachable.map(({ kind, what }) => [kind, what]);
  print(
    `${participant} is withdrawn, and no later run brings them back. Files erased: ${files.join(', ')}.`,
    copies.length > 0 && `That includes what lay in these copies:\n${copies.map((copy) => `  ${copy}`).join('\n')}`,
    erased.reports > 0 &&
      '`earwitness evaluate` makes the report again without them, and `earwitness scores` the score sheet.',
    '',
    'Earwitness cannot reach these; see to them yourself:',
    ...table(['kind', 'where'], rows),
  );
}
