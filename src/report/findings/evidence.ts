import { meanBy } from 'es-toolkit/math/meanBy';
import { lowerFirst } from 'es-toolkit/string/lowerFirst';
import { upperFirst } from 'es-toolkit/string/upperFirst';
import type { Contrast } from '../../evaluation/evaluation.js';
import { transcribedIn, transcribedNote } from '../../evaluation/outcomes/transcribed.js';
import { isSameCell } from '../../study/cell.js';
import { listed, points } from '../../wording/figures.js';
import { isOfForm } from '../effects.js';
import { factorLevels } from '../featured.js';
import { levelLabel, scorerLabel } from '../labels.js';
import type { ReportTask } from '../report.js';
import { adjusted } from './phrases.js';

/** Two ASR systems, and the first's figures minus the second's. */
interface Gap {
  systems: [string, string];
  agreement: number;
  coverage: number;
}

/**
 * Which ASR system's evidence scored closer to the clinician, pair by pair, over all scorers and conditions. The main
 * report sets the closest system's recogniser against each other one, and leaves the other pairs to the supplement.
 */
export function compareEvidence(
  task: ReportTask,
  contrasts: readonly Contrast[],
  part: 'main' | 'supplement',
): string[] {
  if (task.conclusion.kind === 'none' && task.conclusion.why !== 'nothing-ranked') return [];
  const systems = factorLevels(task.cells, 'asr');
  const own = contrasts.filter((row) => row.task === task.task && ['asr', 'human'].includes(row.family));
  return systems.flatMap((first) =>
    systems.flatMap((second) => {
      if (partOf(task, [first, second]) !== part) return [];
      const [agreement, coverage] = ['agreementAll', 'coverage'].map((outcome) =>
        own.find((row) => row.outcome === outcome && row.contrast === `${first}-${second}`),
      );
      if (!agreement || !coverage || agreement.delta === null || coverage.delta === null) return [];
      const gap: Gap = { systems: [first, second], agreement: agreement.delta, coverage: coverage.delta };
      const sentence = isOfForm(agreement) ? describeGapOfForm(task, gap) : describeGap(task, gap, agreement);
      const transcribed = transcribedIn(agreement.note);
      return transcribed ? `${upperFirst(transcribedNote(transcribed))}: ${lowerFirst(sentence)}` : sentence;
    }),
  );
}

function partOf({ conclusion, outcomes }: ReportTask, systems: Gap['systems']): 'main' | 'supplement' {
  const hasClosest = conclusion.kind === 'closest' && systems.includes(conclusion.best.cell.asr);
  return hasClosest && !systems.some((asr) => outcomes.human.includes(asr)) ? 'main' : 'supplement';
}

function describeGap(task: ReportTask, gap: Gap, { shown, pHolm }: Contrast): string {
  const { closer, further, size, coverage } = inWords(task, gap);
  const gaps = `${size} (${adjusted(pHolm)}), ${coverage}`;
  return shown
    ? `The evidence of ${closer} scored closer to the clinician than that of ${further}, by ${gaps}.`
    : `Between the evidence of ${closer} and of ${further} there is no difference shown: the first is ahead by ${gaps}.`;
}

function describeGapOfForm(task: ReportTask, gap: Gap): string {
  const { closer, further, size, coverage } = inWords(task, gap);
  const warning = `The evidence of ${closer} is ahead of that of ${further} by ${size}, ${coverage}, but a cell in that gap is not scorable, so it is no measure of judgement.`;
  const compared = task.cells.filter(({ cell }) => gap.systems.includes(cell.asr));
  const broken = factorLevels(
    compared.filter(({ unranked }) => unranked?.why === 'not-scorable'),
    'scorer',
  );
  const rest = gapWithout(task, gap.systems, broken);
  if (!rest) return warning;
  const without = inWords(task, rest);
  const scorers = listed(broken.map((scorer) => scorerLabel(task, scorer)));
  return `${warning} Without ${scorers}, ${without.closer} is ahead by ${without.size}, ${without.coverage} (not tested; leave it out with --scorer for a test).`;
}

/** Over the other scorers' cells. Undefined where the two systems were not measured on the same recordings. */
function gapWithout({ cells }: ReportTask, systems: Gap['systems'], scorers: readonly string[]): Gap | undefined {
  const [first, second] = systems;
  const pairs = cells.flatMap((a) => {
    if (a.cell.asr !== first || scorers.includes(a.cell.scorer)) return [];
    const b = cells.find(({ cell }) => isSameCell(cell, { ...a.cell, asr: second }));
    return b && !a.transcribed && !b.transcribed ? { a, b } : [];
  });
  if (pairs.length === 0) return undefined;
  const mean = (figure: 'agreementAll' | 'coverage'): number =>
    meanBy(pairs, ({ a, b }) => (a[figure].value ?? 0) - (b[figure].value ?? 0));
  return { systems, agreement: mean('agreementAll'), coverage: mean('coverage') };
}

function inWords(
  task: ReportTask,
  { systems: [first, second], agreement, coverage }: Gap,
): Record<'closer' | 'further' | 'size' | 'coverage', string> {
  const isFirstCloser = agreement >= 0;
  const covered = isFirstCloser ? coverage : -coverage;
  return {
    closer: levelLabel(task, 'asr', isFirstCloser ? first : second),
    further: levelLabel(task, 'asr', isFirstCloser ? second : first),
    size: `${points(Math.abs(agreement))} percentage points`,
    coverage: describeCoverageGap(covered),
  };
}

function describeCoverageGap(gap: number): string {
  const size = points(Math.abs(gap));
  if (size === '0.0') return gap === 0 ? 'at equal coverage' : 'at nearly equal coverage';
  return `at a coverage ${size} points ${gap > 0 ? 'higher' : 'lower'}`;
}
