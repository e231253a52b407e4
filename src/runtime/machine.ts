import { cpus, totalmem } from 'node:os';
import { VERSION } from './package.js';
import { availableCores } from './scheduler/limits.js';

interface Machine {
  earwitness: string;
  node: string;
  platform: string;
  cpu: string;
  cores: number;
  memoryBytes: number;
}

let machine: Machine | undefined;

/** The software and hardware of this process, with no host or user name. */
export function describeMachine(): Machine {
  return (machine ??= {
    earwitness: VERSION,
    node: process.versions.node,
    platform: `${process.platform}-${process.arch}`,
    cpu: cpus()[0]?.model.trim() ?? 'unknown',
    cores: availableCores(),
    memoryBytes: totalmem(),
  });
}
