import { isSplit } from '../protocol/parts.js';
import type { Report, ReportTask } from './report.js';

/** The `itemsPerCall` of each condition that scores this task in parts, by the condition's name. */
export function splitConditionsOf({ study }: Report, { protocol, outcomes }: ReportTask): Map<string, number> {
  const split = new Map<string, number>();
  for (const { name, itemsPerCall } of study.conditions) {
    const applies = outcomes.cells.some(({ condition }) => condition === name);
    if (applies && itemsPerCall && protocol.forms.some((form) => isSplit(form, itemsPerCall)))
      split.set(name, itemsPerCall);
  }
  return split;
}
