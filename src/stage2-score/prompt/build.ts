import { type Brief, type PromptField, promptFields } from '../../protocol/brief.js';
import { describePart } from '../../protocol/contract.js';
import { describeExamples } from '../../protocol/examples.js';
import type { View } from '../../views/view.js';
import type { Template } from './template.js';

/** Thousands of recordings share one brief, and rendering it is most of the work of a prompt. */
const rendered = new WeakMap<Brief, Record<PromptField | 'examples', string>>();

/**
 * The firewall: every prompt is made here, and none of these parameters can hold a recording, a path, a setting or a
 * reference. The rendering is part of the format.
 */
export function buildMessages(template: Template, brief: Brief, view: View): { role: 'user'; content: string }[] {
  const fields = rendered.get(brief) ?? { ...promptFields(brief), examples: describeExamples(brief.examples) };
  rendered.set(brief, fields);
  const pieces = template.map((piece) => {
    if (typeof piece === 'string') return piece;
    return piece.field === 'evidence' ? delimit(view.text) : fields[piece.field];
  });
  const text = pieces.join('');
  // All that differs between parts comes after the template, so that a server can cache the rest.
  return [{ role: 'user', content: brief.part ? `${text.trimEnd()}\n\n${describePart(brief.part)}` : text }];
}

/** Chooses a tag that the text does not hold, so that the text stays as it is and cannot close it. */
function delimit(text: string): string {
  const taken = new Set([...text.matchAll(/<\s*\/?\s*(transcript(?:-\d+)?)/gi)].map(([, tag]) => tag?.toLowerCase()));
  let tag = 'transcript';
  for (let n = 1; taken.has(tag) || (n === 1 && taken.size > 0); n++) tag = `transcript-${n}`;
  return `<${tag}>\n${text}\n</${tag}>`;
}
