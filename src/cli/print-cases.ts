import { counted, percent, withSubset } from '../wording/figures.js';
import type { Case, CasesResult, ReadCase } from '../workflows/cases.js';
import type { IsolateResult } from '../workflows/isolate.js';
import type { ReplayResult } from '../workflows/replay.js';
import { cellLabel, forPart, itemLabel } from './labels.js';
import { print, printProblems, table } from './print.js';
import { printStage } from './print-stage.js';

type Trial = IsolateResult['repeat']['trials'][number];

const MOST_LISTED = 40;
/** The artifact and the view are cut here; `show` and `--json` give them whole. */
const MOST_CHARACTERS = 600;

export function printCases(
  { cases, kept, selected, added, rates, warnings }: CasesResult,
  options: { all?: boolean; id?: string },
): void {
  printProblems(warnings);
  const read = cases.filter((one): one is ReadCase => 'input' in one);
  for (const one of read) print(...caseLines(one), ...[one, ...(one.otherParts ?? [])].flatMap(callLines), '');
  if (options.id !== undefined) return;
  if (read.length > 0) {
    print(`${read.length} of ${counted(selected, 'case')}. Another --seed draws others.`);
    return;
  }
  printList(['case', 'recording', 'cell', 'decision', 'reference', 'confidence', ''], cases.map(caseRow), options);
  if (rates) printRates(rates);
  print(
    `${counted(kept, 'case')} kept, ${added} of them new${selected < kept ? `; the filters leave ${selected}` : ''}.`,
    selected > 0 && 'Read one with `earwitness cases show ID`, or take it apart with `earwitness cases isolate ID`.',
  );
}

function caseRow(one: Case): (string | number)[] {
  const remarks = [
    one.tagToday ? `${one.tag}, now ${one.tagToday}` : one.tag !== 'valid' && one.tag,
    one.standing !== 'current' && one.standing,
    one.rulings.length > 0 && 'ruled on',
  ];
  const remark = remarks.filter(Boolean).join(', ');
  return [
    one.id,
    itemLabel(one),
    cellLabel(one.cell),
    scoreOf(one),
    one.reference,
    String(one.confidence ?? '-'),
    remark,
  ];
}

function printRates({ cells, domain, threshold: { value, declared } }: NonNullable<CasesResult['rates']>): void {
  const rows = cells.map((cell) => {
    const { task, items, coverage, outOfDomain, adversarial } = cell;
    const wrong = `${cell.wrong} (${percent(cell.wrongRate)})`;
    const confident = cell.confidentRate === null ? 'N/A' : `${cell.confident} (${percent(cell.confidentRate)})`;
    return [
      task,
      withSubset(cellLabel(cell), cell.transcribed),
      items,
      percent(coverage),
      wrong,
      confident,
      outOfDomain,
      adversarial,
    ];
  });
  print(
    `Wrong decisions on valid input. ${domain}`,
    `Confident is ${value} or more${declared ? '' : ', as the study declares no reviewThreshold'}; N/A where a scorer states no confidence.`,
    ...table(['task', 'cell', 'items', 'coverage', 'wrong', 'confident', 'out of domain', 'adversarial'], rows),
    '',
  );
}

export function printIsolation(result: IsolateResult): void {
  const { repeat, input, confidence, probes, notRun } = result;
  const { heard } = result.case;
  const { sentAbout, reported } = input.promptTokens;
  const threshold = `the review threshold of ${confidence.threshold.value}${confidence.threshold.declared ? '' : ' (the default: the study declares none)'}`;
  const placed = {
    'not-stated': `none stated, so ${threshold} cannot sort this decision.`,
    'passes-review': `${confidence.value} is at or above ${threshold}, so this error would pass unreviewed.`,
    'goes-to-review': `${confidence.value} is under ${threshold}, so a clinician would see this error.`,
  };
  const facts = [
    input.viewInMessages !== null &&
      `The stored messages ${input.viewInMessages ? 'hold' : 'do not hold'} this view of the artifact byte for byte.`,
    input.quotationInView !== null && `The scorer's quotation is ${input.quotationInView ? '' : 'not '}in it.`,
    reported !== null && `About ${sentAbout} tokens were sent, and the server counted ${reported}.`,
  ];
  const rows = probes.trials.map(({ edit, description, skipped = '', trial }) =>
    trial ? [edit, trial.result, scoreOf(trial), description] : [edit, 'not made', '', skipped],
  );
  const entered = input.view ?? result.case.input.map(({ content }) => content).join('\n');
  printProblems(result.warnings);
  print(
    ...caseLines(result.case),
    '',
    result.otherVersions.length > 0 &&
      `The model is no longer the one that erred: ${result.otherVersions.join(', ')} answered. Its replies count in no verdict.\n`,
    `1. Repeat: ${repeat.verdict}. ${notRun ?? `The identical request gave: ${repeat.trials.map(scoreOf).join(', ')}.`}`,
    `2. Input: ${facts.filter(Boolean).join(' ')}`,
    ...excerpt('The artifact', input.artifact, heard),
    ...excerpt('What entered the model', entered, heard),
    `3. Confidence: ${placed[confidence.verdict]}`,
    `4. Probes: ${probes.verdict}. The decision stays wrong on ${probes.stillWrong} of ${counted(probes.answered, 'nearby input')}.`,
    ...(rows.length > 0 ? table(['edit', 'result', 'decision', ''], rows) : []),
    probes.trials.some(({ typed }) => typed) &&
      '  Typed edits may change what is right, so they are not in that count.',
    '',
    result.caveat,
  );
  printStage(result.calls);
}

