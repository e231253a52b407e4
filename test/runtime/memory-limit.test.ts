import { afterEach, expect, test, vi } from 'vitest';
import { availableMemory } from '../../src/runtime/scheduler/memory-limit.js';
import { studyAt, temporaryFolder } from '../support/study.js';

const MIB = 2 ** 20;
afterEach(() => vi.unstubAllEnvs());

test.each([
  [{ SLURM_MEM_PER_NODE: '300' }, 300],
  [{ SLURM_MEM_PER_CPU: '50', SLURM_CPUS_ON_NODE: '4' }, 200],
  [{ SLURM_MEM_PER_GPU: '50', SLURM_GPUS_ON_NODE: '2' }, 100],
])('a job with %j has %i MiB', (variables, mebibytes) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(availableMemory()).toBe(mebibytes * MIB);
});

test('--mem 0 asks for the whole node', () => {
  const whole = availableMemory();
  vi.stubEnv('SLURM_MEM_PER_NODE', '0');
  expect(availableMemory()).toBe(whole);
});

test("the limit of a group above the process's own counts", () => {
  const root = studyAt(temporaryFolder());
  const job = 'system.slice/slurmstepd.scope/job_7';
  root.write('proc/self/cgroup', `0::/${job}/step_batch/user/task_0\n`);
  root.write(`sys/fs/cgroup/${job}/step_batch/user/task_0/memory.max`, 'max\n');
  root.write(`sys/fs/cgroup/${job}/memory.max`, `${200 * MIB}\n`);
  root.write('sys/fs/cgroup/system.slice/memory.max', `${400 * MIB}\n`);
  expect(availableMemory(root.dir)).toBe(200 * MIB);
});
