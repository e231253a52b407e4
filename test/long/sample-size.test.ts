import { expect, test } from 'vitest';
import { planAndRun } from '../evaluation/sample-size/simulation.js';

test.each([12, 20, 40])(
  'studies that are planned from pilots of %i keep to their precision and power',
  (pilotSize) => {
    const { power, halfWidth, runs } = planAndRun({
      pilots: 200,
      pilotSize,
      studies: 50,
      precision: 0.03,
      seed: pilotSize,
    });
    const tenth = (values: number[], end: number) => values.toSorted((a, b) => a - b).at(end * 20);
    const worst = {
      power: tenth(
        runs.map((run) => run.power),
        1,
      ),
      halfWidth: tenth(
        runs.map((run) => run.halfWidth),
        -1,
      ),
    };
    console.log(JSON.stringify({ pilotSize, power, halfWidth, worstTenth: worst }));
    expect(Math.abs(halfWidth - 0.03)).toBeLessThan(0.004);
    expect(Math.abs(power - 0.8)).toBeLessThan(0.06);
  },
  600_000,
);
