import { posix } from 'node:path';
import { z } from 'zod';
import { viewsOf } from '../../views/render.js';
import { IMPORT_FORMATS } from '../../views/view.js';
import type { AsrProvider } from '../provider.js';

const PLACEHOLDERS = ['participant', 'task', 'visit', 'take', 'audio', 'audioName'] as const;
const PLACEHOLDER = /\{([^{}]*)\}/g;

const schema = z
  .strictObject({
    provider: z.literal('import'),
    format: z.enum(IMPORT_FORMATS).describe('The format of the files.'),
    files: z
      .string()
      .superRefine(checkPattern)
      .describe("Each recording's file, from the study folder, such as transcripts/{participant}-{task}.txt."),
    human: z.boolean().optional().describe('Whether a person transcribed them.'),
    speakers: z
      .literal('labelled')
      .optional()
      .describe("For format: text. The lines have speakers' labels, which views number."),
  })
  .refine(({ format, speakers }) => speakers === undefined || format === 'text', {
    path: ['speakers'],
    error: 'Only format: text takes this, since the speakers of every other format are always read',
  });

/** Transcripts that exist already. Where they lie is no part of the system: each record holds its file's hash. */
export const importProvider: AsrProvider<z.infer<typeof schema>> = {
  schema,
  define: ({ format, files, human = false, speakers }) => ({
    kind: 'import',
    identity: { provider: 'import', format },
    format,
    views: viewsOf(format),
    human,
    speakers,
    fileOf({ participant, task, visit, take, audio = '' }) {
      const { dir, name } = posix.parse(audio);
      const values = { participant, task, visit, take, audio: dir ? `${dir}/${name}` : name, audioName: name };
      const fill = (_: string, key: (typeof PLACEHOLDERS)[number]): string => String(values[key]);
      return files.replaceAll('\\', '/').replace(PLACEHOLDER, fill);
    },
  }),
};

function checkPattern(files: string, context: z.RefinementCtx): void {
  const names = [...files.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
  const unknown = names.filter((name) => !PLACEHOLDERS.some((known) => known === name));
  const known = PLACEHOLDERS.map((name) => `{${name}}`).join(', ');
  for (const name of unknown) context.addIssue(`{${name}} is not known here; the placeholders are ${known}`);
  if (unknown.length === 0 && !names.some((name) => ['participant', 'audio', 'audioName'].includes(name))) {
    context.addIssue('Expected {participant}, {audio} or {audioName} in it, or everyone would get the same transcript');
  }
}
