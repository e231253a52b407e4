import { dialogueReader } from '../dialogue/dialogue.js';
import { type LabelUse, type Reader, warnOfLines } from '../reader.js';
import { cutUnavailable } from '../unreadable.js';

/** `Name:` at the start of a line, perhaps after a time. */
const LABEL = /^[\s\d:.,[\]()*>-]{0,40}(\p{L}[\p{L}\p{M}\p{N}_.,'’()[\]/ -]{0,48})(?::(?![\d/])|：)/u;

/** Text that the study declares to have speakers' labels. */
export const labelledText = { title: 'plain text', fits: () => true, ...dialogueReader(false) };

/** Plain text is shown whole, in every view that it has. */
export const text: Reader<string> = {
  title: 'plain text',
  views: ['native', 'text'],
  fits: () => true,
  render(source, { cut }) {
    if (cut) {
      const cure = 'Import one file for each task, or add "speakers: labelled" if its turns have labels and times.';
      throw cutUnavailable('plain text has no times', cure);
    }
    const lines = source === '' ? [] : source.replace(/\n$/, '').split('\n');
    return { text: source, passages: lines.map((line) => ({ text: line })) };
  },
  labels: labelsShown,
  warn: (source) =>
    warnOfLines(
      [...new Set(labelsShown(source).flatMap(({ line, doubtful }) => (doubtful ? (line ?? []) : [])))],
      'speaker-names',
      "A line looks like a speaker's label. Plain text is shown whole, so a name there reaches the scorer.",
      'If these are labels, add "speakers: labelled" to this ASR system, and they will be numbered.',
    ),
};

function labelsShown(source: string): LabelUse[] {
  const read = labelledText.labels(source);
  const found = read.map((use): LabelUse => {
    return { ...use, becomes: 'shown', doubtful: use.doubtful || use.becomes !== 'shown' };
  });
  const listed = new Set(found.map(({ line }) => line));
  const others = source.split('\n').flatMap((written, index): LabelUse[] => {
    const label = listed.has(index + 1) ? undefined : LABEL.exec(written)?.[1];
    return label === undefined ? [] : [{ label, line: index + 1, becomes: 'shown', doubtful: true }];
  });
  return [...found, ...others].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}
