import { uniq } from 'es-toolkit/array/uniq';
import { counted, whole } from '../wording/figures.js';
import type { CheckResult } from '../workflows/check.js';

type Label = CheckResult['labels'][number];

const GROUPS: { heading: string; becomes: Label['becomes']; doubtful: boolean }[] = [
  { heading: 'Become numbers', becomes: 'number', doubtful: false },
  { heading: 'Become numbers, but could be speech', becomes: 'number', doubtful: true },
  { heading: 'Kept as role codes or clusters', becomes: 'kept', doubtful: false },
  { heading: 'Shown as they are, being speech', becomes: 'shown', doubtful: false },
  { heading: 'Shown as they are, but could be names', becomes: 'shown', doubtful: true },
  { heading: 'Left out as titles or notices', becomes: 'left-out', doubtful: false },
  { heading: 'Left out as titles, but could be speech', becomes: 'left-out', doubtful: true },
];
const MOST_SURE = 8;
const MOST_DOUBTFUL = 20;

/** A few lines for each ASR system, however large the cohort. */
export function describeLabels(labels: CheckResult['labels']): string[] {
  return uniq(labels.map(({ asr }) => asr)).flatMap((asr) => [
    `Speaker labels in ${asr}:`,
    ...GROUPS.flatMap(({ heading, becomes, doubtful }) => {
      const own = labels.filter(
        (one) => one.asr === asr && one.becomes === becomes && (one.doubtful && becomes !== 'kept') === doubtful,
      );
      if (own.length === 0) return [];
      const shown = own.slice(0, doubtful ? MOST_DOUBTFUL : MOST_SURE);
      const more =
        own.length > shown.length ? `, and ${whole(own.length - shown.length)} more (--json lists them)` : '';
      return `  ${heading}: ${shown.map(describeLabel).join(', ')}${more}.`;
    }),
  ]);
}

function describeLabel({ label, transcripts, uses, doubtful, example }: Label): string {
  if (transcripts > 1) return `"${label}" (${counted(transcripts, 'transcript')})`;
  return `"${label}" (${uses === 1 ? 'once' : `${whole(uses)} times`}${doubtful ? `, in ${example}` : ''})`;
}
