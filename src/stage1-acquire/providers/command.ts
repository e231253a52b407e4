import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve, win32 } from 'node:path';
import { z } from 'zod';
import { sha256OfFile } from '../../artifacts/hash.js';
import { describeProblem, type Problem } from '../../errors.js';
import { withCutFile } from '../../formats/audio.js';
import type { OpenContext } from '../../runtime/call.js';
import { CallFailure } from '../../runtime/failure.js';
import { fillArguments, programSetting, runProgram } from '../../runtime/processes/program.js';
import { hashNamedFiles, WEIGHTS_FILE } from '../../runtime/processes/program-identity.js';
import { limitSettings, limitsOf } from '../../runtime/scheduler/limits.js';
import { inspectTranscript, maxTranscriptBytes } from '../../views/inspect.js';
import { viewsOf } from '../../views/render.js';
import { IMPORT_FORMATS } from '../../views/view.js';
import type { AsrProvider, Recogniser } from '../provider.js';
import { languageSetting, refusedFlags } from './options.js';

const PLACEHOLDERS = ['{audio}', '{output}', '{outputDir}', '{language}'];
const EXTENSIONS: Record<string, string> = { text: '.txt', vtt: '.vtt', srt: '.srt', chat: '.cha', docx: '.docx' };

const schema = z
  .strictObject({
    provider: z.literal('command'),
    command: programSetting.describe(
      `The program and its arguments, with ${PLACEHOLDERS.join(', ')}. No shell is used.`,
    ),
    format: z.enum(IMPORT_FORMATS).describe('The format that the program writes.'),
    language: languageSetting.optional(),
    weights: z
      .string()
      .min(1)
      .optional()
      .describe("The model's file or folder, whose hash is recorded. The default is the one after -m or --model."),
    ...limitSettings,
  })
  .superRefine(({ command, language }, context) => {
    const refuse = (message: string, ...path: number[]): void =>
      context.addIssue({ code: 'custom', path: ['command', ...path], message });
    for (const { index, message } of refusedFlags(command)) refuse(message, index);
    for (const [index, argument] of command.entries()) {
      // Braces in an argument that holds code are the program's own.
      const names = /^[\w./\\=:{}-]+$/.test(argument) ? (argument.match(/\{\w+\}/g) ?? []) : [];
      const unknown = names.find((name) => !PLACEHOLDERS.includes(name));
      if (unknown)
        refuse(`A recogniser is not told ${unknown}; the placeholders are ${PLACEHOLDERS.join(', ')}`, index);
    }
    if (!uses(command, '{audio}')) refuse('Expected {audio} among the arguments, where the recording goes');
    if (uses(command, '{language}') && !language) refuse('It uses {language}, so set language beside it');
    if (!uses(command, '{language}') && language) refuse('It has no {language}, so the program would not get language');
  });

type Settings = z.infer<typeof schema>;

/** Any local program. It gets a neutrally named WAV file, and the file that it writes is the artifact. */
export const commandProvider: AsrProvider<Settings> = {
  schema,
  define(settings) {
    const { command, format, language } = settings;
    return {
      kind: 'recogniser',
      identity: { provider: 'command', command: command.map(withoutFolder), format, language },
      format,
      views: viewsOf(format),
      human: false,
      local: true,
      program: command,
      limits: limitsOf(settings, { concurrency: 1, timeoutSeconds: 7200, retries: 1 }),
      check: (context, languages) => Promise.resolve(checkCommand(settings, context, languages)),
      open: (context) => openCommand(settings, context),
    };
  },
};

function checkCommand(settings: Settings, { dir }: OpenContext, languages: readonly string[]): Problem[] {
  const problems: Problem[] = [];
  if (settings.weights !== undefined && !existsSync(resolve(dir, settings.weights))) {
    const cure = 'Correct weights; a relative path starts at the study folder.';
    problems.push({ severity: 'error', code: 'weights-missing', message: `${settings.weights} does not exist.`, cure });
  }
  if (languages.length > 0 && !uses(settings.command, '{language}')) {
    const message = "The command has no {language}, so the cohort's language column does not reach the program.";
    problems.push({ severity: 'warning', code: 'language-unused', message, cure: 'Add it to the arguments.' });
  }
  return problems;
}

