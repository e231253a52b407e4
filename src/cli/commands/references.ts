import type { Command } from 'commander';
import { counted, listed, whole } from '../../wording/figures.js';
import type { MappedWorkbook, ReferencesCheck } from '../../workflows/references.js';
import type { GridOptions, StudyOptions } from '../../workflows/steps/options.js';
import { perform, studyCommand, withFilters } from '../command.js';
import { print, printProblems, table } from '../print.js';

type Json = { json?: boolean };

const workflow = (): Promise<typeof import('../../workflows/references.js')> => import('../../workflows/references.js');

const MOST_UNREAD = 20;
const MOST_BLANKS = 5;

export function addReferencesCommand(program: Command): void {
  const references = program.command('references').description("map the clinicians' workbooks, and try the mapping");

  studyCommand(references, 'draft <file>', 'look at a workbook and write its mapping, for you to confirm').action(
    (file: string, options: StudyOptions & Json) =>
      perform(options, {
        run: async () => (await workflow()).draftReferences({ ...options, file }),
        print: printDraft,
      }),
  );

  withFilters(studyCommand(references, 'check', 'try the mapping, and print counts but no scores')).action(
    (options: GridOptions & Json) =>
      perform(options, {
        run: async () => (await workflow()).checkReferences(options),
        print: printCheck,
        next: ({ workbooks }) =>
          workbooks.length < 2
            ? undefined
            : { advice: '`earwitness status` shows what is left to run before the report.', keepsFilters: true },
      }),
  );

  withFilters(studyCommand(references, 'template', 'write an empty workbook with drop-downs, and its mapping'))
    .option('--out <file>', 'where to write it (default: references/scores.xlsx in the study)')
    .option('--rater <name...>', 'give each of these raters a row; the first is the primary one (default: A)')
    .action((options: GridOptions & Json) =>
      perform(options, { run: async () => (await workflow()).writeReferenceTemplate(options), print: printTemplate }),
    );
}

function printDraft({ file, mapping, added, noStudy, unread = [] }: MappedWorkbook): void {
  const columns = `${unread.slice(0, MOST_UNREAD).join(', ')}${unread.length > MOST_UNREAD ? ', ...' : '.'}`;
  print(
    mapping,
    unread.length > 0 && `It does not read ${counted(unread.length, 'column')}: ${columns}`,
    added
      ? 'Added this to references.yaml.'
      : `Nothing was written: ${noStudy ? 'there is no study here' : 'references.yaml maps this file already'}.`,
    added && file.startsWith('../') && 'The workbook lies outside the study, so it will not move with it.',
    'Confirm that each column is the one meant and what each value means, replace any FILL IN, and remove "draft: true". Then run: earwitness references check',
  );
}

function printTemplate({ file, added }: MappedWorkbook): void {
  print(
    `Wrote ${file}${added ? ', and added its mapping to references.yaml' : ''}.`,
    'A blank cell is missing, never zero. Once it is filled in, run: earwitness references check',
  );
}

function printCheck({ tasks, workbooks, warnings }: ReferencesCheck): void {
  printProblems(
    warnings.filter(({ code }) => !code.startsWith('reference-only-in')),
    { all: true },
  );
  const header = [
    'task',
    'holds',
    'recordings',
    'scored',
    'by two raters',
    'values',
    'missing',
    'not in cohort',
    'totals differ',
  ];
  const rows = tasks.map((counts) => {
    const { read, missing } = counts.holds === 'items' ? counts.items : counts.totals;
    const { task, holds, recordings, scored, doubleRated, onlyInReferences, totalMismatches } = counts;
    const [notInCohort, differing] = [onlyInReferences.length, totalMismatches.length];
    // A battery with no workbook of its own is scored through its tasks.
    const held = holds === 'none' && scored > 0 ? 'its tasks' : holds;
    return [task, held, recordings, scored, doubleRated, read, missing, notInCohort, differing];
  });
  const raters = tasks.filter(({ primaryRaters }) => primaryRaters.length > 0).map(describeRaters);
  const listOf = (title: string, sessions: { participant: string; visit: string }[]): string[] => {
    const names = sessions.map(({ participant, visit }) => (visit ? `${participant} (visit ${visit})` : participant));
    return names.length > 0 ? [`${title}: ${names.join(', ')}.`] : [];
  };
  const unmatched = tasks.flatMap(({ task, holds, agreement, onlyInCohort, onlyInReferences }) => [
    ...listOf(
      `In the cohort, with no ${task} scores ${agreement ? 'that are agreed or settled' : 'from the primary rater'}`,
      holds === 'none' ? [] : onlyInCohort,
    ),
    ...listOf(`With ${task} scores, and not in the cohort`, onlyInReferences),
  ]);
  const files = counted(Math.max(0, workbooks.length - 1), 'workbook');
  print(
    ...table(header, rows),
    '',
    ...raters,
    ...unmatched,
    ...tasks.flatMap(describeBlanks),
    `Read ${files} with no errors.`,
  );
  if (workbooks.length < 2) print('To map one, run: earwitness references draft FILE');
}

function describeBlanks({ task, blanks }: ReferencesCheck['tasks'][number]): string[] {
  if (blanks.length === 0) return [];
  const named = blanks.slice(0, MOST_BLANKS).map(({ file, place }) => `  ${file}, ${place}`);
  const more = blanks.length > MOST_BLANKS ? [`  and ${blanks.length - MOST_BLANKS} more (--json lists them)`] : [];
  return [
    `In ${task}, ${counted(blanks.length, 'blank')} that no basal or stop rule explains will count as missing:`,
    ...named,
    ...more,
  ];
}

function describeRaters({ task, primaryRaters, secondRaters, agreement }: ReferencesCheck['tasks'][number]): string {
  if (!agreement) {
    const second = secondRaters.length > 0 ? `; second: ${secondRaters.join(', ')}` : '';
    return `Primary rater of ${task}: ${primaryRaters.join(', ')}${second}.`;
  }
  const { deciders, agreed, disputed, unsettled, completed, incomplete } = agreement;
  const rule = [`what ${listed(primaryRaters)} agree on`, ...deciders].join(', else ');
  return (
    `Reference of ${task}: ${rule}. They agree on ${counted(agreed, 'score')}, and differ on ${whole(disputed)} (${whole(unsettled)} unsettled).` +
    (completed + incomplete > 0
      ? ` Not all of them gave another ${whole(completed + incomplete)} (${whole(incomplete)} with no reference).`
      : '')
  );
}
