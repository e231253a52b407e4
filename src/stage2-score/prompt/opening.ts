import type { Brief } from '../../protocol/brief.js';
import { buildMessages } from './build.js';
import type { Template } from './template.js';

const MARK = '\0';

/** The start of the message that is the same for every recording, so that a server can cache it. */
export function openingOf(template: Template, brief: Brief): string {
  const varying = brief.context.length > 0 ? ['context', 'evidence'] : ['evidence'];
  const end = template.findIndex((piece) => typeof piece !== 'string' && varying.includes(piece.field));
  const [message] = buildMessages([...template.slice(0, end), MARK], brief, { text: '', passages: [] });
  return message?.content.slice(0, message.content.lastIndexOf(MARK)) ?? '';
}
