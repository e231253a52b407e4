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
  /** A recogniser has transcribed this cut, so another one has to be a new take. */
  frozen: boolean;
}

export interface MarkApi {
  sessions(request: object): Promise<Session[]>;
  /** Gives the session as the cohort now has it. */
  cut(request: RequestTo<'cut'>): Promise<Session>;
}
