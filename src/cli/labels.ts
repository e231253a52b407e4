import { type CellNames, partName } from '../wording/figures.js';

interface RecordingNames {
  participant: string;
  task: string;
  visit: string;
}

export function recordingLabel({ participant, task, visit }: RecordingNames): string {
  return `${participant} ${task}${visit && ` visit ${visit}`}`;
}

export function itemLabel({ recording, item }: { recording: RecordingNames; item: number | null }): string {
  return `${recordingLabel(recording)} ${item === null ? 'total' : `item ${item}`}`;
}

/** To follow the name of a prompt or a reply. Empty where the test is scored whole. */
export function forPart(part?: { first: number; last: number }): string {
  return part ? `, ${partName(part)}` : '';
}

export function cellLabel({ asr, scorer, condition }: CellNames, repeat = 1): string {
  return `${asr}|${scorer}|${condition}${repeat > 1 ? ` repeat ${repeat}` : ''}`;
}
