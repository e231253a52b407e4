import { groupBy } from 'es-toolkit/array/groupBy';
import { uniq } from 'es-toolkit/array/uniq';
import type { Outcomes } from '../evaluation/outcomes/outcomes.js';
import type { SupersededCalls } from '../plan/plan.js';
import { counted, listed } from '../wording/figures.js';

/** The prompt that a model was given for one task, form and view. */
export interface PromptVersion {
  task: string;
  version: string;
  /** It stands behind this report's figures. */
  current: boolean;
  /** Numbers a task's earlier wordings from 1, in no order of time. The views and forms of one wording share it. */
  earlier?: number;
  conditions: string[];
  calls: number;
  participants: number;
  /** Who an earlier version was tried on. A shared copy names nobody. */
  triedOn: string[];
}

/** The prompt versions behind the figures, then those that were tried before them. */
export function promptVersionsOf({ tasks }: Outcomes, superseded: readonly SupersededCalls[]): PromptVersion[] {
  return tasks.flatMap(({ task, recordings }) => {
    const uses = new Map<string, { current: boolean; conditions: Set<string>; calls: number; people: Set<string> }>();
    const note = (version: string, current: boolean, condition: string, calls: number, people: string[]): void => {
      const use = uses.get(version) ?? { current, conditions: new Set(), calls: 0, people: new Set() };
      uses.set(version, use);
      use.conditions.add(condition);
      use.calls += calls;
      for (const person of people) use.people.add(person);
    };
    for (const { recording, results } of recordings) {
      for (const { cell, calls } of results) {
        for (const { summary } of calls) {
          if (summary) note(summary.promptVersion, true, cell.condition, 1, [recording.participant]);
        }
      }
    }
    for (const old of superseded) {
      if (old.task !== task || uses.get(old.promptVersion)?.current) continue;
      note(old.promptVersion, false, old.cell.condition, old.calls, old.participants);
    }
    const tried = superseded.filter((old) => old.task === task && !uses.get(old.promptVersion)?.current);
    return [...uses].map(([version, { current, conditions, calls, people }]) => {
      const triedOn = current ? [] : [...people].sort();
      return {
        task,
        version,
        current,
        calls,
        conditions: [...conditions],
        participants: people.size,
        triedOn,
        earlier: placeOfWording(version, tried),
      };
    });
  });
}

function placeOfWording(version: string, tried: readonly SupersededCalls[]): number | undefined {
  const own = tried.find(({ promptVersion }) => promptVersion === version);
  if (!own) return undefined;
  const wordings = uniq(tried.filter(({ form }) => form === own.form).map(({ wording }) => wording));
  return wordings.indexOf(own.wording) + 1;
}

/** Such as "1 earlier version of the prompt". One edit is one version, however many tasks, forms and views it touched. */
export function describeEarlierVersions(versions: readonly PromptVersion[]): string | undefined {
  const tasks = uniq(versions.map(({ task }) => task));
  const countIn = (name: string): number =>
    Math.max(0, ...versions.filter(({ task }) => task === name).map(({ earlier = 0 }) => earlier));
  const byCount = Object.entries(
    groupBy(
      tasks.filter((task) => countIn(task) > 0),
      countIn,
    ),
  );
  const parts = byCount.map(([count, some]) => {
    const which = some.length < tasks.length ? ` for ${listed(some)}` : '';
    return `${counted(Number(count), 'earlier version')} of the prompt${which}`;
  });
  return parts.length > 0 ? parts.join(', and ') : undefined;
}
