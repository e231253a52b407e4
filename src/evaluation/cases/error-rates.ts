import type { DeclarationTiming } from '../../metadata/declarations.js';
import type { Cell } from '../../study/cell.js';
import { firstResult } from '../outcomes/lookup.js';
import { agrees, comparedOutcomes, type Outcomes } from '../outcomes/outcomes.js';
import { type Transcribed, wasNeverTranscribed } from '../outcomes/transcribed.js';
import { describeDomain, describeTiming, judgeInput, type Threshold, thresholdOf } from './valid-input.js';

/** How often each cell decides wrongly on valid input, on repeat 1. It holds no id and no speech. */
export interface ErrorRates {
  /** Whether the study declares `validInput`. */
  declared: boolean;
  /** Null where no scoring run is on record. */
  timing: DeclarationTiming | null;
  /** What counts as valid and since when, or that nothing was declared, in words. */
  domain: string;
  threshold: Threshold;
  cells: CellErrors[];
}

export interface CellErrors extends Cell {
  task: string;
  /** The planned items of valid inputs that have a reference. Each rate here is a share of them, or null with none. */
  items: number;
  coverage: number | null;
  wrong: number;
  wrongRate: number | null;
  /** Wrong at or above the threshold. The rate is null too where the cell states no confidence. */
  confident: number;
  confidentRate: number | null;
  /** Wrong with no confidence stated, so neither confident nor doubtful. */
  withoutConfidence: number;
  /** Wrong decisions on the other inputs. They are in no rate here. */
  outOfDomain: number;
  adversarial: number;
  /** Present where a person transcribed only some recordings, which are then all that is counted. */
  transcribed?: Transcribed;
}

export function errorRatesOf({ plan: { validInput, validInputTiming }, tasks }: Outcomes): ErrorRates {
  const threshold = thresholdOf(validInput);
  const cells = tasks.flatMap((task) => {
    const tagged = task.recordings.map((row) => ({ row, rowTag: judgeInput(validInput, row.recording, {}).tag }));
    return task.cells.map((cell): CellErrors => {
      const counts = { items: 0, wrong: 0, confident: 0, withoutConfidence: 0, outOfDomain: 0, adversarial: 0 };
      let [decided, stated] = [0, false];
      const own = tagged.filter(({ row }) => !wasNeverTranscribed(task, firstResult(row, cell)));
      for (const { row, rowTag } of own) {
        for (const { planned, call, points, confidence } of comparedOutcomes(firstResult(row, cell))) {
          const { reference, leftOut } = planned;
          if (reference === null || leftOut) continue;
          const tag = call.summary?.promptShortfall ? judgeInput(validInput, row.recording, call).tag : rowTag;
          const wrong = points !== null && !agrees(task, points, reference);
          if (tag !== 'valid') {
            if (wrong) counts[tag === 'adversarial' ? tag : 'outOfDomain']++;
            continue;
          }
          counts.items++;
          if (points !== null) decided++;
          if (confidence !== null) stated = true;
          if (!wrong) continue;
          counts.wrong++;
          if (confidence === null) counts.withoutConfidence++;
          else if (confidence >= threshold.value) counts.confident++;
        }
      }
      const share = (count: number): number | null => (counts.items > 0 ? count / counts.items : null);
      const rates = { wrongRate: share(counts.wrong), confidentRate: stated ? share(counts.confident) : null };
      const subset = own.length < tagged.length && { transcribed: { recordings: own.length, of: tagged.length } };
      return { task: task.task, ...cell, ...counts, coverage: share(decided), ...rates, ...subset };
    });
  });
  const domain = `${describeDomain(validInput)} ${describeTiming(validInput, validInputTiming)}`.trimEnd();
  return { declared: validInput !== undefined, timing: validInputTiming ?? null, domain, threshold, cells };
}
