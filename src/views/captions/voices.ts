import { findLabels, type Labelling, type SpeakerLabel, splitAtLabels } from '../labels/find.js';
import { isCode } from '../labels/likeness.js';
import type { TranscriptLine } from '../labels/openings.js';
import { usesOf } from '../labels/uses.js';
import type { LabelUse } from '../reader.js';
import { isRoleCode } from '../speakers.js';
import type { Cue } from './cues.js';

/** A stretch of one line of a cue, without markup. */
export interface TextRun extends TranscriptLine {
  /** Set where this run names its speaker. Null ends a `<v>` span. */
  voice?: string | null;
  /** How the speaker was named. A label that is shown as written has the text on either side of it. */
  form?: 'tag' | 'prefix' | { before: string; after: string };
}

export interface VoicedCue {
  cue: Cue;
  runs: TextRun[];
}

const VOICE = /<v(?:\.[^\s<>]*)?(?:[ \t]([^<>]*))?>|<\/v>/g;
/** Known tags only: a transcriber's `<unclear>` is part of the transcript. */
const MARKUP = /<\/?(?:[cibu]|ruby|rt)(?:\.[^\s<>]*)?>|<\/?(?:lang|font|span)\b[^<>]*>|<[\d:.]{9,13}>|\{\\[^{}]*\}/gi;

/** Each cue's runs, with the speakers that `<v Name>` tags and labels give taken out of the text. */
export function readVoices(
  cues: readonly Cue[],
  decode: (text: string) => string,
): { voiced: VoicedCue[]; labelUses: () => LabelUse[] } {
  const tagged = cues.map((cue) => ({ cue, runs: runsOf(cue, decode) }));
  const blocks = tagged.map(({ runs }) => runs);
  const labelling = findLabels(blocks, 'captions');
  const all = blocks.flat();
  const tags = all.flatMap(({ voice, number }) => (voice ? { label: voice, line: number } : []));
  const asWritten = tags.length === 0 && [...labelling.byLine.values()].flat().every(staysAsWritten);
  return {
    voiced: tagged.map(({ cue, runs }) => ({ cue, runs: runs.flatMap((run) => splitRun(run, labelling, asWritten)) })),
    labelUses: () => [
      ...tags.map((tag): LabelUse => ({ ...tag, becomes: isRoleCode(tag.label) ? 'kept' : 'number', doubtful: false })),
      ...usesOf(all, labelling, ({ label }) => asWritten || isRoleCode(label)),
    ],
  };
}

/** `(speaker 0)` names nobody, so a view with speakers shows it as the file has it. */
function staysAsWritten({ label, shape, stamp }: SpeakerLabel): boolean {
  return shape !== 'colon' && stamp === undefined && isCode(label);
}

function splitRun(run: TextRun, labelling: Labelling, asWritten: boolean): TextRun[] {
  return splitAtLabels(run, labelling).map(({ text, label }): TextRun => {
    if (!label || (label.from === 0 && run.voice)) return { ...run, text };
    const [before = '', after = ''] = run.text.slice(label.from, label.to).split(label.label);
    const form = asWritten ? { before, after: text === '' ? `${after}\n` : after } : 'prefix';
    return { number: run.number, text, voice: label.label, form };
  });
}

function runsOf({ lines }: Cue, decode: (text: string) => string): TextRun[] {
  const runs = lines.flatMap(({ number, text }) => splitAtTags(text, number, decode));
  let tag: string | undefined;
  for (const run of runs) {
    if (run.voice !== undefined) tag = run.voice ?? undefined;
    run.tag = tag;
  }
  return runs;
}

function splitAtTags(text: string, number: number, decode: (text: string) => string): TextRun[] {
  const runs: TextRun[] = [];
  let open: Pick<TextRun, 'voice' | 'form'> = {};
  let from = 0;
  const close = (to: number): void => {
    const spoken = decode(text.slice(from, to).replace(MARKUP, '')).trim();
    if (spoken !== '' || open.voice !== undefined) runs.push({ number, text: spoken, ...open });
  };
  for (const match of text.matchAll(VOICE)) {
    close(match.index);
    const name = decode(match[1] ?? '').trim();
    open = name ? { voice: name, form: 'tag' } : { voice: null };
    from = match.index + match[0].length;
  }
  close(text.length);
  return runs;
}
