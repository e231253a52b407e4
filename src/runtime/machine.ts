import { cpus, totalmem } from 'node:os';
import { once } from 'es-toolkit/function/once';
import { VERSION } from './package.js';
import { availableCores } from './scheduler/limits.js';

/** The software and hardware of this process, with no host or user name. */
export const describeMachine = once(() => ({
  earwitness: VERSION,
  node: process.versions.node,
  platform: `${process.platform}-${process.arch}`,
  cpu: cpus()[0]?.model.trim() ?? 'unknown',
  cores: availableCores(),
  memoryBytes: totalmem(),
}));
