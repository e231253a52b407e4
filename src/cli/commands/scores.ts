import type { Command } from 'commander';
import { counted, decimal, fraction, interval, percent } from '../../wording/figures.js';
import type { ScoresOptions, ScoresResult } from '../../workflows/scores.js';
import { perform, studyCommand } from '../command.js';
import { afterScores } from '../next-step.js';
import { print, printProblems, table } from '../print.js';

type Share = ScoresResult['tasks'][number]['workload'];

export function addScoresCommand(program: Command): void {
  studyCommand(program, 'scores', "write the score sheet, from the used system's decisions and the rulings")
    .option('--out <dir>', 'where to write it (default: reports in the study)')
    .action((options: ScoresOptions & { json?: boolean }) =>
      perform(options, {
        run: async () => (await import('../../workflows/scores.js')).scores(options),
        print: printScores,
        next: afterScores,
      }),
    );
}

function printScores({ files, notices, visits, tasks, lock, warnings }: ScoresResult): void {
  const rows = tasks.flatMap(({ task, settled, recordings, workload, wrongAmongUnflagged, unheard, validation }) => {
    const left =
      unheard.wrong === null
        ? 'not known'
        : `about ${decimal(unheard.wrong, 1)} of ${unheard.items}, at most ${decimal(unheard.wrongAtMost, 1)}`;
    const own = [task, `${settled} of ${recordings}`, shareWords(workload), shareWords(wrongAmongUnflagged), left];
    if (!validation) return [own];
    return [
      own,
      ['  in validation', '', shareWords(validation.workload), shareWords(validation.wrongAmongUnflagged), ''],
    ];
  });
  print(
    ...notices,
    lock
      ? `The system is that of the lock ${(lock.validatedUnder ?? lock.digest).slice(0, 12)}${lock.edits.length > 0 ? ', and has been edited since' : ''}.`
      : 'The system was never locked.',
    '',
    ...table(['task', 'settled', 'flagged', 'wrong, of the unflagged', 'errors left'], rows),
    '',
    `Wrote the scores of ${counted(visits, 'visit')}:`,
    ...Object.values(files).map((file) => `  ${file}`),
  );
  printProblems(warnings, { all: true });
}

function shareWords(share: Share): string {
  if (share.value === null) return percent(null);
  return `${percent(share.value)} (${[fraction(share), interval(share, percent)].filter(Boolean).join('; ')})`;
}
