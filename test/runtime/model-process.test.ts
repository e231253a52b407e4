import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { ModelProcess } from '../../src/runtime/models/model-process.js';
import { packagePath } from '../../src/runtime/package.js';

const dir = mkdtempSync(join(tmpdir(), 'model-process-test-'));
const built = (name) => JSON.stringify(pathToFileURL(packagePath('dist', 'runtime', 'models', name)).href);
const worker = join(dir, 'worker.mjs');
const { signal } = new AbortController();
const patiently = (check) => vi.waitFor(check, { timeout: 60_000 });

writeFileSync(
  worker,
  `import { writeFileSync } from 'node:fs';
  import { answerAsModel } from ${built('model-worker.js')};
  answerAsModel(async ({ broken }) => {
    if (broken) throw new Error('Load model from /home/ada/my models/encoder.onnx failed');
    return async ({ block, fail, samples }) => {
      if (fail) throw new TypeError(fail);
      if (block) {
        writeFileSync(block, String(process.pid));
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120_000);
      }
      return { pid: process.pid, samples };
    };
  });`,
);
afterAll(() => rmSync(dir, { recursive: true }));

function start(setup = {}) {
  const model = new ModelProcess(worker, setup);
  onTestFinished(() => model.close());
  return model;
}

async function blockedPid(file) {
  await patiently(() => expect(readFileSync(file, 'utf8')).toMatch(/\d/));
  return Number(readFileSync(file, 'utf8'));
}

function isRunning(pid) {
  try {
    // An orphan stays a zombie in a container whose first process reaps nothing.
    const stat = `/proc/${pid}/stat`;
    return process.kill(pid, 0) && !(existsSync(stat) && readFileSync(stat, 'utf8').includes(') Z '));
  } catch {
    return false;
  }
}

test('one process answers requests in turn, reports what it took, and is gone once closed', async () => {
  const model = start();
  const replies = await Promise.all([1, 2, 3].map((value) => model.request({ samples: Int16Array.of(value) }, signal)));
  expect(replies.map(({ samples }) => samples)).toEqual([1, 2, 3].map((value) => Int16Array.of(value)));
  expect(new Set(replies.map(({ pid }) => pid)).size).toBe(1);
  expect(model.resources.loadSeconds).toBeGreaterThan(0);
  expect(model.resources.peakMemoryBytes).toBeGreaterThan(10e6);
  await model.close();
  expect(isRunning(replies[0].pid)).toBe(false);
});

test('a stuck process is killed at the deadline, and the next request gets a new one', async () => {
  const [model, deadline, block] = [start(), new AbortController(), join(dir, 'stuck')];
  const stuck = model.request({ block }, deadline.signal);
  const next = model.request({}, signal);
  const pid = await blockedPid(block);
  deadline.abort(new Error('deadline'));
  await expect(stuck).rejects.toThrow('deadline');
  expect(isRunning(pid)).toBe(false);
  expect((await next).pid).not.toBe(pid);
});

test('a killed process is a transient failure, and one that dies while idle is replaced', async () => {
  const [model, block] = [start(), join(dir, 'killed')];
  const request = model.request({ block }, signal);
  process.kill(await blockedPid(block), 'SIGKILL');
  await expect(request).rejects.toMatchObject({
    kind: 'transient',
    reason: 'killed',
    message: expect.stringContaining('memory'),
  });
  const { pid } = await model.request({}, signal);
  process.kill(pid, 'SIGKILL');
  await patiently(() => expect(() => process.kill(pid, 0)).toThrow());
  expect((await model.request({}, signal)).pid).not.toBe(pid);
});

test('a model that cannot load is fatal, and no failure repeats a path or what was said', async () => {
  await expect(start({ broken: true }).request({}, signal)).rejects.toMatchObject({
    kind: 'fatal',
    message: expect.stringContaining('(Load model from encoder.onnx failed)'),
  });
  await expect(start().request({ fail: 'a kettle' }, signal)).rejects.toMatchObject({
    kind: 'failed',
    message: 'The model failed on this input (TypeError).',
  });
});

test.skipIf(process.platform === 'win32')('Ctrl-C is left to the parent', async () => {
  const model = start();
  const { pid } = await model.request({}, signal);
  process.kill(pid, 'SIGINT');
  await model.request({}, signal);
  expect((await model.request({}, signal)).pid).toBe(pid);
});

test('a busy process dies when its parent is killed', async () => {
  const block = join(dir, 'orphan');
  const script = `import { ModelProcess } from ${built('model-process.js')};
    await new ModelProcess(process.argv[1], {}).request({ block: process.argv[2] }, new AbortController().signal);`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script, worker, block]);
  const pid = await blockedPid(block);
  expect(isRunning(pid)).toBe(true);
  parent.kill('SIGKILL');
  await once(parent, 'exit');
  await patiently(() => expect(isRunning(pid)).toBe(false));
});
