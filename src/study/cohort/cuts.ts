import { resolve } from 'node:path';
import { memoize } from 'es-toolkit/function/memoize';
import { collectProblems, type Problem } from '../../errors.js';
import { readLabels } from '../../formats/cuts/labels.js';
import { nearest } from '../../formats/nearest.js';
import { headerKey } from '../../formats/sheet.js';
import type { Recording } from '../recording.js';

/** Sets `start` and `end` from label files. A `cuts` cell is `FILE`, `FILE#LABEL` or `FILE#TIER/LABEL`. */
export async function applyLabelFiles(dir: string, file: string, cuts: Map<Recording, string>): Promise<Problem[]> {
  const problems: Problem[] = [];
  const labelsIn = memoize((path: string) => collectProblems(problems, () => readLabels(resolve(dir, path), path)));
  for (const [recording, cell] of cuts) {
    const [, written = cell, name = recording.task] = /^(.*?\.\w+)\s*#\s*(.+)$/.exec(cell) ?? [];
    const path = written.replaceAll('\\', '/');
    const labels = await labelsIn(path);
    if (!labels) continue;

    const note = (message: string, cure: string): number =>
      problems.push({ severity: 'error', code: 'cohort-cut-label', file, place: recording.place, message, cure });
    const key = headerKey(name);
    const matches = labels.filter(
      ({ text, tier }) => headerKey(text) === key || (tier !== undefined && headerKey(`${tier}/${text}`) === key),
    );
    const [label] = matches;
    if (!label) {
      // Labels can hold speech, so only one that is close to the name is repeated.
      const near = nearest(name, new Set(labels.map(({ text }) => text)));
      const cure = `${near === undefined ? '' : `Did you mean "${near}"? `}To use another label, write ${path}#LABEL.`;
      note(`${path} has no label "${name}".`, cure);
    } else if (matches.some(({ start, end }) => start !== label.start || end !== label.end)) {
      note(
        `${path} has ${matches.length} labels "${name}", at ${matches.map(({ start }) => `${start} s`).join(', ')}.`,
        `Rename all but one, or name the tier, as in ${path}#TIER/${name}.`,
      );
    } else if (label.end <= label.start || label.start < 0) {
      note(`The label "${name}" in ${path} marks a point, not a stretch.`, 'Make it span the whole task.');
    } else {
      recording.start = label.start;
      recording.end = label.end;
    }
  }
  return problems;
}
