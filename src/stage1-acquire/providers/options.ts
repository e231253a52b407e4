import { partition } from 'es-toolkit/array/partition';
import { z } from 'zod';

export const CARRIES_KEY =
  'it could tell the recogniser the answers, and it would then hear them where they were not said';
export const TIDIES = 'it tidies or rewrites what was said, and errors, fillers and restarts are what a scorer judges';

/** The flags of whisper.cpp, openai-whisper, faster-whisper and WhisperX that a study cannot use. */
const REFUSED_FLAGS: [RegExp, string][] = [
  [
    /^--(?:(?:carry.)?(?:initial.)?prompt(?:.file)?|prefix|hotwords|key(?:word|term)s?|grammar(?:.rule)?)(?:=|$)/,
    CARRIES_KEY,
  ],
  [/^(?:--suppress.(?:numerals|regex)|--translate|-tr|--task=translate)(?:=|$)/, TIDIES],
];

/** A language setting. The cohort's `language` column overrides it. */
export const languageSetting = z
  .string()
  .regex(/^[A-Za-z]{2,8}(?:[-_][A-Za-z\d]{1,8}){0,3}$/, 'Expected a language code, such as en or pt-BR')
  .describe("The language spoken, such as en. The cohort's language column overrides it.");

/** Each argument of a recogniser's program that a study cannot use, with the reason. */
export function refusedFlags(program: readonly string[]): { index: number; message: string }[] {
  return program.flatMap((argument, index) => {
    const flag = argument === '--task' ? `--task=${program[index + 1]}` : argument;
    const reason = REFUSED_FLAGS.find(([pattern]) => pattern.test(flag))?.[1];
    return reason ? { index, message: `${argument.split('=')[0]} is refused: ${reason}` } : [];
  });
}

/** The same reason for each of some options. */
export function because(reason: string, ...options: string[]): [string, string][] {
  return options.map((option) => [option, reason]);
}

/** A strict object that, for an unknown key that is `refused`, gives the reason in place of a spelling suggestion. */
export function allowList<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  refused: ReadonlyMap<string, string>,
): z.ZodObject<Shape, z.core.$strict> {
  const explain = z.superRefine(
    (_: unknown, { issues }) => {
      const explained = issues.splice(0).flatMap((issue): z.core.$ZodRawIssue[] => {
        if (issue.code !== 'unrecognized_keys' || issue.path?.length) return [issue];
        const [named, keys] = partition(issue.keys, (key) => refused.has(key));
        const refusals = named.map((key): z.core.$ZodRawIssue => {
          const message = `This option is refused: ${refused.get(key)}`;
          return { code: 'custom', path: [key], input: undefined, message };
        });
        return keys.length > 0 ? [...refusals, { ...issue, keys }] : refusals;
      });
      issues.push(...explained);
    },
    { when: () => true },
  );
  return (z.strictObject(shape) as z.ZodObject<Shape, z.core.$strict>).check(explain);
}
