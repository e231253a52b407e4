import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { firstGapAt, inspectAudio, playableClip } from '../../src/formats/audio.js';
import { readBlocks } from '../../src/formats/audio/blocks.js';
import { findFfmpeg } from '../../src/formats/audio/find-ffmpeg.js';
import { ffmpeg, FFMPEGS, searchOn, pitchesOf, samplesOf, synthesise, tone } from '../support/audio.js';
import { temporaryFolder } from '../support/study.js';

const dir = temporaryFolder();
const at = (name) => join(dir, name);
const PICTURE = ['-f', 'lavfi', '-i', 'color=size=32x32:rate=2:duration=9'];
const shiftFrom3 = (seconds) => ['-af', `asetpts=PTS+gte(T\\,3)*${seconds}/TB`];
const OPUS = ['-c:a', 'libopus'];

/** Each has 14 s missing after its third second. */
const WITH_GAP = {
  'gap.m4a': [],
  'gap.webm': OPUS,
  'gap.mkv': ['-c:a', 'flac'],
  'gap.ogg': [...OPUS, '-page_duration', '20000'],
};
const WHOLE = {
  'whole.wav': ['-ar', '16000'],
  'whole.mp3': [],
  'low.mp3': ['-ar', '8000'],
  'whole.m4a': [],
  'low.m4a': ['-ar', '8000'],
  'whole.opus': [],
  'whole.webm': OPUS,
  'whole.ogg': ['-c:a', 'libvorbis'],
  'low.wma': ['-ar', '8000', '-b:a', '24k'],
  'whole.aac': [],
  'low.aac': ['-ar', '8000'],
};

beforeAll(async () => {
  const source = at('source.wav');
  writeFileSync(source, synthesise(6, [(time) => tone(400, 0, 3)(time) + tone(800, 3)(time)], 48_000));
  const gapped = Object.entries(WITH_GAP).flatMap(([name, options]) => [...shiftFrom3(14), ...options, at(name)]);
  const whole = Object.entries(WHOLE).flatMap(([name, options]) => [...options, at(name)]);
  await ffmpeg('-i', source, ...gapped, ...whole, '-output_ts_offset', '5', ...OPUS, at('offset.webm'));
  const video = (name) => ['-c:v', 'mpeg4', '-c:a', 'aac', at(name)];
  await ffmpeg(...PICTURE, '-itsoffset', '2', '-i', source, ...video('late.mp4'), ...video('late.mkv'));
  await ffmpeg(...PICTURE, '-i', source, ...shiftFrom3(2), ...video('gap.mp4'), ...video('whole.mp4'));
  writeFileSync(at('two-rates.aac'), Buffer.concat(['low.aac', 'whole.aac'].map((name) => readFileSync(at(name)))));
});

/** The samples as they come from ffmpeg, with no regard for time. */
async function plainHash(path) {
  const options = ['-v', 'quiet', '-i', path, '-map', '0:a:0', '-ar', '16000', '-flags:a', '+bitexact', '-f', 's16le'];
  return createHash('sha256')
    .update(execFileSync((await findFfmpeg()).path, [...options, '-']))
    .digest('hex');
}

describe.each(FFMPEGS)('with %s', (_, searchPath) => {
  beforeAll(() => searchOn(searchPath));

  test.each(Object.keys(WITH_GAP))('the gap in %s is silence, and is mentioned', async (name) => {
    expect(pitchesOf((await samplesOf({ path: at(name), start: 15, end: 19 })).samples)).toEqual([0, 0, 800, 800]);
    const { problems, audio } = await inspectAudio(at(name), name);
    expect(problems).toMatchObject([{ severity: 'warning', code: 'audio-gaps' }]);
    expect(problems[0].message).toMatch(/has a gap of 14\.0 s at 3\.[01] s/);
    expect(audio.seconds).toBeCloseTo(20, 1);
  });

  test.each([
    ['late.mp4', [0, 0, 400, 400, 400, 800, 800, 800], 'starts 2.0 s late'],
    ['late.mkv', [0, 0, 400, 400, 400, 800, 800, 800], 'starts 2.0 s late'],
    ['gap.mp4', [400, 400, 400, 0, 0, 800, 800, 800], 'has a gap of 2.0 s at 3.0 s'],
  ])("the sound of %s keeps the picture's time", async (name, pitches, mention) => {
    expect(pitchesOf((await samplesOf({ path: at(name), end: 8 })).samples)).toEqual(pitches);
    expect((await inspectAudio(at(name), name)).problems).toMatchObject([
      { message: expect.stringContaining(mention) },
    ]);
  });

  test.each([...Object.keys(WHOLE), 'whole.mp4', 'two-rates.aac'])(
    '%s has no gap, and gains no sample',
    async (name) => {
      expect((await samplesOf({ path: at(name) })).pcmSha256).toBe(await plainHash(at(name)));
    },
  );

  test('a sound file whose times do not start at zero starts with its sound, and is not truncated', async () => {
    const { problems, audio } = await inspectAudio(at('offset.webm'), 'a');
    expect([problems, Math.round(audio.seconds)]).toEqual([[], 6]);
  });

  test.each(['gap.webm', 'gap.ogg', 'late.mp4'])('the old clock still skips the gap in %s', async (name) => {
    expect((await samplesOf({ path: at(name), clock: 'samples' })).pcmSha256).toBe(await plainHash(at(name)));
  });
});

test('a listener gets the silence too', async () => {
  const { peaks } = await playableClip({ path: at('gap.webm'), start: 15, end: 19 });
  expect(peaks.findIndex((peak) => peak > 0.1) / 50).toBeCloseTo(2, 0);
});

test('the clocks part at the first gap', async () => {
  const found = await Promise.all(['gap.m4a', 'late.mkv', 'whole.m4a', 'whole.wav'].map((it) => firstGapAt(at(it))));
  expect(found.map(Math.round)).toEqual([3, 0, Infinity, Infinity]);
});

test('sound that overlaps in time is all kept, with a warning', async () => {
  await ffmpeg('-i', at('source.wav'), '-af', 'asetpts=PTS*0.75', '-c:a', 'flac', at('crowded.mkv'));
  const { problems, audio } = await inspectAudio(at('crowded.mkv'), 'a');
  expect([problems.map(({ code }) => code), audio.seconds]).toEqual([['audio-overlaps'], 6]);
});

test('blocks are the same however their stream is broken up', async () => {
  await ffmpeg('-i', at('gap.mkv'), '-ar', '2000', '-c:a', 'pcm_s16le', at('blocks.mkv'));
  const stream = readFileSync(at('blocks.mkv'));
  const blocksOf = async (chunks) => {
    const blocks = (await Readable.from(readBlocks(Readable.from(chunks))).toArray()).flat();
    return blocks.map(({ seconds, bytes }) => `${seconds} ${bytes.toString('base64')}`);
  };
  const whole = await blocksOf([stream]);
  expect(whole.length).toBeGreaterThan(10);
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 700 }), async (size) => {
    const starts = Array.from({ length: Math.ceil(stream.length / size) }, (_, index) => index * size);
    expect(await blocksOf(starts.map((start) => stream.subarray(start, start + size)))).toEqual(whole);
  });
  await fc.assert(property, { seed: 1, numRuns: 20, examples: [[1]] });
});
