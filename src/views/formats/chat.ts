import type { Reader } from '../reader.js';
import { shownSpeakers } from '../speakers.js';
import { unreadable } from '../unreadable.js';
import type { Passage } from '../view.js';

interface Utterance {
  line: number;
  code: string;
  text: string;
}

interface Line {
  passage: Passage;
  shown: string;
}

const CHECK_CURE = "Run CLAN's CHECK on the file.";
const MAIN_TIER = /^\*([^\s:]{1,40}):/;
const OTHER_TIER = /^(?:%[^\s:]{1,40}:|@\p{L})/u;
/** CLAN hides a time mark between two control characters; text copied from its window has bullets in their place. */
const BULLET = /•([^•]*)•/g;
/** The only bracketed codes shown: repetition, retracing, stress, overlap and doubt. None can hold a word. */
const SHOWN_CODE = /^\[(?:\/{1,3}|\/[-?]|\?|!{1,2}|[<>]\d?|x \d{1,3})\]$/;

/** TalkBank's CHAT. Only what was said on the main tiers is shown: all else can hold the answer key. */
export const chat: Reader<string> = {
  title: 'CHAT',
  views: ['native', 'text'],
  fits: (source) =>
    /^(?:@(?:UTF8|Begin|PID|Font|Window|Languages|Participants)\b|\*[A-Z\d]{1,7}:\t)/.test(source.trimStart()),
  render(source, { view, omit }) {
    const showTimes = view === 'native' && !omit.includes('times');
    const showSpeakers = view === 'native' && !omit.includes('speaker');
    const speakerOf = shownSpeakers();
    const lines = utterancesOf(source).map((utterance): Line => {
      const speaker = speakerOf(utterance.code);
      const { marked, times } = markTimes(utterance);
      const shown = spokenPart(marked, utterance.line).replace(/&\*([^\s:]{1,40}):/g, (_, code: string) =>
        showSpeakers ? `&*${speakerOf(code)}:` : '&*',
      );
      const text = tidy(shown.replace(BULLET, ' '));
      const timed = showTimes && times.length > 0 && { start: times[0], end: times.at(-1) };
      const passage = { text, ...timed, ...(showSpeakers && { speaker }) };
      return { passage, shown: tierOf(passage) + (showTimes ? tidy(shown) : text) };
    });
    return {
      text: lines.map(({ shown }) => shown).join('\n'),
      passages: lines.map(({ passage }) => passage),
      redraw: (edited) => edited.map((one) => tierOf(one) + editedSpeech(one, lines[one.source]!)).join('\n'),
    };
  },
};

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

function utterancesOf(source: string): Utterance[] {
  const utterances: Utterance[] = [];
  let open: Utterance | undefined;
  for (const [index, raw] of source.split('\n').entries()) {
    const line = raw.trim();
    const main = MAIN_TIER.exec(line);
    // Under a comment, a tab-indented line goes on with that comment whatever it starts with.
    const continues = raw.startsWith('\t') && !open;
    if (line === '' || continues) continue;
    if (main) utterances.push((open = { line: index + 1, code: main[1] ?? '', text: line.slice(main[0].length) }));
    else if (OTHER_TIER.test(line)) open = undefined;
    else if (!/^\s/.test(raw)) {
      const cure = 'Start it with *CODE:, %tier:, @Header or, if it continues the line above, a tab.';
      throw unreadable('This line belongs to no tier.', { place: `line ${index + 1}`, cure });
    } else if (open) open.text += ` ${line}`;
  }
  return utterances;
}

/** Leaves only the milliseconds in each time mark: older marks also name the sound file. */
function markTimes({ text, line }: Utterance): { marked: string; times: number[] } {
  const times: number[] = [];
  const bulleted = text.replaceAll('\x15', '•');
  if (bulleted.replace(BULLET, '').includes('•')) {
    throw unreadable('A time mark is not closed.', { place: `line ${line}`, cure: CHECK_CURE });
  }
  const marked = bulleted.replace(BULLET, (_, mark: string) => {
    const [, start, end] = /(?:^|_)(\d{1,10})_(\d{1,10})-?$/.exec(mark) ?? [];
    if (start === undefined) return ' ';
    times.push(Number(start) / 1000, Number(end) / 1000);
    return ` •${start}_${end}ms• `;
  });
  return { marked, times };
}

function spokenPart(text: string, line: number): string {
  let depth = 0;
  let code = '';
  let spoken = '';
  for (const piece of text.split(/([[\]])/)) {
    if (piece === '[') depth++;
    if (depth === 0) spoken += piece;
    else code += piece;
    if (piece !== ']') continue;
    if (--depth < 0) break;
    if (depth > 0) continue;
    spoken += SHOWN_CODE.test(code) ? code : ' ';
    code = '';
  }
  if (depth !== 0) throw unreadable('Its square brackets do not pair up.', { place: `line ${line}`, cure: CHECK_CURE });
  return spoken.replace(/[^\s<>]+/g, spokenWord);
}

/** Leaves out events (`&=points:kettle`), unsaid words (`0kettle`), unsaid letters (`ket(tle)`) and word classes (`@n`). */
function spokenWord(word: string): string {
  if (/^(?:&[={}]|0\*?\p{L})/u.test(word)) return '';
  return word.replace(/\([\p{L}\p{M}'’]+\)/gu, '').replace(/(?:@(?![ulk](?![\w:]))|\$)[\w:$&+-]+/g, '');
}

function tidy(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
