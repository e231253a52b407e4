import { join } from 'node:path';
import { decodeCut, SAMPLE_RATE } from '../../src/formats/audio.js';
import { wavOf } from '../support/audio.js';

const SPEAKERS = ['george', 'jackson', 'lucas', 'nicolas', 'theo', 'yweweler'];
/** Each session's trials in order: a dot is a right answer, and a letter is an error. Each ends as the stop rule says. */
const SCRIPTS = ['....s...ot', '...t.o.a.s', '.o...s.t..', '..a...ts', '.....os..t', 't...sn'];

const ERRORS = {
  '.': (digits) => digits,
  t: (digits) => [...digits.slice(0, -2), digits.at(-1), digits.at(-2)],
  o: (digits) => digits.toSpliced(1, 1),
  s: (digits) =>
    digits.with(
      2,
      [1, 2, 3, 4, 5, 6, 7, 8, 9].find((digit) => !digits.includes(digit)),
    ),
  a: (digits) => [...digits, digits[0]],
  n: () => [],
};

/**
 * Digit-span sessions joined from the Free Spoken Digit Dataset (Jackson and others, CC BY-SA 4.0). One speaker reads
 * a digit a second, and another repeats them, with errors that are known because they are put there.
 */
export async function digitSessions(folder: string, sequences: number[][]) {
  const clips = new Map();
  const sessions = [];
  for (const [index, script] of SCRIPTS.entries()) {
    const [participant, examiner] = [SPEAKERS[index], SPEAKERS[(index + 1) % SPEAKERS.length]];
    const parts = [];
    const pause = (seconds) => parts.push(Buffer.alloc(2 * Math.round(seconds * SAMPLE_RATE)));
    const say = async (speaker, digits, gap) => {
      for (const digit of digits) {
        const path = join(folder, 'recordings', `${digit}_${speaker}_${parts.length % 3}.wav`);
        if (!clips.has(path)) clips.set(path, await levelledClip(path));
        parts.push(clips.get(path));
        pause(gap);
      }
    };
    const turns = [];
    const now = () => parts.reduce((bytes, part) => bytes + part.length, 0) / (2 * SAMPLE_RATE);
    pause(0.5);
    for (const [trial, kind] of [...script].entries()) {
      const answer = ERRORS[kind](sequences[trial]);
      await say(examiner, sequences[trial], 0.55);
      pause(answer.length > 0 ? 0.8 : 5);
      const start = now();
      await say(participant, answer, 0.2);
      const end = now() - 0.2;
      pause(1.8);
      turns.push({ read: sequences[trial], answer, start, end, points: Number(kind === '.') });
    }
    sessions.push({ participant, turns, seconds: now(), wav: wavOf(Buffer.concat(parts)) });
  }
  return sessions;
}

/** When each trial that has an answer was answered. */
export function knownAnswersOf(sessions) {
  return sessions.flatMap(({ participant, turns }) =>
    turns.flatMap(({ answer, start, end }, trial) =>
      answer.length > 0 ? { participant, task: 'span', item: trial + 1, start, end } : [],
    ),
  );
}

/** The speakers recorded themselves at very different levels. */
async function levelledClip(path) {
  const samples = [];
  await decodeCut({ path }, (part) => void samples.push(...part));
  const peak = samples.reduce((loudest, sample) => Math.max(loudest, Math.abs(sample)), 1);
  return Buffer.from(Int16Array.from(samples, (sample) => (sample * 12_000) / peak).buffer);
}
