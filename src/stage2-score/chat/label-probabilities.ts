import { z } from 'zod';

const candidate = z.object({ token: z.string(), logprob: z.number().nullable() });
const logprobsSchema = z.object({ content: z.array(candidate.extend({ top_logprobs: z.array(candidate).nullish() })) });

/**
 * For each decision in a reply, the probability of each label at the token where its value starts. A token that could
 * start two labels counts for neither, so the probabilities need not add up to 1.
 */
export function labelProbabilities(logprobs: unknown, labels: string[]): Record<string, number>[] | undefined {
  const tokens = logprobsSchema.safeParse(logprobs).data?.content;
  if (!tokens?.length) return undefined;
  const whole = tokens.map(({ token }) => token).join('');
  let [index, tokenStart] = [0, 0];
  return [...whole.matchAll(/(?<!\\)"decision"\s*:\s*"/g)].map((match) => {
    const valueStart = match.index + match[0].length;
    let chosen = tokens[index];
    while (chosen && tokenStart + chosen.token.length <= valueStart) {
      tokenStart += chosen.token.length;
      chosen = tokens[++index];
    }
    if (!chosen) return {};
    const lead = whole.slice(tokenStart, valueStart);
    const others = chosen.top_logprobs ?? [];
    const offered = others.some(({ token }) => token === chosen.token) ? others : [chosen, ...others];
    const found = new Map<string, number>();
    for (const { token, logprob } of offered) {
      if (logprob === null || !token.startsWith(lead) || token === lead) continue;
      const start = token.slice(lead.length);
      const [label, rival] = labels.filter((name) => `${name}"`.startsWith(start) || start.startsWith(`${name}"`));
      if (label !== undefined && rival === undefined) found.set(label, (found.get(label) ?? 0) + Math.exp(logprob));
    }
    return Object.fromEntries(found);
  });
}
