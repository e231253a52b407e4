import type { Command } from 'commander';
import type { ShownRecording } from '../../workflows/show.js';
import type { GridOptions } from '../../workflows/steps/options.js';
import { perform, studyCommand, withFilters } from '../command.js';
import { cellLabel, recordingLabel } from '../labels.js';
import { print, printable } from '../print.js';

type Part = 'artifact' | 'prompt' | 'reply';
type ShowOptions = GridOptions & Partial<Record<Part | 'json', boolean>>;

interface Section {
  part: Part;
  heading: string;
  text?: string;
  /** The stored bytes, where the text is their decoding. */
  bytes?: Buffer;
}

export function addShowCommand(program: Command): void {
  withFilters(
    studyCommand(program, 'show [participant] [task]', "one recording's artifact, prompt and reply")
      .option('--artifact', 'only the frozen transcript')
      .option('--prompt', 'only the prompt, exactly as a model gets it')
      .option('--reply', 'only the reply, as it was returned'),
  ).action((participant: string | undefined, task: string | undefined, options: ShowOptions) => {
    const named = { ...(participant && { participant: [participant] }), ...(task && { task: [task] }) };
    return perform(options, {
      run: async () => (await import('../../workflows/show.js')).show({ ...options, ...named }),
      print: ({ recordings }) => printSections(recordings.flatMap(sectionsOf), options),
    });
  });
}

/** One part alone is printed bare, so that it can be piped or hashed. */
function printSections(all: Section[], options: ShowOptions): void {
  const whole = !options.artifact && !options.prompt && !options.reply;
  const sections = all.filter(({ part }) => whole || options[part]);
  const [only] = sections;
  if (!whole && sections.length === 1 && only?.text !== undefined) {
    process.stdout.write(process.stdout.isTTY ? `${printable(only.text)}\n` : (only.bytes ?? only.text));
  } else if (!only) print('There is nothing to show until a transcript is frozen.');
  else for (const { heading, text } of sections) print(`=== ${heading}`, text ?? false, '');
}

function sectionsOf({ recording, artifacts, prompts, calls }: ShownRecording): Section[] {
  const name = recordingLabel(recording);
  return [
    ...artifacts.map(({ asr, state, failure, text, base64 }): Section => {
      const bytes = base64 === undefined ? undefined : Buffer.from(base64, 'base64');
      const heading = `${name}: artifact by ${asr}, ${state}${failure ? `. ${failure.message}` : ''}`;
      return { part: 'artifact', heading, text, bytes };
    }),
    ...prompts.map(({ asr, condition, messages }): Section => {
      const text = messages.map(({ content }) => content).join('\n');
      return { part: 'prompt', heading: `${name}: prompt for ${asr}, ${condition}`, text };
    }),
    ...calls.map(({ repeat, status, reason, message, record, ...cell }): Section => {
      const verdict = `${status}${reason ? ` (${reason})` : ''}${message ? `. ${message}` : ''}`;
      const heading = `${name}: reply of ${cellLabel(cell, repeat)}, ${verdict}`;
      return { part: 'reply', heading, text: record?.outcome.kind === 'reply' ? record.outcome.body : undefined };
    }),
  ];
}
