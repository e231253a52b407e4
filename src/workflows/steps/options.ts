import type { StudyOptions } from '../../plan/open-study.js';
import type { Filters } from '../../study/filters.js';

export type { StudyOptions };

/** The options of a command that works on the grid. */
export interface GridOptions extends StudyOptions, Filters {}

export interface Progress {
  /** What is under way, such as `freeze` or `score`. */
  stage: string;
  /** Calls that have ended, the failed ones among them. */
  done: number;
  failed: number;
  total: number;
  /** A guess, where the parts of the work go at different speeds. */
  secondsLeft?: number;
}

/** How a long or consequential command talks to its caller. */
export interface Interaction {
  /** Agrees to every question. */
  yes?: boolean;
  /** Asks the user. With neither this nor `yes`, the answer is no. */
  confirm?(question: string): Promise<boolean>;
  /** Stops the work. What has finished is kept. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** A line for the user, such as that a model is being fetched. */
  onNotice?(message: string): void;
}

/** The options of a command that makes calls. */
export interface RunOptions extends GridOptions, Interaction {
  /** `i/n`: do only the i-th of n even parts, counted from 1. */
  shard?: string;
  /** The most that this run may spend, by the prices in the study. */
  maxCost?: number;
  /** Go on although another model version now answers a name, and use the replies that were held aside. */
  acceptModelVersion?: boolean;
  /** Drop the replies that were held aside, and make those calls again. */
  rejectModelVersion?: boolean;
  /** Go on although the system is no longer the one that was validated in another study. */
  acceptChanges?: boolean;
}

export async function agreed(options: Interaction, question: string): Promise<boolean> {
  return options.yes === true || ((await options.confirm?.(question)) ?? false);
}
