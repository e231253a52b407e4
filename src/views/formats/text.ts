import { warnOfLines, type Reader } from '../reader.js';

/** `Name:` at the start of a line, perhaps after a time. */
const LABEL = /^[\s\d:.,[\]()*>-]{0,40}\p{L}[\p{L}\p{M}\p{N}_.,'’()[\]/ -]{0,48}(?::(?![\d/])|：)/u;
/** A name and a time on a line of their own, as Teams, Otter and Zoom's captions write them. */
const HEADING = /^\[?\p{L}[\p{L}\p{M}\p{N}_.,'’() -]{0,48}(?:\]|\s)\s{1,8}\d{1,2}:\d\d(?::\d\d)?\s{0,8}$/u;

/** Plain text is shown whole, in every view that it has. */
export const text: Reader<string> = {
  title: 'plain text',
  views: ['native', 'text'],
  fits: () => true,
  render(source) {
    const lines = source === '' ? [] : source.replace(/\n$/, '').split('\n');
    return { text: source, passages: lines.map((line) => ({ text: line })) };
  },
  warn: (source) =>
    warnOfLines(
      source.split('\n').flatMap((line, index) => (LABEL.test(line) || HEADING.test(line) ? [index + 1] : [])),
      'speaker-names',
      'A line looks like "Name:". Plain text is shown whole, so a name there reaches the scorer.',
      'Remove any names, or import the transcript as vtt, srt or chat, whose speakers are numbered.',
    ),
};
