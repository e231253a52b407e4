import { TEST_SET } from '../evaluation/lock/test-set.js';
import { listed } from '../wording/figures.js';
import { describeSeal, fullestSeal } from './custody.js';
import { countOf } from './featured.js';
import type { Report } from './report.js';

export interface ChecklistItem {
  topic: string;
  state: 'filled' | 'author needed' | 'not applicable';
  /** Where the report has it, or what the author must add. */
  where: string;
  /** Its items in GRRAS, TRIPOD-LLM, STARD-AI and MI-CLEAR-LLM. */
  numbers: string[];
}

const ONLY_AUTHORS: [topic: string, needed: string][] = [
  ['Ethics and consent', 'The approval, and what participants agreed to, any hosted service included'],
  ['Sampling and sample size', 'How participants were chosen, and why this many'],
  ['Raters', 'Their training, and whether they were blind to each other and to the systems'],
  ['Training cut-off', 'Each model’s, and whether the test’s items could be in its training data'],
  ['Registration', 'Where the protocol, margins and cut-offs were declared beforehand'],
  ['Funding, conflicts, patient involvement', 'A statement of each'],
  ['Interpretation', 'What the figures mean for practice, and their limits'],
];

/** What reporting guidelines ask for, and whether these records supply it. */
export function checklistOf(report: Report): ChecklistItem[] {
  const { tasks, usage, promptVersions, figures } = report;
  const any = (figure: string): boolean => tasks.some((task) => countOf(task, figure) > 0);
  const ran = usage.every(({ calls }) => calls > 0);
  const item = (topic: string, numbers: string, filled: string, lacking?: string | false): ChecklistItem => ({
    topic,
    state: lacking ? 'author needed' : 'filled',
    where: lacking || filled,
    numbers: numbers.split('|'),
  });
  const rules = 'Methods; the points and a hash of the rules are in evaluation.json';
  const prompts = 'Methods; `show --prompt` prints a prompt for a supplement';
  const audio = usage.some(({ decoders }) => decoders.length > 0)
    ? 'The microphones and rooms; the decoder is under Systems and settings'
    : 'How the transcripts and their audio were made';
  const tuned =
    promptVersions.some(({ current }) => !current) &&
    'Which participants were for development; the versions tried are under Prompt versions';
  const oneRater = !any('clinicians.pairs') && 'Nothing was scored twice: say how reliable the reference is';
  const noReferences = !any('R') && 'There are no references yet';
  const notRun = !ran && 'Some systems have not run yet';
  const unblinded =
    report.blindingDoubts.length > 0 &&
    `Confirm that no reference score reached a prompt. The records cannot show it, since ${listed(report.blindingDoubts)}`;
  const blind =
    'No scorer read a template of the study’s own, a cohort column, a worked example, or a protocol that names a participant';
  const subgroups = item('Subgroups', '12|16b, 17|21, 23, 25, 26a|', 'Each task, and its supplement');
  return [
    item('Instrument, form and rules', '2|7c|15a, 16a|', rules),
    item('Models, versions and dates', '2|5c, 6a|13|1, 2', 'Methods; Systems and settings', notRun),
    item('Settings and repeats', '6, 11|6c|15a|7', 'Systems and settings; each task’s supplement'),
    item('Prompts, contract and retries', '8|6d, 6e, 9a|15a|3, 5, 6', prompts),
    item('Audio', '8|5d|13, 14|3', '', audio),
    item('Prompt development', '|5b, 9b, 18|15b|8', 'Prompt versions: the records hold no earlier one', tuned),
    item('Flow of participants', '11|16a, 16d|24|', 'The flow diagram; What left the plan'),
    item('Missing, invalid and undecided outputs', '10|5e|19, 20|', 'The status of every planned item'),
    item('Overlap and agreement of raters', '9, 11|7d, 8a, 8b|12|', 'Clinician against clinician', oneRater),
    item('Models blind to the reference', '8|7d|17a|', blind, unblinded),
    item('Estimates, intervals and method', '10, 13|7a, 17|18, 30, 31|', 'Each task; Methods', noReferences),
    figures.some(({ subgroup }) => subgroup !== '' && subgroup !== TEST_SET)
      ? subgroups
      : { ...subgroups, state: 'not applicable', where: 'This report has no subgroups' },
    item('Description of the cohort', '12|16b|21|', '', 'Age, sex, diagnosis, language and setting'),
    item('Time, cost and hardware', '|12||2', 'Cost and latency; Systems and settings', notRun),
    item(
      'Stored outputs',
      '15|14e, 14f|40a, 40b|',
      'A seal lists every record; its digest is under Seals',
      whyUnsealed(report),
    ),
    ...ONLY_AUTHORS.map(([topic, needed]) => item(topic, '|||', '', needed)),
  ];
}

function whyUnsealed({ seals, tasks }: Report): string | false {
  const seal = fullestSeal(seals);
  if (tasks.some(({ callsToRun }) => callsToRun > 0)) return 'Calls are still to run. Finish them, and then run `seal`';
  if (!seal) return 'Nothing is sealed. Run `seal`, and say who may see the outputs';
  return (seal.covered < seal.records || seal.records === 0) && `${describeSeal(seal)}. Run \`seal\` again`;
}
