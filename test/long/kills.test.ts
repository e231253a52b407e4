import { test } from 'vitest';
import { freezeUnderKills, scoreUnderFaults } from '../support/kills.js';

test('two freeze processes and 50 kills leave exactly one whole artifact in each slot', () =>
  freezeUnderKills({ recordings: 54, kills: 50 }));

test('and leave the tasks of a session with the bytes of one call', () =>
  freezeUnderKills({ recordings: 24, kills: 20, covers: 'session' }));

test('with 30% faults and 20 kills, 2,000 calls end with one record each and the figures of a clean run', () =>
  scoreUnderFaults({ participants: 200, kills: 20 }));

test('so do 2,000 calls on parts', () => scoreUnderFaults({ participants: 100, kills: 20, itemsPerCall: 2 }));
