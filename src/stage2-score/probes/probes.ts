import { findQuotation } from '../../views/quotation.js';
import type { EditedPassage, View } from '../../views/view.js';
import { type Draft, type Edit, PLAIN_EDITS, replaceWords } from './edits.js';

/** Words that the user typed, and what to put in their place. */
export interface TypedEdit {
  kind: 'word' | 'rephrasing';
  from: string;
  to: string;
}

/** All that a probe is made from. None of it can hold a reference. */
interface ProbeSource {
  view: View;
  /** The scorer's own quotations. Edits that could change an answer keep away from them. */
  quotations: readonly string[];
  filler: string;
  typed: readonly TypedEdit[];
}

/** One nearby input, or why this edit makes none. */
export interface Probe {
  edit: string;
  description: string;
  /** The user wrote the edit, so it may have changed what the right score is. */
  typed: boolean;
  view?: View;
  skipped?: string;
}

/** Makes each declared edit of a view, in the shape of the view's own format. */
export function probesOf({ view, quotations, filler, typed }: ProbeSource): Probe[] {
  const quoted = quotations.flatMap((quotation) => findQuotation(view, quotation) ?? []);
  const draft: Draft = {
    passages: view.passages.map((passage, source) => ({ ...passage, source })),
    focus: quoted.length > 0 ? { first: Math.min(...quoted), last: Math.max(...quoted) } : undefined,
    quotations,
    filler,
  };
  const make = (edit: Edit, byUser: boolean): Probe => {
    const probe = { edit: edit.name, description: edit.description, typed: byUser };
    const passages = edit.apply(draft);
    if (typeof passages === 'string') return { ...probe, skipped: passages };
    const edited = viewOf(view, passages);
    return edited.text === view.text ? { ...probe, skipped: 'it changes nothing here' } : { ...probe, view: edited };
  };
  const asEdit = ({ kind, from, to }: TypedEdit): Edit => ({
    name: `typed-${kind}`,
    description: `"${from}" becomes "${to}"`,
    apply: (given) => replaceWords(given, from, to),
  });
  return [...PLAIN_EDITS.map((edit) => make(edit, false)), ...typed.map((edit) => make(asEdit(edit), true))];
}

function viewOf(original: View, edited: EditedPassage[]): View {
  const ending = original.text.endsWith('\n') && !original.passages.at(-1)?.text.endsWith('\n') ? '\n' : '';
  return {
    text: original.redraw?.(edited) ?? edited.map(({ text }) => text).join('\n') + ending,
    passages: edited.map(({ source, ...passage }) => passage),
    ...(original.byWord && { byWord: true }),
    ...(original.notation && { notation: original.notation }),
  };
}