async function openCommand(settings: Settings, { dir }: OpenContext): Promise<Recogniser> {
  const { command, format } = settings;
  const named = settings.weights ?? (modelArgument(command) || undefined);
  const weights = resolve(dir, named ?? '.');
  const modelVersion = (await isFile(weights))
    ? `sha256:${await sha256OfFile(weights)}`
    : ((named && (await hashNamedFiles(dir, [named], WEIGHTS_FILE))) ?? null);
  return {
    transcribe: (audio, { signal }) =>
      withCutFile(audio, { format: 'wav', signal }, async (path, decoded) => {
        const language = audio.language ?? settings.language ?? '';
        if (uses(command, '{language}') && !languageSetting.safeParse(language).success) {
          throw new CallFailure('failed', 'bad-language', "The cohort's language is not a code such as en or pt-BR.");
        }
        const output = join(dirname(path), `transcript${EXTENSIONS[format] ?? '.json'}`);
        const filled = fillArguments(command, { audio: path, output, outputDir: dirname(path), language });
        const printed = await runProgram(filled, { cwd: dir, signal });
        const bytes = (await readOutput(path, output, settings)) ?? printed;
        const problem = inspectTranscript(format, bytes, "The program's output").find((it) => it.severity === 'error');
        if (problem) throw new CallFailure('failed', 'unreadable-output', describeProblem(problem));
        return { bytes, decoded, modelVersion };
      }),
    close: () => Promise.resolve(),
  };
}

/**
 * Finds the transcript beside the audio: whisper.cpp adds an extension to `{output}`, and WhisperX writes several
 * formats into `{outputDir}`. Undefined where the program was given no place to write, and wrote nothing.
 */
async function readOutput(audio: string, output: string, { command, format }: Settings): Promise<Buffer | undefined> {
  const entries = await readdir(dirname(audio), { recursive: true });
  const written: string[] = [];
  for (const path of entries.map((entry) => join(dirname(audio), entry))) {
    if (path !== audio && (await isFile(path))) written.push(path);
  }
  const extension = extname(output);
  const fitting = written.filter((path) => path.toLowerCase().endsWith(extension));
  const named = uses(command, '{output}') || uses(command, '{outputDir}');
  if (!named && fitting.length === 0) return undefined;
  const [file, ...others] = written.includes(output) ? [output] : fitting.length > 0 ? fitting : written;
  if (file === undefined || others.length > 0) {
    const what =
      file === undefined ? 'wrote no file' : `wrote several files, and not exactly one ending in ${extension}`;
    throw new CallFailure('failed', 'no-output', `${basename(command[0] ?? '')} ${what}. Check its output flags.`);
  }
  if ((await stat(file)).size > maxTranscriptBytes(format)) {
    const message = `The program wrote over the limit of ${maxTranscriptBytes(format) / 2 ** 20} MiB.`;
    throw new CallFailure('failed', 'reply-too-large', message);
  }
  return readFile(file);
}

function modelArgument(command: readonly string[]): string | undefined {
  const index = command.findLastIndex((argument) => /^(?:-m|--model)(?:=|$)/.test(argument));
  return index < 0 ? undefined : (/=(.*)/.exec(command[index] ?? '')?.[1] ?? command[index + 1]);
}

/** Where a program or a model lies differs between machines, so an absolute path counts by its last part. */
function withoutFolder(argument: string): string {
  const [, flag = '', value = ''] = /^(--?[\w-]+=)?(.*)$/s.exec(argument) ?? [];
  return win32.isAbsolute(value) ? flag + win32.basename(value) : argument;
}

function uses(command: readonly string[], placeholder: string): boolean {
  return command.some((argument) => argument.includes(placeholder));
}

async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}
