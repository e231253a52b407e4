import { z } from 'zod';
import type { Reply } from '../metadata/records.js';
import type { InvalidReason } from '../protocol/validate.js';

/** Ways of breaking the contract that a model repeats in every reply, and that a setting cures. */
export const REPLY_HABITS = {
  fenced: 'put its JSON in a code fence',
  thinking: 'wrote its thinking before its JSON',
  misplaced: 'left its content empty, and put its JSON in the field for reasoning',
} as const;

export type ReplyHabit = keyof typeof REPLY_HABITS;

/** Where a chat template opens the tag, the reply only closes it. */
const THINKING = /^\s*(<(think|thinking|thought)>|\[THINK\])|<\/think>/;
const NOT_ONLY_JSON: InvalidReason[] = ['code-fence', 'text-around-json', 'not-json', 'truncated'];

const text = z.string().catch('');
const reasoningSchema = z.object({
  choices: z.tuple([z.object({ message: z.object({ reasoning_content: text, reasoning: text }) })], z.unknown()),
});

/** The habit that an invalid reply shows. It serves to advise the user, and the reply stays invalid. */
export function habitOf({ content, body }: Reply, reason: InvalidReason): ReplyHabit | undefined {
  if (NOT_ONLY_JSON.includes(reason) && THINKING.test(content ?? '')) return 'thinking';
  if (reason === 'code-fence') return 'fenced';
  return reason === 'empty-content' && reasoningIn(body).trimStart().startsWith('{') ? 'misplaced' : undefined;
}

function reasoningIn(body: string): string {
  try {
    const { message } = reasoningSchema.parse(JSON.parse(body)).choices[0];
    return message.reasoning_content || message.reasoning;
  } catch {
    return '';
  }
}
