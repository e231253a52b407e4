import { isSameSection, parseUtterances, sectionsOf, type Utterance } from '../chat/utterances.js';
import { cutUnavailable } from '../unreadable.js';
import type { ViewCut } from '../view.js';
import { segmentsInCut } from './touch.js';

/** The utterances in the section that a cut names, or else those that touch its times. With no cut, all of them. */
export function utterancesInCut(source: string, cut: ViewCut | undefined): readonly Utterance[] {
  const utterances = parseUtterances(source);
  if (!cut) return utterances;
  const { section } = cut;
  if (section === undefined) {
    if (utterances.length > 0 && !utterances.some(({ times }) => times)) {
      throw cutUnavailable('it has no time marks', 'Name a @G or @Bg section in the row, or link the file in CLAN.');
    }
    return segmentsInCut(utterances, cut, ({ times }) => ({ text: '', ...times }));
  }
  const isNamed = (label: string): boolean => isSameSection(label, section);
  if (!sectionsOf(source).some(isNamed)) {
    const cure = "Write the row's section as the file's header has it, or leave it out and give a start and an end.";
    throw cutUnavailable(`it has no @G or @Bg section "${section}"`, cure);
  }
  return utterances.filter(({ sections }) => sections.some(isNamed));
}
