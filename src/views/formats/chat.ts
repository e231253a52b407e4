import type { TierPiece } from '../chat/main-tier.js';
import { utterancesInCut } from '../cut/chat.js';
import type { Reader } from '../reader.js';
import { shownSpeakers } from '../speakers.js';
import type { Passage } from '../view.js';

interface Line {
  passage: Passage;
  shown: string;
}

type SpeakerOf = (code: string) => string | number;

/** Stands for a gesture or a sound that is the whole of a turn, so that a nod does not read as silence. */
const NONVERBAL = '[nonverbal]';

/** TalkBank's CHAT. Only what was said on the main tiers is shown: all else can hold the answer key. */
export const chat: Reader<string> = {
  title: 'CHAT',
  views: ['native', 'text'],
  fits: (source) =>
    /^(?:@(?:UTF8|Begin|PID|Font|Window|Languages|Participants)\b|\*[A-Z\d]{1,7}:\t)/.test(source.trimStart()),
  render(source, { view, omit, cut }) {
    const showTimes = view === 'native' && !omit.includes('times');
    const speakerOf = view === 'native' && !omit.includes('speaker') ? shownSpeakers() : undefined;
    const lines = utterancesInCut(source, cut).map(({ code, parts, times }): Line => {
      const speaker = speakerOf && { speaker: speakerOf(code) };
      const timed = showParts(parts, speakerOf);
      const text = tidy(timed.replace(/•[^•]*•/g, ' '));
      const passage = { text, ...(showTimes && times), ...speaker };
      return { passage, shown: tierOf(passage) + (showTimes ? tidy(timed) : text) };
    });
    return {
      text: lines.map(({ shown }) => shown).join('\n'),
      passages: lines.map(({ passage }) => passage),
      notation: 'chat',
      redraw: (edited) => edited.map((one) => tierOf(one) + editedSpeech(one, lines[one.source]!)).join('\n'),
    };
  },
};

/** The allow-list. Without `speakerOf`, no speaker is shown. */
function showParts(parts: readonly TierPiece[], speakerOf?: SpeakerOf): string {
  const marked = wordlessEvents(parts);
  const shown = parts.map((part) => {
    const { kind, text } = part;
    if (kind === 'word' || kind === 'filler' || kind === 'mark' || kind === 'time') return text;
    if (kind === 'speaker') return showSpeaker(text, speakerOf);
    const standIn = marked.has(part) ? NONVERBAL : '';
    return text.startsWith('[') ? ` ${standIn} ` : standIn;
  });
  return shown.join('');
}

/** The events that are all there is of a turn: the first of an utterance with no word, and any after `&*CODE:`. */
function wordlessEvents(parts: readonly TierPiece[]): Set<TierPiece> {
  const isInterposed = (index: number): boolean => parts[index - 1]?.kind === 'speaker';
  const own = parts.filter((_, index) => !isInterposed(index));
  const interposed = parts.filter(({ kind }, index) => kind === 'event' && isInterposed(index));
  const first = own.find(({ kind }) => kind === 'event');
  const hasWord = own.some(({ kind }) => kind === 'word');
  return new Set(first && !hasWord ? [first, ...interposed] : interposed);
}

/** `&*INV:` opens another speaker's word inside an utterance, and `*INV:` a tier that has lost its line break. */
function showSpeaker(written: string, speakerOf?: SpeakerOf): string {
  const [, lead = '', code = ''] = /^(&?)\*([^:]*)/.exec(written) ?? [];
  if (speakerOf) return `${lead}*${speakerOf(code)}:`;
  return lead ? '&*' : '';
}

function tierOf({ speaker }: Passage): string {
  return speaker === undefined ? '' : `*${speaker}:\t`;
}

/** An utterance whose words were edited keeps one time mark, at its end. */
function editedSpeech({ text, start, end }: Passage, { passage: before, shown }: Line): string {
  const milliseconds = (seconds?: number | null): number => Math.round((seconds ?? 0) * 1000);
  if (text !== before.text)
    return start === undefined ? text : `${text} •${milliseconds(start)}_${milliseconds(end)}ms•`;
  const later = milliseconds(start) - milliseconds(before.start);
  const moved = (_: string, from: string, to: string): string => `•${Number(from) + later}_${Number(to) + later}ms•`;
  return shown.slice(shown.indexOf('\t') + 1).replace(/•(\d+)_(\d+)ms•/g, moved);
}

function tidy(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
