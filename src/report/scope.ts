import { uniq } from 'es-toolkit/array/uniq';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { LeftOut, SupersededCalls } from '../plan/plan.js';
import { describeScore, scoresThatAre } from '../references/disputes.js';
import type { References } from '../references/references.js';
import { describeCell } from '../study/cell.js';
import type { Filters } from '../study/filters.js';
import { countParticipants, describeRecording, type RecordingId } from '../study/recording.js';
import { counted, listed, sessionName, total } from '../wording/figures.js';

/** A sentence that names nobody, and the people or places that it is about. */
export interface Remark {
  /** Stable and kebab-case, for programs. */
  code: string;
  count: number;
  text: string;
  /** They hold participant ids and the researcher's notes, so a shared copy has none. */
  details: string[];
}

const WHY_SUPERSEDED: Record<SupersededCalls['why'], string> = {
  cell: 'the study no longer has the cell',
  prompt: 'the prompt has changed',
  settings: 'the scorer’s settings have changed',
  repeats: 'the study now asks for fewer repeats',
};

const NOT_AGREED = [
  ['unsettled', 'on which the raters differ and that nobody settled, counted in coverage and not in agreement'],
  ['incomplete', 'that not every rater gave, counted in coverage and not in agreement'],
  ['overruled', 'on which the raters agree and the deciding rater differs. What they agree on is the reference'],
] as const;

/** What is in the study or its records, and in no figure. */
export function omissionsOf(
  { excluded, withdrawnParticipants, oldTakes, unlisted, ...leftOut }: LeftOut,
  superseded: readonly SupersededCalls[],
): Remark[] {
  const recordings = (ids: RecordingId[]): string =>
    `${counted(ids.length, 'recording')} of ${counted(countParticipants(ids), 'participant')}`;
  const remarks: Remark[] = [
    {
      code: 'excluded',
      count: excluded.length,
      text: `Excluded in the cohort: ${recordings(excluded.map(({ recording }) => recording))}.`,
      details: excluded.map(({ recording, reason }) => `${describeRecording(recording)}: ${reason}`),
    },
    {
      code: 'withdrawn',
      count: withdrawnParticipants,
      text: `Withdrawn and erased: ${counted(withdrawnParticipants, 'participant')}.`,
      details: [],
    },
    {
      code: 'old-takes',
      count: oldTakes.length,
      text: `Old takes that a later take replaced: ${recordings(oldTakes)}.`,
      details: oldTakes.map((id) => `${describeRecording({ ...id, take: 1 })} take ${id.take}`),
    },
    {
      code: 'unlisted',
      count: unlisted.length,
      text: `Frozen, and no longer in the cohort: ${recordings(unlisted)}.`,
      details: unlisted.map(describeRecording),
    },
    ...leftOut.unjudged.map(({ task, scorer, reason }) => ({
      code: 'unjudged',
      count: 1,
      text: `The baseline ${scorer} cannot judge ${task}, and has no cell there.`,
      details: [reason],
    })),
    ...supersededRemarks(superseded),
  ];
  return remarks.filter(({ count }) => count > 0);
}

function supersededRemarks(superseded: readonly SupersededCalls[]): Remark[] {
  return uniq(superseded.map(({ why }) => why)).map((why) => {
    const groups = superseded.filter((group) => group.why === why);
    const calls = sumBy(groups, (group) => group.calls);
    const cells = counted(uniq(groups.map(({ cell }) => describeCell(cell))).length, 'cell');
    const people = counted(uniq(groups.flatMap(({ participants }) => participants)).length, 'participant');
    return {
      code: `superseded-${why}`,
      count: calls,
      text: `Out of date because ${WHY_SUPERSEDED[why]}: ${counted(calls, 'stored call')} in ${cells}, on ${people}.`,
      details: groups.map(
        ({ task, cell, calls, detail }) =>
          `${task}, ${cell.asr} + ${cell.scorer} (${cell.condition}): ${counted(calls, 'call')}${detail ? `; ${detail}` : ''}`,
      ),
    };
  });
}

/** Where the cohort and the workbooks do not meet. */
export function referenceGapsOf(references: References): Remark[] {
  const remarks = [...references.tasks].flatMap(
    ([task, { sessions, onlyInCohort, onlyInReferences, totalMismatches }]) => [
      {
        code: 'only-in-cohort',
        count: onlyInCohort.length,
        text: `${task}: ${counted(onlyInCohort.length, 'recording')} with no reference score, counted in coverage and not in agreement.`,
        details: onlyInCohort.map(sessionName),
      },
      ...NOT_AGREED.map(([kind, why]) => {
        const details = scoresThatAre(kind, sessions).map(describeScore);
        return {
          code: kind,
          count: details.length,
          text: `${task}: ${counted(details.length, 'score')} ${why}.`,
          details,
        };
      }),
      {
        code: 'only-in-references',
        count: onlyInReferences.length,
        text: `${task}: ${counted(onlyInReferences.length, 'session')} in a workbook and not in the cohort.`,
        details: onlyInReferences.map(
          (session) => `${sessionName(session)} (${session.source.file}, ${session.source.place})`,
        ),
      },
      {
        code: 'total-mismatch',
        count: totalMismatches.length,
        text: `${task}: ${counted(totalMismatches.length, 'typed total')} that the items do not add up to. Nothing was changed.`,
        details: totalMismatches.map(
          ({ source, ...one }) =>
            `${sessionName(one)}: ${one.score} is typed as ${one.typed}, and its items give ${total(one)} (${source.file}, ${source.place})`,
        ),
      },
    ],
  );
  return remarks.filter(({ count }) => count > 0);
}

/** The filters as they would be typed, and what they left out. */
export function describeFilters(filters: Filters, leftOut: LeftOut['filtered']): string | undefined {
  const typed = Object.entries(filters).flatMap(([name, values]: [string, Filters[keyof Filters]]) =>
    [values ?? []].flat().map((value) => `--${name} ${value}`),
  );
  if (typed.length === 0) return undefined;
  const { participants, recordings, cells } = leftOut;
  const counts = [counted(participants, 'participant'), counted(recordings, 'recording'), counted(cells, 'cell')];
  return `This is part of the study. The filters (${typed.join(' ')}) left out ${listed(counts)}.`;
}
