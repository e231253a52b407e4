import { InputError, type ProblemInput } from '../../errors.js';
import { PROMPT_FIELDS, type PromptField } from '../../protocol/brief.js';

type TemplateField = PromptField | 'examples' | 'evidence';

/** A prompt file, cut at its placeholders once, so that nothing put into it is ever searched for more. */
export type Template = readonly (string | { field: TemplateField })[];

const FIELDS: readonly string[] = [...PROMPT_FIELDS, 'examples', 'evidence'];
const REQUIRED = ['contract', 'evidence'];

export function parseTemplate(text: string, shownAs: string): Template {
  const problems: ProblemInput[] = [];
  const seen = new Set<string>();
  let line = 1;
  const template = text.split(/\{\{([^{}\n"]*)\}\}/).map((piece, index) => {
    if (index % 2 === 0) {
      line += piece.split('\n').length - 1;
      return piece;
    }
    const field = piece.trim();
    seen.add(field);
    if (!FIELDS.includes(field)) {
      const message = `A template cannot name {{${field}}}.`;
      const cure = `It can name only ${FIELDS.map((name) => `{{${name}}}`).join(', ')}.`;
      problems.push({ code: 'unknown-placeholder', file: shownAs, place: `line ${line}`, message, cure });
    }
    return { field: field as TemplateField };
  });
  for (const field of REQUIRED.filter((name) => !seen.has(name))) {
    const message = `The template has no {{${field}}}.`;
    const cure = `Add it: every scorer needs the ${field}.`;
    problems.push({ code: 'missing-placeholder', file: shownAs, message, cure });
  }
  if (problems.length > 0) throw new InputError(problems);
  return template;
}
