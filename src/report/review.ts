import type { RulingsSummary, TaskRulings } from '../evaluation/rulings/summary.js';
import { describeRecording } from '../study/recording.js';
import { counted } from '../wording/figures.js';
import type { Remark } from './scope.js';

/** What the reviewers found. Only the details of `differing` name anyone. */
export interface ReviewFindings extends Pick<RulingsSummary, 'reviewed' | 'digest' | 'stale'> {
  reviewers: number;
  tasks: (Omit<TaskRulings, 'differing'> & { differing: Remark })[];
}

export function reviewOf({ reviewed, digest, stale, reviewers, tasks }: RulingsSummary): ReviewFindings {
  const named = tasks.map((task) => ({ ...task, differing: differingIn(task) }));
  return { reviewed, digest, stale, reviewers: reviewers.length, tasks: named };
}

function differingIn({ differing }: TaskRulings): Remark {
  const details = differing.map(({ recording, item, rulings }) => {
    const sides = rulings.map(({ reviewer, score }) => `${reviewer} says ${score}`);
    return `${describeRecording(recording)}, ${item === null ? 'total' : `item ${item}`}: ${sides.join('; ')}`;
  });
  const text = `Reviewers differ on ${counted(details.length, 'item')}.`;
  return { code: 'reviewers-differ', count: details.length, text, details };
}
