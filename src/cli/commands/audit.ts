import type { Command } from 'commander';
import type { AuditOptions, AuditResult } from '../../workflows/audit.js';
import { EXIT, perform, studyCommand, withFilters } from '../command.js';
import { cellLabel, recordingLabel } from '../labels.js';
import { print } from '../print.js';

type Finding = AuditResult['findings'][number];
type Findings = [Finding, ...Finding[]];
type Example = Finding['examples'][number] & { reply?: string };

const MOST_EXAMPLES = 5;

export function addAuditCommand(program: Command): void {
  withFilters(
    studyCommand(
      program,
      'audit',
      'can these numbers be trusted? Integrity, controls and warning signs, with no model call',
    )
      .option('--replies', "print each example's raw reply")
      .option('--strict', 'exit with status 4 on any finding'),
  ).action((options: AuditOptions & { json?: boolean; strict?: boolean }) =>
    perform(options, {
      run: async () => (await import('../../workflows/audit.js')).audit(options),
      print: printAudit,
      next: ({ findings }) => ({
        advice:
          findings.length > 0
            ? 'look into each finding before you quote a figure.'
            : '`earwitness seal` gives one digest of the evidence.',
      }),
      exitCode: ({ verdict }) =>
        verdict === 'fail' ? EXIT.damaged : options.strict && verdict !== 'pass' ? EXIT.checkFailed : EXIT.done,
    }),
  );
}

function printAudit({ summary, findings, checks, controls }: AuditResult): void {
  if (controls.length > 0) {
    print('Controls', ...controls.map(({ status, task, message }) => `  ${status.padEnd(7)}  ${task}: ${message}`), '');
  }
  const alike = new Map<string, Findings>();
  for (const found of findings) {
    const key = JSON.stringify([found.code, found.task, found.cure]);
    const earlier = alike.get(key);
    alike.set(key, earlier ? [...earlier, found] : [found]);
  }
  for (const group of alike.values()) print(...describeGroup(group), '');
  const skipped = checks.filter(({ status }) => status === 'skipped');
  if (controls.length === 0 && skipped.length > 0) print(`${skipped.length} checks could not be run.`);
  const examples: Example[] = findings.flatMap((found) => found.examples);
  if (examples.some(({ call, reply }) => call && reply === undefined)) {
    print('--replies prints the raw replies, and `earwitness show PARTICIPANT TASK` their transcripts and prompts.');
  }
  print(summary);
}

/** One check often trips on many cells for one cause, so they share a heading, and the examples go round the cells. */
function describeGroup(group: Findings): string[] {
  const [{ code, task, message, cure }] = group;
  const heading = `${code}${task ? ` (${task})` : ''}:`;
  const examples = group
    .flatMap((found) => found.examples.map((example, place) => ({ example, place })))
    .sort((a, b) => a.place - b.place);
  const more = examples.length - MOST_EXAMPLES;
  return [
    ...(group.length === 1 ? [`${heading} ${message}`] : [heading, ...group.map((found) => `  ${found.message}`)]),
    `  ${cure}`,
    ...examples.slice(0, MOST_EXAMPLES).flatMap(({ example }) => describeExample(example)),
    ...(more > 0 ? [`  and ${more} more; --json lists them`] : []),
  ];
}

function describeExample({ recording, item, cell, file, note, reply }: Example): string[] {
  const where = [
    recording && recordingLabel(recording),
    item && `item ${item}`,
    cell && cellLabel(cell),
    !recording && file,
  ];
  return [
    `  - ${[where.filter(Boolean).join(', '), note].filter(Boolean).join(': ')}`,
    ...(reply ? [`    ${reply}`] : []),
  ];
}
