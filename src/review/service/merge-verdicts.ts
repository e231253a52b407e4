import { differenceWith } from 'es-toolkit/array/differenceWith';
import { isEqual } from 'es-toolkit/predicate/isEqual';
import type { Verdict } from '../../evaluation/rulings/entries.js';
import type { SeenVerdict } from './requests.js';

const MOST_CHARACTERS = 2000;

/** Applies what one page changed to the ruling that stands, which another tab may have changed since the page saw it. */
export function mergeVerdicts(sent: Verdict, seen: SeenVerdict, standing: Verdict): Verdict {
  const picked = differenceWith(sent.causes, seen.causes, isEqual);
  const dropped = differenceWith(seen.causes, sent.causes, isEqual);
  const changedSystems = new Set([...picked, ...dropped].map(({ asr }) => asr));
  const isNew = (cause: Verdict['causes'][number]): boolean => !standing.causes.some((it) => isEqual(it, cause));
  const kept = standing.causes.filter((it) => !changedSystems.has(it.asr) || picked.some((own) => isEqual(own, it)));
  return {
    score: sent.score === seen.score ? standing.score : sent.score,
    said: mergeText(sent.said, seen.said, standing.said),
    note: mergeText(sent.note, seen.note, standing.note),
    causes: [...kept, ...picked.filter(isNew)],
  };
}

export function verdictOf({ score, said, note, causes }: Verdict): Verdict {
  return { score, said, note, causes };
}

/** Where both tabs typed, both texts are kept. */
function mergeText(sent: string, seen: string, standing: string): string {
  if (sent === seen) return standing;
  if (standing === seen || sent.includes(standing)) return sent;
  return standing.includes(sent) ? standing : `${sent} / ${standing}`.slice(0, MOST_CHARACTERS);
}
