import type { LabelUse } from '../reader.js';
import { isCluster } from '../speakers.js';

/** The labels in a JSON transcript's speaker fields. They stay only where all of them are codes. */
export function fieldLabelUses(values: readonly unknown[], isCode = isCluster): LabelUse[] {
  const labels = values.filter((value) => typeof value === 'string' || typeof value === 'number');
  const becomes = labels.every(isCode) ? 'kept' : 'number';
  return labels.map((label) => ({ label: String(label), becomes, doubtful: false }));
}
