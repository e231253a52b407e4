import type { Problem } from '../errors.js';
import { type BaselineHints, type Form, type FormParts, pointsOf } from './form.js';
import { splitAnswers } from './items.js';
import { groupsNamed, labelsNamed, namesOf } from './labels.js';
import type { Complain, ProtocolFile } from './schema.js';

/** The defaults go by the labels' names and order and never by their points, so that changing points costs no call. */
export function buildHints(
  { baseline: hints = {} }: ProtocolFile,
  { shape, labels, items }: FormParts,
  wordList: readonly string[],
  complain: Complain,
): BaselineHints {
  const named = (key: 'credit' | 'miss' | 'repeat'): string | undefined =>
    labelsNamed(hints[key], labels, ['baseline', key], complain)?.[0];
  const formsOf = (line: string): string[] => splitAnswers(line, /\|/);
  const names = namesOf(labels);
  const [first = ''] = names;
  const credit = named('credit') ?? (names.includes('correct') ? 'correct' : first);
  const others = names.filter((name) => name !== credit);
  const usual = (wanted: string): string | undefined => others.find((name) => name === wanted);
  return {
    match: hints.match,
    credit,
    miss: named('miss') ?? (shape === 'list' ? usual('intrusion') : (usual('incorrect') ?? others.at(-1))),
    repeat: named('repeat') ?? usual('repetition'),
    endings: hints.endings,
    digits: hints.digits?.map(formsOf),
    gist: groupsNamed(hints.gist ?? [], items, ['baseline', 'gist'], complain),
    words: wordList
      .filter((line) => !line.startsWith('#'))
      .map(formsOf)
      .filter((forms) => forms.length > 0),
  };
}

/** The baselines see no points, so a default that gives a match the worse label must be caught here. */
export function doubtHints(form: Form): Problem[] {
  const { match, credit, miss } = form.baseline;
  const isBest = (label?: string): boolean => label !== undefined && pointsOf(form, label) === form.maxPoints;
  if (match === 'none' || (isBest(credit) && !isBest(miss))) return [];
  const message = isBest(credit)
    ? `The built-in baselines would call a miss "${miss}", which earns full points.`
    : `The built-in baselines would call a match "${credit}", which does not earn full points.`;
  const cure = 'Name the labels under baseline.credit and baseline.miss.';
  return [{ severity: 'warning', code: 'baseline-labels', message, cure }];
}
