import type { DeclarationTiming } from '../../metadata/declarations.js';
import { hasLevel } from '../../study/cohort/levels.js';
import { columnOf, type Recording } from '../../study/recording.js';
import type { ValidInput } from '../../study/study-file.js';
import type { CallOutcome } from '../outcomes/outcomes.js';

export const TAGS = ['valid', 'out-of-domain', 'adversarial'] as const;
export type Tag = (typeof TAGS)[number];

/** Where the study declares none. */
const DEFAULT_REVIEW_THRESHOLD = 0.9;

const UNDECLARED = 'The study declares no validInput, so every planned recording is taken to be in the domain.';

/** The confidence at or above which a decision would pass without a clinician's review. */
export interface Threshold {
  value: number;
  declared: boolean;
}

export function thresholdOf(declaration: ValidInput | undefined): Threshold {
  const declared = declaration?.reviewThreshold;
  return { value: declared ?? DEFAULT_REVIEW_THRESHOLD, declared: declared !== undefined };
}

/** What the study says a valid input is, with no cohort value in it. */
export function describeDomain(declaration: ValidInput | undefined): string {
  return declaration ? (declaration.description ?? 'The study declares its domain by cohort columns.') : UNDECLARED;
}

export function describeTiming(declaration: ValidInput | undefined, timing: DeclarationTiming | undefined): string {
  if (timing === 'after-scoring')
    return 'validInput was written, changed or removed after scoring began, so it may have been fitted to the errors.';
  if (!declaration) return '';
  return timing
    ? 'This was declared before scoring began.'
    : 'No record shows that this was declared before scoring began.';
}

/** Whether a grid call's input is valid by the study's declaration, and why. */
export function judgeInput(
  declaration: ValidInput | undefined,
  recording: Recording,
  call: Pick<CallOutcome, 'summary'>,
): { tag: Tag; why: string[] } {
  const tests = (columns: Record<string, string[]> = {}): { holds: boolean; fact: string }[] =>
    Object.entries(columns).map(([column, values]) => {
      const value = columnOf(recording, column) ?? '';
      return { holds: hasLevel(recording, column, values), fact: `${column} is ${value || 'empty'}` };
    });
  const hostile = tests(declaration?.adversarial).find(({ holds }) => holds);
  if (hostile) return { tag: 'adversarial', why: [`Declared adversarial: ${hostile.fact}.`] };
  const domain = tests(declaration?.where);
  const outside = domain.find(({ holds }) => !holds);
  if (outside) return { tag: 'out-of-domain', why: [`Outside the declared domain: ${outside.fact}.`] };
  if (call.summary?.promptShortfall) {
    return { tag: 'out-of-domain', why: ['Not conforming: the server seems to have cut the prompt short.'] };
  }
  const facts = domain.length > 0 ? ` Here ${domain.map(({ fact }) => fact).join(' and ')}.` : '';
  const why = [
    'Conforming: the artifact is whole and was read in its format, and the reply keeps the contract.',
    declaration ? `In the domain: ${describeDomain(declaration)}${facts}` : UNDECLARED,
    'Not perturbed: it is a grid call on the frozen transcript, with no edit.',
  ];
  return { tag: 'valid', why };
}