export function printReplay(
  { scorer, counts, cases, calls, warnings }: ReplayResult,
  options: { all?: boolean },
): void {
  printProblems(warnings);
  const rows = cases.map((one) => {
    const now = one.now ? scoreOf(one.now) : '';
    const result = one.why ? `${one.result}: ${one.why}` : one.result;
    return [one.id, itemLabel(one), cellLabel(one.cell), scoreOf(one.before), now, one.reference, result];
  });
  printList(['case', 'recording', 'cell', 'before', 'now', 'reference', 'result'], rows, options);
  printStage(calls);
  const others = (['failed', 'skipped', 'resolved'] as const)
    .filter((key) => counts[key] > 0)
    .map((key) => `, ${counts[key]} ${key}`);
  print(
    `${counted(cases.length, 'case')} on ${scorer}: ${counts.fixed} fixed, ${counts.stillWrong} still wrong, ${counts.changed} changed${others.join('')}.`,
    'Cases are past errors, not a sample: only the grid shows what a scorer newly gets wrong.',
  );
}

function callLines({ part, input, reply }: Pick<ReadCase, 'part' | 'input' | 'reply'>): string[] {
  return [`--- input${forPart(part)}`, ...input.map(({ content }) => content), `--- raw reply${forPart(part)}`, reply];
}

function caseLines(one: Case): string[] {
  const { runtime } = one;
  const probabilities = Object.entries(one.labelProbabilities ?? {}).map(
    ([label, chance]) => `${label} ${chance.toFixed(3)}`,
  );
  const withProbabilities = probabilities.length > 0 ? `; label probabilities: ${probabilities.join(', ')}` : '';
  const engine = runtime.engine ? ` ${JSON.stringify(runtime.engine)}` : '';
  const memory = `${(runtime.memoryBytes / 2 ** 30).toFixed(0)} GiB`;
  const rulings = one.rulings.map(({ reviewer, score, note, causes }) => {
    const parts = [`${score}, by ${reviewer}`, ...causes.map(({ asr, cause }) => `${asr}: ${cause}`), note];
    return parts.filter(Boolean).join('; ');
  });
  const fields: [string, unknown][] = [
    ['verdict', one.verdict],
    ['target', one.target],
    ['heard', one.heard],
    ['reason', one.reason],
    ['confidence', `${one.confidence ?? 'none stated'}${withProbabilities}`],
    ['look first', one.attribution],
    ...rulings.map((ruling): [string, string] => ['ruling', ruling]),
    ['input', `artifact ${one.inputHash.artifact.slice(0, 12)}, messages ${one.inputHash.messages.slice(0, 12)}`],
    ['model', `${one.modelVersion ?? 'version not stated'}${engine}`],
    [
      'runtime',
      `Earwitness ${runtime.earwitness}, Node ${runtime.node}; ${one.latencyMs === null ? 'from a batch file' : `${Number(one.latencyMs.toFixed(1))} ms`}`,
    ],
    ['hardware', `${runtime.platform}, ${runtime.cpu}, ${counted(runtime.cores, 'core')}, ${memory}`],
    ...one.why.map((why, place): [string, string] => [place === 0 ? one.tag : '', why]),
    ['tag today', one.tagToday],
  ];
  return [
    `Case ${one.id} (${one.standing}): ${itemLabel(one)}, ${cellLabel(one.cell)}`,
    ...fields.filter(([, value]) => value).map(([name, value]) => `  ${name.padEnd(13)} ${String(value)}`),
  ];
}

function printList(header: string[], rows: (string | number)[][], { all }: { all?: boolean }): void {
  if (rows.length === 0) return;
  const shown = all ? rows : rows.slice(0, MOST_LISTED);
  const hidden = rows.length - shown.length;
  print(table(header, shown).join('\n'), hidden > 0 && `  and ${hidden} more; --all lists them`, '');
}

/** A long text is cut to the stretch around the scorer's quotation, or to its start. */
function excerpt(title: string, text: string, quotation: string | null): string[] {
  const at = quotation ? text.indexOf(quotation) : 0;
  const from = Math.max(0, Math.min(at - MOST_CHARACTERS / 2, text.length - MOST_CHARACTERS));
  const cut = text.length > MOST_CHARACTERS ? `, from character ${from + 1} of ${text.length} (--json has it all)` : '';
  const lines = text
    .slice(from, from + MOST_CHARACTERS)
    .trimEnd()
    .split('\n');
  return [`   ${title}${cut}:`, ...lines.map((line) => `   | ${line}`)];
}

function scoreOf({ decision, points, status, fault }: Pick<Trial, 'decision' | 'points'> & Partial<Trial>): string {
  if (points === null) return `${status}${fault ? ` (${fault})` : ''}`;
  return decision === null ? String(points) : `${decision} (${points})`;
}
