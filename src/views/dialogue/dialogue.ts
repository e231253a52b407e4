import type { ProblemInput } from '../../errors.js';
import { segmentsInCut } from '../cut/touch.js';
import { type Labelling, splitAtLabels } from '../labels/find.js';
import { usesOf, warnOfDoubts } from '../labels/uses.js';
import type { LabelUse, Reader } from '../reader.js';
import { shownSpeakers } from '../speakers.js';
import type { EditedPassage, Passage, View, ViewChoice } from '../view.js';
import { frontMatterOf, lineUse, wordHeaderOf } from './front-matter.js';
import { type DialogueLine, dialogueLines, isNameLine, labelDialogue } from './lines.js';
import { printStamp, splitLeadingStamp, timesOf } from './stamps.js';

/** What is said from one label or time to the next. */
interface Segment {
  text: string;
  /** Its label, which may be a name. */
  speaker?: string;
  /** Its time, as written. */
  stamp?: string;
}

const NO_LABELS: ProblemInput = {
  severity: 'warning',
  code: 'no-speaker-labels',
  message: "No speaker's label was found in it, so any name or title that it holds reaches the scorer.",
  cure: 'If it has labels, write each as "Name: " at the start of a line before you freeze.',
};

/** What labelled text and a Word document's text share. */
export function dialogueReader(
  isDocument: boolean,
): Required<Omit<Reader<string>, 'title' | 'fits' | 'segmentOfEachWord'>> {
  return {
    views: ['native', 'text'],
    render(source, choice) {
      const { spoken, labelling } = readDialogue(source, isDocument);
      const timed = ({ text, stamp }: Segment): Passage => ({ text, ...(stamp !== undefined && timesOf(stamp)) });
      return printSegments(segmentsInCut(segmentsOf(spoken, labelling), choice.cut, timed), choice);
    },
    labels: (source) => readDialogue(source, isDocument).labelUses(),
    warn(source) {
      const { labelling, labelUses } = readDialogue(source, isDocument);
      return [...(labelling.byLine.size === 0 ? [NO_LABELS] : []), ...warnOfDoubts(labelUses())];
    },
  };
}

function readDialogue(
  source: string,
  isDocument: boolean,
): { spoken: DialogueLine[]; labelling: Labelling; labelUses: () => LabelUse[] } {
  const all = dialogueLines(source);
  const header = wordHeaderOf(all);
  const lines = all.slice(header.length);
  const labelling = labelDialogue(lines);
  const frontMatter = frontMatterOf(lines, labelling, isDocument);
  const labelUses = (): LabelUse[] => {
    const body = lines.filter((line) => !frontMatter.has(line));
    const uses = usesOf(body, labelling);
    const listed = new Set(uses.map(({ line }) => line));
    const mayBeNames = labelling.shape === 'nameLine' ? body.filter((line) => !listed.has(line.number)) : [];
    return [
      ...header.map((line) => lineUse(line, 'left-out', false)),
      ...frontMatter.values(),
      ...uses,
      ...mayBeNames.filter(isNameLine).map((line) => lineUse(line, 'shown', true)),
    ];
  };
  return { spoken: lines.filter((line) => frontMatter.get(line)?.becomes !== 'left-out'), labelling, labelUses };
}

function segmentsOf(lines: readonly DialogueLine[], labelling: Labelling): Segment[] {
  const segments: Segment[] = [];
  for (const line of lines) {
    for (const [position, { text: written, label }] of splitAtLabels(line, labelling).entries()) {
      const { text, stamp: leading } = label?.stamp ? { text: written } : splitLeadingStamp(written);
      const stamp = label?.stamp ?? leading ?? (position === 0 ? line.stamp : undefined);
      const open = segments.at(-1);
      if (label) segments.push({ text, stamp, speaker: label.label });
      else if (open?.text === '' && !(stamp && open.stamp)) Object.assign(open, { text, stamp: stamp ?? open.stamp });
      else if (open && !stamp) open.text += `\n${text}`;
      else segments.push({ text, stamp });
    }
  }
  return segments;
}

function printSegments(segments: readonly Segment[], { view, omit }: ViewChoice): View {
  const showTimes = view === 'native' && !omit.includes('times');
  const showSpeakers = view === 'native' && !omit.includes('speaker');
  const speakerOf = shownSpeakers();
  const passages = segments.map(({ text, speaker, stamp }): Passage => {
    const times = showTimes && stamp !== undefined && timesOf(stamp);
    return { text, ...times, ...(showSpeakers && speaker !== undefined && { speaker: speakerOf(speaker) }) };
  });
  const lineOf = ({ text, start, speaker, source }: EditedPassage): string => {
    const stamp = segments[source]?.stamp;
    const time = stamp !== undefined && typeof start === 'number' ? `${printStamp(stamp, start)} ` : '';
    const label = speaker === undefined ? '' : `${typeof speaker === 'number' ? 'Speaker ' : ''}${speaker}: `;
    return time + label + text;
  };
  const redraw = (shown: readonly EditedPassage[]): string => shown.map(lineOf).join('\n');
  return { text: redraw(passages.map((passage, source) => ({ ...passage, source }))), passages, redraw };
}
