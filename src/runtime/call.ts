import type { ProxySettings } from './http/proxy.js';
import type { CallLimits } from './scheduler/limits.js';

/** What the scheduler gives a provider for one attempt. */
export interface AttemptContext {
  /** Fires at the deadline and on Ctrl-C. */
  signal: AbortSignal;
  allowHosts: readonly string[];
  proxy?: ProxySettings;
  /** Awaited before any byte goes to a host, so that the send is on record even if the process dies. */
  beforeSend(host: string, bytes: number): Promise<void>;
}

/** What a provider is told when it is checked or opened. */
export interface OpenContext {
  /** The study folder. Relative paths in settings start here, and programs run here. */
  dir: string;
  signal: AbortSignal;
  /** Tells the user of something slow, such as a download. */
  notify: (message: string) => void;
}

/** What follows from an ASR system's or scorer's settings alone, with nothing opened. */
export interface Endpoint {
  limits: CallLimits;
  /** It runs a model on this machine, so it runs alone. */
  local: boolean;
  /** Where it sends data. */
  url?: string;
  /** Where that server is known to pass the data on. */
  forwardsTo?: string;
  /** The variable that must hold its key. */
  keyVariable?: string;
  /** The program that it runs, which the user must agree to. */
  program?: readonly string[];
}
