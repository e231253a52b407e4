import { clockLike } from '../clock.js';
import type { Reader } from '../reader.js';
import { isRoleCode, speakerNumbers } from '../speakers.js';
import type { EditedPassage, Passage, View, ViewChoice } from '../view.js';
import { parseCues, type Cue } from './cues.js';
import { runsOf, warnOfPrefixes, type TextRun } from './voices.js';

/** What one voice says in one cue. */
interface Turn {
  text: string;
  speaker?: string | number;
  form?: TextRun['form'];
}

/** What WebVTT and SRT share. `decode` undoes the format's escapes. */
export function captionReader(
  format: 'vtt' | 'srt',
  decode: (text: string) => string,
): Pick<Reader<string>, 'views' | 'render' | 'warn'> {
  return {
    views: ['native', 'text'],
    render(source, choice) {
      const cues = parseCues(source, format);
      return renderCues(cues, runsOf(cues, decode), choice);
    },
    warn: (source) => warnOfPrefixes(runsOf(parseCues(source, format), decode)),
  };
}

function renderCues(cues: readonly Cue[], runs: readonly TextRun[][], { view, omit }: ViewChoice): View {
  const showTimes = view === 'native' && !omit.includes('times');
  const showSpeakers = view === 'native' && !omit.includes('speaker');
  const numberOf = speakerNumbers();
  const passages: Passage[] = [];
  const origins: { cue: Cue; form: Turn['form'] }[] = [];
  for (const [index, cue] of cues.entries()) {
    for (const { text, speaker, form } of turnsOf(runs[index] ?? [], (name) =>
      isRoleCode(name) ? name : numberOf(name),
    )) {
      const named = showSpeakers && speaker !== undefined;
      passages.push({ text, ...(showTimes && { start: cue.start, end: cue.end }), ...(named && { speaker }) });
      origins.push({ cue, form });
    }
  }
  const redraw = (shown: readonly EditedPassage[]): string =>
    shown
      .map((passage, place) => {
        const { cue, form } = origins[passage.source]!;
        const before = shown[place - 1];
        const opensCue = !before || origins[before.source]!.cue !== cue || before.start !== passage.start;
        if (!showTimes || !opensCue) return lineOf(passage, form);
        const times =
          passage.start === cue.start
            ? [cue.from, cue.to]
            : [clockLike(cue.from, passage.start!), clockLike(cue.to, passage.end!)];
        return `${before ? '\n' : ''}${times.join(' --> ')}\n${lineOf(passage, form)}`;
      })
      .join('\n');
  return { text: redraw(passages.map((passage, source) => ({ ...passage, source }))), passages, redraw };
}

function lineOf({ text, speaker }: Passage, form: Turn['form']): string {
  if (speaker === undefined) return text;
  if (form === 'tag') return `<v ${speaker}>${text}`;
  return `${typeof speaker === 'number' ? 'Speaker ' : ''}${speaker}: ${text}`;
}

function turnsOf(runs: readonly TextRun[], speakerOf: (name: string) => string | number): Turn[] {
  const turns: Turn[] = [];
  let open: Turn | undefined;
  for (const { text, voice, form } of runs) {
    if (voice !== undefined) open = undefined;
    if (open) open.text += (open.text && '\n') + text;
    else if (voice) turns.push((open = { text, speaker: speakerOf(voice), form }));
    else if (text !== '') turns.push((open = { text }));
  }
  return turns.length > 0 ? turns : [{ text: '' }];
}
