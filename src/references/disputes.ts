import { sumBy } from 'es-toolkit/math/sumBy';
import type { ProblemInput } from '../errors.js';
import { listSome } from '../formats/nearest.js';
import { counted, sessionName } from '../wording/figures.js';
import type { AgreedScore, AgreementKind, RatedSession, TaskReferences } from './references.js';

/** How the scores of an agreed reference came about. It holds no name, id or score. */
export interface AgreementCounts {
  /** How many raters must agree, and whether anyone decides where they do not. */
  raters: number;
  hasDecider: boolean;
  /** Scores that all the raters gave alike, and those of them that a decider gave otherwise. */
  agreed: number;
  overruled: number;
  /** Scores that they gave differently, and those of them that nobody settled, which have no reference. */
  disputed: number;
  unsettled: number;
  /** Scores that not all of them gave: those that a decider gave, and the rest, which have no reference. */
  completed: number;
  incomplete: number;
}

type Agreements = Pick<TaskReferences, 'sessions' | 'agreedBy'>;

/** Undefined where the reference is one rater's. */
export function countAgreement({ sessions, agreedBy }: Agreements): AgreementCounts | undefined {
  if (!agreedBy) return undefined;
  const count = (...kinds: AgreementKind[]): number => sumBy(kinds, (kind) => scoresThatAre(kind, sessions).length);
  return {
    raters: agreedBy.raters.length,
    hasDecider: agreedBy.deciders.length > 0,
    agreed: count('agreed', 'overruled', 'unlabelled'),
    overruled: count('overruled'),
    disputed: count('settled', 'unsettled'),
    unsettled: count('unsettled'),
    completed: count('completed'),
    incomplete: count('incomplete'),
  };
}

export function disputeWarnings(task: string, { sessions, agreedBy }: Agreements): ProblemInput[] {
  const decider = agreedBy?.deciders[0];
  const settle = decider ? `Give each a score by ${decider}.` : 'Name under "else" who settles them.';
  const warn = (kind: AgreementKind, what: string, cure: string): ProblemInput[] => {
    const scores = scoresThatAre(kind, sessions);
    if (scores.length === 0) return [];
    const message = `In ${task}, ${what.replace('#', counted(scores.length, 'score'))}: ${listSome(scores.map(describeScore), 5)}.`;
    return [{ code: `reference-${kind}`, message, cure }];
  };
  return [
    ...warn('unsettled', 'there is no reference for # on which the raters differ', settle),
    ...warn('unlabelled', 'the reference has points and no label for # whose labels differ', settle),
    ...warn(
      'incomplete',
      'there is no reference for # that not every rater gave',
      `To take one rater's score there, and for any unsettled dispute, list that rater last under "else".`,
    ),
    ...warn(
      'overruled',
      'the rater under "else" overrules # on which the raters agree',
      "What they agree on stays the reference. If it is wrong, correct the raters' own cells.",
    ),
  ];
}

export function scoresThatAre(kind: AgreementKind, sessions: Agreements['sessions']): (RatedSession & AgreedScore)[] {
  return [...sessions.values()].flatMap(({ participant, visit, agreement }) =>
    (agreement?.scores ?? []).filter((score) => score.kind === kind).map((score) => ({ participant, visit, ...score })),
  );
}

export function describeScore({ what, source, ...session }: RatedSession & AgreedScore): string {
  return `${sessionName(session)} ${what} (${source.file}, ${source.place})`;
}
