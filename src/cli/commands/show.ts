import type { Command } from 'commander';
import { clock } from '../../wording/figures.js';
import type { ShownRecording, ShowOptions } from '../../workflows/show.js';
import { parseCount, perform, studyCommand, withFilters } from '../command.js';
import { cellLabel, forPart, recordingLabel } from '../labels.js';
import { print, printable } from '../print.js';

type Kind = 'transcript' | 'artifact' | 'prompt' | 'reply';
type Passage = NonNullable<ShownRecording['artifacts'][number]['passages']>[number];
type ShowFlags = ShowOptions & Partial<Record<Kind | 'json', boolean>>;

interface Section {
  kind: Kind;
  heading: string;
  text?: string;
  /** The stored bytes, where the text is their decoding. A Word document's are unreadable. */
  bytes?: Buffer;
}

export function addShowCommand(program: Command): void {
  withFilters(
    studyCommand(program, 'show [participant] [task]', "one recording's artifact, prompt and reply")
      .option('--transcript', 'only the words, with their times and speakers, to read while you listen')
      .option('--artifact', 'only the frozen transcript, byte for byte')
      .option('--prompt', 'only the prompt, exactly as a model gets it')
      .option('--reply', 'only the reply, as it was returned')
      .option('--item <n>', 'of a test in parts, only the part that holds this item', parseCount),
  ).action((participant: string | undefined, task: string | undefined, options: ShowFlags) => {
    const named = { ...(participant && { participant: [participant] }), ...(task && { task: [task] }) };
    return perform(options, {
      run: async () => (await import('../../workflows/show.js')).show({ ...options, ...named }),
      print: ({ recordings }) => printSections(recordings, options),
      // What one option selects may be piped or hashed, so nothing follows it.
      next: () =>
        isWhole(options) ? { advice: '--transcript, --prompt or --reply shows one part alone.' } : undefined,
    });
  });
}

function isWhole({ transcript, artifact, prompt, reply }: ShowFlags): boolean {
  return !transcript && !artifact && !prompt && !reply;
}

/** One section alone is printed bare, so that it can be piped or hashed. */
function printSections(recordings: ShownRecording[], options: ShowFlags): void {
  const whole = isWhole(options);
  const isWanted = ({ kind }: Section): boolean => whole || options[kind] === true;
  const sections = recordings.flatMap(sectionsOf).filter(isWanted);
  const [only] = sections;
  if (!whole && sections.length === 1 && only?.text !== undefined) {
    process.stdout.write(process.stdout.isTTY ? `${printable(only.text)}\n` : (only.bytes ?? only.text));
    return;
  }
  const absent = recordings.flatMap(absentSectionsOf).filter(isWanted);
  for (const { heading, text } of [...sections, ...absent]) print(`=== ${heading}`, text ?? false, '');
}

function absentSectionsOf({ recording, absences = [] }: ShownRecording): Section[] {
  return absences.map(({ of, message }) => ({
    kind: of,
    heading: `${recordingLabel(recording)}: no ${of}. ${message}`,
  }));
}

function sectionsOf({ recording, artifacts, prompts, calls }: ShownRecording): Section[] {
  const name = recordingLabel(recording);
  return [
    ...artifacts.flatMap(({ asr, state, message, ...artifact }): Section[] => {
      if (!('passages' in artifact)) return [];
      const heading = `${name}: transcript by ${asr}${message ? `, ${state}. ${message}` : ''}`;
      return [{ kind: 'transcript', heading, text: artifact.passages?.map(describePassage).join('') }];
    }),
    ...artifacts.map(({ asr, state, message, text, base64, record }): Section => {
      const isDocument = record?.outcome.kind === 'artifact' && record.outcome.transcriptFormat === 'docx';
      const bytes = base64 === undefined || isDocument ? undefined : Buffer.from(base64, 'base64');
      const heading = `${name}: artifact by ${asr}, ${state}${message ? `. ${message}` : ''}`;
      return { kind: 'artifact', heading, text, bytes };
    }),
    ...prompts.map(({ asr, condition, part, messages }): Section => {
      const text = messages.map(({ content }) => content).join('\n');
      return { kind: 'prompt', heading: `${name}: prompt for ${asr}, ${condition}${forPart(part)}`, text };
    }),
    ...calls.map(({ repeat, part, status, reason, message, record, ...cell }): Section => {
      const verdict = `${status}${reason ? ` (${reason})` : ''}${message ? `. ${message}` : ''}`;
      const heading = `${name}: reply of ${cellLabel(cell, repeat)}${forPart(part)}${record?.batch ? ', from a batch file' : ''}, ${verdict}`;
      return { kind: 'reply', heading, text: record?.outcome.kind === 'reply' ? record.outcome.body : undefined };
    }),
  ];
}

function describePassage({ start, speaker, text }: Passage): string {
  const time = typeof start === 'number' && clock(start);
  const voice = speaker !== undefined && speaker !== null && `[${speaker}]`;
  return `${[time, voice, text.trim()].filter(Boolean).join('  ')}\n`;
}
