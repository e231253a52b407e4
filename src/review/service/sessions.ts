import type { Passage } from '../../views/view.js';
import type { RequestTo } from './requests.js';

/** One participant's visit in one audio file. It holds no target and no reference. */
export interface Session {
  key: string;
  participant: string;
  visit: string;
  audio: string;
  channel?: number;
  tasks: SessionTask[];
}

export interface SessionTask {
  task: string;
  /** 0 where the cohort has no row for it yet. */
  take: number;
  start?: number;
  end?: number;
  /** There is a frozen transcript of this cut, so another one has to be a new take. */
  frozen: boolean;
  /** Only imports have frozen it, which hold no cut of their own. So a person may move it all the same. */
  movable?: true;
}

/** What helps to find a session's tasks. */
export interface SessionGuide {
  transcript?: SessionTranscript;
  proposals: ProposedCut[];
  /** The tasks whose protocol does not say how they begin. */
  withoutOpening: string[];
}

export interface SessionTranscript {
  asr: string;
  passages: Passage[];
}

/** Nothing writes it to the cohort until a person has confirmed it. */
export interface ProposedCut {
  task: string;
  start: number;
  end: number;
}

export interface MarkApi {
  sessions(request: object): Promise<Session[]>;
  /** Gives the session as the cohort now has it. */
  cut(request: RequestTo<'cut'>): Promise<Session>;
  uncut(request: RequestTo<'uncut'>): Promise<Session>;
  guide(request: RequestTo<'guide'>): Promise<SessionGuide>;
}

export function isCut({ start, end }: Pick<SessionTask, 'start' | 'end'>): boolean {
  return start !== undefined || end !== undefined;
}
