import { execFileSync } from 'node:child_process';
import { decodeCut } from '../../src/formats/audio.js';
import { findFfmpeg } from '../../src/formats/audio/find-ffmpeg.js';

/** 16-bit PCM, interleaved, as a WAV file. */
export function wavOf(pcm: Buffer, { rate = 16_000, channels = 1 } = {}) {
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  header.writeUInt32LE(36 + pcm.length, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20);
  header.writeUInt16LE(channels, 22);
  header.writeUInt32LE(rate, 24);
  header.writeUInt32LE(rate * channels * 2, 28);
  header.writeUInt16LE(channels * 2, 32);
  header.writeUInt16LE(16, 34);
  header.writeUInt32LE(pcm.length, 40);
  return Buffer.concat([header, pcm]);
}

/** A WAV file with one function of time, from -1 to 1, for each channel. */
export function synthesise(seconds: number, channels: ((time: number) => number)[], rate = 16_000) {
  const { length } = channels;
  const samples = Int16Array.from({ length: Math.round(seconds * rate) * length }, (_, at) =>
    Math.round(32_767 * channels[at % length](Math.floor(at / length) / rate)),
  );
  return wavOf(Buffer.from(samples.buffer), { rate, channels: length });
}

/** A tone that sounds between two times. */
export function tone(hertz: number, from = 0, to = Infinity) {
  return (time) => (time >= from && time < to ? 0.4 * Math.sin(2 * Math.PI * hertz * time) : 0);
}

/** Each with the PATH on which it is found. */
export const FFMPEGS = [
  ['the ffmpeg that is found first', process.env.PATH],
  ['the ffmpeg from npm', ''],
];

/** Sets PATH, and returns what puts it back. */
export function searchOn(searchPath) {
  const { PATH } = process.env;
  process.env.PATH = searchPath;
  return () => void (process.env.PATH = PATH);
}

export async function ffmpeg(...args: string[]) {
  execFileSync((await findFfmpeg()).path, ['-v', 'error', '-y', ...args]);
}

export async function samplesOf(cut) {
  const parts = [];
  const decoded = await decodeCut(cut, (part) => void parts.push(Buffer.from(part.slice().buffer)));
  return { ...decoded, samples: new Int16Array(new Uint8Array(Buffer.concat(parts)).buffer) };
}

/** The pitch in the middle of each whole second, to the nearest 100 Hz. Silence is 0. */
export function pitchesOf(samples: Int16Array) {
  return Array.from({ length: Math.floor(samples.length / 16_000) }, (_, second) => {
    const middle = samples.subarray(second * 16_000 + 4000, second * 16_000 + 12_000);
    const rises = middle.filter((sample, at) => middle[at - 1] < 1000 && sample >= 1000).length;
    return Math.round(rises / 50) * 100;
  });
}

/** The pitches of a clip that the review or mark server sends. */
export async function pitchesPlayed(study, { get }, key) {
  study.write('played.mp3', Buffer.from(await (await get(`sound/${key}`)).arrayBuffer()));
  return pitchesOf((await samplesOf({ path: study.path('played.mp3') })).samples);
}
