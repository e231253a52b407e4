import { InputError } from '../../errors.js';
import { tidyText } from '../sheet.js';
import { readText } from '../text.js';
import { parseAudacity } from './audacity.js';
import { isTextGrid, parseTextGrid } from './textgrid.js';
import type { TimedLabel } from './timed-label.js';

/** Reads Audacity labels, a Praat TextGrid or an ELAN file, by what the file holds. */
export async function readLabels(path: string, shownAs: string): Promise<TimedLabel[]> {
  return parseLabels(await readText(path, shownAs), shownAs);
}

export async function parseLabels(text: string, shownAs: string): Promise<TimedLabel[]> {
  const fail = (message: string, line?: number): never => {
    throw new InputError({
      code: 'labels-format',
      file: shownAs,
      place: line === undefined ? undefined : `line ${line}`,
      message,
      cure: 'Save it again: from Audacity with Export Labels, from Praat as a text file, or from ELAN as .eaf.',
    });
  };
  const parse = /^\s*</.test(text)
    ? (await import('./elan.js')).parseElan
    : isTextGrid(text)
      ? parseTextGrid
      : parseAudacity;
  return parse(text, fail)
    .map((label) => ({ ...label, text: tidyText(label.text), tier: label.tier && tidyText(label.tier) }))
    .filter((label) => label.text !== '');
}
