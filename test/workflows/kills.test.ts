import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { freeze, verify } from '../../src/index.js';
import { freezeUnderKills, scoreUnderFaults } from '../support/kills.js';
import { sessionStudy } from '../support/sessions.js';
import { makeStudy, manyTranscripts } from '../support/study.js';

test('two freeze processes and kills leave exactly one whole artifact in each slot', () =>
  freezeUnderKills({ recordings: 8, kills: 4 }));

test('faults and kills leave one record for each call, and the figures of a clean run', () =>
  scoreUnderFaults({ participants: 12, kills: 3 }));

test('faults and kills between the parts of a recording leave one record for each part, and the same figures', () =>
  scoreUnderFaults({ participants: 6, kills: 3, itemsPerCall: 2 }));

/** Loaded before the command: from the n-th published file on, the machine fails in one way. */
const BREAK = `
  const fs = require('fs');
  const { linkSync } = fs;
  let links = 0;
  fs.linkSync = (...args) => {
    if (links + 1 < Number(process.env.FROM)) return void (linkSync(...args), links++);
    if (process.env.HOW === 'SIGKILL') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('injected'), { code: process.env.HOW });
  };`;

function breakable(people) {
  const study = makeStudy({ files: { 'break.cjs': BREAK }, transcripts: manyTranscripts(people) });
  const broken = (command, HOW, from) =>
    study.cli([command], { node: ['--require', study.path('break.cjs')], env: { HOW, FROM: String(from) } });
  return { study, broken };
}

test.each([2, 3])(
  'a transcript whose storing was killed at step %i is finished by the next run, and not made again',
  async (step) => {
    const { study, broken } = breakable(1);
    expect((await broken('freeze', 'SIGKILL', step)).signal).toBe('SIGKILL');
    expect(study.records('freeze')).toEqual([]);
    expect((await study.cli(['verify'])).status).toBe(0);
    expect(await study.cli(['freeze', '--json'])).toMatchObject({ status: 0, json: { done: 0, alreadyDone: 1 } });
    expect(study.list('artifacts')).toHaveLength(1);
  },
);

// The files are the note of the send, and then for each task a pending record, the artifact and the record.
test.each([3, 5, 7])('a session whose storing was killed at step %i is not paid for again', async (step) => {
  const { study, server } = await sessionStudy();
  study.write('break.cjs', BREAK);
  const breaking = { node: ['--require', study.path('break.cjs')], env: { HOW: 'SIGKILL', FROM: String(step) } };
  expect((await study.cli(['freeze'], breaking)).signal).toBe('SIGKILL');
  expect(study.records('freeze')).toHaveLength(step < 5 ? 0 : 1);
  await freeze({ study: study.dir });
  expect(server.requests).toHaveLength(1);
  expect(await verify({ study: study.dir })).toMatchObject({ artifacts: 2, problems: [] });
});

test.each([
  ['ENOSPC', /disk or your quota is full/],
  ['EROFS', /cannot be written to/],
])('%s in the middle of a run gives a clear message, and the next run finishes', async (code, message) => {
  const { study, broken } = breakable(6);
  await study.cli(['freeze']);
  const result = await broken('score', code, 4);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toContain('    at ');
  const kept = study.records('call').length;
  expect(kept).toBeGreaterThan(0);
  expect(await study.cli(['score', '--json'])).toMatchObject({ status: 0, json: { done: 6 - kept } });
});

test('a whole run works on a file system with no hard links', async () => {
  const { study, broken } = breakable(3);
  expect((await broken('run', 'EPERM', 0)).status).toBe(0);
  expect(await study.cli(['verify', '--json'])).toMatchObject({
    status: 0,
    json: { artifacts: 3, calls: 3, problems: [] },
  });
  expect(existsSync(study.path('reports/report.html'))).toBe(true);
});
