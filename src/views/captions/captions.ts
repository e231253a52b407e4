import { clockLike } from '../clock.js';
import { segmentsInCut } from '../cut/touch.js';
import { warnOfDoubts } from '../labels/uses.js';
import type { Reader } from '../reader.js';
import { shownSpeakers } from '../speakers.js';
import type { EditedPassage, Passage, View, ViewChoice } from '../view.js';
import { parseCues, type Cue } from './cues.js';
import { warnOfRedisplays } from './redisplays.js';
import { readVoices, type TextRun, type VoicedCue } from './voices.js';

/** What one voice says in one cue. */
interface Turn {
  text: string;
  speaker?: string | number;
  form?: TextRun['form'];
}

/** whisper.cpp's mark for a change of speaker. */
const TURN_MARK = / ?\[SPEAKER_TURN\]/g;

/** What WebVTT and SRT share. `decode` undoes the format's escapes. */
export function captionReader(
  format: 'vtt' | 'srt',
  decode: (text: string) => string,
): Required<Omit<Reader<string>, 'title' | 'fits' | 'segmentOfEachWord'>> {
  const read = (source: string): ReturnType<typeof readVoices> => readVoices(parseCues(source, format), decode);
  return {
    views: ['native', 'text'],
    render: (source, choice) => renderCues(read(source).voiced, choice),
    labels: (source) => read(source).labelUses(),
    warn(source) {
      const { voiced, labelUses } = read(source);
      return [...warnOfDoubts(labelUses()), ...warnOfRedisplays(voiced)];
    },
  };
}

function renderCues(cues: readonly VoicedCue[], { view, omit, cut }: ViewChoice): View {
  const showTimes = view === 'native' && !omit.includes('times');
  const showSpeakers = view === 'native' && !omit.includes('speaker');
  const speakerOf = shownSpeakers();
  const touching = segmentsInCut(cues, cut, ({ cue: { start, end } }) => ({ text: '', start, end }));
  const turns = touching.flatMap(({ cue, runs }) => turnsOf(runs, speakerOf).map((turn) => ({ ...turn, cue })));
  const passages = turns.map(({ text: written, speaker, cue: { start, end } }): Passage => {
    const text = showSpeakers ? written : written.replace(TURN_MARK, '');
    return { text, ...(showTimes && { start, end }), ...(showSpeakers && speaker !== undefined && { speaker }) };
  });
  const redraw = (shown: readonly EditedPassage[]): string => {
    let before: { cue: Cue; start: Passage['start'] } | undefined;
    const lines = shown.map((passage) => {
      const { cue, form } = turns[passage.source]!;
      const opensCue = showTimes && (before?.cue !== cue || before.start !== passage.start);
      const heading = opensCue ? `${before ? '\n' : ''}${timingOf(passage, cue)}\n` : '';
      before = { cue, start: passage.start };
      return heading + lineOf(passage, form);
    });
    return lines.join('\n');
  };
  return { text: redraw(passages.map((passage, source) => ({ ...passage, source }))), passages, redraw };
}

/** The times are as the file wrote them, unless a probe moved them. */
function timingOf({ start, end }: Passage, cue: Cue): string {
  const isMoved = start !== cue.start && typeof start === 'number' && typeof end === 'number';
  return isMoved ? `${clockLike(cue.from, start)} --> ${clockLike(cue.to, end)}` : `${cue.from} --> ${cue.to}`;
}

function lineOf({ text, speaker }: Passage, form: Turn['form']): string {
  if (speaker === undefined) return text;
  if (typeof form === 'object') return `${form.before}${speaker}${form.after}${text}`.trimEnd();
  if (form === 'tag') return `<v ${speaker}>${text}`;
  return `${typeof speaker === 'number' ? 'Speaker ' : ''}${speaker}: ${text}`;
}

function turnsOf(runs: readonly TextRun[], speakerOf: (name: string) => string | number): Turn[] {
  const turns: Turn[] = [];
  let open: Turn | undefined;
  for (const { text, voice, form } of runs) {
    if (voice !== undefined) open = undefined;
    if (open) open.text += (open.text && '\n') + text;
    else if (voice) turns.push((open = { text, speaker: typeof form === 'object' ? voice : speakerOf(voice), form }));
    else if (text !== '') turns.push((open = { text }));
  }
  return turns.length > 0 ? turns : [{ text: '' }];
}
